"""Compares lines of C or of plain text, and names a change by the first tokens that differ."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from operator import eq
from typing import NamedTuple
from zlib import crc32

from phasediff.compare.diff.align import Gap, Likeness, Paired, align
from phasediff.compare.diff.collect import VALUE_WIDTH, Collector
from phasediff.compare.diff.marks import UNTITLED, mark, numbered, without_digits
from phasediff.compare.diff.raw import first_mismatch, shown_pair
from phasediff.compare.diff.renaming import unnumbered
from phasediff.compare.dumps.c import TOKEN
from phasediff.model import Difference, DifferenceKind
from phasediff.text import counted, one_line

_MOST_MOVED = 10_000  # hunks among which moves are looked for
_MOST_TOKENS = 400
_TOKENS_IN_A_TITLE = 4
_CONTEXT_LINES = 2
_MOST_ROWS = 12
_ROW_WIDTH = 160
_PIECE = re.compile(rb"\w+|\s+|.", re.DOTALL)
# Past these, marks are coarser and so cheaper: a line goes by its number, and all its changes are one.
_MOST_PLACED = 100_000  # lines
_MOST_SPLIT = 20_000  # bytes of changed lines, before the one in hand
_LONGEST_SPLIT = 200_000  # bytes of one line
_FIRST_WORD = re.compile(rb"\s*(\w+|\S)")


class Hunk(NamedTuple):
    """One changed line, or a run of lines without counterparts. An empty range marks where they would be."""

    left: range
    right: range
    moved: tuple[Hunk, ...] = ()  # for a move, all the hunks that make it up

    @property
    def is_move(self) -> bool:
        return bool(self.moved)

    def lines(self, left: Sequence[bytes], right: Sequence[bytes]) -> tuple[Sequence[bytes], Sequence[bytes]]:
        return left[self.left.start : self.left.stop], right[self.right.start : self.right.stop]

    def texts(self, left: Sequence[bytes], right: Sequence[bytes]) -> tuple[bytes, bytes]:
        ours, theirs = self.lines(left, right)
        return b"\n".join(ours), b"\n".join(theirs)

    @property
    def kind(self) -> DifferenceKind:
        if self.is_move:
            return "moved"
        return "changed" if self.left and self.right else "missing" if self.left else "extra"


def hunks(left: Sequence[bytes], right: Sequence[bytes], temporaries: re.Pattern[bytes]) -> Iterator[Hunk]:
    """Lines that only changed places with one another come as one move, at the first of them."""
    remaining = _aligned(left, right, temporaries)
    found = list(islice(remaining, _MOST_MOVED))
    removed = Counter(left[at] for hunk in found for at in hunk.left)
    added = Counter(right[at] for hunk in found for at in hunk.right)
    moved = {
        hunk: None
        for hunk in found
        if all(removed[line] == added[line] for line in chain(*hunk.lines(left, right)))
    }
    for hunk in found:
        if hunk not in moved:
            yield hunk
        elif hunk is next(iter(moved)):
            ours, theirs = (span or range(span.start, span.start + 1) for span in (hunk.left, hunk.right))
            yield Hunk(ours, theirs, tuple(moved))
    yield from remaining


class LineMarks:
    """Marks each line that one side lacks, and each change within a line. A line's place is its text."""

    def __init__(
        self, left: Sequence[bytes], right: Sequence[bytes], collector: Collector, scope: object = None
    ) -> None:
        self._left, self._right, self._collector, self._scope = left, right, collector, scope
        self._split = 0

    def of(self, hunk: Hunk) -> list[int]:
        if hunk.moved:
            return [held for part in hunk.moved for held in self.of(part)]
        marked, left = self._collector.mark, self._left
        ours, theirs = hunk.lines(left, self._right)
        if len(ours) == len(theirs) == 1:
            place = self._place(hunk.left.start)
            return [marked((place, at), old, new, ours[0]) for at, old, new in self._changes(*ours, *theirs)]
        following = hunk.left.stop
        if len(ours) + len(theirs) > _MOST_PLACED:
            return [marked(self._place(following), *hunk.texts(left, self._right))]
        near = b"\n".join(left[max(0, hunk.left.start - 1) : following + 1][-3:])[:_ROW_WIDTH]
        marks = [mark(self._place(at)) for at in hunk.left]
        marks += [marked(self._place(following), b"", line, near) for line in theirs]
        return marks

    def _changes(self, old: bytes, new: bytes) -> list[tuple[int, bytes, bytes]]:
        """A whole tree can be on one line, so each run of words that differs is a change of its own."""
        if self._split > _MOST_SPLIT or len(old) + len(new) > _LONGEST_SPLIT:
            return [(-1, old, new)]
        self._split += len(old)
        ours, theirs = (_PIECE.findall(self._collector.anonymous(line)) for line in (old, new))
        if len(ours) == len(theirs):
            changes = [(at, *pair) for at, pair in enumerate(zip(ours, theirs, strict=True)) if not eq(*pair)]
            return changes or [(-1, old, new)]
        changes, ahead = [], 0
        for gap in align(ours, theirs, Likeness(eq, bytes, bytes, finds_moves=False)):
            assert isinstance(gap, Gap)
            at = gap.left[0] if gap.left else gap.right[0] - ahead
            ahead += len(gap.right) - len(gap.left)
            changes.append((at, b"".join(ours[i] for i in gap.left), b"".join(theirs[i] for i in gap.right)))
        return changes

    def _place(self, index: int) -> object:
        if index >= len(self._left):
            return self._scope, "end"
        return self._scope, index if len(self._left) > _MOST_PLACED else self._places[index]

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return numbered(crc32(without_digits(self._collector.anonymous(line))) for line in self._left)


