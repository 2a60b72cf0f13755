"""Groups results by cause, and puts the causes in the order in which to fix them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from phasediff.model import Cause, Difference, Result, Verdict
from phasediff.run import Run
from phasediff.text import counted


@dataclass(frozen=True)
class RankedCause:
    cause: Cause
    results: tuple[Result, ...]  # the best example first
    new: int  # programs for which the ledger does not record it
    leading: int  # programs in which no earlier phase fails
    turns_green: int  # those of the leading in which it is the phase's only cause
    follows: tuple[str, ...]  # the earlier phases that fail, if it leads nowhere

    @property
    def example(self) -> Result:
        return self.results[0]

    @property
    def differences(self) -> list[Difference]:
        return differences_of(self.example, self.cause)

    @property
    def reach(self) -> str:
        """How many programs it affects, and what fixing it gains."""
        text = counted(len(self.results), "program")
        if 0 < self.new < len(self.results):
            text += f", new in {self.new:,}"
        if self.follows:
            return f"{text}, after {' or '.join(self.follows)} fails"
        return f"{text}; fixing it turns {self.turns_green:,} green"

    @property
    def notes(self) -> list[str]:
        """What people wrote about it in the ledger."""
        gaps = [gap for result in self.results for gap in result.gaps if gap.id == self.cause.id]
        blame = ["the reference is at fault"] if any(gap.reference_at_fault for gap in gaps) else []
        return blame + sorted({gap.reason for gap in gaps if gap.reason})


class _Sighting(NamedTuple):
    result: Result
    is_new: bool
    after: str | None  # the first phase to fail on this program, if that is an earlier one


def rank_causes(run: Run) -> list[RankedCause]:
    """New causes before known ones; within each, leading causes before those that only follow."""
    order = {phase: index for index, phase in enumerate(run.phases)}
    sightings: dict[Cause, list[_Sighting]] = defaultdict(list)
    first_failure: dict[str, str] = {}
    first_new_failure: dict[str, str] = {}
    for result in sorted(run.results, key=lambda result: order[result.phase]):
        recorded = {gap.id for gap in result.gaps}
        for cause in causes_of(result):
            is_new = cause.id not in recorded
            first = first_failure.setdefault(result.file, result.phase)
            if is_new:
                # A known gap in an earlier phase was there before, so it does not explain a new failure.
                first = first_new_failure.setdefault(result.file, result.phase)
            sightings[cause].append(_Sighting(result, is_new, None if first == result.phase else first))

    def position(ranked: RankedCause) -> tuple[object, ...]:
        gain = (-ranked.turns_green, -ranked.leading, -len(ranked.results))
        return (not ranked.new, bool(ranked.follows), *gain, order[ranked.cause.phase], ranked.cause.title)

    return sorted((_rank(cause, seen, run.phases) for cause, seen in sightings.items()), key=position)


def causes_of(result: Result) -> tuple[Cause, ...]:
    """A failure that names no cause is given one, so that no report can leave it out."""
    if result.causes or result.verdict.passes or result.verdict is Verdict.FIXED:
        return result.causes
    return (Cause(result.phase, result.summary or result.verdict),)


def differences_of(result: Result, cause: Cause) -> list[Difference]:
    """The differences behind one cause. A crash or a rejection is the cause of all that it lists."""
    own = [difference for difference in result.differences if difference.title == cause.title]
    return own if own or len(result.causes) > 1 else list(result.differences)


def failing(run: Run) -> list[Result]:
    return [result for result in run.results if not result.verdict.passes]


def headline(run: Run, causes: list[RankedCause]) -> str:
    """The run in one sentence."""
    attempted = sum(result.verdict is not Verdict.SKIPPED for result in run.results)
    failed = len(failing(run))
    known = sum(result.verdict is Verdict.KNOWN for result in run.results)
    new_causes = sum(bool(ranked.new) for ranked in causes)
    if failed:
        text = f"{failed:,} of {counted(attempted, 'comparison')} failed"
        text += f", from {counted(new_causes, 'cause')}" if new_causes else ""
    elif not attempted:
        text = "Nothing was compared"
    elif run.failures:
        text = f"The run failed, though its {counted(attempted, 'comparison')} passed"
    else:
        text = f"{counted(attempted, 'comparison')} passed"
    if known:
        text += f"; {counted(known, 'known gap')}"
    return text + (f" (shard {run.shard[0]} of {run.shard[1]})" if run.shard else "")


def _rank(cause: Cause, sightings: list[_Sighting], phases: tuple[str, ...]) -> RankedCause:
    def merit(sighting: _Sighting) -> tuple[bool, bool, bool, int, str]:
        result = sighting.result
        unlisted = not differences_of(result, cause)
        return (not sighting.is_new, sighting.after is not None, unlisted, result.size, result.file)

    new = [sighting for sighting in sightings if sighting.is_new]
    leading = [sighting.result for sighting in new or sightings if sighting.after is None]
    earlier = {sighting.after for sighting in new or sightings}
    return RankedCause(
        cause=cause,
        results=tuple(sighting.result for sighting in sorted(sightings, key=merit)),
        new=len(new),
        leading=len(leading),
        turns_green=sum(_is_last_obstacle(cause, result) for result in leading),
        follows=() if leading else tuple(phase for phase in phases if phase in earlier),
    )


def _is_last_obstacle(cause: Cause, result: Result) -> bool:
    """Without a new cause the test passes again; without a known one it must have no other."""
    recorded = {gap.id for gap in result.gaps}
    if cause.id in recorded:
        return len(result.causes) == 1
    return all(other == cause or other.id in recorded for other in result.causes)
