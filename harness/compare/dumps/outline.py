"""A tree laid out for a person to read."""

from __future__ import annotations

from collections.abc import Iterator

from phasediff.compare.dumps.node import Node, Value, written
from phasediff.compare.dumps.positions import line_of, position_of
from phasediff.text import printable

WIDTH = 110
_DEEPEST_INDENT = 60
_MOST_ON_A_LINE = 30  # lists
_UNSET = frozenset(b"nil null None false () [] {}".split())


def outline(root: Node, in_full: bool = False) -> Iterator[str]:
    """A node takes one line if it fits. Only `in_full` keeps fields that are nil, false or empty."""
    waiting: list[tuple[int, str, Value]] = [(0, "", root)]
    while waiting:
        depth, label, value = waiting.pop()
        start = " " * min(2 * depth, _DEEPEST_INDENT) + label
        if isinstance(value, bytes):
            yield start + _atom(value)
        elif value.size <= _MOST_ON_A_LINE and len(line := start + _flat(value, in_full)) <= WIDTH:
            yield line
        else:
            parts = _parts(value, in_full)
            atoms = [
                key + _atom(part) for key, part in parts if value.kind and key and isinstance(part, bytes)
            ]
            yield (start + " ".join([printable(value.kind) or "[…]", *atoms])).rstrip()
            below = [(key, part) for key, part in parts if not (atoms and key and isinstance(part, bytes))]
            waiting += [(depth + 1, key, part) for key, part in reversed(below)]


def nodes_on_line(root: Node, line: int, source: bytes) -> Iterator[Node]:
    """The outermost nodes below the root that say that they are on this line."""
    waiting = list(root.children())[::-1]
    while waiting:
        node = waiting.pop()
        position = position_of(node)
        if position and line_of(position, source, node.dump) == line:
            yield node
        else:
            waiting += list(node.children())[::-1]


def _parts(node: Node, in_full: bool) -> list[tuple[str, Value]]:
    kept = [
        (f"{printable(key)}=", value)
        for key, value in node.fields.items()
        if in_full or (written(value, 6) not in _UNSET and value != node.parts.head)
    ]
    return [*kept, *(("", item) for item in node.items)]


def _flat(value: Value, in_full: bool) -> str:
    if isinstance(value, bytes):
        return _atom(value)
    inside = " ".join(key + _flat(part, in_full) for key, part in _parts(value, in_full))
    return f"{printable(value.kind)}({inside})" if value.kind else f"[{inside}]"


def _atom(atom: bytes) -> str:
    return printable(atom).replace("\n", "\\n")
