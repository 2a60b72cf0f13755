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

from phasediff.compare.diff.align import Likeness, Paired, Unmatched, align, placed
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.marks import UNTITLED, mark, numbered
from phasediff.compare.diff.origins import NOWHERE, Origin
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.diff.renaming import Renaming, unnumbered
from phasediff.compare.dumps.c import TOKEN
from phasediff.errors import PhasediffError
from phasediff.model import Difference, DifferenceKind
from phasediff.text import counted, cut_around_difference, first_mismatch, joined

MOST_LINES = 10_000_000
_MOST_MOVED = 10_000  # hunks among which moves are looked for
_MOST_TOKENS = 400
_CONTEXT_LINES = 2
_MOST_ROWS = 12
_ROW_WIDTH = 160
_LINE_END = re.compile(rb"\r\n?|\n")
_PIECE = re.compile(rb"\w+|\s+|.", re.DOTALL)
# Past these, marks are coarser and so cheaper: a line goes by its number, and all its changes are one.
_MOST_PLACED = 100_000  # lines
_MOST_SPLIT = 20_000  # bytes of changed lines, before the one in hand
_LONGEST_SPLIT = 200_000  # bytes of one line
_FIRST_WORD = re.compile(rb"\s*(\w+|\S)")


def split_lines(text: bytes) -> list[bytes]:
    if text.count(b"\n") + text.count(b"\r") > 2 * MOST_LINES or text.count(b"\n") > MOST_LINES:
        raise PhasediffError(f"an output is over the limit of {MOST_LINES:,} lines")
    return text.splitlines()


class Hunk(NamedTuple):
    """One changed line, or a run of lines without counterparts. An empty range marks where they would be."""

    left: range
    right: range
    moved: tuple[Hunk, ...] = ()  # for a move, all the hunks that make it up

    @property
    def kind(self) -> DifferenceKind:
        if self.moved:
            return "moved"
        return "changed" if self.left and self.right else "missing" if self.left else "extra"


class Stretch(NamedTuple):
    """Lines that correspond one to one or, if the sides have different numbers of them, a gap."""

    left: range
    right: range

    @property
    def is_paired(self) -> bool:
        return len(self.left) == len(self.right)


# Gives a hunk its title, and a way to describe it.
Label = Callable[["Lines", Hunk], tuple[str, Callable[[], Difference]]]


