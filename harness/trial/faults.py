"""Holds one compiler's outcome against what is known about the program."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import zip_longest

from phasediff.compare.symptoms import said, symptom
from phasediff.config.language import Language
from phasediff.config.sample import Expectation, Refused, Runs, SameTree
from phasediff.config.settings import Phase
from phasediff.model import Difference, Outcome, Status, Verdict
from phasediff.text import cut_around_difference, printable

_LABELS = ("expected", "actual")


@dataclass(frozen=True)
class Fault:
    """Something one compiler did wrong, whatever the other did."""

    title: str
    verdict: Verdict = Verdict.DIVERGE
    # It is wrong for any program, so the text may be cut with no regard for what it means.
    evident: bool = False
    differences: tuple[Difference, ...] = ()


def find_fault(
    language: Language, phase: Phase, outcome: Outcome, expected: Expectation | None
) -> Fault | None:
    if outcome.executed and outcome.status is not Status.USAGE:
        return _fault_at_run_time(outcome, expected) if isinstance(expected, Runs) else None
    match outcome.status:
        case Status.TIMEOUT:
            return Fault("the compiler does not finish", Verdict.TIMEOUT, evident=True)
        case Status.CRASHED:
            return Fault(f"the compiler crashes: {symptom(outcome, language)}", Verdict.CRASH, evident=True)
        case Status.USAGE:
            title = f"the compiler does not understand its command line: {symptom(outcome, language)}"
            return Fault(title, Verdict.ERROR, evident=True)
        case Status.INVALID_C:
            return Fault(f"the emitted C does not compile: {symptom(outcome, language)}", evident=True)
        case Status.REJECTED if isinstance(expected, Runs | SameTree):
            return Fault(f"a valid program is rejected: {symptom(outcome, language)}")
        case Status.OK if isinstance(expected, Refused) and expected.phase == phase.name:
            return Fault(f"an ill-formed program is accepted: {expected.error}")
    return None


def is_unsupported(language: Language, outcome: Outcome) -> bool:
    """Whether the compiler refused the program as beyond what it implements."""
    text = printable(said(outcome)) if outcome.status is Status.REJECTED else ""
    return any(re.search(pattern, text, re.M) for pattern in language.unsupported_patterns)


def first_wrong_line(expected: bytes, printed: bytes, title: str) -> Difference:
    pairs = zip_longest(expected.splitlines(keepends=True), printed.splitlines(keepends=True))
    number, (wanted, found) = next(
        (number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]
    )
    shown = cut_around_difference(wanted or b"", found or b"", 160)
    return Difference(
        kind="missing" if found is None else "extra" if wanted is None else "changed",
        path=f"stdout line {number}",
        reference=None if wanted is None else shown[0],
        candidate=None if found is None else shown[1],
        title=title,
        labels=_LABELS,
    )


def _fault_at_run_time(outcome: Outcome, expected: Runs) -> Fault | None:
    if outcome.status is Status.TIMEOUT:
        return Fault("the program does not finish", Verdict.TIMEOUT)
    if outcome.status is Status.CRASHED or outcome.exit_code < 0 <= expected.exit_status:
        ending = outcome.detail if outcome.status is Status.CRASHED else f"signal {-outcome.exit_code}"
        return Fault(f"the program crashes: {ending}", Verdict.CRASH)
    if outcome.stdout != expected.stdout:
        title = "the program prints a wrong result"
        return Fault(title, differences=(first_wrong_line(expected.stdout, outcome.stdout, title),))
    if outcome.exit_code != expected.exit_status:
        title = "the program exits with a wrong status"
        statuses = str(expected.exit_status), str(outcome.exit_code)
        wrong = Difference("changed", "exit status", *statuses, title, labels=_LABELS)
        return Fault(title, differences=(wrong,))
    return None
