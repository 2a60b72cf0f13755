"""Compares plain text line by line."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import Hunk, Lines, change_title, token_changes
from phasediff.compare.diff.renaming import Renaming
from phasediff.config.dialect import Dialect
from phasediff.text import one_line

_WORD = re.compile(rb"[\w\x80-\xff]+")
_NUMBER = re.compile(rb"\.?\d")


def diff_text(reference: bytes, candidate: bytes, collector: Collector, dialect: Dialect) -> None:
    lines = Lines(reference, candidate, collector)
    words_of_program = cache(lambda: set(_WORD.findall(collector.source)))

    def general(token: bytes) -> str:
        """A word that the program does not hold is the compiler's own, and can tell bugs apart."""
        if _NUMBER.match(token):
            return "number"
        if token[:1] in b"\"'" or token.startswith((b"/*", b"//")):
            return "text"
        if _WORD.match(token) and (not token.isalpha() or token in words_of_program()):
            return "word"
        return one_line(token, 24)

    def label(hunk: Hunk, old: bytes, new: bytes) -> tuple[str, str, str]:
        return _title(hunk, lines, general), f"line {(hunk.left or hunk.right).start + 1}", ""

    renaming = Renaming(dialect.temporaries, collector)
    lines.compare(renaming, label)
    renaming.finish()


def _title(hunk: Hunk, lines: Lines, general: Callable[[bytes], str]) -> str:
    if not lines.left or not lines.right:
        return f"the {'candidate' if lines.left else 'reference'}'s output is empty"
    if hunk.moved:
        return "lines are in another order"
    if not hunk.right and hunk.left.stop == len(lines.left):
        return "the candidate's output stops early"
    if not hunk.left and hunk.right.stop == len(lines.right):
        return "the candidate's output goes on"
    if hunk.kind != "changed":
        return f"a line is {hunk.kind}"
    changes = token_changes(lines.left[hunk.left.start], lines.right[hunk.right.start])
    if not changes:
        return "the spacing differs"
    ours, theirs = map(_unsigned, changes[0])
    return change_title(ours, theirs, general) if ours or theirs else "`number` differs"


def _unsigned(tokens: list[bytes]) -> list[bytes]:
    """A sign is part of a value."""
    return tokens[1:] if tokens[:1] == [b"-"] and (len(tokens) == 1 or _NUMBER.match(tokens[1])) else tokens
