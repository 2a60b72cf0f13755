"""Lays two trees side by side along the way to one difference, with equal parts folded."""

from __future__ import annotations

from itertools import pairwise, zip_longest

from phasediff.compare.diff.likeness import operands
from phasediff.compare.diff.place import Place
from phasediff.compare.dumps.node import Node, Value, same_bytes, text_of, written
from phasediff.text import counted, one_line

Row = tuple[str, str]

_LEVELS = 4
_MOST_FIELDS = 12
_MOST_ROWS_OF_A_VALUE = 14
_DEEPEST_SKETCH = 4
_WIDTH = 90
_INDENT = "  "


def side_by_side(place: Place) -> tuple[Row, ...]:
    chain = list(place.lineage())[: _LEVELS + 1]
    depth = len(chain) - 1
    left, right = (_outline(value, _key(place), depth) for value in (place.left, place.right))
    rows: list[Row] = list(zip_longest(left, right, fillvalue=""))
    for inner, outer in pairwise(chain):
        depth -= 1
        before, after = _siblings(outer, inner, depth + 1)
        heading = _row(depth, _key(outer), _heading(outer.left), _heading(outer.right))
        rows = [heading, *before, *rows, *after]
    return tuple(rows)


def _key(place: Place) -> str:
    if place.key is None:
        return ""
    return f"[{place.key}] " if isinstance(place.key, int) else f"{place.key}: "


def _line(depth: int, key: str, text: str | None) -> str:
    return "" if text is None else one_line(f"{_INDENT * depth}{key}{text}".rstrip(), _WIDTH)


def _row(depth: int, key: str, left: str | None, right: str | None) -> Row:
    return _line(depth, key, left), _line(depth, key, right)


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


def _siblings(outer: Place, inner: Place, depth: int) -> tuple[list[Row], list[Row]]:
    """The rows above and below the child that leads to the difference."""
    left, right = outer.left, outer.right
    if not isinstance(left, Node) or not isinstance(right, Node):
        return [], []
    if isinstance(inner.key, int):
        total = len((right if inner.left is None else left).items)
        return _fold(inner.key, "item", depth), _fold(total - inner.key - 1, "item", depth)
    keys = list(dict.fromkeys([*left.fields, *right.fields]))
    at = keys.index(inner.key) if inner.key in keys else len(keys)
    return _field_rows(left, right, keys[:at], depth), _field_rows(left, right, keys[at + 1 :], depth)


def _field_rows(left: Node, right: Node, keys: list[str], depth: int) -> list[Row]:
    rows = []
    for key in keys[:_MOST_FIELDS]:
        ours, theirs = left.fields.get(key), right.fields.get(key)
        is_equal = ours is not None and theirs is not None and same_bytes(ours, theirs)
        if not is_equal or key in (*left.dump.dialect.name_fields, "operator", "type", "lexeme"):
            rows.append(_row(depth, f"{key}: ", folded(ours), folded(theirs)))
    return rows + _fold(len(keys) - len(rows), "field", depth)


def _fold(count: int, noun: str, depth: int) -> list[Row]:
    text = f"… {counted(count, noun)}"
    return [_row(depth, "", text, text)] if count > 0 else []


def _outline(value: Value | None, key: str, depth: int, levels: int = 2) -> list[str]:
    """The differing value itself, opened a few levels down, without its positions."""
    if not isinstance(value, Node) or not levels or value.end - value.start <= 24:
        return [_line(depth, key, folded(value))]
    lines = [_line(depth, key, _heading(value))]
    positions = value.dump.dialect.positions
    entries = [(f"{name}: ", held) for name, held in value.fields.items() if name not in positions]
    entries += [("", item) for item in value.items[:_MOST_ROWS_OF_A_VALUE]]
    for inner_key, inner in entries[:_MOST_ROWS_OF_A_VALUE]:
        lines += _outline(inner, inner_key, depth + 1, levels - 1)
    if len(lines) > _MOST_ROWS_OF_A_VALUE:
        lines[_MOST_ROWS_OF_A_VALUE:] = [_line(depth + 1, "", "…")]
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
