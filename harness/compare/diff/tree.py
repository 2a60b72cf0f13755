"""Walks two trees together, entering only where their bytes differ, and finds each difference once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, takewhile
from typing import TypeVar

from phasediff.compare.diff.align import Moved, Paired, Step, Unmatched, align, placed
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.fields import field_changes
from phasediff.compare.diff.findings import Findings
from phasediff.compare.diff.layout import escaped_names, layout_change, same_but_for_spacing
from phasediff.compare.diff.likeness import TreeLikeness
from phasediff.compare.diff.place import Place
from phasediff.compare.dumps.node import DrawnDump, Headless, Node, Value, same_bytes
from phasediff.compare.dumps.positions import pair_titles, quotes_the_source
from phasediff.compare.dumps.values import canonical_string, canonical_value

T = TypeVar("T")

# Past this many pairs of nodes in one dump, DeepDiff is not shown their atoms.
_MOST_IN_FULL = 200
# Explaining stops after this much work: the cost of reading so many pairs of nodes, or of their differences.
MOST_WORK = 20_000
_WORK_OF_A_SHIFT = 0.5


class Leniency:
    """What a looser comparison overlooks. This one overlooks nothing."""

    def ignores(self, kind: str, key: str) -> bool:
        return False

    def is_wildcard(self, value: Value) -> bool:
        return False

    def as_compared(self, place: Place, left: Node, right: Node) -> tuple[Node, Node]:
        return left, right

    def unordered_steps(self, place: Place, left: Node, right: Node) -> Iterable[Step] | None:
        """How the items at this place correspond, if their order does not matter."""
        return None


def diff_trees(
    reference: Node, candidate: Node, collector: Collector, leniency: Leniency | None = None
) -> None:
    root, found = Place(None, None, reference, candidate), Findings(collector, reference.dump.dialect)
    ours, theirs = (
        (node.dump.data[: node.start], node.dump.data[node.end :]) for node in (reference, candidate)
    )
    if leniency is None and ours != theirs:
        found.respelt(root, theirs)
    walker = _Walk(root, found, leniency)
    with found.renaming.scope(reference, candidate):
        walk(root, walker.compare)
    found.renaming.finish()
    if walker.has_stopped:
        collector.stop_short(reference.dump.data, candidate.dump.data)


def walk(root: Place, enter: Callable[[Place], Iterator[Place] | None]) -> bool:
    """Depth first, without recursion. `enter` gives the places inside one, or None to end with False."""
    pending = [iter([root])]
    while pending:
        if (place := next(pending[-1], None)) is None:
            pending.pop()
        elif (inside := enter(place)) is None:
            return False
        else:
            pending.append(inside)
    return True


class _Walk:
    """Each method yields the places that are still to compare."""

    def __init__(self, root: Place, found: Findings, leniency: Leniency | None) -> None:
        assert isinstance(root.left, Node) and isinstance(root.right, Node)
        self._dumps = root.left.dump, root.right.dump
        self._dialect = root.left.dump.dialect
        self._is_json = root.left.dump.is_json
        self._leniency = leniency or Leniency()
        self._is_exact = leniency is None
        self._likeness = TreeLikeness(self._dialect)
        self._found = found
        self._pairs = count()
        self._work = 0.0
        self.has_stopped = False

    def _stops(self) -> bool:
        """Never before there is something to say: trees that were not read cannot be called equal."""
        if not self.has_stopped and self._work + self._found.count > MOST_WORK:
            self.has_stopped = self._found.count > 0 or self._differ_in_spacing_alone
            if self.has_stopped:
                self._found.stop_short()
        return self.has_stopped

    @cached_property
    def _differ_in_spacing_alone(self) -> bool:
        return self._is_exact and same_but_for_spacing(*self._dumps)

    def compare(self, place: Place) -> Iterator[Place]:
        left, right = place.left, place.right
        assert left is not None and right is not None
        if self._stops() or self._overlooks(place, left, right):
            return
        self._work += _WORK_OF_A_SHIFT
        if isinstance(left, bytes) and isinstance(right, bytes):
            self._found.atom(place, left, right)
        elif isinstance(left, bytes) or isinstance(right, bytes) or left.brackets != right.brackets:
            self._found.replaced(place)
        elif (titles := pair_titles(place.holder, place.key, left)) and pair_titles(
            place.holder, place.key, right
        ):
            self._layout(place, left, right)
            for index, (old, new) in enumerate(zip(left.items, right.items, strict=True)):
                if isinstance(old, bytes) and isinstance(new, bytes) and old != new:
                    child = place.child(index, old, new)
                    if not self._found.shifted(child, old, new, titles[index]):
                        yield child
        elif self._found.has_shifts and self._found.shifted_again(self._likeness.shifts(left, right)):
            return  # a slip in positions touches every node, and they need not all be read
        elif not place.in_scope and isinstance(place.key, int) and self._is_scope(left):
            with self._found.renaming.scope(left, right):
                yield replace(place, in_scope=True)
        else:
            yield from self._nodes(place, *self._leniency.as_compared(place, left, right))

    def _until_stopped(self, steps: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: not self._stops(), steps)

    def _overlooks(self, place: Place, left: Value, right: Value) -> bool:
        if self._leniency.is_wildcard(left) or self._leniency.is_wildcard(right):
            return True
        if self._is_json and isinstance(left, bytes) and isinstance(right, bytes):
            canonical = canonical_string if self._is_exact else canonical_value
            is_same = canonical(left) == canonical(right)
            if is_same and self._is_exact:
                self._found.respelt(place, right)
            return is_same
        return False

    def _is_scope(self, node: Node) -> bool:
        """Temporaries are numbered within each outermost named node, or else within the whole dump."""
        name = node.name if node.size > 1 else None
        return bool(name and not self._dialect.is_temporary(name))

    def _nodes(self, place: Place, left: Node, right: Node) -> Iterator[Place]:
        self._work += 1 - _WORK_OF_A_SHIFT
        if (operands := self._likeness.regrouped_operands(left, right)) is not None:
            self._found.regrouped(place, left, right)
            for ours, theirs in operands:
                if not same_bytes(ours, theirs):
                    yield replace(place, left=ours, right=theirs)
        elif inner := self._likeness.wrapped(left, right):
            self._found.unwrapped(place, left, inner, "missing")
            yield replace(place, left=inner)
        elif inner := self._likeness.wrapped(right, left):
            self._found.unwrapped(place, right, inner, "extra")
            yield replace(place, right=inner)
        elif left.parts.head != right.parts.head and not self._are_json_leaves(left, right):
            if _are_lists_of_symbols(left, right):
                self._layout(place, left, right)
                yield from self._items(place, Headless.of(left), Headless.of(right))
            else:
                self._found.replaced(place)
        else:
            self._layout(place, left, right)
            if left.fields or right.fields:
                yield from self._fields(place, left, right)
            if left.items or right.items:
                yield from self._items(place, left, right)

    def _layout(self, place: Place, left: Node, right: Node) -> None:
        if self._is_exact and (layout := layout_change(left, right)):
            self._found.respelt(place, layout)
        if self._is_exact and self._is_json and (names := escaped_names(right)) != escaped_names(left):
            self._found.respelt(place, names)

    def _are_json_leaves(self, left: Node, right: Node) -> bool:
        """In JSON a token's type looks like its kind, but is only one of its fields."""
        return left.is_object and left.size == right.size == 1 and left.fields.keys() == right.fields.keys()

    def _fields(self, place: Place, left: Node, right: Node) -> Iterator[Place]:
        _, kind, ours, _ = left.parts
        theirs = right.fields
        ignored = (
            () if self._is_exact else tuple(key for key in ours | theirs if self._leniency.ignores(kind, key))
        )
        changes = field_changes(ours, theirs, ignored, is_brief=next(self._pairs) >= _MOST_IN_FULL)
        if len(changes) == 2 and _are_swapped(first := changes[0][0], second := changes[1][0], ours, theirs):
            self._found.swapped_fields(place.child(first, ours[first], theirs[first]), second)
            changes = ()
        leading_title = ""
        for key, change in changes:
            old, new = ours.get(key), theirs.get(key)
            child = place.child(key, old, new)
            if change != "changed":
                self._found.absent(child)
            elif not isinstance(old, bytes) or not isinstance(new, bytes):
                yield child
            elif not self._overlooks(child, old, new) and not self._found.shifted(child, old, new):
                is_derived = key in self._dialect.derived_fields or quotes_the_source(old)
                leading_title = self._found.atom(child, old, new, leading_title if is_derived else "")
        if (self._is_exact or not self._is_json) and list(ours) != list(theirs):
            shared = ours.keys() & theirs.keys() - ignored
            orders = [[key for key in fields if key in shared] for fields in (ours, theirs)]
            if orders[0] != orders[1] and self._is_json:
                self._found.respelt(place, orders[1])
            elif orders[0] != orders[1]:
                self._found.reordered_fields(place, *orders)

    def _items(self, place: Place, ours: Node, theirs: Node) -> Iterator[Place]:
        left, right = ours.items, theirs.items
        steps = self._leniency.unordered_steps(place, ours, theirs)
        is_ordered = steps is None
        if steps is None and len(left) == len(right) == 1:
            steps = () if same_bytes(left[0], right[0]) else (Paired(0, 0),)
        for step, before in placed(align(left, right, self._likeness.siblings) if steps is None else steps):
            if self._stops():
                return
            if isinstance(step, Paired):
                yield place.child(step.left, left[step.left], right[step.right])
            elif isinstance(step, Moved):
                self._found.moved(place, step, left, right)
            else:
                yield from self._gap(place, step, left, right, before if is_ordered else 0)

    def _gap(
        self, place: Place, gap: Unmatched, left: Sequence[Value], right: Sequence[Value], before: int
    ) -> Iterator[Place]:
        first = left[gap.left[0]] if gap.left else right[gap.right[0]]
        if len(gap.left) != len(gap.right) and isinstance(first, Node) and first.kind in self._dialect.tokens:
            if len(gap.left) + len(gap.right) > MOST_WORK:
                gap, self._work = Unmatched(gap.left[:MOST_WORK], gap.right[:MOST_WORK]), 2 * MOST_WORK
            self._found.tokens(place, gap, left, right, before)
            self._stops()
            return
        for ours, theirs in self._until_stopped(zip(gap.left, gap.right, strict=False)):
            if self._likeness.are_unrelated(left[ours], right[theirs]):
                self._found.absent(place.child(ours, left[ours], None))
                self._found.absent(place.child(theirs, None, right[theirs]), min(ours + 1, before))
            elif not same_bytes(left[ours], right[theirs]):
                yield place.child(ours, left[ours], right[theirs])
        for index in self._until_stopped(gap.left[len(gap.right) :]):
            self._found.absent(place.child(index, left[index], None))
        for index in self._until_stopped(gap.right[len(gap.left) :]):
            self._found.absent(place.child(index, None, right[index]), before)


def _are_lists_of_symbols(left: Node, right: Node) -> bool:
    """Whether the first items only look like kinds, as in `(a b c)` against `(b c)`."""
    if left.fields or right.fields or isinstance(left.dump, DrawnDump):
        return False
    return not left.kind or not right.kind or left.parts.head in right.items or right.parts.head in left.items


def _are_swapped(first: str, second: str, ours: dict[str, Value], theirs: dict[str, Value]) -> bool:
    """Whether two subtrees, such as an operator's operands, have changed places."""
    return all(
        isinstance(ours.get(key), Node) and same_bytes(ours[key], theirs.get(other, b""))
        for key, other in ((first, second), (second, first))
    )
