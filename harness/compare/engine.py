"""Compares one program on one phase. The pytest items, the commands and the fuzzer all come through here."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from dataclasses import replace

from phasediff.compare.controls import Controls
from phasediff.compare.judge import judge, undecided
from phasediff.compare.reruns import as_flaky, repeats
from phasediff.config.corpus import skip_reason
from phasediff.config.program_flags import flags_file
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Outcome, Program, Result, SideName, Status, Verdict
from phasediff.running.compiler import Compiler
from phasediff.system.janitor import scratch_directory


class Engine:
    def __init__(self, config: Config, sides: tuple[SideName, ...] = SIDES) -> None:
        self.config = config
        self.compilers: dict[SideName, Compiler] = {
            name: Compiler(config, config.side(name)) for name in sides
        }
        self._controls = Controls(config, self.compilers)
        self._prepared = False
        self._failure: PhasediffError | None = None

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for compiler in self.compilers.values():
            compiler.close()

    def prepare(self) -> None:
        """Build and find both compilers. A failure is remembered, so that a broken build runs once."""
        if not self._prepared:
            try:
                self._check_modes()
                for compiler in self.compilers.values():
                    compiler.prepare()
            except PhasediffError as error:
                self._failure = error
            self._prepared = True
        if self._failure:
            raise self._failure.with_traceback(None)

    def compare(self, program: Program, phase: Phase) -> Result:
        """Whatever goes wrong becomes a verdict."""
        try:
            if not program.path.is_file():
                raise PhasediffError("the program is missing, or is not a file")
            if reason := skip_reason(self.config, program, phase):
                return undecided(program, phase, Verdict.SKIPPED, reason)
            return self.examine(program, phase)[0]
        except (PhasediffError, OSError) as error:
            return undecided(program, phase, Verdict.ERROR, str(error))

    def examine(
        self,
        program: Program,
        phase: Phase,
        cold: bool = False,
        called: Mapping[SideName, Outcome] | None = None,
        rerun: bool = True,
    ) -> tuple[Result, Outcome, Outcome]:
        """The result, with the reference's and the candidate's outcomes. `called` holds those of `call`."""
        self.prepare()
        outcomes = called or {
            name: self.compilers[name].run(program, phase, fresh=cold, cold=cold) for name in SIDES
        }
        read = self._controls.read(program, phase, outcomes)
        result = judge(
            self.config,
            program,
            phase,
            read["reference"],
            read["candidate"],
            lambda side, text: self.recompile(side, program, phase, text),
        )
        warnings = (*result.warnings, *self._controls.suspicions(program, phase, read, result.verdict))
        result = replace(result, output=_dump_digest(program, phase, read), warnings=warnings)
        for name, outcome in outcomes.items() if rerun else ():
            if outcome.stored or outcome.status is Status.TIMEOUT or result.verdict is Verdict.ERROR:
                continue
            # Agreement confirms an outcome as well as a second run would.
            if not result.verdict.matches and (
                other := self.contradiction(name, program, phase, outcome, cold)
            ):
                result = as_flaky(self.config, program, phase, name, (outcome, other), result)
                self.compilers[name].distrust(program, phase, outcome)
            else:
                self.compilers[name].keep(program, phase, outcome)
        return result, read["reference"], read["candidate"]

    def call(self, side: SideName, program: Program, phase: Phase, cold: bool = False) -> Outcome:
        """One side's outcome, not from the cache."""
        outcome = self.compilers[side].run(program, phase, fresh=True, cold=cold)
        return self._controls.after_checking(side, program, phase, outcome)

    def contradiction(
        self, side: SideName, program: Program, phase: Phase, outcome: Outcome, cold: bool = False
    ) -> Outcome | None:
        """Rerun one side, and return an outcome that differs from its first, if it gives one."""
        for _ in range(self.config.reruns):
            again = self.call(side, program, phase, cold)
            first = self._controls.after_checking(side, program, phase, outcome)  # as `call` does
            if not repeats(self.config, phase, first, again):
                return again
        return None

    def _check_modes(self) -> None:
        for phase in self.config.phases:
            if phase.comparison.mode != "exact":
                from phasediff.compare.modes import check_mode

                check_mode(phase, self.config)

    def recompile(self, side: SideName, program: Program, phase: Phase, text: bytes) -> Outcome:
        with scratch_directory() as directory:
            path = directory / program.path.name
            path.write_bytes(text)
            flags_file(path).symlink_to(flags_file(program.path))
            return self.compilers[side].run(replace(program, path=path), phase, fresh=True)


def _dump_digest(program: Program, phase: Phase, outcomes: Mapping[SideName, Outcome]) -> str:
    """Of the reference's dump without the program's path, so that the dumps of two programs can be equal."""
    if phase.format in ("diagnostics", "run") or any(o.status is not Status.OK for o in outcomes.values()):
        return ""
    dump = outcomes["reference"].stdout
    for spelling in (program.path, program.name, program.path.name):
        dump = dump.replace(os.fsencode(spelling), b"")
    return hashlib.sha256(dump).hexdigest()[:12]
