"""Makes further calls where one call cannot show whether a failure is the program's or the compiler's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from phasediff.compare.diff.titles import generalise
from phasediff.compare.reruns import repeats
from phasediff.config.corpus import corpus_files, program_at, skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Outcome, Program, SideName, Status, Verdict
from phasediff.running.compiler import Compiler
from phasediff.running.transcript import Transcript
from phasediff.system.state import state_directory, write_atomically

Outcomes = Mapping[SideName, Outcome]
FAILS_ON_EVERYTHING = "it fails in the same way whatever the program"
NEVER_STARTS = "its runner fails in the same way whatever the program"

# None is a file that is not there.
_TEXTS = {"empty": b"", "nonsense": b") ] } ! @ $ ? \\ `\n", "missing": None}
_MOST_FROM_CORPUS = 8
_OTHER: dict[SideName, SideName] = {"reference": "candidate", "candidate": "reference"}
# Stands for the compiler, so that a runner is handed the control's own text.
_COPY = ("sh", "-c", 'cp "$0" "$1" || : > "$1.absent"')
_NUMBER = re.compile(rb"0x[0-9a-f]+|\d+")


class Controls:
    """Each method gives the outcome back, as a crash if the evidence says so. No control is called twice."""

    def __init__(self, config: Config, compilers: Mapping[SideName, Compiler]) -> None:
        self._config, self._compilers = config, compilers
        self._outcomes: dict[tuple[SideName, str, Program], Outcome | None] = {}

    def read(self, program: Program, phase: Phase, called: Outcomes) -> Outcomes:
        """The outcomes as they are to be judged. Two failures can be alike only past a control."""
        outcomes = {side: self.after_checking(side, program, phase, called[side]) for side in SIDES}
        first, second = outcomes.values()
        if first.status is not second.status or not (first.exit_code or second.exit_code):
            return outcomes
        if first.status is Status.REJECTED and (
            first.stdout or first.stderr or second.stdout or second.stderr
        ):
            if not phase.messages or self._are_alike(phase, first, second):
                return {side: self.refusal(side, program, phase, outcomes) for side in SIDES}
        elif first.status is Status.OK and self._are_alike(phase, first, second):
            return {side: self.failed_run(side, program, phase, outcomes[side]) for side in SIDES}
        return outcomes

    def _are_alike(self, phase: Phase, first: Outcome, second: Outcome) -> bool:
        """Whether they may pass as the same. Only the judge can tell that for a looser comparison."""
        return phase.comparison.mode != "exact" or repeats(self._config, phase, first, second)

    def suspicions(
        self, program: Program, phase: Phase, outcomes: Outcomes, verdict: Verdict
    ) -> Iterator[str]:
        """What a side said that the comparison does not look at."""
        for name, outcome in outcomes.items():
            if outcome.status is Status.OK and phase.format != "diagnostics" and phase.exit_status:
                said = Transcript([outcome.stderr], self._config.language, program.path)
                if error := outcome.detail if outcome.executed else said.first_error():
                    yield f"the {name} reports an error and exits with 0: {generalise(error)}"
            is_unread = verdict is Verdict.BOTH_REJECT and not phase.messages
            if is_unread and self.is_unlike_a_refusal(name, program, phase, outcomes):
                yield f"the {name} fails without a diagnostic, so its refusal may be a crash"

    def after_checking(self, side: SideName, program: Program, phase: Phase, outcome: Outcome) -> Outcome:
        """A bare message about a program that the compiler's own checks accept is an uncaught exception."""
        if outcome.status is not Status.REJECTED or not self._checking_phase(phase):
            return outcome
        said = self._said(program, outcome)
        checked = None if said.has_diagnostic else self._checked(side, program, phase)
        return _crashed(outcome, said) if checked and checked.status is Status.OK else outcome

    def refusal(self, side: SideName, program: Program, phase: Phase, outcomes: Outcomes) -> Outcome:
        """One of two refusals that are about to pass as the same."""
        outcome, said = outcomes[side], self._said(program, outcomes[side])
        if said.points_at_program:
            return outcome
        if self._fails_on_everything(side, program, phase, outcome):
            return replace(outcome, status=Status.CRASHED, detail=FAILS_ON_EVERYTHING)
        is_odd = self.is_unlike_a_refusal(side, program, phase, outcomes)
        if is_odd and self._is_out_of_character(side, program, phase, said):
            return _crashed(outcome, said)
        return outcome

    def is_unlike_a_refusal(self, side: SideName, program: Program, phase: Phase, outcomes: Outcomes) -> bool:
        """Whether only the other side gives a diagnostic, and this side's own checks do not bear it out."""
        said = self._said(program, outcomes[side])
        if said.has_diagnostic or not self._said(program, outcomes[_OTHER[side]]).has_diagnostic:
            return False
        checked = self._checked(side, program, phase)
        told = self._said(program, checked) if checked else said
        return not (told.has_diagnostic and said.lines and said.lines[0] in told.text)

    def failed_run(self, side: SideName, program: Program, phase: Phase, outcome: Outcome) -> Outcome:
        """One of two runs that are about to agree on a failure, which may be the runner's own."""
        call = self._config.side(side).call(phase)
        if not outcome.exit_code or (call.execute and call.execute[0].startswith("{out}")):
            return outcome
        if call.execute:
            copying = replace(call, args=("{file}", "{out}"), command=_COPY)
            phase = replace(phase, name=f"{phase.name}-runner", call=copying)
        # To fail in silence on any text is what a working runner may do too.
        names = ("empty", "nonsense") if outcome.stderr.strip() else _TEXTS
        controls = (self._control(name, program) for name in names)
        if all(self._repeats(side, control, phase, _failure(program, outcome)) for control in controls):
            return replace(outcome, status=Status.CRASHED, detail=NEVER_STARTS)
        return outcome

    def _fails_on_everything(self, side: SideName, program: Program, phase: Phase, outcome: Outcome) -> bool:
        """A compiler may have one message for all errors, so one control must be due another answer."""
        failure, tried = _failure(program, outcome), []
        for control in self._varied_programs(program, phase):
            if not self._repeats(side, control, phase, failure):
                return False
            tried.append(control)
        if any((its := self._run(_OTHER[side], each, phase)) and its.status is Status.OK for each in tried):
            return True
        return self._repeats(side, self._control("missing", program), phase, failure)

    def _is_out_of_character(self, side: SideName, program: Program, phase: Phase, said: Transcript) -> bool:
        """Whether this compiler refuses with diagnostics, and opens none of them as this message opens."""
        nonsense = self._control("nonsense", program)
        refusal = self._run(side, nonsense, phase)
        if not refusal or refusal.status is not Status.REJECTED:
            return False
        usual = self._said(nonsense, refusal)
        return usual.has_diagnostic and _openings(usual).isdisjoint(_openings(said))

    def _checking_phase(self, phase: Phase) -> Phase | None:
        """The one that comes before this phase."""
        names, name = [each.name for each in self._config.phases], self._config.language.checking_phase
        if name not in names or (phase.name in names and names.index(phase.name) <= names.index(name)):
            return None
        return self._config.phases[names.index(name)]

    def _checked(self, side: SideName, program: Program, phase: Phase) -> Outcome | None:
        checking = self._checking_phase(phase)
        return self._call(side, program, checking) if checking else None

    def _varied_programs(self, like: Program, phase: Phase) -> Iterator[Program]:
        yield self._control("empty", like)
        yield self._control("nonsense", like)
        files = sorted(corpus_files(self._config) - {like.path}, key=lambda file: (file.stat().st_size, file))
        programs = [program_at(self._config, file) for file in files[:: len(files) // _MOST_FROM_CORPUS + 1]]
        yield from (each for each in programs if not skip_reason(self._config, each, phase))

    @cached_property
    def _directory(self) -> Path:
        return state_directory(self._config) / "controls"

    def _control(self, name: str, like: Program) -> Program:
        path = self._directory / f"{name}_control{like.path.suffix}"
        if (text := _TEXTS[name]) is not None and not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, text)
        return Program(path, path.name)

    def _repeats(self, side: SideName, control: Program, phase: Phase, failure: object) -> bool:
        outcome = self._run(side, control, phase)
        return outcome is not None and _failure(control, outcome) == failure

    def _run(self, side: SideName, control: Program, phase: Phase) -> Outcome | None:
        if (side, phase.name, control) not in self._outcomes:
            self._outcomes[side, phase.name, control] = self._call(side, control, phase)
        return self._outcomes[side, phase.name, control]

    def _call(self, side: SideName, program: Program, phase: Phase) -> Outcome | None:
        compiler = self._compilers[side]
        try:
            outcome = compiler.run(program, phase)
        except PhasediffError:
            if compiler.side.recording:  # it answers only for what it has seen
                return None
            raise
        if program.path.parent == self._directory:  # any other is kept when its comparison confirms it
            compiler.keep(program, phase, outcome)
        return outcome

    def _said(self, program: Program, outcome: Outcome) -> Transcript:
        streams = outcome.stderr, outcome.stdout
        return Transcript(streams, self._config.language, program.path, outcome.command)


def _crashed(outcome: Outcome, said: Transcript) -> Outcome:
    return replace(outcome, status=Status.CRASHED, detail=generalise("".join(said.lines[:1])))


def _failure(program: Program, outcome: Outcome) -> object:
    """An ending without the paths and numbers that differ between two calls of a broken command."""
    scratch = [path for label, path in outcome.places if label == "<scratch>"]
    streams = [outcome.stdout, outcome.stderr]
    for spelling in (*scratch, str(program.path), program.path.name):
        streams = [stream.replace(spelling.encode(errors="surrogateescape"), b"") for stream in streams]
    return outcome.status, outcome.exit_code, [_NUMBER.sub(b"", stream) for stream in streams]


def _openings(said: Transcript) -> set[str]:
    return {re.sub(r"\d+", "", line.split()[0]) for line in said.lines if not line[0].isspace()}
