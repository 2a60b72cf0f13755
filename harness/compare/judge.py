"""Gives the verdict on two outcomes. Bytes decide it; trees only explain it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from phasediff.compare.diff.allowance import spelt
from phasediff.compare.diff.collect import single
from phasediff.compare.diff.marks import UNTITLED, mark, value_mark
from phasediff.compare.idle import idle_names
from phasediff.compare.normalise import Normaliser
from phasediff.compare.symptoms import said, symptom
from phasediff.config.corpus import as_typed
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import (
    SIDES,
    Cause,
    Difference,
    Explanation,
    Outcome,
    Program,
    Recompile,
    Result,
    SideName,
    Status,
    Verdict,
)
from phasediff.running.classify import is_signal, signal_name
from phasediff.running.directory import is_blank
from phasediff.text import counted, excerpt, one_line

_MOST_QUOTED = 30  # lines of a stream
_FAULTS = {
    Status.TIMEOUT: "times out",
    Status.CRASHED: "crashes",
    Status.USAGE: "does not understand its command line",
    Status.INVALID_C: "emits C that does not compile",
}


def judge(
    config: Config,
    program: Program,
    phase: Phase,
    reference: Outcome,
    candidate: Outcome,
    recompile: Recompile | None = None,
) -> Result:
    """`recompile` runs one side on a text, for comparisons that read a compiler's output back."""
    case = _Case(config, program, phase, reference, candidate, recompile or _cannot_recompile)
    try:
        result = case.decide()
    except PhasediffError as error:
        result = case.fail(Verdict.ERROR, str(error))
    return replace(result, normalised=tuple(case.normaliser.applied))


def undecided(program: Program, phase: Phase, verdict: Verdict, summary: str) -> Result:
    """The result for a program that never reached the compilers."""
    headline = one_line(summary.split("\n")[0], 300)
    causes = () if verdict.passes else (Cause(phase.name, headline),)
    evidence = (("error", excerpt(summary, lines=30)),) if "\n" in summary else ()
    comparison = phase.describe()
    return Result(
        program.name, phase.name, verdict, headline, causes, evidence=evidence, comparison=comparison
    )


def reproduce_command(config: Config, program: Program, phase: Phase) -> str:
    roots = [word for root in program.roots for word in ("--root", str(root))]
    return shlex.join(["phasediff", "check", as_typed(program), "--phase", phase.name, *roots, *config.flags])


