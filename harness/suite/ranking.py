"""Groups results by cause, and puts the causes in the order in which to fix them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from math import fsum
from typing import NamedTuple

from phasediff.model import Cause, Difference, Result, Verdict
from phasediff.suite.run import Run
from phasediff.text import counted

_POSITIONS = re.compile(r"(columns|line numbers|offsets) differ|diagnostic (line|column) differs")
_IN_MODULE = re.compile(r"\bat <project>/(.+?):\d+")


@dataclass(frozen=True)
class RankedCause:
    cause: Cause
    results: tuple[Result, ...]  # the best example first
    new: int  # programs for which the ledger does not record it
    partners: tuple[str, ...]  # ids of the phase's causes that are in exactly the same programs
    # Of the programs in which no earlier phase fails: those in which it and its partners are the only causes,
    turns_green: int
    share: float  # and all of them, each divided among its causes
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
        if not self.turns_green:
            return f"{text}, never alone"
        others = " and ".join(self.partners) if len(self.partners) <= 2 else f"{len(self.partners)} others"
        fix = f"fixing it with {others}" if others else "fixing it"
        # Where a compiler gave up, nobody has seen what lies behind.
        bound = "up to " if self.turns_green > 1 and not self.example.differences else ""
        return f"{text}; {fix} turns {bound}{self.turns_green:,} green"

    @property
    def notes(self) -> list[str]:
        """What people wrote about it in the ledger."""
        gaps = [gap for result in self.results for gap in result.gaps if gap.id == self.cause.id]
        blame = ["the reference is at fault"] if any(gap.reference_at_fault for gap in gaps) else []
        return blame + sorted({gap.reason for gap in gaps if gap.reason})


class _Sighting(NamedTuple):
    result: Result
    is_new: bool
    after: str | None  # the earlier phase whose failure on this program may explain it


def rank_causes(run: Run) -> list[RankedCause]:
    """New causes before known ones; within each, leading causes before those that only follow."""
    sightings = _sightings(run)
    leaders = Counter(
        (sighting.result.file, cause.phase, sighting.is_new)
        for cause, seen in sightings.items()
        for sighting in seen
        if sighting.after is None
    )
    steps: dict[object, list[Cause]] = defaultdict(list)
    for cause, seen in sightings.items():
        programs = tuple((sighting.result.file, sighting.is_new, sighting.after) for sighting in seen)
        steps[cause.phase, programs].append(cause)

    def position(ranked: RankedCause) -> tuple[object, ...]:
        gain = (-ranked.turns_green, -ranked.share, -len(ranked.results))
        phase = run.phases.index(ranked.cause.phase)
        return (not ranked.new, bool(ranked.follows), *gain, phase, ranked.cause.title)

    ranking = [
        _rank(cause, step, sightings[cause], leaders, run.phases) for step in steps.values() for cause in step
    ]
    return sorted(ranking, key=position)


def causes_of(result: Result) -> tuple[Cause, ...]:
    """A failure that names no cause is given one, so that no report can leave it out."""
    if result.causes or result.verdict.passes or result.verdict is Verdict.FIXED:
        return result.causes
    return (Cause(result.phase, result.summary or result.verdict),)


def differences_of(result: Result, cause: Cause) -> list[Difference]:
    """The differences behind one cause. A crash or a rejection is the cause of all that it lists."""
    own = [difference for difference in result.differences if difference.title == cause.title]
    return own if own or len(result.causes) > 1 else list(result.differences)


def _sightings(run: Run) -> dict[Cause, list[_Sighting]]:
    sightings: dict[Cause, list[_Sighting]] = defaultdict(list)
    first_failure: dict[tuple[str, bool, bool], str] = {}
    for result in sorted(run.results, key=lambda result: run.phases.index(result.phase)):
        recorded = {gap.id for gap in result.gaps if not gap.exceeded}
        for cause in causes_of(result):
            is_new, is_structural = cause.id not in recorded, not _POSITIONS.fullmatch(cause.title)
            # A known gap explains no new failure, and a wrong position explains only other positions.
            for explained in product({False, is_new}, {False, is_structural}):
                first_failure.setdefault((result.file, *explained), result.phase)
            files = (result.file, _module_of(result, cause))
            phases = (first_failure.get((file, is_new, is_structural), result.phase) for file in files)
            after = next((phase for phase in phases if phase != result.phase), None)
            sightings[cause].append(_Sighting(result, is_new, after))
    return sightings


def _module_of(result: Result, cause: Cause) -> str:
    """The imported module in which all the cause's differences lie, or else the program itself."""
    notes = (_IN_MODULE.search(difference.note) for difference in differences_of(result, cause))
    modules = {found[1] if found else result.file for found in notes}
    return modules.pop() if len(modules) == 1 else result.file


def _rank(
    cause: Cause,
    step: list[Cause],
    sightings: list[_Sighting],
    leaders: Counter[tuple[str, str, bool]],
    phases: tuple[str, ...],
) -> RankedCause:
    def merit(sighting: _Sighting) -> tuple[bool, bool, bool, int, str]:
        result = sighting.result
        unlisted = not differences_of(result, cause)
        return (not sighting.is_new, sighting.after is not None, unlisted, result.size, result.file)

    new = [sighting for sighting in sightings if sighting.is_new]
    leading = [sighting.result for sighting in new or sightings if sighting.after is None]
    earlier = {sighting.after for sighting in new or sightings}
    # A new cause is held back only by other new ones; a known one, by all the others.
    kinds = (True,) if new else (True, False)
    obstacles = [sum(leaders[result.file, result.phase, kind] for kind in kinds) for result in leading]
    return RankedCause(
        cause=cause,
        results=tuple(sighting.result for sighting in sorted(sightings, key=merit)),
        new=len(new),
        partners=tuple(other.id for other in step if other != cause),
        turns_green=sum(count <= len(step) for count in obstacles),
        share=fsum(1 / count for count in obstacles),
        follows=() if leading else tuple(phase for phase in phases if phase in earlier),
    )
