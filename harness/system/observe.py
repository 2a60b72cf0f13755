"""Sees which paths a process and its descendants read, look for, list, start and write, through strace."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from phasediff.config.settings import Limits
from phasediff.system.janitor import scratch_directory, scratch_space
from phasediff.system.process import Finished, run_process
from phasediff.text import one_line

SWITCH = "PHASEDIFF_OBSERVE"
_OPTIONS = (
    "-D",  # the command stays our own child, so its exit is its own
    *("-f", "--seccomp-bpf", "-qq", "-y", "-s0", "-A", "-esignal=none", "-everbose=none"),
    "-estatus=successful,failed",  # one whole line for each call, however processes interleave
    "-etrace=%file,fchdir,?getdents,getdents64,connect,clone,ptrace,io_uring_setup",
    "-einject=io_uring_setup:error=ENOSYS",  # it would hide reads, and every runtime can do without it
)
_LINE = re.compile(rb"(\w+)\((.*)\) += (\S+?)(?:<(.*)>\S*)?(?: (E\w+).*)?")
_VARYING = re.compile(rb'^\d+ +|(?<=\()AT_FDCWD<[^>]*>, (?="/)|, 0x[0-9a-f]+(?=(, \w+)*\) += [-\w ()]+$)')
_PATH = re.compile(rb'(?:<([^>]*)>, )?"((?:[^"\\]|\\.)+)"')
_DESCRIPTOR = re.compile(rb"\d+<([^>]*)>")
_CHANGES = re.compile(r"(mkdir|rmdir|unlink|rename|link|symlink|mknod|creat|truncate|f?chmod|utime)\w*")
_MACHINE = r"/(proc|sys|dev(?!/shm/))(/.*)?"
# The kernel opens a script's interpreter and an executable's loader with no system call.
_LOADER = re.compile(rb"#![ \t]*([^\s\0]+)|\x7fELF.*?(/[\w./+-]*/ld[\w.+-]*\.so[\w.]*)\0", re.DOTALL)
# Some 10,000 calls, which cost a process most of a second.
_HEAVY_BYTES = 1 << 20


@dataclass
class Trace:
    """Absolute paths as the processes spelt them, less those in the call's scratch directory."""

    started: int = field(default_factory=time.time_ns)
    looked_at: set[str] = field(default_factory=set)  # opened, examined or sought in vain
    found: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    executed: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    blind: str = ""  # why this may not be all
    disturbed: bool = False  # being observed may have changed what the processes did


def why_unobservable() -> str:
    """Empty where reads can be observed."""
    if os.environ.get(SWITCH) == "0":
        return f"{SWITCH} is 0"
    strace = shutil.which("strace")
    return _try_out(strace) if strace else "strace is not installed"


@cache
def _try_out(strace: str) -> str:
    trace, argv = Trace(), ("/bin/sh", "-c", "test ! -e /phasediff-absent")
    finished = run_observed(argv, trace, cwd=scratch_space(), env={}, limits=Limits(20))
    if finished.succeeded and "/phasediff-absent" in trace.missed and not finished.stderr:
        return ""
    return f"{strace} does not work here: {one_line(finished.stderr) or 'it saw nothing'}"


def run_observed(
    argv: Sequence[str | Path], trace: Trace | None, *, cwd: Path, env: Mapping[str, str], limits: Limits
) -> Finished:
    """Like `run_process`, and adds to `trace`. If that ends up `disturbed`, run the command again without."""
    if trace is None:
        return run_process(argv, cwd=cwd, env=env, limits=limits)
    with scratch_directory() as directory:
        log = Log(directory)
        finished = run_process((*log.prefix, *argv), cwd=cwd, env=env, limits=limits)
        temporary = Path(env.get("TMPDIR", "/"))
        is_own = temporary == cwd or temporary.parent == scratch_space()
        log.drain(trace, cwd, temporary if is_own else None, finished.timed_out)
    trace.disturbed |= os.fsencode(f"{log.prefix[0]}: ") in finished.stderr
    return finished


class Log:
    """The file that one strace writes to. A line is there before its system call returns."""

    def __init__(self, directory: Path) -> None:
        self.file = directory / "trace"
        self.file.touch()
        self._drained = 0
        self.prefix = (os.path.abspath(shutil.which("strace") or "strace"), *_OPTIONS, f"-o{self.file}", "--")

    def drain(self, trace: Trace, cwd: Path, scratch: Path | None, timed_out: bool = False) -> None:
        """Move what has been logged so far to `trace`. All in `scratch` is the call's own."""
        reader = _Reader(trace, str(cwd), scratch)
        with self.file.open("r+b") as file:
            size = os.fstat(file.fileno()).st_size - self._drained
            file.seek(self._drained)
            trace.disturbed |= not size or (timed_out and size > _HEAVY_BYTES)
            for line in () if timed_out else file:
                reader.read(line)
            self._drained = self._drained + size if timed_out else file.tell()
            if self._drained > _HEAVY_BYTES:  # not sooner, since ext4 writes out a file that is emptied
                self._drained = file.truncate(0)


class _Reader:
    def __init__(self, trace: Trace, cwd: str, scratch: Path | None) -> None:
        self._trace = trace
        self._space = str(scratch_space())
        self._private = _private_paths(self._space)
        self._inside = (f"{scratch}/",) if scratch else ()
        self._seen: set[_Call] = set()
        # Wherever any process has been. Trying a relative path in each is simpler than following forks.
        self._directories = {cwd}

    def read(self, line: bytes) -> None:
        # Without what differs from call to call, most lines have been parsed before.
        trace, call = self._trace, _parse(_VARYING.sub(b"", line.rstrip()))
        if call is None:
            trace.blind = f"strace wrote {one_line(line)!r}"
        elif call.name == "ptrace" or b"CLONE_UNTRACED" in call.flags:
            trace.disturbed = True  # a debugger or a leak checker, which cannot share a process with strace
        elif call.name == "connect":
            if call.error not in (b"ENOENT", b"ECONNREFUSED"):
                trace.blind = "it talks to a server"
        elif call.name.startswith("getdents"):
            trace.listed.update(self._outside([call.descriptor]))
        elif call.name == "fchdir":
            self._directories.add(call.descriptor)
        elif call not in self._seen:
            if all(path.startswith("/") for path in call.paths):  # so it means the same each time
                self._seen.add(call)
            for path in call.paths:
                self._touch(call, path)

    def _touch(self, call: _Call, path: str) -> None:
        trace = self._trace
        spelt = [path] if path.startswith("/") else [f"{each}/{path}" for each in self._directories]
        # A link in the scratch directory, or in /proc, can lead out of it.
        names = self._outside(spelt) or self._outside([call.opened])
        is_blank = b"O_WRONLY" in call.flags or b"O_TRUNC" in call.flags
        if not call.error and (is_blank or b"O_RDWR" in call.flags or _CHANGES.fullmatch(call.name)):
            trace.written.update(names)
        if is_blank:
            return
        trace.looked_at.update(names)
        if len(spelt) == 1 and call.error in (b"", b"ENOENT"):
            (trace.missed if call.error else trace.found).update(names)
        if call.error or not call.name.startswith(("exec", "chdir")):
            return
        if call.name == "chdir":
            new = (name for name in spelt if name not in self._directories and os.path.isdir(name))
            self._directories.update([os.path.realpath(name) for name in new])
        else:
            names += self._outside([loader for name in spelt for loader in _loaders(name)])
            trace.executed.update(names)
        # A process learns its real place from the kernel, so every link on the way counts.
        trace.looked_at.update(*map(_way_to, names))

    def _outside(self, names: list[str]) -> list[str]:
        names = [os.path.normpath(name) if name.startswith(self._space) else name for name in names]
        outside = (name for name in names if name.startswith("/") and not name.startswith(self._inside))
        return [name for name in outside if not self._private.fullmatch(name)]


@cache
def _private_paths(space: str) -> re.Pattern[str]:
    return re.compile(f"{re.escape(space)}(/[^/]*)?|{_MACHINE}", re.DOTALL)


class _Call(NamedTuple):
    name: str
    paths: tuple[str, ...]
    descriptor: str  # the path behind the first argument
    flags: bytes
    opened: str
    error: bytes


@lru_cache(maxsize=4096)
def _parse(line: bytes) -> _Call | None:
    found = _LINE.fullmatch(line)
    if not found:
        return None
    name, arguments, _, opened, error = found.groups(b"")
    paths = tuple(os.path.join(_text(base), _text(path)) for base, path in _PATH.findall(arguments))
    descriptor = _DESCRIPTOR.match(arguments)
    flags = arguments.rpartition(b'"')[2]
    return _Call(
        name.decode(), paths, _text(descriptor[1] if descriptor else b""), flags, _text(opened), error
    )


@lru_cache(maxsize=256)
def _way_to(name: str) -> tuple[str, ...]:
    return (name, *map(str, Path(name).parents))


def _text(escaped: bytes) -> str:
    return os.fsdecode(codecs.escape_decode(escaped)[0])


def _loaders(program: str) -> list[str]:
    chain = [program]
    with suppress(OSError):
        for _ in range(5):  # as deep as the kernel goes
            with open(chain[-1], "rb") as file:
                found = _LOADER.match(file.read(4096))
            if not found:
                break
            chain.append(os.fsdecode(found[1] or found[2]))
    return chain[1:]
