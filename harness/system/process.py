"""Runs one process under limits on time, memory and output, and leaves nothing of it behind."""

from __future__ import annotations

import os
import re
import select
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phasediff.config.settings import Limits
from phasediff.system.environment import fixed_environment
from phasediff.system.janitor import end_group, scratch_space, watch_group

if TYPE_CHECKING:
    import psutil

__all__ = ["Finished", "fixed_environment", "run_process", "supervise"]

MEGABYTE = 1 << 20
BROKEN_LIMIT = re.compile(r"(output|memory|scratch files) over \d+ MB")
CANNOT_EXECUTE, NOT_FOUND = 126, 127
# Finding a call's descendants reads the whole process table, so a long call is looked at less often.
_INSPECTION_SECONDS, _LONGEST_PAUSE_SECONDS = 0.2, 0.5
# How long the children of a finished process may go on writing to its streams.
_GRACE_SECONDS = 0.5
# Room for object files and executables, on top of the output limit.
_SCRATCH_ALLOWANCE_MB = 256


@dataclass(frozen=True)
class Finished:
    exit_code: int  # minus the signal's number, if one ended it
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0.0
    timed_out: bool = False
    over_limit: str = ""  # which one, such as "output over 256 MB"

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and not self.timed_out and not self.over_limit


def run_process(
    argv: Sequence[str | Path],
    *,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    limits: Limits,
    stdin: bytes = b"",
) -> Finished:
    """`env` is the whole environment, by default the fixed one.

    A command that cannot start ends as it would in a shell, with 126 or 127.
    """
    scratch_space()  # the janitor must be there before the process is
    with ExitStack() as stack:
        source = subprocess.DEVNULL
        if stdin:
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(stdin)
            file.seek(0)
            source = file.fileno()
        try:
            process = subprocess.Popen(
                argv,
                cwd=cwd,
                env=fixed_environment() if env is None else env,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                **own_group(),
            )
        except OSError as error:
            code = NOT_FOUND if isinstance(error, FileNotFoundError) else CANNOT_EXECUTE
            return Finished(code, stderr=os.fsencode(f"cannot run {argv[0]}: {error.strerror}\n"))
        stack.enter_context(process)
        assert process.stdout and process.stderr
        streams = (process.stdout.fileno(), process.stderr.fileno())
        return supervise(process.pid, streams, lambda seconds: _wait(process, seconds), limits, cwd)


@cache
def own_group() -> dict[str, Any]:
    """The options that give a new process a group of its own, and no terminal.

    A new session is only for shedding a terminal: Linux schedules each one apart, which defeats `nice`.
    """
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return {"process_group": 0}
    return {"start_new_session": True}


def _wait(process: subprocess.Popen[bytes], seconds: float) -> int | None:
    # Popen.wait sleeps a millisecond at first, and the exit usually follows the streams' end sooner.
    end = time.monotonic() + seconds
    pause = 0.00002
    while process.poll() is None and time.monotonic() < end:
        time.sleep(pause)
        pause = min(pause * 2, 0.01)
    return process.returncode


def supervise(
    pid: int, streams: tuple[int, int], wait: Callable[[float], int | None], limits: Limits, cwd: Path
) -> Finished:
    """Collect the output of a process group's leader until it ends or breaks a limit; then end the group.

    `wait(seconds)` gives its exit code, or None while it runs. Cold and warm calls both come through here.
    """
    started = time.monotonic()
    deadline = started + limits.timeout
    next_inspection = started + _INSPECTION_SECONDS
    most_output = limits.output_mb * MEGABYTE
    exit_code, over_limit = None, ""
    descendants: set[psutil.Process] = set()
    try:
        watch_group(pid)
        output = _Output(streams)
        while not over_limit and (now := time.monotonic()) < deadline:
            pause = max(0.0, min(deadline, next_inspection) - now)
            if output.open_streams:
                output.read(pause)
            elif exit_code is not None or (exit_code := wait(pause)) is not None:
                break
            if output.size > most_output:
                break
            if exit_code is not None:
                next_inspection = deadline
            elif (now := time.monotonic()) >= next_inspection:
                next_inspection = now + min(now - started, _LONGEST_PAUSE_SECONDS)
                exit_code = wait(0)
                if exit_code is None:
                    over_limit = _inspect(pid, descendants, limits, cwd)
                else:
                    deadline = now + _GRACE_SECONDS
        if exit_code is None and not over_limit:
            exit_code = wait(0)
    finally:
        end_group(pid)
        _kill(descendants)
    # On a busy machine a deadline can pass while this process waits its turn, with output still unread.
    while output.open_streams and output.size <= most_output and output.read(0):
        pass
    if output.size > most_output and not over_limit:
        over_limit = f"output over {limits.output_mb} MB"
    return Finished(
        -9 if exit_code is None else exit_code,
        *output.collected(),
        seconds=time.monotonic() - started,
        timed_out=exit_code is None and not over_limit,
        over_limit=over_limit,
    )


class _Output:
    def __init__(self, streams: tuple[int, int]) -> None:
        self.open_streams = len(streams)
        self.size = 0
        self._chunks: dict[int, list[bytes]] = {stream: [] for stream in streams}
        self._poll = select.poll()
        for stream in streams:
            self._poll.register(stream, select.POLLIN)

    def read(self, seconds: float) -> bool:
        """False if nothing came in that time."""
        ready = self._poll.poll(seconds * 1000)
        for stream, _ in ready:
            chunk = os.read(stream, 1 << 16)
            self._chunks[stream].append(chunk)
            self.size += len(chunk)
            if not chunk:
                self._poll.unregister(stream)
                self.open_streams -= 1
        return bool(ready)

    def collected(self) -> tuple[bytes, bytes]:
        stdout, stderr = map(b"".join, self._chunks.values())
        return stdout, stderr


def _inspect(pid: int, descendants: set[psutil.Process], limits: Limits, cwd: Path) -> str:
    """The limit that a running call has broken, if any. Adds its processes to `descendants`.

    Resident memory is what counts: sanitizers and some runtimes reserve terabytes that they never touch.
    """
    import psutil

    resident = 0
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for member in (leader, *leader.children(recursive=True)):
            descendants.add(member)
            with suppress(psutil.Error):
                resident += member.memory_info().rss
    if resident > limits.memory_mb * MEGABYTE:
        return f"memory over {limits.memory_mb} MB"
    room_mb = limits.output_mb + _SCRATCH_ALLOWANCE_MB
    if cwd.parent == scratch_space() and _size(cwd) > room_mb * MEGABYTE:
        return f"scratch files over {room_mb} MB"
    return ""


def _size(directory: Path) -> int:
    total = 0
    with suppress(OSError):
        for path in directory.rglob("*"):
            total += path.lstat().st_size
    return total


def _kill(descendants: set[psutil.Process]) -> None:
    """Reaches those that left the process group. psutil spares a process that has reused a number."""
    for process in descendants:
        import psutil

        with suppress(psutil.Error):
            process.kill()
