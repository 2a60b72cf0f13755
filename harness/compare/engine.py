"""Compares one program on one phase. The pytest items, the commands and the fuzzer all come through here."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from phasediff.compare.controls import Controls
from phasediff.compare.judge import judge, undecided
from phasediff.compare.normalise import Normaliser
from phasediff.config.corpus import skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Cause, Outcome, Program, Result, SideName, Status, Verdict
from phasediff.running.compiler import Compiler
from phasediff.running.transcript import Transcript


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

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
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
    ) -> tuple[Result, Outcome, Outcome]:
        """The result, with the reference's and the candidate's outcomes. `called` holds those of `call`."""
        self.prepare()
        outcomes = called or {
            name: self.compilers[name].run(program, phase, fresh=cold, cold=cold) for name in SIDES
        }
        result, read = self._judge(program, phase, outcomes)
        for name, outcome in outcomes.items():
            if outcome.stored or outcome.status is Status.TIMEOUT or result.verdict is Verdict.ERROR:
                continue
            # Agreement confirms an outcome as well as a second run would.
            other = (
                None if result.verdict.matches else self.contradiction(name, program, phase, outcome, cold)
            )
            if other:
                result = self._flaky(name, program, phase, outcome, other, result)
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
            again = self.compilers[side].run(program, phase, fresh=True, cold=cold)
            if not repeats(self.config, phase, outcome, again):
                return again
        return None

    def _judge(
        self, program: Program, phase: Phase, called: Mapping[SideName, Outcome]
    ) -> tuple[Result, Mapping[SideName, Outcome]]:
        """The result, and the outcomes as the controls read them. Two failures pass only past a control."""

        def judged(outcomes: Mapping[SideName, Outcome]) -> Result:
            return judge(
                self.config,
                program,
                phase,
                outcomes["reference"],
                outcomes["candidate"],
                lambda side, text: self.recompile(side, program, phase, text),
            )

        controls = self._controls
        read = first = {name: controls.after_checking(name, program, phase, called[name]) for name in SIDES}
        result = judged(first)
        if result.verdict is Verdict.BOTH_REJECT:
            read = {name: controls.refusal(name, program, phase, first) for name in SIDES}
        elif result.verdict is Verdict.AGREE and first["reference"].exit_code:
            read = {name: controls.failed_run(name, program, phase, first[name]) for name in SIDES}
        if read != first:
            result = judged(read)
        warnings = (*result.warnings, *self._suspicions(program, phase, read, result.verdict))
        return replace(result, output=_dump_digest(program, phase, read), warnings=warnings), read

    def _suspicions(
        self, program: Program, phase: Phase, outcomes: Mapping[SideName, Outcome], verdict: Verdict
    ) -> Iterator[str]:
        """What a side said that the comparison does not look at."""
        for name, outcome in outcomes.items():
            if outcome.status is Status.OK and phase.format != "diagnostics":
                said = Transcript([outcome.stderr], self.config.language, program.path)
                if error := outcome.detail if outcome.executed else said.first_error():
                    from phasediff.compare.diff.titles import generalise

                    yield f"the {name} reports an error and exits with 0: {generalise(error)}"
            is_unread = verdict is Verdict.BOTH_REJECT and not phase.messages
            if is_unread and self._controls.is_unlike_a_refusal(name, program, phase, outcomes):
                yield f"the {name} fails without a diagnostic, so its refusal may be a crash"

    def _check_modes(self) -> None:
        for phase in self.config.phases:
            if phase.comparison.mode != "exact":
                from phasediff.compare.modes import check_mode

                check_mode(phase, self.config)

    def _flaky(
        self, side: SideName, program: Program, phase: Phase, first: Outcome, second: Outcome, before: Result
    ) -> Result:
        exactly = replace(phase, comparison=type(phase.comparison)())
        between_runs = judge(self.config, program, exactly, first, second)
        causes = (*(before.causes if before.verdict is Verdict.FLAKY else ()), _flaky_cause(side, phase))
        lines = [f"first run {first.status}, second run {second.status}"]
        for difference in between_runs.differences[:3]:
            lines.append(f"{difference.path}: first {difference.reference}, then {difference.candidate}")
        return replace(
            before,
            verdict=Verdict.FLAKY,
            summary="; ".join(cause.title for cause in causes),
            causes=causes,
            differences=(),
            difference_count=0,
            evidence=((f"{side}, run twice", "\n".join(lines)), *before.evidence),
        )

    def recompile(self, side: SideName, program: Program, phase: Phase, text: bytes) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="phasediff-") as directory:
            path = Path(directory, program.path.name)
            path.write_bytes(text)
            return self.compilers[side].run(replace(program, path=path), phase, fresh=True)


def repeats(config: Config, phase: Phase, first: Outcome, second: Outcome) -> bool:
    """Whether two runs of one compiler did the same. The text of a crash or of a C error is free to vary."""
    if first.status is not second.status:
        return False
    if first.status not in (Status.OK, Status.REJECTED):
        return True
    if first.exit_code != second.exit_code:
        return False
    if (first.stdout, first.stderr) == (second.stdout, second.stderr):
        return True
    normaliser = Normaliser(config, phase, (first, second))
    compares_errors = first.executed and phase.stderr
    if compares_errors and normaliser.program_errors(first) != normaliser.program_errors(second):
        return False
    return normaliser.output(first) == normaliser.output(second)


def _dump_digest(program: Program, phase: Phase, outcomes: Mapping[SideName, Outcome]) -> str:
    """Of the reference's dump without the program's path, so that the dumps of two programs can be equal."""
    if phase.format in ("diagnostics", "run") or any(o.status is not Status.OK for o in outcomes.values()):
        return ""
    dump = outcomes["reference"].stdout
    for spelling in (program.path, program.name, program.path.name):
        dump = dump.replace(os.fsencode(spelling), b"")
    return hashlib.sha256(dump).hexdigest()[:12]


def _flaky_cause(side: SideName, phase: Phase) -> Cause:
    return Cause(phase.name, f"{side} disagrees with itself")
