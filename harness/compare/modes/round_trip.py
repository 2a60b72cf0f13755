"""A compiler's printed output, read by that compiler again, must come out the same."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.explain import explain
from phasediff.compare.diff.marks import UNTITLED, value_mark
from phasediff.compare.modes.outputs import Outputs
from phasediff.compare.normalise import Normaliser
from phasediff.compare.symptoms import said, symptom
from phasediff.model import SIDES, Difference, Explanation, SideName, Status
from phasediff.text import one_line


def compare(outputs: Outputs) -> Explanation | None:
    collector = outputs.collector()
    for side, printed in zip(SIDES, (outputs.reference, outputs.candidate), strict=True):
        if side in (outputs.phase.comparison.sides or ("candidate",)):
            _collect(outputs, side, printed, collector)
    return collector.found()


def _collect(outputs: Outputs, side: SideName, printed: bytes, collector: Collector) -> None:
    outcome = outputs.recompile(side, printed)
    if outcome.status is not Status.OK:
        reason = "it times out" if outcome.status is Status.TIMEOUT else symptom(outcome, outputs.language)
        title = f"{side} cannot read its own output: {reason}"
        actual = one_line(said(outcome) or outcome.status)
        labels = ("expected", "actual")
        collector.add(
            title, partial(Difference, "changed", "round trip", "read again", actual, title, labels=labels)
        )
        return
    normaliser = Normaliser(outputs.config, outputs.phase, (outcome,))
    again = normaliser.output(outcome)
    if again == printed:
        return

    def anonymous(text: bytes) -> bytes:
        return normaliser.anonymous(outputs.anonymous(text))

    explanation = explain(
        outputs.phase.format,
        printed,
        again,
        source=outputs.source,
        language=outputs.language,
        anonymous=anonymous,
    )
    prefix = f"{side}'s round trip: "
    for difference in explanation.differences:
        shown = partial(replace, difference, line=None, note="", labels=("first", "second"))
        collector.add(prefix + difference.title, shown)
    for title in explanation.titles:
        marks = explanation.marks.get(title) or [value_mark(side, anonymous(printed), anonymous(again))]
        collector.hold(prefix + title, [*marks, *explanation.marks.get(UNTITLED, ())])
