"""Walks two trees together, entering only where their bytes differ, and reports each difference once."""

from __future__ import annotations

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from phasediff.diff.align import Gap, Moved, Paired, Step, align
from phasediff.diff.collect import VALUE_WIDTH, Collector
from phasediff.diff.fields import field_changes
from phasediff.diff.likeness import TreeLikeness
from phasediff.diff.place import Place
from phasediff.diff.raw import shown_pair
from phasediff.diff.renaming import Renaming
from phasediff.diff.view import side_by_side
from phasediff.dumps.kinds import detailed_kind
from phasediff.dumps.node import Node, Value, same_bytes, text_of, written
from phasediff.model import Difference, DifferenceKind
from phasediff.text import counted, one_line

_INTEGER = re.compile(rb"-?\d{1,18}")


class Leniency:
    """What a looser comparison overlooks. This one overlooks nothing."""

    def ignores(self, kind: str, key: str) -> bool:
        return False

    def is_wildcard(self, value: Value) -> bool:
        return False

    def unordered_steps(self, place: Place) -> Iterable[Step] | None:
        """How the items at this place correspond, if their order does not matter."""
        return None


def diff_trees(
    reference: Node, candidate: Node, collector: Collector, leniency: Leniency | None = None
) -> None:
    _Walk(reference, collector, leniency or Leniency()).run(reference, candidate)


def same_atom(left: bytes, right: bytes, *, is_json: bool) -> bool:
    """JSON has several spellings for one string."""
    if left == right or not (is_json and left[:1] == right[:1] == b'"' and b"\\" in left + right):
        return left == right
    try:
        ours, theirs = (
            json.loads(atom.decode(errors="surrogateescape"), strict=False) for atom in (left, right)
        )
    except json.JSONDecodeError:
        return False
    return bool(ours == theirs)