@dataclass
class _Case:
    config: Config
    program: Program
    phase: Phase
    reference: Outcome
    candidate: Outcome
    recompile: Recompile

    def __post_init__(self) -> None:
        self.sides = dict(zip(SIDES, (self.reference, self.candidate), strict=True))
        self.normaliser = Normaliser(self.config, self.phase, self.sides.values())
        self.idle_keys: list[str] = []

    def decide(self) -> Result:
        statuses = {self.reference.status, self.candidate.status}
        if statuses & _FAULTS.keys():
            return self._faulty()
        if statuses == {Status.REJECTED}:
            return self._both_rejected()
        if Status.REJECTED in statuses:
            return self._one_rejected()
        if self.phase.format == "run":
            return self._both_ran()
        return self._both_succeeded()

    def result(self, verdict: Verdict) -> Result:
        return Result(
            self.program.name,
            self.phase.name,
            verdict,
            reference_status=self.reference.status,
            candidate_status=self.candidate.status,
            comparison=self.phase.describe(),
            size=self.program.path.stat().st_size if self.program.path.exists() else 0,
            seconds=sum(outcome.seconds for outcome in self.sides.values() if not outcome.stored),
        )

    def fail(self, verdict: Verdict, *titles: str, summary: str = "") -> Result:
        titles = tuple(one_line(title, 300) for title in titles)
        return replace(
            self.result(verdict),
            summary=summary or "; ".join(titles),
            causes=tuple(Cause(self.phase.name, title) for title in titles),
            reproduce=reproduce_command(self.config, self.program, self.phase),
        )

    def _concluded(self, *explanations: Explanation | None, otherwise: Verdict = Verdict.AGREE) -> Result:
        explanation = _combined(explanations)
        if explanation is None:
            return self.result(otherwise)
        summary = explanation.titles[0]
        if explanation.count > 1:
            summary += f", and {counted(explanation.count - 1, 'more difference')}"
        result = self.fail(Verdict.DIVERGE, *explanation.titles, summary=summary)
        untitled = explanation.marks.get(UNTITLED, ())
        marks = [spelt([*explanation.marks[title], *untitled]) for title in explanation.titles]
        return replace(
            result,
            differences=explanation.differences,
            difference_count=explanation.count,
            marks=tuple((cause.id, word) for cause, word in zip(result.causes, marks, strict=True)),
        )

    def _ended(self, verdict: Verdict, *titles: str) -> Result:
        """For outcomes that leave no two outputs to compare."""
        from phasediff.compare.endings import ending_marks

        result = self.fail(verdict, *titles)
        word = spelt(ending_marks(self.reference, self.candidate, self.program, self.normaliser))
        return replace(
            result, evidence=self._complaints(), marks=tuple((cause.id, word) for cause in result.causes)
        )

    def _faulty(self) -> Result:
        faults = {name: self._fault(side) for name, side in self.sides.items() if side.status in _FAULTS}
        statuses = [self.reference.status, self.candidate.status]
        if Status.TIMEOUT in statuses:
            verdict = Verdict.TIMEOUT
        elif Status.CRASHED in statuses or statuses == [Status.INVALID_C] * 2:
            verdict = Verdict.CRASH
        else:
            # A candidate that lacks a command is an unfinished port; a reference that does is a wrong set-up.
            verdict = Verdict.ERROR if self.reference.status is Status.USAGE else Verdict.DIVERGE
        if len(faults) == 2 and len(set(faults.values())) == 1:
            titles = [f"each side {faults['reference']}"]
        else:
            titles = [f"{name} {fault}" for name, fault in faults.items()]
        return self._ended(verdict, *titles)

    def _fault(self, outcome: Outcome) -> str:
        fault = _FAULTS[outcome.status]
        if outcome.executed:
            fault = f"gives a program that {fault}"
        if outcome.status is Status.TIMEOUT:
            return fault
        return f"{fault}: {symptom(outcome, self.config.language)}"

    def _complaints(self) -> tuple[tuple[str, str], ...]:
        """What each side that failed said, then whatever else the candidate wrote."""
        failed = {name: side for name, side in self.sides.items() if side.status is not Status.OK}
        told = [(f"{name}, {self._ending(side)}", said(side)) for name, side in failed.items()]
        for stream, text in (("output", self.candidate.stdout), ("error output", self.candidate.stderr)):
            if not is_blank(text) and not ("candidate" in failed and text == said(self.candidate)):
                told.append((f"candidate's {stream}", text))
        return tuple((heading, excerpt(text, _MOST_QUOTED)) for heading, text in told)

    def _ending(self, outcome: Outcome) -> str:
        if outcome.status is Status.TIMEOUT:
            return f"stopped after {self.config.timeout(self.phase):g} s"
        code = outcome.exit_code
        return f"exit status {code}" if code >= 0 else f"ended by {signal_name(-code)}"

    def _one_rejected(self) -> Result:
        name = next(name for name, side in self.sides.items() if side.status is Status.REJECTED)
        reason = symptom(self.sides[name], self.config.language, self.normaliser.refusal)
        return self._ended(Verdict.DIVERGE, f"only the {name} rejects it: {reason}")

    def _both_rejected(self) -> Result:
        if self._both_silent():
            return self.fail(Verdict.ERROR, "both sides failed without a message")
        if not self.phase.messages:
            self.normaliser.applied["messages of rejections left out"] = None
            return self.result(Verdict.BOTH_REJECT)
        messages = self._compare_outputs("diagnostics", loosely=self.phase.format == "diagnostics")
        result = self._concluded(messages, self._compare_exits(), otherwise=Verdict.BOTH_REJECT)
        return replace(result, evidence=self._complaints()) if result.causes else result

    def _both_ran(self) -> Result:
        stdout = self._compare_outputs("text", loosely=True)
        explanations = [self._compare_exits(), _about_stream("output", stdout)]
        if self.phase.stderr and self.reference.stderr != self.candidate.stderr:
            reference, candidate = map(self.normaliser.program_errors, self.sides.values())
            explanations.append(_about_stream("error output", self._explain("text", reference, candidate)))
        return self._concluded(*explanations)

    def _both_succeeded(self) -> Result:
        if not self.phase.allow_empty:
            if self.phase.format == "diagnostics":
                empty = list(SIDES) if self._both_silent() else []
            else:
                empty = [name for name, side in self.sides.items() if is_blank(side.stdout)]
            if len(empty) == 2:
                return self.fail(Verdict.ERROR, "the output is empty on both sides")
            if empty:
                return self._ended(Verdict.DIVERGE, f"{empty[0]} succeeds with empty output")
        result = self._concluded(self._compare_outputs(self.phase.format, loosely=True))
        if self.phase.format in ("c", "diagnostics"):
            return result
        self.idle_keys += idle_names(self.config, self.phase, (self.reference.stdout, self.candidate.stdout))
        return replace(result, idle_keys=tuple(self.idle_keys))

    def _both_silent(self) -> bool:
        return all(is_blank(side.stdout) and is_blank(side.stderr) for side in self.sides.values())

    def _compare_outputs(self, output_format: str, loosely: bool) -> Explanation | None:
        loosely = loosely and self.phase.comparison.mode != "exact"
        raw = [(side.stdout, side.stderr) for side in self.sides.values()]
        if raw[0] == raw[1] and not loosely:
            return None
        reference, candidate = map(self.normaliser.output, self.sides.values())
        needs_output = output_format == self.phase.format != "diagnostics" and not self.phase.allow_empty
        if needs_output and is_blank(reference) and is_blank(candidate):
            raise PhasediffError("normalisation leaves nothing of either output")
        if not loosely:
            streams = self._compare_streams() if output_format == "diagnostics" and reference else None
            explanation = self._explain(output_format, reference, candidate)
            if explanation and streams and candidate:
                untitled = [*explanation.marks.get(UNTITLED, ()), *streams.marks[streams.titles[0]]]
                return replace(explanation, marks={**explanation.marks, UNTITLED: untitled})
            return explanation or streams

        from phasediff.compare.modes import compare_loosely

        explanation = compare_loosely(
            self.phase,
            reference,
            candidate,
            source=self.program.path.read_bytes(),
            language=self.config.language,
            config=self.config,
            recompile=self.recompile,
            idle_keys=self.idle_keys,
            file=str(self.program.path),
            anonymous=self.normaliser.anonymous,
        )
        return explanation and self._marked(explanation, reference, candidate)

    def _explain(self, output_format: str, reference: bytes, candidate: bytes) -> Explanation | None:
        if reference == candidate:
            return None

        from phasediff.compare.diff.explain import explain
        from phasediff.compare.disassemble import disassembler

        is_printed = self.phase.format == "run" and output_format == "text"  # by a program, so not a dump
        explanation = explain(
            "run" if is_printed else output_format,
            reference,
            candidate,
            source=b"" if is_printed else self.program.path.read_bytes(),
            language=self.config.language,
            file=str(self.program.path),
            anonymous=self.normaliser.anonymous,
            disassemble=disassembler(self.config, self.phase) if output_format == self.phase.format else None,
        )
        return self._marked(explanation, reference, candidate)

    def _marked(self, explanation: Explanation, reference: bytes, candidate: bytes) -> Explanation:
        """Where a title does not say exactly which differences it stands for, all the bytes decide."""
        unmarked = [title for title in explanation.titles if not explanation.marks.get(title)]
        if not unmarked:
            return explanation
        whole = value_mark("bytes", *map(self.normaliser.anonymous, (reference, candidate)))
        return replace(explanation, marks={**explanation.marks, **dict.fromkeys(unmarked, (whole,))})

    def _compare_streams(self) -> Explanation | None:
        """Messages are compared as one text, which hides where they were written."""
        if not self.phase.warnings and self.reference.status is Status.OK:
            return None
        used = [
            " and ".join(name for name in ("stdout", "stderr") if getattr(side, name))
            for side in self.sides.values()
        ]
        return _changed("stream", used[0], used[1], "messages go to another stream")

    def _compare_exits(self) -> Explanation | None:
        codes = [side.exit_code for side in self.sides.values()]
        if not self.phase.exit_status and not any(map(is_signal, codes)):
            return None
        title = "exit status differs"
        for name, code in zip(SIDES, codes, strict=True):
            if code < 0:
                title = f"{name} gives a program that ends by {signal_name(-code)}"
        shown = [str(code) if code >= 0 else signal_name(-code) for code in codes]
        return _changed("exit status", shown[0], shown[1], title)


