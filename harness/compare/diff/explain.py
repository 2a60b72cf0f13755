"""Says where and why two outputs differ."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from phasediff.compare.diff.c import diff_c
from phasediff.compare.diff.collect import Collector, single
from phasediff.compare.diff.diagnostics import diff_diagnostics
from phasediff.compare.diff.lines import hold_line_ends
from phasediff.compare.diff.marks import Rewrite, mark
from phasediff.compare.diff.raw import byte_difference, layout_difference, unreadable_difference
from phasediff.compare.diff.text import diff_text
from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.index import UnreadableError, refuse_oversized
from phasediff.compare.dumps.node import Node
from phasediff.compare.dumps.read import TREE_FORMATS, comparable_roots, read_tree
from phasediff.config.dialect import Dialect
from phasediff.config.language import Language
from phasediff.model import SIDES, Explanation, SideName

Read = TypeVar("Read")

ESCAPING = "equal strings are escaped differently"
_ESCAPE = re.compile(rb"\\(?:x..|.)")
_CONTENTS = {"c": "the C declarations", "diagnostics": "the diagnostics"}


def explain(
    format: str,
    reference: bytes,
    candidate: bytes,
    *,
    source: bytes,
    language: Language,
    file: str = "",
    anonymous: Rewrite = bytes,
) -> Explanation:
    """For outputs that differ; the explanation is never empty. Raises PhasediffError past the limits.

    `file` is the program's path as the outputs spell it: a line of another file is not quoted from `source`.
    """
    refuse_oversized(reference)
    refuse_oversized(candidate)
    collector = Collector(source, file, anonymous)
    dialect = language.dialect()
    if format in TREE_FORMATS:
        return _explain_trees(format, reference, candidate, collector, dialect)
    if format == "c":
        declarations = read_each(reference, candidate, split_declarations)
        if isinstance(declarations, Explanation):
            return declarations
        diff_c((reference, candidate), declarations, collector, dialect)
    elif format == "diagnostics":
        diff_diagnostics(reference, candidate, collector, language)
    else:
        diff_text(reference, candidate, collector, dialect)
    hold_line_ends(reference, candidate, collector)
    return collector.found() or single(
        layout_difference(reference, candidate, _CONTENTS.get(format, "the lines"))
    )


def _explain_trees(
    format: str, reference: bytes, candidate: bytes, collector: Collector, dialect: Dialect
) -> Explanation:
    from phasediff.compare.diff.tree import diff_trees  # only trees need DeepDiff, which is slow to import

    trees = read_trees(format, reference, candidate, dialect)
    if isinstance(trees, Explanation):
        return trees
    diff_trees(*trees, collector)
    for side, dump, tree in zip(SIDES, (reference, candidate), trees, strict=True):
        if dump != tree.dump.data:
            pair = (dump, tree.dump.data) if side == "reference" else (tree.dump.data, dump)
            note = f"the {side} doubles its backslashes, and the other side does not"
            if not collector.count:
                note += "; the trees are equal"
            escapes = mark(side, _ESCAPE.findall(dump))
            collector.add(ESCAPING, partial(byte_difference, *pair, ESCAPING, note), [escapes], minor=True)
    return collector.found() or single(layout_difference(reference, candidate, "the trees"))


def read_trees(
    format: str, reference: bytes, candidate: bytes, dialect: Dialect
) -> tuple[Node, Node] | Explanation:
    """Both trees, with their strings escaped by one rule, or else why they cannot be read."""
    if format == "sexpr":
        respelt = dialect.respell(candidate, reference)
        if respelt == candidate:
            reference = dialect.respell(reference, candidate)
        candidate = respelt
    trees = read_each(reference, candidate, lambda dump: read_tree(dump, format, dialect))
    return trees if isinstance(trees, Explanation) else comparable_roots(*trees)


def read_each(
    reference: bytes, candidate: bytes, read: Callable[[bytes], Read]
) -> tuple[Read, Read] | Explanation:
    """Both dumps read, or else which of them cannot be, and why."""
    found: list[Read] = []
    errors: dict[SideName, UnreadableError] = {}
    for side, dump in zip(SIDES, (reference, candidate), strict=True):
        try:
            found.append(read(dump))
        except UnreadableError as error:
            errors[side] = error
    return single(unreadable_difference(reference, candidate, errors)) if errors else (found[0], found[1])
