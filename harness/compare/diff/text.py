"""Compares plain text line by line."""

from __future__ import annotations

import re
from functools import cached_property, partial

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import Hunk, LineMarks, change_title, describe_hunk, hunks, token_change
from phasediff.compare.diff.renaming import Renaming
from phasediff.config.dialect import Dialect
from phasediff.errors import PhasediffError
from phasediff.text import one_line

MOST_LINES = 10_000_000
_WORD = re.compile(rb"[\w\x80-\xff]+")
_NUMBER = re.compile(rb"\.?\d")


def split_lines(text: bytes) -> list[bytes]:
    if text.count(b"\n") + text.count(b"\r") > 2 * MOST_LINES or text.count(b"\n") > MOST_LINES:
        raise PhasediffError(f"an output is over the limit of {MOST_LINES:,} lines")
    return text.splitlines()


def diff_text(reference: bytes, candidate: bytes, collector: Collector, dialect: Dialect) -> None:
    left, right = split_lines(reference), split_lines(candidate)
    titles = _Titles(collector.source)
    marker = LineMarks(left, right, collector)
    renaming = Renaming(dialect.temporaries, collector)
    with renaming.scope(reference, candidate):
        for hunk in hunks(left, right, dialect.temporaries):
            number = (hunk.left or hunk.right).start + 1
            describe = partial(describe_hunk, hunk, left, right, f"line {number}")
            ours, theirs = hunk.texts(left, right)
            title = titles.of(hunk, left, right)
            marks = marker.of(hunk)
            if not renaming.holds_back(ours, theirs, title, describe, marks):
                renaming.excuse(ours, theirs)
                collector.add(title, describe, marks)
    renaming.finish()


class _Titles:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def of(self, hunk: Hunk, left: list[bytes], right: list[bytes]) -> str:
        if not left or not right:
            return f"the {'candidate' if left else 'reference'}'s output is empty"
        if hunk.is_move:
            return "lines are in another order"
        if not hunk.right and hunk.left.stop == len(left):
            return "the candidate's output stops early"
        if not hunk.left and hunk.right.stop == len(right):
            return "the candidate's output goes on"
        if hunk.kind != "changed":
            return f"a line is {hunk.kind}"
        ours, theirs, _, _ = token_change(left[hunk.left.start], right[hunk.right.start])
        if not ours and not theirs:
            return "the spacing differs"
        # Only the first token tells what kind of change this is, and a sign is part of a value.
        ours, theirs = _unsigned(ours)[:1], _unsigned(theirs)[:1]
        return change_title(ours, theirs, self._general) if ours or theirs else "`number` differs"

    def _general(self, token: bytes) -> str:
        """A word that the program does not hold is the compiler's own, and can tell bugs apart."""
        if _NUMBER.match(token):
            return "number"
        if token[:1] in b"\"'" or token.startswith((b"/*", b"//")):
            return "text"
        if _WORD.match(token) and (not token.isalpha() or token in self._words_of_program):
            return "word"
        return one_line(token, 24)

    @cached_property
    def _words_of_program(self) -> set[bytes]:
        return set(_WORD.findall(self._source))


def _unsigned(tokens: list[bytes]) -> list[bytes]:
    return tokens[1:] if tokens[:1] == [b"-"] and (len(tokens) == 1 or _NUMBER.match(tokens[1])) else tokens
