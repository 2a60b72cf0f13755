"""Finds the line of the source that a place in a tree comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from phasediff.compare.diff.collect import Collector
from phasediff.compare.dumps.node import Node, Value
from phasediff.compare.dumps.positions import Position, line_of, position_of

_NEAR = 32_000  # bytes of the dump, before and after
_MOST_TRIED = 8
_MOST_LEVELS = 40


def origin_of(
    lineage: list[tuple[Value | None, Value | None]], collector: Collector
) -> tuple[int | None, str | None]:
    """The line and file of this node or one around it, or else of the nearest in the same declaration."""
    nodes = [value for pair in lineage for value in pair if isinstance(value, Node)]
    ours, theirs = (
        [value for value in side if isinstance(value, Node)] for side in zip(*lineage, strict=True)
    )
    lineages = (theirs, ours) if lineage[0][0] is None else (ours, theirs)
    for node in _likeliest(nodes, lineages):
        if (position := position_of(node)) and (line := _line(position, node, collector)):
            return line, position.file
    return None, None


def _likeliest(nodes: list[Node], lineages: tuple[list[Node], list[Node]]) -> Iterator[Node]:
    yield from nodes
    for lineage in filter(None, lineages):
        inner = lineage[0]
        # A neighbour of the outermost declaration may come from anywhere.
        named = [index for index, node in enumerate(lineage[:-1]) if node.name]
        for outer in lineage[: named[-1] + 1 if named else None][:_MOST_LEVELS]:
            yield from _beside(inner, outer, lineage[0])
            inner = outer


def _beside(inner: Node, outer: Node, centre: Node) -> Iterator[Node]:
    """The nodes of `outer` that seem to have a position: those after `inner`, then those before."""
    dump, dialect = outer.dump, outer.dump.dialect
    hint = _hint((*dialect.line_fields, *dialect.offset_fields), dialect.position_pattern)
    after = hint.finditer(
        dump.data, inner.start if inner is outer else inner.end, min(outer.end, centre.start + _NEAR)
    )
    yield from (Node(dump, dump.innermost(found.start())) for found in islice(after, _MOST_TRIED))
    before = list(hint.finditer(dump.data, max(outer.start, centre.start - _NEAR), inner.start))
    yield from (Node(dump, dump.innermost(found.start())) for found in before[: -_MOST_TRIED - 1 : -1])


@lru_cache(maxsize=8)
def _hint(fields: tuple[str, ...], pattern: re.Pattern[bytes] | None) -> re.Pattern[bytes]:
    """Searching bytes is far quicker than reading each node."""
    names = b"|".join(re.escape(name.encode()) for name in fields)
    return pattern or re.compile(rb"(?:%b)\W{1,3}\d|,\s*\[\s*\d+,\s*\d+\s*\]|:\d" % names)


def _line(position: Position, node: Node, collector: Collector) -> int | None:
    return line_of(position, collector.source if collector.is_program(position.file) else b"", node.dump)
