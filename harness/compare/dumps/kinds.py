"""Which kinds of node a dump holds, and under which parents: what a fuzzer counts as coverage."""

from __future__ import annotations

from collections.abc import Iterator

from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.node import Node, descendants, text_of
from phasediff.compare.dumps.read import TREE_FORMATS, read_tree
from phasediff.config.dialect import Dialect


def node_kinds(data: bytes, format: str, dialect: Dialect) -> tuple[set[str], set[tuple[str, str]]]:
    """The kinds, and the pairs of parent and child. Both are empty for what is not a tree.

    A token counts by its type, as `token[newline]`.
    """
    if format not in TREE_FORMATS:
        return set(), set()
    try:
        pairs = {(parent, kind) for _, parent, kind, _ in kinds_in_order(read_tree(data, format, dialect))}
    except UnreadableError:
        return set(), set()
    return {kind for _, kind in pairs}, {pair for pair in pairs if pair[0]}


def kinds_in_order(root: Node) -> Iterator[tuple[int, str, str, Node]]:
    """Each node, after its depth, its parent's kind and its own. Plain lists are not nodes."""
    ancestors = [(root.end + 1, "")]
    for node in descendants(root):
        if kind := detailed_kind(node):
            while ancestors[-1][0] <= node.start:
                ancestors.pop()
            yield len(ancestors) - 1, ancestors[-1][1], kind, node
            ancestors.append((node.end, kind))


def detailed_kind(node: Node) -> str:
    """A node's kind or, for a token, its kind and type."""
    kind = node.kind
    type_field = node.dump.dialect.tokens.get(kind)
    if type_field and (token_type := node.first_atom((type_field,))):
        return f"{kind}[{text_of(token_type)}]"
    return kind
