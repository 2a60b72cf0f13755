"""The file system, for strings that hold bytes."""

import os
from pathlib import Path

from phasediff_oracles.milktea.stage0.source import CompileError, Source


def from_native(text: str) -> str:
    return os.fsencode(text).decode("latin-1")


def to_native(text: str) -> str:
    return os.fsdecode(text.encode("latin-1"))


def environment(name: str) -> str:
    return from_native(os.environ.get(name, ""))


def exists(path: str) -> bool:
    return os.access(to_native(path), os.F_OK)


def absolute(path: str) -> str:
    """Without "." and "..", and without following links. The root directory is the empty string."""
    if not path.startswith("/"):
        path = f"{from_native(str(Path.cwd()))}/{path}"
    result = ""
    for part in path.split("/"):
        if part == "..":
            result = parent(result)
        elif part not in ("", "."):
            result += "/" + part
    return result


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def read_source(path: str) -> Source:
    try:
        text = Path(to_native(path)).read_bytes().decode("latin-1")
    except OSError:
        raise CompileError(f"source file not found: {path}") from None
    return Source(path, text.replace("\r\n", "\n").replace("\r", "\n"))


def write(path: str, text: str) -> None:
    target = Path(to_native(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(text.encode("latin-1"))
    except OSError:
        raise CompileError(f"cannot write {path}") from None
