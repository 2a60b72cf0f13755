"""The one kind of node from which tokens, syntax trees, types and the IR are all made."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from phasediff_oracles.milktea.stage0.source import Position

HIDDEN = object()  # A dump leaves out, with its name, a field that has this value.


class Word(str):
    """Text that a dump shows without quotes, such as a symbol."""


class Node:
    """A tag and named fields. A field that was never set is None; layouts.py says which a dump shows."""

    def __init__(self, tag: str, at: Position | None = None, **fields: Any) -> None:
        self.__dict__.update(fields, tag=tag, at=at)

    def __getattr__(self, name: str) -> Any:
        return None

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...


def placed(tag: str, at: Position, **fields: Any) -> Node:
    """A node that shows its position. mtc leaves it out of many."""
    return Node(tag, at, line=at.line, column=at.column, **fields)


def place(node: Node, at: Position) -> Node:
    node.at, node.line, node.column = at, at.line, at.column
    return node


def children(node: Node) -> list[Node]:
    return nodes_in(vars(node).values())


def nodes_in(values: Iterable[object]) -> list[Node]:
    found = []
    for value in values:
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, list):
            found += nodes_in(value)
    return found
