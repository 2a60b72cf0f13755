"""Passes over the nodes of a syntax tree. Without a tree-sitter grammar they have no edits."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from phasediff.reduce.syntax import Change, Edit, Node, Text

_MOST_HOISTED = 12  # of the nodes below one


def drop_nodes(text: Text) -> Iterator[Edit]:
    """Halves of a node's children, then quarters, down to single ones."""
    for node in text.nodes:
        length = (len(node.children) + 1) // 2
        while length:
            for end in range(len(node.children), 0, -length):
                yield [without_children(node, max(end - length, 0), end)]
            length //= 2


def hoist_nodes(text: Text) -> Iterator[Edit]:
    """A node gives way to one below it: first to those of its own kind, then to the nearest."""
    for node in text.nodes:
        below = list(islice(node.descendants(), 20 * _MOST_HOISTED))
        alike = [inner for inner in below if inner.kind == node.kind]
        for inner in list(dict.fromkeys([*alike[:3], *below]))[:_MOST_HOISTED]:
            yield [(node.start, node.end, text.indented_like(inner, text, node))]


def swap_for_smallest(text: Text) -> Iterator[Edit]:
    """A node gives way to the smallest that stands in such a place."""
    smallest = {node.slot: node for node in sorted(text.nodes, key=lambda node: node.start - node.end)}
    for node in text.nodes:
        if node.children:
            yield [(node.start, node.end, text.indented_like(smallest[node.slot], text, node))]


def without_children(node: Node, first: int, end: int) -> Change:
    """What parts them from a neighbour in the same list, such as a comma, goes too."""
    children = node.children
    if end < len(children) and children[end].slot == children[end - 1].slot:
        return children[first].start, children[end].start, b""
    if first and children[first - 1].slot == children[first].slot:
        return children[first - 1].end, children[end - 1].end, b""
    return children[first].start, children[end - 1].end, b""
