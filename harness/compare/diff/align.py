"""Decides which item of one list corresponds to which of another, in time linear in their length.

DeepDiff pairs items by index: one token dropped from 9,276 gave it 46,744 differences.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import eq
from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item")
Pairs = list[tuple[int, int]]

# Longer lists are aligned this many items at a time.
WINDOW = 8_192
# Where every item differs, each must be read to be aligned, and explaining may stop before it needs them all.
_NARROW_WINDOW = 1_024
_STRIDE = 256


@dataclass(frozen=True)
class Likeness(Generic[Item]):
    """The ways in which two items can be alike, from the strongest."""

    exact: Callable[[Item], Hashable]
    # Equal but for what shifts when something else changes: positions, and the numbers of temporaries.
    blurred: Callable[[Item], Hashable]
    # Tried in turn on the items that are left. None matches nothing.
    weaker: tuple[Callable[[Item], Hashable], ...] = ()
    # What makes an item that is out of order the same item, other than its content.
    identity: Callable[[Item], Hashable] = lambda item: None
    same: Callable[[Item, Item], bool] = eq
    finds_moves: bool = True


class Paired(NamedTuple):
    """Two items that correspond, and are not the same."""

    left: int
    right: int


class Moved(NamedTuple):
    """A run of items that is somewhere else."""

    left: int
    right: int
    length: int = 1
    swapped_with: int | None = None  # on the left


class Unmatched(NamedTuple):
    """Items at one place that have no counterpart. One side may have none."""

    left: Sequence[int]
    right: Sequence[int]


Step = Paired | Moved | Unmatched


def align(left: Sequence[Item], right: Sequence[Item], likeness: Likeness[Item]) -> Iterator[Step]:
    """What differs, in order. Each moved pair that is not the same also comes as a Paired."""
    ours, theirs = range(len(left)), range(len(right))  # what is still to align
    while ours and theirs:
        skipped = _equal_run(left, right, ours, theirs, likeness)
        kept = _equal_run(left, right, ours[skipped:][::-1], theirs[skipped:][::-1], likeness)
        ours, theirs = ours[skipped : len(ours) - kept], theirs[skipped : len(theirs) - kept]
        if ours and theirs:
            window = _Window(left, right, ours, theirs, likeness)
            yield from window.steps()
            ours, theirs = ours[len(window.left) :], theirs[len(window.right) :]
    if ours or theirs:
        yield Unmatched(ours, theirs)


def placed(steps: Iterable[Step]) -> Iterator[tuple[Step, int]]:
    """Each step and, for an Unmatched, the index of the reference's item that follows it."""
    ahead = 0  # how many more items the candidate has had so far
    for step in steps:
        if isinstance(step, Unmatched):
            yield step, step.left[-1] + 1 if step.left else step.right[0] - ahead
            ahead += len(step.right) - len(step.left)
        else:
            yield step, 0


def _equal_run(
    left: Sequence[Item], right: Sequence[Item], ours: range, theirs: range, likeness: Likeness[Item]
) -> int:
    """How many items are the same, in the order of these indices. Long lists go a stride at a time."""
    count, most = 0, min(len(ours), len(theirs))
    while count + _STRIDE <= most:
        first, other = (min(side[count], side[count + _STRIDE - 1]) for side in (ours, theirs))
        if left[first : first + _STRIDE] != right[other : other + _STRIDE]:
            break
        count += _STRIDE
    while count < most and likeness.same(left[ours[count]], right[theirs[count]]):
        count += 1
    return count


