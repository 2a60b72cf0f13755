"""Gives each kind of difference between two trees its title, and hands it to the collector."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from phasediff.diff.align import Gap, Moved
from phasediff.diff.collect import Collector
from phasediff.diff.place import Place, titled_kind
from phasediff.diff.raw import shown_values
from phasediff.diff.renaming import Renaming
from phasediff.diff.sketch import sketch
from phasediff.diff.view import folded, side_by_side
from phasediff.dumps.dialect import Dialect
from phasediff.dumps.kinds import detailed_kind
from phasediff.dumps.node import Node, Value, text_of
from phasediff.model import Difference, DifferenceKind
from phasediff.text import counted

_INTEGER = re.compile(rb"-?\d{1,18}")
_TOKENS_SAMPLED = 100


class Findings:
    def __init__(self, collector: Collector, dialect: Dialect) -> None:
        self._collector = collector
        self._dialect = dialect
        self.has_shifts = False
        self.renaming = Renaming(dialect.temporaries, collector)

    def shifted(self, place: Place, left: bytes, right: bytes) -> bool:
        """Reports the atoms if they are positions.

        One slip moves nodes of every kind, so the title names none, and equal shifts are one difference.
        """
        name = self._dialect.positions.get(place.key) if isinstance(place.key, str) else None
        if not name or not _INTEGER.fullmatch(left) or not _INTEGER.fullmatch(right):
            return False
        self.has_shifts = True
        describe = partial(self._describe, "changed", place)
        self._collector.add(f"{name} differ", describe, minor=True, group=(name, int(right) - int(left)))
        return True

    def shifted_again(self, shifts: Sequence[tuple[str, int]] | None) -> bool:
        return self._collector.repeat(shifts or ())

    def atom(self, place: Place, left: bytes, right: bytes, title: str = "") -> str:
        """Returns the title."""
        title = title or self._temporary(place) or self._atom_title(place, left, right)
        if not self.renaming.holds_back(left, right, title, partial(self._describe, "changed", place)):
            self._final("changed", place, title)
        return title

    def replaced(self, place: Place) -> None:
        left, right = place.left, place.right
        if not isinstance(left, Node) or not isinstance(right, Node) or not (left.kind or right.kind):
            title = _differs(place)
        elif left.kind == right.kind:
            title = f"{text_of(left.parts.head)} became {text_of(right.parts.head)}"
        else:
            title = f"{titled_kind(left) or 'a list'} became {titled_kind(right) or 'a list'}"
        self._final("changed", place, self._temporary(place) or title)

    def absent(self, place: Place) -> None:
        """A field or an item that one side lacks."""
        kind: DifferenceKind = "extra" if place.left is None else "missing"
        if isinstance(place.key, str):
            self._final(kind, place, f"{place.subject} is {kind}")
        else:
            self._final(kind, place, self._temporary(place) or f"{_item(place)} is {kind}")

    def tokens(self, place: Place, gap: Gap, left: Sequence[Value], right: Sequence[Value]) -> None:
        """A run of tokens is one difference."""
        ours = left[gap.left[0]] if gap.left else None
        theirs = right[gap.right[0]] if gap.right else None
        first = place.child((gap.left or gap.right)[0], ours, theirs)
        note = f"{counted(len(gap.left), 'token')} against {len(gap.right):,}"
        if gap.left and gap.right:
            self._final("changed", first, "the text is cut into other tokens", note)
            return
        kind: DifferenceKind = "missing" if gap.left else "extra"
        items, run = (left, gap.left) if gap.left else (right, gap.right)
        types = {_item(replace(first, left=items[index])) for index in run[:_TOKENS_SAMPLED]}
        title = f"{types.pop() if len(types) == 1 else 'a run of tokens'} is {kind}"
        self._final(kind, first, title, note if len(run) > 1 else "")

    def regrouped(self, place: Place, left: Node, right: Node) -> None:
        note = f"the reference reads {sketch(left)}, the candidate {sketch(right)}"
        kinds = "" if left.kind == right.kind else f": {' and '.join(sorted((left.kind, right.kind)))}"
        self._add("changed", place, f"operators are grouped differently{kinds}", note)

    def unwrapped(self, place: Place, wrapper: Node, kind: DifferenceKind) -> None:
        self._add("changed", place, f"an enclosing {titled_kind(wrapper)} is {kind}")

    def moved(self, place: Place, move: Moved, left: Sequence[Value], right: Sequence[Value]) -> None:
        item = place.child(move.left, left[move.left], right[move.right])
        if move.swapped_with is None:
            note = f"from index {move.left} to {move.right}"
        else:
            note = f"indices {move.left} and {move.swapped_with} are swapped"
        if move.length > 1:
            note += f", with {counted(move.length - 1, 'more item')}"

        def describe() -> Difference:
            ours, theirs = _standing(left, move.left), _standing(right, move.right)
            return replace(self._describe("moved", item, note), reference=ours, candidate=theirs)

        self._collector.add(f"{item.subject or 'the top level'} is in another order", describe)

    def swapped_fields(self, place: Place, other_key: str) -> None:
        self._add("moved", place, f"{place.subject} and {other_key} are swapped")

    def reordered_fields(self, place: Place, left: list[str], right: list[str]) -> None:
        def describe() -> Difference:
            ours, theirs = shown_values(*(" ".join(keys).encode(errors="replace") for keys in (left, right)))
            return replace(self._describe("moved", place), reference=ours, candidate=theirs)

        self._collector.add(
            f"{titled_kind(place.left) or 'a record'} has its fields in another order", describe
        )

    def _temporary(self, place: Place) -> str:
        """The title if only one side has a temporary here: its declaration and its uses are one cause."""
        ours, theirs = (
            self._dialect.is_temporary(value.name if isinstance(value, Node) else text_of(value or b""))
            for value in (place.left, place.right)
        )
        is_name = isinstance(place.value, Node) or place.key in self._dialect.name_fields
        return f"a temporary is {'missing' if ours else 'extra'}" if is_name and ours != theirs else ""

    def _atom_title(self, place: Place, left: bytes, right: bytes) -> str:
        if (
            place.key in self._dialect.name_fields
            and left.strip(b'"_') == right.strip(b'"_')
            and b"_" in left + right
        ):
            return "a name is escaped differently"
        holder = place.parent.left if place.parent else None
        if place.key == "literal" and isinstance(holder, Node) and holder.kind in self._dialect.tokens:
            # Strings and numbers are decoded by different code.
            return f"{_differs(place)} in a string" if left.startswith(b'"') else _differs(place)
        return _differs(place)

    def _final(self, kind: DifferenceKind, place: Place, title: str, note: str = "") -> None:
        """For values that are compared no further."""
        self.renaming.excuse(place.left, place.right)
        self._add(kind, place, title, note)

    def _add(self, kind: DifferenceKind, place: Place, title: str, note: str = "") -> None:
        self._collector.add(title, partial(self._describe, kind, place, note))

    def _describe(self, kind: DifferenceKind, place: Place, note: str = "") -> Difference:
        line, elsewhere = self._collector.line_in_program(*place.origin())
        note = "; ".join(filter(None, (note, elsewhere)))
        values = shown_values(place.left, place.right)
        return Difference(kind, place.path(), *values, "", line, note=note, view=side_by_side(place))


def _standing(items: Sequence[Value], index: int) -> str:
    return f"{folded(items[index])} {f'after {folded(items[index - 1])}' if index else 'first'}"


def _differs(place: Place) -> str:
    if isinstance(place.key, int):
        return f"an item of {place.subject or 'a list'} differs"
    return f"{place.subject or 'the dump'} differs"


def _item(place: Place) -> str:
    value = place.value
    if isinstance(value, Node) and value.kind in value.dump.dialect.tokens:
        return detailed_kind(value)
    return titled_kind(value) or f"an item of {place.subject or 'a list'}"