class _Walk:
    """Each method yields the places that are still to compare, so that nothing recurses."""

    def __init__(self, root: Node, collector: Collector, leniency: Leniency) -> None:
        self._dialect = root.dump.dialect
        self._is_json = root.dump.is_json
        self._collector = collector
        self._leniency = leniency
        self._likeness = TreeLikeness(self._dialect)
        # Temporaries are numbered within each named node, or else within the whole dump.
        self._renaming = Renaming(self._dialect.temporaries, collector)

    def run(self, reference: Node, candidate: Node) -> None:
        pending = [self._compare(Place(None, None, reference, candidate))]
        with self._renaming.scope(lambda: (written(reference), written(candidate))):
            while pending:
                place = next(pending[-1], None)
                if place is None:
                    pending.pop()
                else:
                    pending.append(self._compare(place))
        self._renaming.finish()

    def _compare(self, place: Place) -> Iterator[Place]:
        left, right = place.left, place.right
        assert left is not None and right is not None
        if self._leniency.is_wildcard(left) or self._leniency.is_wildcard(right):
            return
        if isinstance(left, bytes) and isinstance(right, bytes):
            self._atoms(place, left, right, _differs(place))
        elif isinstance(left, bytes) or isinstance(right, bytes) or left.is_object != right.is_object:
            self._report("changed", place, _differs(place))
        elif not place.in_scope and isinstance(place.key, int) and self._is_scope(left):
            with self._renaming.scope(lambda: (written(left), written(right))):
                yield replace(place, in_scope=True)
        else:
            yield from self._nodes(place, left, right)

    def _is_scope(self, node: Node) -> bool:
        name = node.name if node.size > 1 else None
        return bool(name) and not self._dialect.temporaries.search(str(name).encode(errors="replace"))

    def _nodes(self, place: Place, left: Node, right: Node) -> Iterator[Place]:
        if (operands := self._likeness.regrouped_operands(left, right)) is not None:
            self._report(
                "changed", place, "operators are grouped differently", "check precedence and associativity"
            )
            yield from (
                replace(place, left=ours, right=theirs)
                for ours, theirs in operands
                if not same_bytes(ours, theirs)
            )
        elif inner := self._likeness.wrapped(left, right):
            self._report("changed", place, f"{left.kind} missing around its operand", excused=False)
            yield replace(place, left=inner)
        elif inner := self._likeness.wrapped(right, left):
            self._report("changed", place, f"extra {right.kind} around its operand", excused=False)
            yield replace(place, right=inner)
        elif left.parts.head != right.parts.head and not self._is_json_token(left, right):
            self._report("changed", place, self._replaced(place, left, right))
        else:
            if left.fields or right.fields:
                yield from self._fields(place, left, right)
            if left.items or right.items:
                yield from self._items(place, left.items, right.items)

    def _is_json_token(self, left: Node, right: Node) -> bool:
        """In JSON a token's type is its kind, and one title should cover them all."""
        return self._is_json and left.size == right.size == 1 and list(left.fields) == list(right.fields)

    def _replaced(self, place: Place, left: Node, right: Node) -> str:
        if place.in_annotation or left.parts.head.startswith(self._dialect.annotation_heads):
            return _differs(place)
        if left.kind == right.kind:
            return f"{text_of(left.parts.head)} became {text_of(right.parts.head)}"
        return f"{left.kind or 'a list'} became {right.kind or 'a list'}"

    def _fields(self, place: Place, left: Node, right: Node) -> Iterator[Place]:
        ours, theirs, kind = left.fields, right.fields, left.kind
        changes = [
            change for change in field_changes(ours, theirs) if not self._leniency.ignores(kind, change[0])
        ]
        if self._report_swap(place, ours, theirs, [key for key, change in changes if change == "changed"]):
            return
        leading_title = ""
        for key, change in changes:
            child = place.child(key, ours.get(key), theirs.get(key))
            if change != "changed":
                # The node's own kind, even inside an annotation: the field is new wherever the node is.
                self._report(change, child, f"{f'{kind}.{key}' if kind else child.subject} is {change}")
            elif not isinstance(child.left, bytes) or not isinstance(child.right, bytes):
                yield child
            elif not self._leniency.is_wildcard(child.left) and not self._leniency.is_wildcard(child.right):
                leading_title = (
                    self._field_atoms(child, key, child.left, child.right, leading_title) or leading_title
                )
        if not self._is_json and list(ours) != list(theirs):
            self._report_order(place, kind, ours, theirs)

    def _field_atoms(self, place: Place, key: str, left: bytes, right: bytes, leading_title: str) -> str:
        """Returns the title under which it reported a change that may explain the node's later ones."""
        if key in self._dialect.positions and _INTEGER.fullmatch(left) and _INTEGER.fullmatch(right):
            title = f"{self._dialect.positions[key]} differ"
            shift = (title, int(right) - int(left))
            self._report("changed", place, title, minor=True, group=shift, excused=False)
            return ""
        title = leading_title if leading_title and key in self._dialect.derived_fields else _differs(place)
        return title if self._atoms(place, left, right, title) else ""

    def _atoms(self, place: Place, left: bytes, right: bytes, title: str) -> bool:
        if same_atom(left, right, is_json=self._is_json):
            return False
        if not self._renaming.holds_back(left, right, title, lambda: self._describe("changed", place, title)):
            self._report("changed", place, title)
        return True

    def _report_swap(
        self, place: Place, ours: dict[str, Value], theirs: dict[str, Value], keys: list[str]
    ) -> bool:
        keys = [key for key in keys if isinstance(ours[key], Node)] if list(ours) == list(theirs) else []
        if len(keys) != 2 or not same_bytes(ours[keys[0]], theirs[keys[1]]):
            return False
        if not same_bytes(ours[keys[1]], theirs[keys[0]]) or len(field_changes(ours, theirs)) != 2:
            return False
        child = place.child(keys[0], ours[keys[0]], theirs[keys[0]])
        self._report("moved", child, f"{child.subject} and {keys[1]} are swapped", excused=False)
        return True

    def _report_order(
        self, place: Place, kind: str, ours: dict[str, Value], theirs: dict[str, Value]
    ) -> None:
        left = [key for key in ours if key in theirs and not self._leniency.ignores(kind, key)]
        right = [key for key in theirs if key in ours and not self._leniency.ignores(kind, key)]
        if left != right:
            title = f"{kind or 'a record'} has its fields in another order"
            orders = shown_pair(*(" ".join(keys).encode(errors="surrogateescape") for keys in (left, right)))
            self._collector.add(
                title,
                lambda: replace(
                    self._describe("moved", place, title), reference=orders[0], candidate=orders[1]
                ),
            )

    def _items(self, place: Place, left: Sequence[Value], right: Sequence[Value]) -> Iterator[Place]:
        steps = self._leniency.unordered_steps(place)
        if steps is None and len(left) == len(right) == 1:
            steps = () if same_bytes(left[0], right[0]) else (Paired(0, 0),)
        for step in align(left, right, self._likeness.siblings) if steps is None else steps:
            if isinstance(step, Paired):
                yield place.child(step.left, left[step.left], right[step.right])
            elif isinstance(step, Moved):
                self._report_move(place.child(step.left, left[step.left], right[step.right]), step)
            elif self._is_token(left[step.left[0]] if step.left else right[step.right[0]]):
                self._report_tokens(place, step, left, right)
            else:
                yield from self._gap(place, step, left, right)

    def _gap(self, place: Place, gap: Gap, left: Sequence[Value], right: Sequence[Value]) -> Iterator[Place]:
        paired = min(len(gap.left), len(gap.right))
        for ours, theirs in zip(gap.left, gap.right, strict=False):
            yield place.child(ours, left[ours], right[theirs])
        for index in gap.left[paired:]:
            child = place.child(index, left[index], None)
            self._report("missing", child, f"{_item(child)} is missing")
        for index in gap.right[paired:]:
            child = place.child(index, None, right[index])
            self._report("extra", child, f"{_item(child)} is extra")

    def _is_token(self, value: Value) -> bool:
        return isinstance(value, Node) and value.kind in self._dialect.tokens

    def _report_tokens(self, place: Place, gap: Gap, left: Sequence[Value], right: Sequence[Value]) -> None:
        """A run of tokens is one difference."""
        kind: DifferenceKind = "changed" if gap.left and gap.right else "missing" if gap.left else "extra"
        ours = left[gap.left[0]] if gap.left else None
        theirs = right[gap.right[0]] if gap.right else None
        child = place.child((gap.left or gap.right)[0], ours, theirs)
        items, run = (left, gap.left) if gap.left else (right, gap.right)
        types = {_item(replace(child, left=items[index])) for index in run[:100]}
        if kind == "changed":
            title = "a token is replaced by something else"
        else:
            title = f"{types.pop() if len(types) == 1 else 'a run of tokens'} is {kind}"
        self._report(kind, child, title, f"the first of {counted(len(run), 'token')}" if len(run) > 1 else "")

    def _report_move(self, place: Place, move: Moved) -> None:
        if move.swapped_with is None:
            note = f"from index {move.left} to {move.right}"
        else:
            note = f"indices {move.left} and {move.swapped_with} are swapped"
        if move.length > 1:
            note += f", with {counted(move.length - 1, 'more item')}"
        self._report(
            "moved", place, f"{place.subject or 'the top level'} is in another order", note, excused=False
        )

    def _report(
        self,
        kind: DifferenceKind,
        place: Place,
        title: str,
        note: str = "",
        *,
        minor: bool = False,
        group: Hashable = None,
        excused: bool = True,
    ) -> None:
        """`excused` says that the values are not compared any further."""
        if excused:
            self._renaming.excuse(written(place.left or b""), written(place.right or b""))
        is_first = self._collector.is_new(title)
        self._collector.add(
            title,
            lambda: self._describe(kind, place, title, note, with_view=is_first),
            minor=minor,
            group=group,
        )

    def _describe(
        self, kind: DifferenceKind, place: Place, title: str, note: str = "", *, with_view: bool = True
    ) -> Difference:
        line, file = place.origin()
        if file and self._collector.file and file != self._collector.file:
            line, note = None, "; ".join(filter(None, (note, f"at {file}:{line}")))
        view = side_by_side(place) if with_view else ()
        return Difference(kind, place.path(), *_values(place), title, line, note=note, view=view)


def _values(place: Place) -> tuple[str | None, str | None]:
    if place.left is not None and place.right is not None:
        most = None if isinstance(place.left, bytes) and isinstance(place.right, bytes) else 100 * VALUE_WIDTH
        return shown_pair(written(place.left, most), written(place.right, most))
    shown = one_line(written(place.value or b"", 8 * VALUE_WIDTH), VALUE_WIDTH)
    return (None, shown) if place.left is None else (shown, None)


def _differs(place: Place) -> str:
    if isinstance(place.key, int) and not place.in_annotation:
        return f"an item of {place.subject or 'a list'} differs"
    return f"{place.subject or 'the dump'} differs"


def _item(place: Place) -> str:
    value = place.value
    kind = detailed_kind(value) if isinstance(value, Node) and not place.in_annotation else ""
    return kind or f"an item of {place.subject or 'a list'}"