def hold_line_ends(reference: bytes, candidate: bytes, collector: Collector) -> None:
    """Lines are compared without their ends, so these are marked apart."""
    ours, theirs = (_line_ends(text) for text in (reference, candidate))
    if len(ours) > 1 or len(theirs) > 1:
        collector.hold(UNTITLED, [mark(re.findall(rb"\r\n?|\n", candidate))])
    elif not theirs <= ours:
        collector.hold(UNTITLED, [mark(*theirs)])
    if candidate and reference.endswith((b"\r", b"\n")) != candidate.endswith((b"\r", b"\n")):
        collector.hold(UNTITLED, [mark("final newline")])


def _line_ends(text: bytes) -> set[bytes]:
    if b"\r" not in text:
        return {b"\n"}
    both = text.count(b"\r\n")
    counts = {b"\r\n": both, b"\r": text.count(b"\r") - both, b"\n": text.count(b"\n") - both}
    return {end for end, count in counts.items() if count}


def _aligned(left: Sequence[bytes], right: Sequence[bytes], temporaries: re.Pattern[bytes]) -> Iterator[Hunk]:
    likeness: Likeness[bytes] = Likeness(
        eq,
        bytes,
        lambda line: b"".join(unnumbered(line, temporaries).split()),
        (_assigned, _opening),
        finds_moves=False,
    )
    shift = 0  # how far the right side is ahead
    for step in align(left, right, likeness):
        if isinstance(step, Paired):
            yield Hunk(range(step.left, step.left + 1), range(step.right, step.right + 1))
        elif isinstance(step, Gap) and len(step.left) == len(step.right):
            for ours, theirs in zip(step.left, step.right, strict=True):
                yield Hunk(range(ours, ours + 1), range(theirs, theirs + 1))
        elif isinstance(step, Gap):
            ours = step.left[0] if step.left else step.right[0] - shift
            yield Hunk(
                range(ours, ours + len(step.left)), range(ours + shift, ours + shift + len(step.right))
            )
            shift += len(step.right) - len(step.left)


