"""Gives each kind of difference between two trees its title, and hands it to the collector."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from phasediff.compare.diff.align import Moved, Unmatched
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.likeness import Shift
from phasediff.compare.diff.marks import UNTITLED, mark, shift_mark
from phasediff.compare.diff.place import Place, titled_kind
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.diff.renaming import Renaming
from phasediff.compare.diff.view import folded, sketch, with_trees
from phasediff.compare.dumps.kinds import detailed_kind
from phasediff.compare.dumps.node import Node, Value, text_of, written
from phasediff.compare.dumps.positions import written_shift
from phasediff.config.dialect import LINES, Dialect
from phasediff.model import Difference, DifferenceKind
from phasediff.text import counted

_INTEGER = re.compile(rb"-?\d{1,18}")
_NOTHING = re.compile(rb"\A(?!)")
_TOKENS_SAMPLED = 100
_NEAR = 400  # bytes of a neighbour, in which to find its position


class Findings:
    def __init__(self, collector: Collector, dialect: Dialect) -> None:
        self._collector = collector
        self._dialect = dialect
        self.has_shifts = False
        self.renaming = Renaming(dialect.temporaries, collector)
        self.count = 0  # of places, whatever the collector makes of them

    def stop_short(self) -> None:
        """The uses of a temporary that were not reached are no evidence against its renaming."""
        self.renaming.temporaries = _NOTHING

    def shifted(self, place: Place, left: bytes, right: bytes, name: str | None = None) -> bool:
        """Reports the atoms if they are positions.

        One slip moves nodes of every kind, so the title names none, and equal shifts are one difference.
        """
        key = str(place.key)
        name = name or self._dialect.positions.get(key)
        describe = partial(self._describe, "changed", place)
        if not name or not _INTEGER.fullmatch(left) or not _INTEGER.fullmatch(right):
            is_place = key in self._dialect.place_fields or key.endswith("_loc")
            if shift := written_shift(left, right) if is_place else None:
                self.count += 1
                self._collector.add(
                    f"{shift[0]} differ", describe, [self._mark(place)], minor=True, group=shift
                )
            return bool(shift)
        self.has_shifts = True
        self.count += 1
        old, new = int(left), int(right)
        is_plain = (left, right) == (b"%d" % old, b"%d" % new)
        held = shift_mark(_holder(place), key, old, new) if is_plain else self._mark(place)
        self._collector.add(f"{name} differ", describe, [held], minor=True, group=(name, new - old))
        return True

    def shifted_again(self, shifts: Sequence[Shift] | None) -> bool:
        names = self._dialect.positions
        if not shifts or not self._collector.repeat([(names[key], new - old) for _, key, old, new in shifts]):
            return False
        for shift in shifts:
            self._collector.hold(f"{names[shift[1]]} differ", [shift_mark(*shift)])
        return True

    def respelt(self, place: Place, spelling: object) -> None:
        """Other bytes for the same content: no difference between trees, but the ledger holds them."""
        self._collector.hold(UNTITLED, [mark(_where(place), spelling)])

    def atom(self, place: Place, left: bytes, right: bytes, title: str = "") -> str:
        """Returns the title."""
        self.count += 1
        title = title or self._temporary(place) or self._atom_title(place, left, right)
        self.renaming.add(left, right, title, partial(self._describe, "changed", place), [self._mark(place)])
        return title

    def replaced(self, place: Place) -> None:
        left, right = place.left, place.right
        if not isinstance(left, Node) or not isinstance(right, Node) or not (left.kind or right.kind):
            title = _differs(place)
        elif left.kind == right.kind:
            title = f"{text_of(left.parts.head)} became {text_of(right.parts.head)}"
        else:
            title = f"{titled_kind(left) or 'a list'} became {titled_kind(right) or 'a list'}"
        self._final("changed", place, self._temporary(place) or title, [self._mark(place)])

    def absent(self, place: Place, before: int = 0) -> None:
        """A field or an item that one side lacks. An extra item stands `before` the reference's item."""
        kind: DifferenceKind = "extra" if place.left is None else "missing"
        title = f"{place.subject} is {kind}" if isinstance(place.key, str) else self._temporary(place)
        self._final(kind, place, title or f"{_item(place)} is {kind}", [self._mark(place, before)])

    def tokens(
        self, place: Place, gap: Unmatched, left: Sequence[Value], right: Sequence[Value], before: int
    ) -> None:
        """A run of tokens is one difference."""
        marks = [self._mark(place.child(index, left[index], None)) for index in gap.left]
        marks += [self._mark(place.child(index, None, right[index]), before) for index in gap.right]
        ours = left[gap.left[0]] if gap.left else None
        theirs = right[gap.right[0]] if gap.right else None
        first = place.child((gap.left or gap.right)[0], ours, theirs)
        note = f"{counted(len(gap.left), 'token')} against {len(gap.right):,}"
        if gap.left and gap.right:
            self._final("changed", first, "the text is cut into other tokens", marks, note)
            return
        kind: DifferenceKind = "missing" if gap.left else "extra"
        items, run = (left, gap.left) if gap.left else (right, gap.right)
        types = {_item(replace(first, left=items[index])) for index in run[:_TOKENS_SAMPLED]}
        title = f"{types.pop() if len(types) == 1 else 'a run of tokens'} is {kind}"
        self._final(kind, first, title, marks, note if len(run) > 1 else "")

    def regrouped(self, place: Place, left: Node, right: Node) -> None:
        note = f"the reference reads {sketch(left)}, the candidate {sketch(right)}"
        kinds = "" if left.kind == right.kind else f": {' and '.join(sorted((left.kind, right.kind)))}"
        self._add("changed", place, f"operators are grouped differently{kinds}", [self._mark(place)], note)

    def unwrapped(self, place: Place, wrapper: Node, inner: Node, kind: DifferenceKind) -> None:
        data = wrapper.dump.data
        shell = data[wrapper.start : inner.start] + b"..." + data[inner.end : wrapper.end]
        values = (shell, b"") if kind == "missing" else (b"", shell)
        held = self._collector.mark(_where(place), *values, written(place.left or b"", _NEAR))
        self._add("changed", place, f"an enclosing {titled_kind(wrapper)} is {kind}", [held])

    def moved(self, place: Place, move: Moved, left: Sequence[Value], right: Sequence[Value]) -> None:
        item = place.child(move.left, left[move.left], right[move.right])
        if move.swapped_with is None:
            note = f"from index {move.left} to {move.right}"
        else:
            note = f"indices {move.left} and {move.swapped_with} are swapped"
        if move.length > 1:
            note += f", with {counted(move.length - 1, 'more item')}"
        ours, theirs = _standing(left, move.left), _standing(right, move.right)
        title = f"{item.subject or 'the top level'} is in another order"
        self._add("moved", item, title, [mark(_where(item), *move)], note, reference=ours, candidate=theirs)

    def swapped_fields(self, place: Place, other_key: str) -> None:
        self._add("moved", place, f"{place.subject} and {other_key} are swapped", [mark(_where(place))])

    def reordered_fields(self, place: Place, left: list[str], right: list[str]) -> None:
        ours, theirs = shown_values(*(" ".join(keys).encode(errors="replace") for keys in (left, right)))
        title = f"{titled_kind(place.left) or 'a record'} has its fields in another order"
        self._add("moved", place, title, [mark(_where(place), right)], reference=ours, candidate=theirs)

    def _temporary(self, place: Place) -> str:
        """The title if only one side has a temporary here: its declaration and its uses are one cause."""
        ours, theirs = (
            self._dialect.is_temporary(value.name if isinstance(value, Node) else text_of(value or b""))
            for value in (place.left, place.right)
        )
        is_name = isinstance(place.value, Node) or place.key in self._dialect.name_fields
        return f"a temporary is {'missing' if ours else 'extra'}" if is_name and ours != theirs else ""

    def _atom_title(self, place: Place, left: bytes, right: bytes) -> str:
        is_name = place.key in self._dialect.name_fields
        if is_name and left.strip(b'"_') == right.strip(b'"_') and b"_" in left + right:
            return "a name is escaped differently"
        # A token's strings and numbers are decoded by different code.
        is_literal = place.key == "literal" and place.holder and place.holder.kind in self._dialect.tokens
        return f"{_differs(place)} in a string" if is_literal and left.startswith(b'"') else _differs(place)

    def _mark(self, place: Place, before: int = 0) -> int:
        left, right = place.left, place.right
        if isinstance(left, bytes) and isinstance(right, bytes) and left[:1].isdigit():
            return self._collector.mark(_where(place), left, right)
        near: Value | None = place.holder
        label, where = b"", _where(place)
        if isinstance(place.key, str):
            # A position that only the candidate has moves with the reference's line.
            label = b"line " if self._dialect.positions.get(place.key) == LINES else b""
        elif left is None and (holder := place.holder):
            where = (holder.number, "before", before)
            near = holder.items[max(0, min(before, len(holder.items) - 1))] if holder.items else holder
        theirs = b"" if right is None else label + written(right)
        nearby = written(near or b"", _NEAR) if label or isinstance(right, Node) else b""
        return self._collector.mark(where, written(left or b""), theirs, nearby)

    def _add(
        self, kind: DifferenceKind, place: Place, title: str, marks: list[int], note: str = "", **shown: Any
    ) -> None:
        """`shown` replaces fields of the Difference."""
        self.count += 1
        self._collector.add(title, partial(self._describe, kind, place, note, **shown), marks)

    def _final(
        self, kind: DifferenceKind, place: Place, title: str, marks: list[int], note: str = ""
    ) -> None:
        """For values that are compared no further."""
        self.renaming.excuse(place.left, place.right)
        self._add(kind, place, title, marks, note)

    def _describe(self, kind: DifferenceKind, place: Place, note: str = "", **shown: Any) -> Difference:
        found = place.described(self._collector, kind, (place.left, place.right), note)
        return replace(with_trees(found, place), **shown)


def _holder(place: Place) -> int:
    return place.holder.number if place.holder else -1


def _where(place: Place) -> tuple[object, ...]:
    """A place by the order of the reference's lists, which no position or layout moves."""
    return (place.left.number,) if isinstance(place.left, Node) else (_holder(place), place.key)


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
