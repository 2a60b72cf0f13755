"""Says where and why two outputs differ."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from phasediff.compare.diff.binary import Disassembler, explain_binary, is_binary
from phasediff.compare.diff.bulk import is_vast
from phasediff.compare.diff.c import diff_c, diff_c_in_bulk
from phasediff.compare.diff.collect import Collector, single
from phasediff.compare.diff.diagnostics import diff_diagnostics
from phasediff.compare.diff.directory import explain_directories
from phasediff.compare.diff.lines import Lines, hold_line_ends
from phasediff.compare.diff.listing import diff_listings
from phasediff.compare.diff.marks import Rewrite, mark
from phasediff.compare.diff.raw import around, byte_difference
from phasediff.compare.diff.text import diff_text
from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.index import UnreadableError, refuse_oversized
from phasediff.compare.dumps.listing import notation_of
from phasediff.compare.dumps.node import Node
from phasediff.compare.dumps.read import TREE_FORMATS, comparable_roots, draws_a_tree, read_tree
from phasediff.config.dialect import Dialect
from phasediff.config.language import Language
from phasediff.model import SIDES, Explanation, SideName
from phasediff.running.directory import is_packed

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
    disassemble: Disassembler | None = None,
) -> Explanation:
    """For outputs that differ; the explanation is never empty. Raises PhasediffError past the limits.

    `file` is the program's path: a line of another file is not quoted from `source`.
    """
    refuse_oversized(reference)
    refuse_oversized(candidate)
    collector = Collector(source, file, anonymous)
    again = partial(explain, format, source=source, language=language, file=file, anonymous=anonymous)
    if is_packed(reference) or is_packed(candidate):

        def each_file(ours: bytes, theirs: bytes) -> Explanation:
            if is_binary(ours, source):
                return explain_binary(ours, theirs, disassemble, again, anonymous)
            return again(ours, theirs)

        found = explain_directories(reference, candidate, each_file, collector)
        return found or _layout(reference, candidate, "the files")
    if disassemble or (format == "text" and is_binary(reference, source)):
        return explain_binary(reference, candidate, disassemble, again, anonymous)
    dialect = language.dialect()
    notation = notation_of(reference, candidate) if format == "text" else None
    trees = None
    if format in TREE_FORMATS:
        trees = read_trees(format, reference, candidate, dialect)
    elif format == "text" and not notation and draws_a_tree(reference) and draws_a_tree(candidate):
        trees = read_trees("tree", reference, candidate, dialect)
        trees = None if isinstance(trees, Explanation) else trees
    if trees:
        from phasediff.compare.diff.tree import diff_trees  # only trees need DeepDiff, which is slow to load

        if isinstance(trees, Explanation):
            return trees
        diff_trees(*trees, collector)
        for side, dump, tree in zip(SIDES, (reference, candidate), trees, strict=True):
            if dump != tree.dump.data:
                _add_escaping(side, dump, tree.dump.data, collector)
        return collector.found() or _layout(reference, candidate, "the trees")
    if format == "c" and is_vast((lines := Lines(reference, candidate, collector)).left, lines.right):
        diff_c_in_bulk((reference, candidate), lines, collector, dialect)
    elif format == "c":
        declarations = read_each(reference, candidate, split_declarations)
        if isinstance(declarations, Explanation):
            return declarations
        diff_c((reference, candidate), declarations, collector, dialect)
    elif format == "diagnostics":
        diff_diagnostics(reference, candidate, collector, language)
    elif notation:
        diff_listings(reference, candidate, notation, collector)
    else:
        diff_text(reference, candidate, collector, dialect)
    hold_line_ends(reference, candidate, collector)
    return collector.found() or _layout(reference, candidate, _CONTENTS.get(format, "the lines"))


def _add_escaping(side: SideName, dump: bytes, respelt: bytes, collector: Collector) -> None:
    pair = (dump, respelt) if side == "reference" else (respelt, dump)
    note = f"the {side} doubles its backslashes, and the other side does not"
    note += "" if collector.count else "; the trees are equal"
    escapes = mark(side, _ESCAPE.findall(dump))
    collector.add(ESCAPING, partial(byte_difference, *pair, ESCAPING, note), [escapes], minor=True)


def _layout(reference: bytes, candidate: bytes, contents: str) -> Explanation:
    if reference.rstrip() == candidate.rstrip():
        reason = "the final newline differs"
    elif reference.replace(b"\r\n", b"\n") == candidate.replace(b"\r\n", b"\n"):
        reason = "the line endings differ"
    else:
        reason = "the layout differs"
    return single(byte_difference(reference, candidate, f"{contents} are equal, but {reason}"))


def read_trees(
    format: str, reference: bytes, candidate: bytes, dialect: Dialect, *, to_judge: bool = False
) -> tuple[Node, Node] | Explanation:
    """Both trees, with their strings escaped by one rule, or else why they cannot be read."""
    if format == "sexpr":
        respelt = dialect.respell(candidate, reference)
        if respelt == candidate:
            reference = dialect.respell(reference, candidate)
        candidate = respelt
    trees = read_each(reference, candidate, lambda dump: read_tree(dump, format, dialect, to_judge=to_judge))
    return trees if isinstance(trees, Explanation) else comparable_roots(*trees)


def read_each(
    reference: bytes, candidate: bytes, read: Callable[[bytes], Read]
) -> tuple[Read, Read] | Explanation:
    """Both dumps read, or else which of them cannot be, and why."""
    found: list[Read] = []
    errors = []
    for side, dump, other in zip(SIDES, (reference, candidate), (candidate, reference), strict=True):
        try:
            found.append(read(dump))
        except UnreadableError as error:
            errors.append((side, dump, other, error))
    if not errors:
        return found[0], found[1]
    complaints, notes = [], []
    for side, dump, other, fault in errors:
        if not dump.rstrip():
            complaints.append(f"the {side}'s dump is empty")
        elif fault.truncated or (found and other.startswith(dump.rstrip())):
            complaints.append(f"the {side}'s dump is truncated")
            notes.append(f"the {side}'s dump stops after {len(dump):,} bytes")
        else:
            complaints.append(f"the {side}'s dump is unreadable: {fault.problem}")
            notes.append(f"in the {side}'s dump, {fault}: {around(dump, fault.offset, 30)}")
    return single(byte_difference(reference, candidate, ", and ".join(complaints), "; ".join(notes)))