def _assigned(line: bytes) -> bytes | None:
    target, sign, _ = line.partition(b"=")
    return target if sign else None


def _opening(line: bytes) -> bytes | None:
    found = _FIRST_WORD.match(line)
    return found[1] if found else None


def describe_hunk(
    hunk: Hunk, left: Sequence[bytes], right: Sequence[bytes], path: str, note: str = ""
) -> Difference:
    ours, theirs = hunk.lines(left, right)
    texts = [b"\n".join(lines[:_MOST_ROWS]) for lines in (ours, theirs)]
    if texts[0].strip() != texts[1].strip():
        texts = [b"\n".join(line.strip() for line in lines[:_MOST_ROWS]) for lines in (ours, theirs)]
    shown = shown_pair(*texts) if ours and theirs else [one_line(text, VALUE_WIDTH) for text in texts]
    if max(len(ours), len(theirs)) > 1:
        sizes = f"{counted(len(ours), 'line')} against {len(theirs):,}"
        note = f"{note}; {sizes}" if note else sizes
    values = shown[0] if ours else None, shown[1] if theirs else None
    return Difference(hunk.kind, path, *values, title="", note=note, view=_view(hunk, left, right))


def _view(hunk: Hunk, left: Sequence[bytes], right: Sequence[bytes]) -> tuple[tuple[str, str], ...]:
    above = min(_CONTEXT_LINES, hunk.left.start, hunk.right.start)
    sides = ((left, hunk.left), (right, hunk.right))
    blocks = (
        [lines[span.start - above : span.start] for lines, span in sides],
        [lines[span.start : min(span.stop, span.start + _MOST_ROWS)] for lines, span in sides],
        [lines[span.stop : span.stop + _CONTEXT_LINES] for lines, span in sides],
    )
    rows = (row for block in blocks for row in zip_longest(*block, fillvalue=b""))
    return tuple((one_line(ours, _ROW_WIDTH), one_line(theirs, _ROW_WIDTH)) for ours, theirs in rows)


def tokens_of(line: bytes) -> list[bytes]:
    return [token[0] for token in islice(TOKEN.finditer(line), _MOST_TOKENS)]


def from_near_mismatch(left: bytes, right: bytes) -> tuple[bytes, bytes]:
    """Long lines without their equal start, since only so many tokens of a line are read."""
    start = first_mismatch(left, right) - _MOST_TOKENS // 2
    return (left[start:], right[start:]) if start > _MOST_TOKENS // 4 else (left, right)


def token_change(left: bytes, right: bytes) -> tuple[list[bytes], list[bytes], list[bytes], list[bytes]]:
    """The first run of tokens that differs on each side, then all the unmatched tokens of each."""
    left, right = from_near_mismatch(left, right)
    ours, theirs = tokens_of(left), tokens_of(right)
    likeness: Likeness[bytes] = Likeness(eq, bytes, bytes, finds_moves=False)
    gaps = [step for step in align(ours, theirs, likeness) if isinstance(step, Gap)]
    runs = [([ours[at] for at in gap.left], [theirs[at] for at in gap.right]) for gap in gaps]
    first = runs[0] if runs else ([], [])
    return *first, [token for run in runs for token in run[0]], [token for run in runs for token in run[1]]


def change_title(left: list[bytes], right: list[bytes], general: Callable[[bytes], str]) -> str:
    """What became of a run of tokens. `general` gives what a title calls a token."""
    ours, theirs = phrase(left, general), phrase(right, general)
    if not left or not right:
        return f"{ours} is missing" if left else f"{theirs} is extra"
    return f"{ours} differs" if ours == theirs else f"{ours} became {theirs}"


def phrase(tokens: list[bytes], general: Callable[[bytes], str]) -> str:
    words = [general(token) for token in tokens[:_TOKENS_IN_A_TITLE]]
    return f"`{' '.join(words)}{' …' if len(tokens) > _TOKENS_IN_A_TITLE else ''}`"