class Lines:
    """Two texts, such as whole outputs or two versions of a function. `scope` sets their marks apart."""

    def __init__(
        self, reference: bytes, candidate: bytes, collector: Collector, scope: object = None
    ) -> None:
        self.texts = reference, candidate
        self.left, self.right = split_lines(reference), split_lines(candidate)
        self._collector, self._scope = collector, scope
        self._whole: Lines | None = None
        self._start = self._split = 0
        self._viewed = 0  # the reference's line at which the last view ended

    def part(self, start: int, reference: bytes, candidate: bytes) -> Lines:
        """For the reference's lines from that index on. They are marked as they would be in the whole."""
        part = Lines(reference, candidate, self._collector)
        part._whole, part._start = self, start
        return part

    def compare(self, renaming: Renaming, label: Label) -> None:
        with renaming.scope(*self.texts):
            for hunk in self.hunks(renaming.temporaries):
                old, new = map(b"\n".join, self.of(hunk))
                renaming.add(old, new, *label(self, hunk), self.marks(hunk))

    def describe(self, hunk: Hunk, path: str, note: str = "", origin: Origin = NOWHERE) -> Difference:
        ours, theirs = self.of(hunk)
        texts = [b"\n".join(lines[:_MOST_ROWS]) for lines in (ours, theirs)]
        if texts[0].strip() != texts[1].strip():
            texts = [b"\n".join(line.strip() for line in lines[:_MOST_ROWS]) for lines in (ours, theirs)]
        if max(len(ours), len(theirs)) > 1:
            note = joined(note, f"{counted(len(ours), 'line')} against {len(theirs):,}")
        values = shown_values(texts[0] if ours else None, texts[1] if theirs else None)
        note = joined(note, origin.note)
        return Difference(hunk.kind, path, *values, "", origin.line, note=note, view=self._view(hunk))

    def of(self, hunk: Hunk) -> tuple[list[bytes], list[bytes]]:
        return self.left[hunk.left.start : hunk.left.stop], self.right[hunk.right.start : hunk.right.stop]

    def _view(self, hunk: Hunk) -> tuple[tuple[str, str], ...]:
        """Its context is lines that agree and that the view before did not show."""
        ours, theirs = hunk.left, hunk.right
        unseen = ours.start - self._viewed if ours.start >= self._viewed else _CONTEXT_LINES
        start = min(_CONTEXT_LINES, unseen, ours.start, theirs.start)
        above = _agreeing(
            self.left[ours.start - start : ours.start][::-1],
            self.right[theirs.start - start : theirs.start][::-1],
        )
        below = _agreeing(
            self.left[ours.stop : ours.stop + _CONTEXT_LINES],
            self.right[theirs.stop : theirs.stop + _CONTEXT_LINES],
        )
        self._viewed = ours.stop + len(below)
        changed = zip_longest(*(lines[:_MOST_ROWS] for lines in self.of(hunk)), fillvalue=b"")
        rows = (*above[::-1], *changed, *below)
        return tuple(cut_around_difference(left, right, _ROW_WIDTH) for left, right in rows)

    def hunks(self, temporaries: re.Pattern[bytes]) -> Iterator[Hunk]:
        """Lines that only changed places with one another come as one move, at the first of them."""
        remaining = _aligned(self.left, self.right, temporaries)
        found = list(islice(remaining, _MOST_MOVED))
        surplus = Counter(self.left[at] for hunk in found for at in hunk.left)
        surplus.subtract(self.right[at] for hunk in found for at in hunk.right)
        moved = {hunk: None for hunk in found if not any(surplus[line] for line in chain(*self.of(hunk)))}
        for hunk in chain(found, remaining):
            if hunk not in moved:
                yield hunk
            elif hunk is next(iter(moved)):
                ours, theirs = (span or range(span.start, span.start + 1) for span in (hunk.left, hunk.right))
                yield Hunk(ours, theirs, tuple(moved))

    def marks(self, hunk: Hunk) -> list[int]:
        """One for each line that one side lacks, and for each change within a line."""
        if hunk.moved:
            return [held for part in hunk.moved for held in self.marks(part)]
        marked = self._collector.mark
        ours, theirs = self.of(hunk)
        if len(ours) == len(theirs) == 1:
            place = self._place(hunk.left.start)
            return [marked((place, at), old, new, ours[0]) for at, old, new in self._changes(*ours, *theirs)]
        following = self._place(hunk.left.stop)
        if len(ours) + len(theirs) > _MOST_PLACED:
            return [marked(following, b"\n".join(ours), b"\n".join(theirs))]
        near = b"\n".join(self.left[max(0, hunk.left.start - 1) : hunk.left.stop + 1][-3:])[:_ROW_WIDTH]
        return [mark(self._place(at)) for at in hunk.left] + [
            marked(following, b"", new, near) for new in theirs
        ]

    def _changes(self, old: bytes, new: bytes) -> list[tuple[int, bytes, bytes]]:
        """A whole tree can be on one line, so each run of words that differs is a change of its own."""
        whole = self._whole or self
        if whole._split > _MOST_SPLIT or len(old) + len(new) > _LONGEST_SPLIT:
            return [(-1, old, new)]
        whole._split += len(old)
        ours, theirs = (_PIECE.findall(self._collector.anonymous(line)) for line in (old, new))
        if len(ours) == len(theirs):
            changes = [(at, *pair) for at, pair in enumerate(zip(ours, theirs, strict=True)) if not eq(*pair)]
            return changes or [(-1, old, new)]
        return [(at, b"".join(lost), b"".join(gained)) for at, lost, gained in _runs(ours, theirs)]

    def _place(self, index: int) -> object:
        """A line's place is its text."""
        if self._whole:
            return self._whole._place(self._start + index)
        if index >= len(self.left):
            return self._scope, "end"
        return self._scope, index if len(self.left) > _MOST_PLACED else self._places[index]

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return numbered(crc32(self._collector.plain(line)) for line in self.left)


def _agreeing(left: list[bytes], right: list[bytes]) -> list[tuple[bytes, bytes]]:
    return [(line, line) for line in left[: first_mismatch(left, right)]]


