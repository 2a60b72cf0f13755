"""A bench whose Ruby compilers take one program after another in a single process.

That spares each call a fork and its cold caches, and lets the JIT work. But a call may leave state for the
next, so the worker holds these answers against real calls, and no finding rests on them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Limits, Phase
from phasediff.grow.resident import Resident, resident_command, stand_in_roots
from phasediff.model import Outcome, Program, SideName
from phasediff.probe.agent import NO_SLIP
from phasediff.running.compiler import Compiler
from phasediff.running.installation import Installation
from phasediff.system.inputs import Reads
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import MEGABYTE, Finished
from phasediff.trial.bench import Bench

_LOSSES_IN_A_ROW = 3


class _ResidentInstallation(Installation):
    """What the resident cannot answer goes to a warm server."""

    def __init__(self, real: Compiler, command: Sequence[str], variables: Mapping[str, str]) -> None:
        super().__init__(real.config, real.side, real.side.command, real.env)
        self._start = command, {**real.env, **variables}
        self._resident: Resident | None = None
        self.losses = self.marks = 0

    def call_warm(
        self,
        args: Sequence[str],
        scratch: Path,
        limits: Limits,
        is_rerun: bool,
        reads: Reads | None = None,
        cwd: Path | None = None,
    ) -> Finished | None:
        assert self.script
        most = limits.output_mb * MEGABYTE
        if not cwd and self.losses < _LOSSES_IN_A_ROW:
            with suppress(OSError, ValueError):
                self._resident = self._resident or Resident(*self._start)
                answer = self._resident.call((*self.script.args, *args), NO_SLIP, limits.timeout, most)
                # Output that was cut short could hide a difference.
                if answer and max(len(answer[0].stdout), len(answer[0].stderr)) < most:
                    self.losses, self.marks = 0, self.marks | answer[1]
                    if answer[0].timed_out:
                        self.restart()
                    return answer[0]
            self.losses += 1
            self.restart()
        return super().call_warm(args, scratch, limits, is_rerun, reads, cwd)

    def restart(self) -> None:
        if self._resident:
            self._resident.close()
        self._resident = None

    def close(self) -> None:
        self.restart()
        super().close()


class _ResidentCompiler(Compiler):
    def __init__(self, real: Compiler, resident: _ResidentInstallation) -> None:
        super().__init__(real.config, replace(real.side, build=None))
        self._installations[self.side.command] = resident
        self._real = real
        self.stand_ins: Path | None = None  # where they are written, while they are in use

    def run(self, program: Program, phase: Phase, *, fresh: bool = False, cold: bool = False) -> Outcome:
        call = self.side.call(phase)
        # Such a call runs the program inside the compiler, or leaves its result where it was started.
        if cold or (phase.format == "run" and "{out}" not in " ".join(call.args)):
            return self._real.run(program, phase, fresh=fresh, cold=cold)
        if self.stand_ins:
            # Last, so that a project's own version of a module is still found first.
            roots = stand_in_roots(self.config, program, self.stand_ins)
            program = replace(program, roots=(*program.roots, *self.config.roots, *roots))
        return super().run(program, phase, fresh=fresh)


class QuickBench(Bench):
    """`plans` names the probe's plan for each side that is to mark the branches that it takes."""

    def __init__(self, real: Bench, plans: Mapping[SideName, Path]) -> None:
        super().__init__(real.config, real.phases)
        self._residents: dict[SideName, _ResidentInstallation] = {}
        self._resources = ExitStack()
        self._stand_ins = self._resources.enter_context(scratch_directory())
        for side, compiler in real.engine.compilers.items():
            if command := resident_command(compiler):
                variables = {"PHASEDIFF_PROBE_MODE": "plain"}
                if side in plans:
                    variables |= {"PHASEDIFF_PROBE_MODE": "infect", "PHASEDIFF_PROBE_PLAN": str(plans[side])}
                self._residents[side] = _ResidentInstallation(compiler, command, variables)
                compiler = _ResidentCompiler(compiler, self._residents[side])
                self._resources.callback(compiler.close)
            self.engine.compilers[side] = compiler

    @property
    def is_quicker(self) -> bool:
        return bool(self._residents)

    def take_marks(self, side: SideName) -> int:
        """Those set since it was last asked."""
        if not (resident := self._residents.get(side)):
            return 0
        marks, resident.marks = resident.marks, 0
        return marks

    @contextmanager
    def abridged(self) -> Iterator[None]:
        """With the profile's stand-ins for library modules, if every side can be given them."""
        compilers = [each for each in self.engine.compilers.values() if isinstance(each, _ResidentCompiler)]
        for compiler in compilers if len(compilers) == len(self.sides) else ():
            compiler.stand_ins = self._stand_ins
        try:
            yield
        finally:
            for compiler in compilers:
                compiler.stand_ins = None

    def restart(self) -> None:
        for resident in self._residents.values():
            resident.restart()

    def close(self) -> None:
        """The real bench stays open."""
        self._resources.close()