def common_subsequence(left: Sequence[Hashable], right: Sequence[Hashable]) -> Pairs:
    """The indices of a longest one, keeping items in place if that is as good. None matches nothing."""
    in_place = [(at, at) for at, key in enumerate(left[: len(right)]) if key is not None and key == right[at]]
    if len(in_place) == min(len(left), len(right)):
        return in_place
    # rapidfuzz breaks ties otherwise (in 19 of 40 pairs of 3,000 items), which would change ledgers' marks.
    places: dict[Hashable, int] = defaultdict(int)
    for at, key in enumerate(right):
        if key is not None:
            places[key] |= 1 << at
    # The bit-parallel table: a clear bit in a row is a column at which the subsequence grows.
    full = (1 << len(right)) - 1
    rows = [full]
    for key in left:
        matches = rows[-1] & places.get(key, 0)
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & full if matches else rows[-1])
    if len(right) - rows[-1].bit_count() == len(in_place):
        return in_place
    pairs = []
    row, column = len(left), len(right)
    while row and column:
        if rows[row] >> (column - 1) & 1:
            column -= 1
        elif rows[row - 1] >> (column - 1) & 1:
            row, column = row - 1, column - 1
            pairs.append((row, column))
        else:
            row -= 1
    return pairs[::-1]


def pair_by_key(left: Mapping[int, Hashable], right: Mapping[int, Hashable]) -> dict[int, int]:
    """For each index on the left, the first free one on the right with its key. None matches nothing."""
    waiting = defaultdict(list)
    for index in reversed(list(right)):
        waiting[right[index]].append(index)
    return {index: waiting[key].pop() for index, key in left.items() if key is not None and waiting[key]}


