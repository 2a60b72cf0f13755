"""A compiler's printed output, read by that compiler again, must come out the same."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from phasediff.comparisons.outputs import Outputs
from phasediff.diff.explain import explain
from phasediff.model import SIDES, Difference, Explanation, SideName, Status
from phasediff.normalise import Normaliser
from phasediff.symptoms import said, symptom
from phasediff.text import one_line


def compare(outputs: Outputs) -> Explanation | None:
    collector = outputs.collector()
    for side, printed in zip(SIDES, (outputs.reference, outputs.candidate), strict=True):
        if side in (outputs.phase.comparison.sides or ("candidate",)):
            for difference in _differences(outputs, side, printed):
                collector.add(difference.title, partial(replace, difference))
    return collector.explanation() if collector.count else None


def _differences(outputs: Outputs, side: SideName, printed: bytes) -> Iterator[Difference]:
    outcome = outputs.recompile(side, printed)
    if outcome.status is not Status.OK:
        reason = "it times out" if outcome.status is Status.TIMEOUT else symptom(outcome, outputs.language)
        title = f"{side} cannot read its own output: {reason}"
        actual = one_line(said(outcome) or outcome.status)
        yield Difference("changed", "round trip", "read again", actual, title, labels=("expected", "actual"))
        return
    again = Normaliser(outputs.config, outputs.phase, (outcome,)).output(outcome)
    if again == printed:
        return
    explanation = explain(
        outputs.phase.format, printed, again, source=outputs.source, language=outputs.language
    )
    for difference in explanation.differences:
        title = f"{side}'s round trip: {difference.title}"
        yield replace(difference, title=title, line=None, note="", labels=("first", "second"))
