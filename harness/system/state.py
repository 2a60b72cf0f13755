"""The project's state directory, which holds the cache and the build stamps."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from phasediff.config.settings import Config
from phasediff.system.janitor import scratch_space


def state_directory(config: Config) -> Path:
    """Created on demand and ignored by git. A read-only project keeps its state in the user's cache."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    name = hashlib.sha256(bytes(config.project)).hexdigest()[:16]
    for directory in (config.state, user_cache / "phasediff" / name):
        with suppress(OSError):
            directory.mkdir(parents=True, exist_ok=True)
            if not (directory / ".gitignore").exists():
                (directory / ".gitignore").write_text("*\n")
            if os.access(directory, os.W_OK):
                return directory
    return scratch_space()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Exclude other processes and threads. The system releases the lock of a process that dies."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def write_atomically(path: Path, content: bytes) -> None:
    # Renaming over a device or a pipe, as in `-o /dev/stdout`, would destroy it.
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".new-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            os.fchmod(descriptor, 0o644)
        Path(name).replace(path)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise
