"""Calls a Ruby reference many times in one process, which spares each call a fork and its cold caches.

One call may leave state for the next, and the profile's stand-ins replace part of the library. So an answer
from here only steers the search, and a real call checks each program that is written.
"""

from __future__ import annotations

import os
import re
import socket
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from phasediff.config.settings import Config, Phase
from phasediff.model import Outcome, Program
from phasediff.probe.agent import AGENTS, NO_SLIP, script_of
from phasediff.probe.probe import Probe
from phasediff.running.classify import Classifier
from phasediff.running.command import anchor, fill, project_values, root_words
from phasediff.running.compiler import Compiler
from phasediff.running.installation import Installation
from phasediff.system.digests import digest
from phasediff.system.janitor import end_group, scratch_directory, watch_group
from phasediff.system.process import MEGABYTE, Finished, own_group
from phasediff.system.state import write_atomically

_SCRIPT = Path(__file__).with_suffix(".rb")
# Room for the garbage of several calls, by size of object, saves a fifth of the time for some 70 MB.
_HEAP = {
    **{f"RUBY_GC_HEAP_{size}_INIT_SLOTS": str(n * 1000) for size, n in enumerate((500, 200, 150, 20, 5))},
    "RUBY_GC_MALLOC_LIMIT": str(32 * MEGABYTE),
}
_GRACE = 3.0  # seconds beyond a call's limit, after which the process is given up
_CHECKS = 10  # answers that real calls must bear out before the rest are believed
_MOST_MISSES = 3  # more than the answers borne out


class Resident:
    """One process, answering one call at a time. Its methods raise OSError once it is lost."""

    def __init__(self, command: Sequence[str], env: dict[str, str]) -> None:
        with ExitStack() as stack:
            self._home = stack.enter_context(scratch_directory())
            self._channel, theirs = map(stack.enter_context, socket.socketpair())
            process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.DEVNULL,
                cwd=self._home,
                env={**_HEAP, **env, "TMPDIR": str(self._home)},
                **own_group(),
            )
            theirs.close()
            stack.enter_context(process)
            stack.callback(end_group, process.pid)
            watch_group(process.pid)
            self.close = stack.pop_all().close
        self._is_ready = False

    def call(self, args: Sequence[str], slip: str, seconds: float, most: int) -> tuple[Finished, int] | None:
        """With the marks. None if the slip acts during loading. At most `most` bytes of a stream are read."""
        self._is_ready = self._is_ready or self._line(60) == b"ready\n"
        start = time.monotonic()
        request = " ".join([str(seconds), slip, *(os.fsencode(word).hex() for word in args)])
        self._channel.sendall(f"{request}\n".encode())
        status, _, marks = self._line(seconds + _GRACE).strip().partition(b" ")
        if status == b"reload":
            return None
        streams = []
        for name in "12":
            with (self._home / name).open("rb") as stream:
                streams.append(stream.read(min(most, os.fstat(stream.fileno()).st_size)))
        is_late = status == b"late"
        code = -9 if is_late else int(status)
        return Finished(code, streams[0], streams[1], time.monotonic() - start, is_late), int(
            marks[::-1] or b"0", 2
        )

    def _line(self, seconds: float) -> bytes:
        self._channel.settimeout(seconds)
        line = b""
        while not line.endswith(b"\n"):
            if not (more := self._channel.recv(1 << 17)):
                raise ConnectionResetError
            line += more
        return line


def resident_command(compiler: Compiler) -> tuple[str, ...]:
    """Empty unless the compiler is in Ruby, and is declared fit to be kept loaded."""
    config, side = compiler.config, compiler.side
    installed = Installation(config, side, side.command, compiler.env)
    script = installed.script
    if not (script and script.runtime == "ruby" and installed.pools) or side.coverage.lcov:
        return ()
    own = config.language.preload(compiler.command, compiler.env) if side.preload is None else side.preload
    words = (_SCRIPT, config.limits.memory_mb, script.target, AGENTS / "agent.rb", *(own or ()))
    return (*script.interpreter, *map(str, words))


def stand_in_roots(config: Config, program: Program, directory: Path) -> list[Path]:
    """The root of the profile's stand-ins for this program, if it has any, written in `directory`."""
    if not (files := config.language.stand_ins(program)):
        return []
    root = directory / digest(ascii(files))[:12]
    for name, text in files.items():
        if not (root / name).exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(root / name, text)
    return [root]


class Residents:
    """One for each thread and mode. They serve only a reference that is declared fit to be kept loaded."""

    def __init__(self, probe: Probe, directory: Path) -> None:
        self._probe, self._directory = probe, directory
        config, compiler, side = probe.config, probe.compiler, probe.compiler.side
        self._classifier = Classifier(config)
        self._idle: dict[str, list[Resident]] = defaultdict(list)
        self._borne_out = self._missed = 0
        self._args: dict[str, Sequence[str]] = {}
        self._command = resident_command(compiler)
        if not self._command:
            return
        script = script_of(compiler)
        for phase in config.phases:
            call = side.call(phase)
            is_special = call.command or call.execute or call.cwd or call.takes_flags or phase.format == "run"
            if not is_special and not re.search(r"\{(out|dir)\}", " ".join(call.args)):
                words = anchor(fill(call.args, project_values(config), ["{roots}"]), config.project)
                self._args[phase.name] = (*script.args, *words)

    def serve(self, phase: Phase) -> bool:
        return phase.name in self._args and self._missed < self._borne_out + _MOST_MISSES

    @property
    def are_on_trial(self) -> bool:
        return (
            bool(self._args) and self._borne_out < _CHECKS and self._missed < self._borne_out + _MOST_MISSES
        )

    def record(self, *, borne_out: bool) -> None:
        self._borne_out += borne_out
        self._missed += not borne_out

    def run(
        self, mode: str, program: Program, phase: Phase, seconds: float, slip: str = NO_SLIP
    ) -> tuple[Outcome, int] | None:
        """`mode` is infect or slip. None if there was no answer."""
        config = self._probe.config
        stand_ins = stand_in_roots(config, program, self._directory)
        roots = root_words(config, (*program.roots, *config.roots, *stand_ins))
        args = fill(self._args[phase.name], {"file": str(program.path)}, roots)
        try:
            resident = self._idle[mode].pop()
        except IndexError:
            variables = {"PHASEDIFF_PROBE_MODE": mode, "PHASEDIFF_PROBE_PLAN": str(self._probe.plan)}
            resident = Resident(self._command, {**self._probe.compiler.env, **variables})
        try:
            answer = resident.call(args, slip, seconds, config.limits.output_mb * MEGABYTE)
        except (OSError, ValueError):
            resident.close()
            self.record(borne_out=False)
            return None
        self._idle[mode].append(resident)
        if not answer:
            return None
        finished, marks = answer
        status, detail = self._classifier.compiler(finished, program.path, args)
        places = tuple(("<program>", str(root)) for root in program.roots)
        streams = finished.stdout, finished.stderr
        return Outcome(
            status, finished.exit_code, *streams, detail=detail, places=places, seconds=finished.seconds
        ), marks

    def close(self) -> None:
        """Those still at work end with this process."""
        for idle in list(self._idle.values()):
            while idle:
                idle.pop().close()
