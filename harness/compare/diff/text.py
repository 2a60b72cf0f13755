"""Compares plain text line by line."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import cached_property, partial
from itertools import islice

from phasediff.compare.diff.bulk import diff_in_bulk, is_vast
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import Hunk, Lines, change_title, token_changes
from phasediff.compare.diff.renaming import Renaming
from phasediff.config.dialect import Dialect
from phasediff.model import Difference
from phasediff.text import one_line

_WORD = re.compile(rb"[\w\x80-\xff]+")
_NUMBER = re.compile(rb"\.?\d")
_COMMENTS_SOUGHT = 20
# The comments of most languages, with their text in a group; and strings, in which none starts.
_COMMENT = re.compile(
    rb""""(?:[^"\\\n]++|\\.)*+"|/\*(?s:(.*?))(?:\*/|\Z)|\(\*\s(?s:(.*?))(?:\*\)|\Z)|\{-\s(?s:(.*?))(?:-\}|\Z)"""
    rb"|(?://|(?<!\S)(?:--+\s|;+|#(?!\s*(?:define|include|if)\b|[\[(])))(.*)"
)


def diff_text(reference: bytes, candidate: bytes, collector: Collector, dialect: Dialect) -> None:
    lines, words = Lines(reference, candidate, collector), Vocabulary(collector.source, reference)

    def label(lines: Lines, hunk: Hunk) -> tuple[str, Callable[[], Difference]]:
        path = f"line {(hunk.left or hunk.right).start + 1}"
        return _title(hunk, lines, words.general), partial(lines.describe, hunk, path)

    if is_vast(lines.left, lines.right):
        diff_in_bulk(lines, label, collector, dialect.temporaries)
        return
    renaming = Renaming(dialect.temporaries, collector)
    lines.compare(renaming, label)
    renaming.finish()


class Vocabulary:
    """Tells the program's words from the compiler's own, which alone can tell bugs apart."""

    def __init__(self, source: bytes, output: bytes) -> None:
        self._source, self._output = source, output

    def general(self, token: bytes, own: Collection[bytes] = ()) -> str:
        """What a title calls a token. `own` are known to be the compiler's."""
        if _NUMBER.match(token):
            return "number"
        if token[:1] in b"\"'" or token.startswith((b"/*", b"//")):
            return "text"
        if _WORD.match(token) and (not token.isalpha() or (token not in own and token in self._programs)):
            return "word"
        return one_line(token, 24)

    @cached_property
    def _programs(self) -> set[bytes]:
        """A comment counts only if comments reach the output, as they do in some dumps of tokens."""
        comments = (found for found in _COMMENT.finditer(self._source) if found.lastindex)
        for found in islice(comments, _COMMENTS_SOUGHT):
            text = found[found.lastindex or 0].strip()
            if text and (text if b" " in text else found[0].strip()) in self._output:
                return set(_WORD.findall(self._source))
        code = _COMMENT.sub(lambda found: b" " if found.lastindex else found[0], self._source)
        return set(_WORD.findall(code))


def _title(hunk: Hunk, lines: Lines, general: Callable[[bytes], str]) -> str:
    if not lines.left or not lines.right:
        return f"the {'candidate' if lines.left else 'reference'}'s output is empty"
    if not hunk.right and hunk.left.stop == len(lines.left):
        return "the candidate's output stops early"
    if not hunk.left and hunk.right.stop == len(lines.right):
        return "the candidate's output goes on"
    return line_title(hunk, lines, general)


def line_title(hunk: Hunk, lines: Lines, general: Callable[[bytes], str]) -> str:
    if hunk.moved:
        return "lines are in another order"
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
