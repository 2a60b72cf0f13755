"""Structural mode: equal trees, with chosen fields ignored, chosen lists unordered, or a wildcard."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import chain, count

from phasediff.compare.diff.align import Paired, Step, Unmatched, pair_by_key
from phasediff.compare.diff.collect import single
from phasediff.compare.diff.likeness import TreeLikeness
from phasediff.compare.diff.place import Place
from phasediff.compare.diff.raw import byte_difference
from phasediff.compare.diff.tree import Leniency, diff_trees, walk
from phasediff.compare.dumps.node import Headless, Node, Value, canonical_atom, same_bytes
from phasediff.compare.modes.outputs import Outputs
from phasediff.config.comparison import Comparison
from phasediff.errors import PhasediffError
from phasediff.model import Explanation

# With a wildcard, each item of an unordered list may have to be tried against each of the other's.
MOST_TRIALS = 250_000
DEEPEST_TRIALS = 100


def compare(outputs: Outputs) -> Explanation | None:
    """A plain test of equality decides; the diff, with all its heuristics, only explains."""
    equivalence = Equivalence(outputs.phase.comparison, is_json=outputs.phase.format == "json")
    if equivalence.holds(*outputs.trees):
        return None
    collector = outputs.collector()
    diff_trees(*outputs.trees, collector, equivalence)
    return collector.found() or single(
        byte_difference(outputs.reference, outputs.candidate, "the trees differ")
    )


class Equivalence(Leniency):
    def __init__(self, comparison: Comparison, *, is_json: bool) -> None:
        self._is_json = is_json
        self._ignore = frozenset(comparison.ignore)
        self._unordered = frozenset(comparison.unordered)
        self._wildcard = comparison.wildcard.encode()
        self._digests: dict[tuple[int, int], bytes] = {}
        self._trial_depth = 0

    def ignores(self, kind: str, key: str) -> bool:
        return key in self._ignore or f"{kind}.{key}" in self._ignore

    def is_wildcard(self, value: Value) -> bool:
        return value == self._wildcard

    def as_compared(self, place: Place, left: Node, right: Node) -> tuple[Node, Node]:
        """The first symbol of a list is an item if it faces a wildcard, or if the list is a set of them."""
        if self._wildcard and self._wildcard in map(_first, (left, right)):
            return Headless.of(left), Headless.of(right)
        if self._is_named(place):
            return left if left.fields else Headless.of(left), right if right.fields else Headless.of(right)
        return left, right

    def _is_unordered(self, place: Place, node: Node) -> bool:
        """A list is named by its field, by its own kind, or as `.` if it is the root."""
        return node.kind in self._unordered or self._is_named(place)

    def _is_named(self, place: Place) -> bool:
        if not self._unordered or not isinstance(place.key, str):
            return place.key is None and "." in self._unordered
        return (
            place.key in self._unordered
            or f"{place.holder and place.holder.kind}.{place.key}" in self._unordered
        )

    def unordered_steps(self, place: Place, left: Node, right: Node) -> list[Step] | None:
        """Items without an equal are paired by name or by kind, wherever they are."""
        if not self._is_unordered(place, left):
            return None
        ours, theirs = left.items, right.items
        rest = Unmatched(*self.unmatched(ours, theirs))
        steps: list[Step] = []
        likeness = TreeLikeness(left.dump.dialect).siblings
        for key in (likeness.identity, *likeness.weaker):
            pairs = pair_by_key(
                {at: key(ours[at]) for at in rest.left}, {at: key(theirs[at]) for at in rest.right}
            )
            steps += map(Paired._make, pairs.items())
            rest = Unmatched(sorted({*rest.left} - pairs.keys()), sorted({*rest.right} - {*pairs.values()}))
        return [*steps, rest] if any(rest) else steps

    def holds(self, left: Value, right: Value, key: int | None = None) -> bool:
        return walk(Place(None, key, left, right), self._conditions)

    def _conditions(self, place: Place) -> Iterator[Place] | None:
        """What must be equal for two values to be, or None if they cannot be."""
        left, right = place.left, place.right
        assert left is not None and right is not None
        if same_bytes(left, right) or self._wildcard in (left, right):
            return iter(())
        if isinstance(left, bytes) or isinstance(right, bytes):
            return (
                iter(()) if type(left) is type(right) and self._digest(left) == self._digest(right) else None
            )
        left, right = self.as_compared(place, left, right)
        if self._outline(left) != self._outline(right):
            return None
        is_unordered = self._is_unordered(place, left)
        if is_unordered and any(self.unmatched(left.items, right.items)):
            return None
        return self._inside(place, left, right, with_items=not is_unordered)

    def unmatched(self, left: Sequence[Value], right: Sequence[Value]) -> tuple[list[int], list[int]]:
        """The indices on each side that are left over when as many items as possible are paired."""
        partners = pair_by_key(*(dict(enumerate(map(self._digest, side))) for side in (right, left)))
        unmatched = sorted({*range(len(left))} - {*partners.values()})
        trials = count()

        @cache
        def fits(ours: int, theirs: int) -> bool:
            if next(trials) >= MOST_TRIALS:
                raise PhasediffError(
                    f"with a wildcard, an unordered list can take {MOST_TRIALS:,} trials at most"
                )
            return self.holds(left[ours], right[theirs], ours)

        if self._wildcard and unmatched and len(partners) < len(right):
            self._trial_depth += 1
            if self._trial_depth > DEEPEST_TRIALS:
                raise PhasediffError(
                    f"with a wildcard, unordered lists can nest {DEEPEST_TRIALS} deep at most"
                )
            unmatched = [ours for ours in unmatched if not _augment(ours, len(right), partners, fits)]
            self._trial_depth -= 1
        return unmatched, [theirs for theirs in range(len(right)) if theirs not in partners]

    def _keys(self, node: Node) -> list[str]:
        _, kind, fields, _ = node.parts
        keys = [key for key in fields if not self.ignores(kind, key)] if self._ignore else list(fields)
        return sorted(keys) if self._is_json else keys

    def _outline(self, node: Node) -> tuple[bytes, bytes, list[str], int]:
        """All that must be equal but the values. A JSON object's head is one of its fields."""
        return b"" if node.is_object else node.parts.head, node.brackets, self._keys(node), len(node.items)

    def _inside(self, place: Place, left: Node, right: Node, *, with_items: bool = True) -> Iterator[Place]:
        place, ours, theirs = Place(None, place.key, left, right), left.fields, right.fields
        fields = [place.child(key, ours[key], theirs[key]) for key in self._keys(left)]
        return chain(fields, map(place.child, count(), left.items, right.items) if with_items else ())

    def _digest(self, item: Value) -> bytes:
        """Equal for an unordered list's items if they are equivalent without the help of a wildcard."""
        finished: list[bytes] = []  # the digests of values whose node is still open

        def enter(place: Place) -> Iterator[Place]:
            node = place.left or b""
            if isinstance(node, bytes):
                atom = canonical_atom(node, self._is_json)
                finished.append(blake2b(atom, digest_size=16, person=b"atom").digest())
            elif known := self._digests.get(identity := (id(node.dump), node.number)):
                finished.append(known)
            else:
                node, first = self.as_compared(place, node, node)[0], len(finished)
                yield from self._inside(place, node, node)
                if is_unordered := self._is_unordered(place, node):
                    first_item = len(finished) - len(node.items)
                    finished[first_item:] = sorted(finished[first_item:])
                text = ascii(self._outline(node)).encode() + b"".join(finished[first:])
                finished[first:] = [blake2b(text, digest_size=16).digest()]
                if is_unordered:
                    # Otherwise each level of nested unordered lists would hash all those below it again.
                    self._digests[identity] = finished[-1]

        walk(Place(None, 0, item, item), enter)
        return finished[0]


def _first(node: Node) -> Value:
    is_array = node.dump.is_json and node.items
    return node.parts.head or (node.items[0] if is_array else b"")


def _augment(start: int, size: int, partners: dict[int, int], fits: Callable[[int, int], bool]) -> bool:
    """Finds one item a partner, moving others on: a wildcard may have taken the wrong one.

    `partners` leads from the right, which has `size` items, to the left.
    """
    reached_from: dict[int, tuple[int, int | None]] = {}
    queue: list[tuple[int, int | None]] = [(start, None)]  # each item, and the partner that it gives up
    for ours, given_up in queue:
        for theirs in sorted(range(size), key=partners.__contains__):
            if theirs not in reached_from and fits(ours, theirs):
                reached_from[theirs] = ours, given_up
                if theirs not in partners:
                    taken: int | None = theirs
                    while taken is not None:
                        partners[taken], taken = reached_from[taken]
                    return True
                queue.append((partners[theirs], theirs))
    return False
