"""Makes sure that no process group and no scratch file outlives this process, however it ends.

A small shell waits on a pipe that only this process holds. When the pipe closes, even through
`kill -9`, the shell kills the groups still listed and removes the scratch space.
"""

import atexit
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRIPT = """
trap '' HUP INT TERM
read -r nothing
read -r groups < "$1/groups"
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }
"""


class _Janitor:
    def __init__(self) -> None:
        self.space = Path(tempfile.mkdtemp(prefix="phasediff-")).resolve()
        self.groups: set[int] = set()
        self._removed: int | None = None
        self._list = os.open(self.space / "groups", os.O_WRONLY | os.O_CREAT, 0o600)
        waiting_end, self._lifeline = os.pipe()
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, "phasediff-janitor", self.space],
            stdin=waiting_end,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={"PATH": os.pathsep.join([os.defpath, os.environ.get("PATH", "")])},
            start_new_session=True,
        )
        os.close(waiting_end)

    def publish(self) -> None:
        os.pwrite(self._list, " ".join(map(str, self.groups)).encode() + b"\n", 0)

    def hold(self, removed: int | None) -> None:
        """Keeps a removed directory open, in place of the last one."""
        # In this order, an interrupt cannot leave a closed descriptor to be closed again.
        last, self._removed = self._removed, removed
        if last is not None:
            os.close(last)

    def let_go(self) -> None:
        self.hold(None)
        os.close(self._list)
        os.close(self._lifeline)

    def finish(self) -> None:
        self.let_go()
        # A forked child that is still starting may hold the pipe a little longer.
        with suppress(subprocess.TimeoutExpired):
            self._shell.wait(2)


_lock = threading.RLock()
_janitor: _Janitor | None = None
_numbers = itertools.count()


def _current() -> _Janitor:
    global _janitor
    with _lock:
        if _janitor is None:
            _janitor = _Janitor()
        return _janitor


def _forget_after_fork() -> None:
    global _janitor, _lock
    if _janitor:
        _janitor.let_go()
    _janitor, _lock = None, threading.RLock()


def _finish() -> None:
    global _janitor
    # Never released: a daemon thread that went on would start calls that nobody clears up.
    _lock.acquire()
    if _janitor:
        _janitor.finish()
    _janitor = None


os.register_at_fork(after_in_child=_forget_after_fork)
atexit.register(_finish)


def scratch_space() -> Path:
    """A private directory that lasts as long as this process."""
    return _current().space


@contextmanager
def scratch_directory() -> Iterator[Path]:
    """An empty directory for one call. Every name has the same length."""
    with _lock:
        janitor = _current()
        directory = janitor.space / f"call-{next(_numbers):09}"
        directory.mkdir(parents=True)
        # Freeing a directory can mean a wait for the disk. Held open, it is freed while the next call runs.
        descriptor = os.open(directory, os.O_RDONLY)
    try:
        yield directory
    finally:
        try:
            directory.rmdir()
        except OSError:
            shutil.rmtree(directory, ignore_errors=True)
        with _lock:
            janitor.hold(descriptor)


def end_with_parent() -> None:
    """For a worker process, which would otherwise keep its compilers running after the run was killed."""
    parent = os.getppid()

    def wait_and_exit() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


def watch_group(group: int) -> None:
    with _lock:
        janitor = _current()
        janitor.groups.add(group)
        janitor.publish()
        janitor.hold(None)


def end_group(group: int) -> None:
    """Kill every process in a watched group."""
    # macOS answers EPERM for a group that holds only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with _lock:
        janitor = _current()
        janitor.groups.discard(group)
        janitor.publish()
