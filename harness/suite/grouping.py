"""Groups the causes that one bug explains."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from phasediff.model import Cause, Difference, Result, Verdict
from phasediff.suite.run import Run

_POSITIONS = re.compile(r"(columns|line numbers|offsets) differ|diagnostic (line|column) differs")
_IN_MODULE = re.compile(r"\bat <project>/(.+?):\d+")


class Sighting(NamedTuple):
    """One cause in one program."""

    result: Result
    is_new: bool
    behind: Cause | None  # the cause that explains it here, of this phase or an earlier one

    @property
    def after(self) -> str | None:
        return self.behind.phase if self.behind else None


def leader_of(sightings: Sequence[Sighting]) -> Cause | None:
    """The cause to fix in its place. None if some program shows it for no other reason."""
    behind = Counter(each.behind for each in [each for each in sightings if each.is_new] or sightings)
    return None if None in behind else behind.most_common(1)[0][0]


def causes_of(result: Result) -> tuple[Cause, ...]:
    """A failure that names no cause is given one, so that no report can leave it out."""
    if result.causes or result.verdict.passes or result.verdict is Verdict.FIXED:
        return result.causes
    return (Cause(result.phase, result.summary or result.verdict),)


def differences_of(result: Result, cause: Cause) -> list[Difference]:
    """The differences behind one cause. A crash or a rejection is the cause of all that it lists."""
    own = [difference for difference in result.differences if difference.title == cause.title]
    return own if own or len(result.causes) > 1 else list(result.differences)


def group_causes(run: Run) -> dict[Cause, list[Sighting]]:
    sightings: dict[Cause, list[Sighting]] = defaultdict(list)
    first_failure: dict[tuple[str, bool, bool], Cause] = {}
    for result in sorted(run.results, key=lambda result: run.phases.index(result.phase)):
        recorded = {gap.id for gap in result.gaps if not gap.exceeded}
        for cause in causes_of(result):
            is_new, is_structural = cause.id not in recorded, not _POSITIONS.fullmatch(cause.title)
            # A known gap explains no new failure, and a wrong position explains only other positions.
            for explained in product({False, is_new}, {False, is_structural}):
                first_failure.setdefault((result.file, *explained), cause)
            files = (result.file, _module_of(result, cause))
            earlier = (first_failure.get((file, is_new, is_structural), cause) for file in files)
            behind = next((other for other in earlier if other.phase != result.phase), None)
            sightings[cause].append(Sighting(result, is_new, behind))
    return sightings


def _module_of(result: Result, cause: Cause) -> str:
    """The imported module in which all the cause's differences lie, or else the program itself."""
    notes = (_IN_MODULE.search(difference.note) for difference in differences_of(result, cause))
    modules = {found[1] if found else result.file for found in notes}
    return modules.pop() if len(modules) == 1 else result.file
