"""Puts the causes in the order in which to fix them."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import fsum

from phasediff.model import Cause, Difference, Result
from phasediff.suite.grouping import group_causes, leader_of
from phasediff.suite.run import Run
from phasediff.suite.sightings import Sighting, differences_of
from phasediff.text import counted


@dataclass(frozen=True)
class RankedCause:
    cause: Cause
    results: tuple[Result, ...]  # the best example first
    new: int  # programs for which the ledger does not record it
    partners: tuple[str, ...]  # ids of the phase's causes that are in exactly the same programs
    # Of the programs in which no earlier phase fails: those in which it and its partners are the only causes,
    turns_green: int
    share: float  # and all of them, each divided among its causes
    follows: tuple[str, ...]  # the phases of the causes that explain it, if it leads nowhere
    leader: Cause | None = None  # then, the one to fix in its place
    is_upper_bound: bool = False  # of `turns_green`: something else may keep those programs red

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
        if inherited := sum(self.cause.id in result.inherited for result in self.results):
            some = f"in {inherited:,} " if inherited < len(self.results) else ""
            text += f", {some}from the new reference"
        if self.leader:
            return f"{text}, follows {self.leader.id}"
        if not self.turns_green:
            return f"{text}, never alone"
        others = " and ".join(self.partners) if len(self.partners) <= 2 else f"{len(self.partners)} others"
        fix = f"fixing it with {others}" if others else "fixing it"
        return f"{text}; {fix} turns {self.gain} green"

    @property
    def gain(self) -> str:
        return f"{'up to ' * self.is_upper_bound}{self.turns_green:,}"

    @property
    def notes(self) -> list[str]:
        """What people wrote about it in the ledger."""
        gaps = [gap for result in self.results for gap in result.gaps if gap.id == self.cause.id]
        blame = ["the reference is at fault"] if any(gap.reference_at_fault for gap in gaps) else []
        return blame + sorted({gap.reason for gap in gaps if gap.reason})


def rank_causes(run: Run) -> list[RankedCause]:
    """New causes before known ones; within each, leading causes before those that only follow."""
    sightings = group_causes(run)
    leader = {cause: leader_of(cause, sightings) for cause in sightings}
    # Where each cause leads, itself or through a follower of its phase: one sighting for each program.
    heads: dict[Cause, dict[tuple[str, bool], Sighting]] = defaultdict(dict)
    for cause, seen in sightings.items():
        for each in seen:
            head = (leader[cause] or cause) if each.after == cause.phase else cause
            if each.after in (None, head.phase) and head.phase == cause.phase:
                heads[head].setdefault((each.result.file, each.is_new), each)
    led = {cause: list(heads[cause].values()) for cause in sightings}
    leaders = Counter((each.result.file, each.cause.phase, each.is_new) for s in led.values() for each in s)
    counts = Counter(sighting.result.file for seen in sightings.values() for sighting in seen)
    steps: dict[object, list[Cause]] = defaultdict(list)
    for cause, seen in sightings.items():
        programs = tuple((each.result.file, each.is_new, each.after) for each in (*seen, *led[cause]))
        steps[cause.phase, programs].append(cause)

    def position(ranked: RankedCause) -> tuple[object, ...]:
        gain = (-ranked.turns_green, -ranked.share, -len(ranked.results))
        phase = run.phases.index(ranked.cause.phase)
        return (not ranked.new, bool(ranked.follows), *gain, phase, ranked.cause.title)

    ranking = [
        _rank(cause, step, sightings[cause], led[cause], leader[cause], leaders, counts, run.phases)
        for step in steps.values()
        for cause in step
    ]
    return sorted(ranking, key=position)


def _rank(
    cause: Cause,
    step: list[Cause],
    sightings: list[Sighting],
    led: list[Sighting],
    leader: Cause | None,
    leaders: Counter[tuple[str, str, bool]],
    counts: Counter[str],
    phases: tuple[str, ...],
) -> RankedCause:
    def merit(sighting: Sighting) -> tuple[bool, bool, bool, int, str]:
        result = sighting.result
        unlisted = not differences_of(result, cause)
        return (not sighting.is_new, sighting.after is not None, unlisted, result.size, result.file)

    new = [sighting for sighting in sightings if sighting.is_new]
    leading = [] if leader else [sighting.result for sighting in led if sighting.is_new or not new]
    earlier = {sighting.after for sighting in new or sightings}
    # A new cause is held back only by other new ones; a known one, by all the others.
    kinds = (True,) if new else (True, False)
    features = {result.needs[0] for result in leading if result.needs}
    obstacles = [
        sum(leaders[result.file, result.phase, kind] for kind in kinds) + len(set(result.needs) - features)
        for result in leading
    ]
    freed = [result for result, count in zip(leading, obstacles, strict=True) if count <= len(step)]
    return RankedCause(
        cause=cause,
        results=tuple(sighting.result for sighting in sorted(sightings, key=merit)),
        new=len(new),
        partners=tuple(other.id for other in step if other != cause),
        turns_green=len(freed),
        share=fsum(1 / count for count in obstacles),
        follows=() if leading else tuple(phase for phase in phases if phase in earlier),
        leader=leader,
        # Nobody has seen what lies behind a compiler's giving up, and the other causes need not follow.
        is_upper_bound=any(not each.differences or counts[each.file] > len(step) for each in freed),
    )
