"""Lays two trees side by side along the way to one difference, with equal parts folded."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

from phasediff.compare.diff.likeness import operands
from phasediff.compare.diff.place import Place
from phasediff.compare.dumps.node import Node, Value, same_bytes, text_of, written
from phasediff.model import Difference
from phasediff.text import counted, cut_around_difference, one_line, printable

Row = tuple[str, str]

_LEVELS = 4
_MOST_FIELDS = 12
_MOST_ROWS_OF_A_VALUE = 14
_DEEPEST_SKETCH = 4
_WIDTH = 90
_INDENT = "  "
_MOST_HIDDEN = 12  # values kept behind one row
_HIDDEN_BYTES = 1_200  # which they share


class _Line(NamedTuple):
    """One side of a row."""

    lead: str = ""  # its indentation and key
    text: str | None = None  # whole, since where to cut it depends on the other side
    hidden: Node | None = None  # the node that it stands for


class _Shown(NamedTuple):
    row: Row
    hidden: tuple[Row, ...] = ()


def with_trees(difference: Difference, place: Place) -> Difference:
    shown = _layout(place)
    folds = tuple((index, each.hidden) for index, each in enumerate(shown) if each.hidden)
    return replace(difference, view=tuple(each.row for each in shown), folds=folds)


def _layout(place: Place) -> list[_Shown]:
    chain = list(place.lineage())[: _LEVELS + 1]
    depth = len(chain) - 1
    left, right = (_outline(value, _key(place), depth) for value in (place.left, place.right))
    rows = [_paired(*lines) for lines in zip_longest(left, right, fillvalue=_Line())]
    for inner, outer in pairwise(chain):
        depth -= 1
        before, after = _siblings(outer, inner, depth + 1)
        heading = (_Line(_INDENT * depth + _key(outer), _heading(side)) for side in (outer.left, outer.right))
        rows = [_paired(*heading), *before, *rows, *after]
    return rows


def _key(place: Place) -> str:
    if place.key is None:
        return ""
    return f"[{place.key}] " if isinstance(place.key, int) else f"{place.key}: "


def _line(depth: int, key: str, value: Value | None) -> _Line:
    lead = _INDENT * depth + key
    if isinstance(value, Node):
        return _Line(lead, folded(value), value if value.end - value.start > 24 else None)
    return _Line(lead, None if value is None else value.decode(errors="backslashreplace"))


def _paired(left: _Line, right: _Line) -> _Shown:
    texts = cut_around_difference(left.text or "", right.text or "", _WIDTH)
    ours, theirs = (
        "" if line.text is None else (one_line(line.lead, _WIDTH) + text).rstrip()
        for line, text in zip((left, right), texts, strict=True)
    )
    spelt = _spelt(left.hidden, _HIDDEN_BYTES // 2), _spelt(right.hidden, _HIDDEN_BYTES // 2)
    return _Shown((ours, theirs), (spelt,) if any(spelt) else ())


def _spelt(value: Value | None, most: int) -> str:
    text = written(value or b"", most + 1)
    return printable(text[:most]) + ("…" if len(text) > most else "")


def _heading(value: Value | None) -> str:
    return value.kind or "[…]" if isinstance(value, Node) else ""


def folded(value: Value | None) -> str | None:
    if not isinstance(value, Node):
        return None if value is None else one_line(value, _WIDTH)
    if value.end - value.start <= 24:
        return one_line(written(value))
    if not value.kind:
        return f"[{counted(len(value.items) + len(value.fields), 'item')}]"
    label = value.name or text_of(value.first_atom(("lexeme", "operator", "value")) or b"")
    return one_line(" ".join(filter(None, (value.kind, label[:_WIDTH], "…"))))


def _siblings(outer: Place, inner: Place, depth: int) -> tuple[list[_Shown], list[_Shown]]:
    """The rows above and below the child that leads to the difference."""
    left, right = outer.left, outer.right
    if not isinstance(left, Node) or not isinstance(right, Node):
        return [], []
    if isinstance(inner.key, int):
        is_extra = inner.left is None
        items = (right if is_extra else left).items
        before, after = range(min(inner.key, len(items))), range(inner.key + 1, len(items))
        above, below = (
            _fold(len(span), "item", depth, [(f"[{at}] ", items[at]) for at in nearest], is_extra)
            for span, nearest in ((before, before[-3:]), (after, after[:3]))
        )
        return above, below
    keys = list(dict.fromkeys([*left.fields, *right.fields]))
    at = keys.index(inner.key) if inner.key in keys else len(keys)
    return _field_rows(left, right, keys[:at], depth), _field_rows(left, right, keys[at + 1 :], depth)


def _field_rows(left: Node, right: Node, keys: list[str], depth: int) -> list[_Shown]:
    rows, hidden = [], []
    for at, key in enumerate(keys[: _MOST_FIELDS + _MOST_HIDDEN]):
        ours, theirs = left.fields.get(key), right.fields.get(key)
        is_equal = ours is not None and theirs is not None and same_bytes(ours, theirs)
        is_telling = key in (*left.dump.dialect.name_fields, "operator", "type", "lexeme")
        if at < _MOST_FIELDS and (is_telling or not is_equal):
            rows.append(_paired(_line(depth, f"{key}: ", ours), _line(depth, f"{key}: ", theirs)))
        elif ours is not None:
            hidden.append((f"{key}: ", ours))
    return rows + _fold(len(keys) - len(rows), "field", depth, hidden[:_MOST_HIDDEN])


def _fold(
    count: int, noun: str, depth: int, kept: Sequence[tuple[str, Value]], in_candidate: bool = False
) -> list[_Shown]:
    """One row for `count` values, of which those `kept`, from one side, can be seen by opening it."""
    if not count:
        return []
    long = sum(isinstance(value, Node) or len(value) > _WIDTH for _, value in kept)
    texts = [one_line(key) + _spelt(value, _HIDDEN_BYTES // max(long, 1)) for key, value in kept]
    if count > len(kept) > 0:
        texts.append(f"({count - len(kept):,} more not kept)")
    label = f"{_INDENT * depth}… {counted(count, noun)}"
    return [_Shown((label, label), tuple(("", text) if in_candidate else (text, "") for text in texts))]


def _outline(value: Value | None, key: str, depth: int, levels: int = 2) -> list[_Line]:
    """The differing value itself, opened a few levels down, without its positions."""
    if not isinstance(value, Node) or not levels or value.end - value.start <= 24:
        return [_line(depth, key, value)]
    lines = [_Line(_INDENT * depth + key, _heading(value))]
    positions = value.dump.dialect.positions
    entries = [(f"{name}: ", held) for name, held in value.fields.items() if name not in positions]
    entries += [("", item) for item in value.items[:_MOST_ROWS_OF_A_VALUE]]
    for inner_key, inner in entries[:_MOST_ROWS_OF_A_VALUE]:
        lines += _outline(inner, inner_key, depth + 1, levels - 1)
    if len(lines) > _MOST_ROWS_OF_A_VALUE:
        lines[_MOST_ROWS_OF_A_VALUE:] = [_Line(_INDENT * (depth + 1), "…", value)]
    return lines


def sketch(node: Node, depth: int = 0) -> str:
    """A tree of operators with brackets, which shows a wrong precedence at a glance."""
    if not node.dump.dialect.operators.search(node.kind):
        atom = node.first_atom(("name", "id", "lexeme", "value"))
        return one_line(text_of(atom) if atom else node.kind or "…", 70)
    if depth == _DEEPEST_SKETCH:
        return "(…)"
    atom = node.first_atom(("operator", "op"))
    operator = text_of(atom) if atom else node.kind
    parts = [sketch(operand, depth + 1) for operand in operands(node)[:3]]
    text = f" {operator} ".join(parts) if len(parts) == 2 else " ".join([operator, *parts])
    return f"({text})" if depth else one_line(text, 70)