def hold_line_ends(reference: bytes, candidate: bytes, collector: Collector) -> None:
    """Lines are compared without their ends, so these are marked apart."""
    ours, theirs = (_line_ends(text) for text in (reference, candidate))
    if len(ours) > 1 or len(theirs) > 1:
        collector.hold(UNTITLED, [mark(_LINE_END.findall(candidate))])
    elif not theirs <= ours:
        collector.hold(UNTITLED, [mark(*theirs)])
    if candidate and reference.endswith((b"\r", b"\n")) != candidate.endswith((b"\r", b"\n")):
        collector.hold(UNTITLED, [mark("final newline")])


def _line_ends(text: bytes) -> set[bytes]:
    return set(_LINE_END.findall(text)) if b"\r" in text else {b"\n"}


def _aligned(left: Sequence[bytes], right: Sequence[bytes], temporaries: re.Pattern[bytes]) -> Iterator[Hunk]:
    def blurred(line: bytes) -> bytes:
        return b"".join(unnumbered(line, temporaries).split())

    shift = 0  # how far the right side is ahead
    for step in align(left, right, Likeness(bytes, blurred, (_assigned, _opening), finds_moves=False)):
        if isinstance(step, Paired):
            step = Unmatched([step.left], [step.right])
        assert isinstance(step, Unmatched)
        if len(step.left) == len(step.right):
            for ours, theirs in zip(step.left, step.right, strict=True):
                yield Hunk(range(ours, ours + 1), range(theirs, theirs + 1))
        else:
            at = step.left[0] if step.left else step.right[0] - shift
            yield Hunk(range(at, at + len(step.left)), range(at + shift, at + shift + len(step.right)))
            shift += len(step.right) - len(step.left)


def stretches(left: Sequence[bytes], right: Sequence[bytes], *, quickly: bool = False) -> Iterator[Stretch]:
    """All the lines of both sides, in order. `quickly` looks for equal lines alone."""
    likeness = Likeness(bytes, bytes, () if quickly else (_assigned, _opening), finds_moves=False)
    ours = theirs = 0
    for step in align(left, right, likeness):
        if isinstance(step, Unmatched) and len(step.left) != len(step.right):
            length = step.left[0] - ours if step.left else step.right[0] - theirs
            yield Stretch(range(ours, ours + length), range(theirs, theirs + length))
            ours, theirs = ours + length + len(step.left), theirs + length + len(step.right)
            yield Stretch(range(ours - len(step.left), ours), range(theirs - len(step.right), theirs))
    yield Stretch(range(ours, len(left)), range(theirs, len(right)))


def _assigned(line: bytes) -> bytes | None:
    target, sign, _ = line.partition(b"=")
    return target if sign else None


def _opening(line: bytes) -> bytes | None:
    found = _FIRST_WORD.match(line)
    return found[1] if found else None


def _runs(left: list[bytes], right: list[bytes]) -> Iterator[tuple[int, list[bytes], list[bytes]]]:
    """Each run of words that differs: its index on the left, and both sides' words."""
    for gap, following in placed(align(left, right, Likeness(bytes, bytes, finds_moves=False))):
        assert isinstance(gap, Unmatched)
        yield following - len(gap.left), [left[at] for at in gap.left], [right[at] for at in gap.right]


def tokens_of(line: bytes) -> list[bytes]:
    return [token[0] for token in islice(TOKEN.finditer(line), _MOST_TOKENS)]


def token_changes(left: bytes, right: bytes) -> list[tuple[list[bytes], list[bytes]]]:
    """Each run of tokens that differs. Only so many tokens are read, so long lines lose their equal start."""
    start = first_mismatch(left, right) - _MOST_TOKENS // 2
    if start > _MOST_TOKENS // 4:
        left, right = left[start:], right[start:]
    return [(ours, theirs) for _, ours, theirs in _runs(tokens_of(left), tokens_of(right))]


def change_title(left: list[bytes], right: list[bytes], general: Callable[[bytes], str]) -> str:
    """What became of the first token of a run. `general` gives what a title calls a token."""
    ours, theirs = (f"`{general(side[0])}`" if side else "" for side in (left, right))
    if not left or not right:
        return f"{ours} is missing" if left else f"{theirs} is extra"
    return f"{ours} differs" if ours == theirs else f"{ours} became {theirs}"