class _Window(Generic[Item]):
    """Indices here count from the window's start. Each pass pairs items within the gaps of those before."""

    def __init__(
        self,
        left: Sequence[Item],
        right: Sequence[Item],
        ours: range,
        theirs: range,
        likeness: Likeness[Item],
    ) -> None:
        self.left = [left[at] for at in ours[:WINDOW]]
        self.right = [right[at] for at in theirs[:WINDOW]]
        self._ours, self._theirs = ours, theirs  # the indices in the whole lists
        self._likeness = likeness
        self._moves: dict[int, int] = {}
        self._known: dict[object, tuple[dict[int, Hashable], ...]] = defaultdict(lambda: ({}, {}))
        self._width = WINDOW
        if min(len(self.left), len(self.right)) > _NARROW_WINDOW and self._starts_unalike():
            self._width = _NARROW_WINDOW
            del self.left[_NARROW_WINDOW:], self.right[_NARROW_WINDOW:]
        is_last = max(len(ours), len(theirs)) <= self._width
        self._pairs = self._anchors(is_last) if len(ours) + len(theirs) > 2 else []
        if not is_last:
            self._end_at_a_match()

    def _starts_unalike(self) -> bool:
        """Whether no item has its equal in the window, and none of the first few has its like among them."""
        left, right = self._all_keys(self._likeness.exact)
        first = (self._keys(self._likeness.blurred, side, range(_NARROW_WINDOW)) for side in (0, 1))
        return set(left).isdisjoint(right) and set(next(first)).isdisjoint(next(first))

    def _keys(self, key: Callable[[Item], Hashable], side: int, indices: Iterable[int]) -> list[Hashable]:
        """Several passes ask for one key, and working it out is most of their cost."""
        known, items = self._known[key][side], (self.left, self.right)[side]
        return [known[at] if at in known else known.setdefault(at, key(items[at])) for at in indices]

    def _all_keys(self, key: Callable[[Item], Hashable]) -> tuple[list[Hashable], list[Hashable]]:
        return self._keys(key, 0, range(len(self.left))), self._keys(key, 1, range(len(self.right)))

    def _end_at_a_match(self) -> None:
        """Items near the end may have their counterparts in the next window, so they are left to it."""
        pairs = self._pairs
        for key in (self._likeness.identity, *self._likeness.weaker):
            if len(pairs) < self._width // 2:
                pairs = self._refined(pairs, key)
        if pairs and max(pairs[-1]) >= self._width // 8:
            last = pairs[len(pairs) * 7 // 8]
            last = last if max(last) >= self._width // 8 else pairs[-1]
            del self.left[last[0] + 1 :], self.right[last[1] + 1 :]
            self._pairs = [pair for pair in self._pairs if pair <= last]

    def steps(self) -> Iterator[Step]:
        likeness = self._likeness
        if likeness.finds_moves and len(self.left) + len(self.right) > 2:
            self._find_moves(likeness.exact, only_unique=False)
            self._find_moves(likeness.blurred, only_unique=True)
            self._pairs = self._refined(self._pairs, likeness.identity)
            self._find_moves(likeness.identity, only_unique=True)
        for key in likeness.weaker:
            self._pairs = self._refined(self._pairs, key)
        yield from self._move_steps()
        for (left, right), pair in zip(self._gaps(self._pairs), [*self._pairs, None], strict=True):
            if left or right:
                yield Unmatched([self._ours[at] for at in left], [self._theirs[at] for at in right])
            if pair:
                yield from self._unless_same(*pair)

    def _unless_same(self, left: int, right: int) -> Iterator[Paired]:
        if not self._likeness.same(self.left[left], self.right[right]):
            yield Paired(self._ours[left], self._theirs[right])

    def _anchors(self, is_last: bool) -> Pairs:
        """Exact matches come first, unless they are accidents that keep more blurred ones apart."""
        likeness = self._likeness
        left, right = self._all_keys(likeness.exact)
        exact = common_subsequence(left, right)
        if len(exact) == min(len(left), len(right)) or Counter(left) == Counter(right):
            return exact
        if not is_last and len(exact) >= self._width // 2:
            return self._refined(exact, likeness.blurred)
        blurred = common_subsequence(*self._all_keys(likeness.blurred))
        if not exact:
            return blurred
        filled = self._refined(exact, likeness.blurred)
        return filled if len(filled) >= len(blurred) else blurred

    def _gaps(self, pairs: Pairs) -> Iterator[tuple[list[int], list[int]]]:
        """The unpaired items before each pair, and those after the last."""
        arrived = set(self._moves.values())
        left_at = right_at = 0
        for left_end, right_end in [*pairs, (len(self.left), len(self.right))]:
            if left_at == left_end and right_at == right_end:
                yield [], []
            else:
                yield (
                    [at for at in range(left_at, left_end) if at not in self._moves],
                    [at for at in range(right_at, right_end) if at not in arrived],
                )
            left_at, right_at = left_end + 1, right_end + 1

    def _refined(self, pairs: Pairs, key: Callable[[Item], Hashable]) -> Pairs:
        found = list(pairs)
        for left, right in self._gaps(pairs):
            if left and right:
                keys = self._keys(key, 0, left), self._keys(key, 1, right)
                found += [(left[row], right[column]) for row, column in common_subsequence(*keys)]
        return sorted(found)

    def _find_moves(self, key: Callable[[Item], Hashable], *, only_unique: bool) -> None:
        gaps = list(self._gaps(self._pairs))
        free = [[at for gap in gaps for at in gap[side]] for side in (0, 1)]
        if not all(free):
            return
        ours, theirs = (
            dict(zip(free[side], self._keys(key, side, free[side]), strict=True)) for side in (0, 1)
        )
        moves = pair_by_key(ours, theirs)
        if moves and only_unique:
            counts = Counter(chain(*self._all_keys(key)))
            moves = {left: right for left, right in moves.items() if counts[ours[left]] == 2}
        self._moves |= moves

    def _move_steps(self) -> Iterator[Step]:
        moves = self._moves
        for left, right in sorted(moves.items()):
            is_swap = left != right and moves.get(right) == left
            if moves.get(left - 1) != right - 1 and not (is_swap and right < left):
                length = 1
                while moves.get(left + length) == right + length:
                    length += 1
                yield Moved(
                    self._ours[left], self._theirs[right], length, self._ours[right] if is_swap else None
                )
            yield from self._unless_same(left, right)