def _changed(path: str, reference: str, candidate: str, title: str) -> Explanation | None:
    if reference == candidate:
        return None
    return single(Difference("changed", path, reference, candidate, title), mark(path, reference, candidate))


def _about_stream(stream: str, explanation: Explanation | None) -> Explanation | None:
    """What a program prints is its own business, so the text takes no part in the cause."""
    if explanation is None:
        return None
    title = f"program {stream} differs"
    differences = tuple(
        replace(difference, title=title, path=f"{stream}, {difference.path}", line=None, source_line=None)
        # Under one title they go in the order of the lines, whose numbers end their paths.
        for difference in sorted(explanation.differences, key=lambda each: (len(each.path), each.path))
    )
    marks = [held for marks in explanation.marks.values() for held in marks]
    return Explanation(differences, explanation.count, (title,), {title: marks})


def _combined(explanations: Sequence[Explanation | None]) -> Explanation | None:
    found = [explanation for explanation in explanations if explanation is not None]
    if not found:
        return None
    marks: dict[str, Sequence[int]] = {}
    for explanation in found:
        marks |= {title: [*marks.get(title, ()), *held] for title, held in explanation.marks.items()}
    return Explanation(
        tuple(difference for explanation in found for difference in explanation.differences),
        sum(explanation.count for explanation in found),
        tuple(dict.fromkeys(title for explanation in found for title in explanation.titles)),
        marks,
    )


def _cannot_recompile(side: SideName, text: bytes) -> Outcome:
    raise PhasediffError("a round trip needs the compilers, not only their saved output")
