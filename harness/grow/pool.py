"""The programs measured so far, and the choice of the few that stand for them all.

A program's *points* are a set, held as an int: the lines and branches that it runs, then the marks that
it sets at the sites of slips.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from phasediff.grow.modules import Draft

# A slip that one program infects often fails to show in its output, so an untried slip gets this many.
_WITNESSES = 4


@dataclass(eq=False)
class Specimen:
    draft: Draft
    points: int
    accepted: bool
    seconds: float  # of one call
    complaint: int = 0  # the line at which it was refused
    catches: int = 0  # the set of slips that it is known to catch
    is_reduced: bool = False
    name: str = ""  # in the corpus, once it is there
    table: bytes = field(default=b"", repr=False)  # `points`, for looking one up quickly


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


class Pool:
    def __init__(self) -> None:
        self.entries: dict[str, Specimen] = {}
        self.seen = 0
        self.doubted = 0  # the marks of the slips that have not been tried
        self._accepted = 0
        self._twice = 0
        self._arrivals: list[Specimen] = []
        self._holders: dict[int, tuple[int, list[Specimen]]] = {}  # among so many of the first arrivals
        self.by_phase: dict[str, int] = defaultdict(int)

    def worth(self, points: int, accepted: bool, is_mutant: bool) -> float:
        """What such a program would add. A mutant is too like its parent to be a second witness."""
        again = points & self.seen & self.doubted
        worth: float = (points & ~self.seen).bit_count()
        worth += 0.3 * accepted * (again & ~self._accepted).bit_count()
        return worth + 0.2 * (not is_mutant) * (again & ~self._twice).bit_count()

    def add(self, entry: Specimen) -> None:
        """Again whenever its points have grown."""
        if entry.draft.id not in self.entries and not entry.draft.is_mutant:
            self._twice |= self.seen & entry.points
        entry.table = entry.points.to_bytes(entry.points.bit_length() // 8 + 1, "little")
        self._arrivals += [] if entry.draft.id in self.entries else [entry]
        self.entries[entry.draft.id] = entry
        self.seen |= entry.points
        self._accepted |= entry.points if entry.accepted else 0

    def all(self) -> list[Specimen]:
        return list(self.entries.values())

    def holders(self, point: int) -> list[Specimen]:
        """For the search: it may overlook a point that a program gained later, or list a forgotten one."""
        count, known = self._holders.get(point, (0, []))
        if later := self._arrivals[count:]:
            index, bit = point >> 3, 1 << (point & 7)
            known = known + [
                entry for entry in later if index < len(entry.table) and entry.table[index] & bit
            ]
            self._holders[point] = count + len(later), known
        return known

    def cover(self, wanted: int, most: int) -> dict[Specimen, int]:
        """The programs to have, best first, each with the points that it is there for.

        Those in the corpus stay, unless it is full and others make them needless.
        """
        entries, width = self.all(), self.seen.bit_length()

        def proof(entry: Specimen) -> int:
            # An accepted program carries a wrong value on to the dumps, which a refused one never reaches.
            shown = entry.points & self.doubted if entry.accepted else 0
            return entry.points & wanted | shown << width | entry.catches << 2 * width

        proofs = {entry: proof(entry) for entry in entries}
        present = [entry for entry in entries if entry.name]
        chosen = dict.fromkeys(present, 0)
        chosen |= _greedy(entries, proofs.__getitem__, ~union(map(proofs.__getitem__, present)))
        _drop_needless(chosen, proofs, lambda entry: not entry.name)
        _drop_needless(chosen, proofs, lambda _: len(chosen) > most)
        if len(chosen) > most:
            chosen = dict(list(_greedy(chosen, proofs.__getitem__, -1).items())[:most])
        for count in range(2, _WITNESSES + 1):
            spare = [entry for entry in entries if entry not in chosen and not entry.draft.is_mutant]
            enough = _held_by(count, [entry for entry in chosen if not entry.draft.is_mutant])
            more = _greedy(spare, lambda entry: entry.points, self.doubted & ~enough)
            chosen |= dict(list(more.items())[: most - len(chosen)])
        every = (1 << width) - 1
        return {entry: (own | own >> width) & entry.points & every for entry, own in chosen.items()}


def _greedy(
    entries: Iterable[Specimen], proof: Callable[[Specimen], int], lacking: int
) -> dict[Specimen, int]:
    """Again and again, the one that adds most for its cost in time."""

    def rank(entry: Specimen) -> float:
        return -(proof(entry) & lacking).bit_count() / (1 + entry.seconds)

    heap = [(rank(entry), entry.draft.size, entry.draft.id, entry) for entry in entries]
    heapq.heapify(heap)
    chosen = {}
    while heap:
        before, size, key, entry = heapq.heappop(heap)
        if now := rank(entry):
            if now > before:
                heapq.heappush(heap, (now, size, key, entry))
            else:
                chosen[entry] = proof(entry) & lacking
                lacking &= ~chosen[entry]
    return chosen


def _drop_needless(
    chosen: dict[Specimen, int], proofs: dict[Specimen, int], may_go: Callable[[Specimen], bool]
) -> None:
    order = list(chosen)
    earlier = [0]
    for entry in order:
        earlier.append(earlier[-1] | proofs[entry])
    later = 0
    for entry, others in zip(reversed(order), reversed(earlier[:-1]), strict=True):
        if may_go(entry) and not proofs[entry] & ~(others | later):
            del chosen[entry]
        else:
            later |= proofs[entry]
    # What a dropped program was there for passes to the first that has it.
    lacking = -1
    for entry in chosen:
        chosen[entry] = proofs[entry] & lacking
        lacking &= ~proofs[entry]


def _held_by(count: int, entries: Iterable[Specimen]) -> int:
    """The points that at least so many of them have."""
    levels = [-1] + [0] * count
    for entry in entries:
        for level in range(count, 0, -1):
            levels[level] |= levels[level - 1] & entry.points
    return levels[count]
