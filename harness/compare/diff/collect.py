"""Counts and marks every difference, and describes a bounded number of them."""

from __future__ import annotations

import os
import re
from array import array
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from phasediff.compare.diff.marks import UNTITLED, Rewrite, value_mark, without_digits
from phasediff.compare.diff.raw import VALUE_WIDTH as VALUE_WIDTH
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.dumps.node import Value
from phasediff.model import Difference, DifferenceKind, Explanation
from phasediff.text import counted, joined, one_line

MOST_LISTED = 50
MOST_TITLES = 500
_MOST_GROUPS = 1_000
_MOST_FOLDED = 40_000  # characters behind folded rows, past which only a title's first difference keeps them
_UPWARDS = re.compile(r"\A(?:\.\.(?:/|(?=<)))+")
_STOPPED = "too much differs to read all of the dump"
_TOO_MANY_TITLES = f"more than {MOST_TITLES} kinds of difference"


@dataclass
class _Entry:
    difference: Difference
    rank: tuple[bool, bool]  # whether its title came before, and whether it is minor
    places: int = 1


class Collector:
    def __init__(self, source: bytes = b"", file: str = "", anonymous: Rewrite = bytes) -> None:
        self.anonymous = anonymous  # takes this machine's directories out of what is marked
        self.source = source
        self._path = file
        self.file = self._labelled(file)  # as normalised outputs spell it
        self.count = 0
        self._folded = 0
        self._titles: dict[str, bool] = {}  # whether each is minor
        self._entries: list[_Entry] = []
        self._repeats = {False: 0, True: 0}
        self._groups: dict[Hashable, _Entry | None] = {}
        self._marks: dict[str, array[int]] = defaultdict(lambda: array("Q"))

    def add(
        self,
        title: str,
        describe: Callable[[], Difference],
        marks: Iterable[int] = (),
        *,
        minor: bool = False,
        group: Hashable = None,
    ) -> None:
        """`describe` is called only if the difference may be listed; its title is set here.

        Minor differences, which often follow from others, are listed last. Those of one group count as one.
        A title without marks is held to all the bytes of the output.
        """
        self.hold(title, marks)
        if group is not None and self.repeat([group]):
            return
        self.count += 1
        if title not in self._titles and len(self._titles) >= MOST_TITLES:
            title = _TOO_MANY_TITLES
        is_repeat = title in self._titles
        self._titles.setdefault(title, minor)
        self._repeats[minor] += is_repeat
        entry = None
        if not is_repeat or self._repeats[minor] < MOST_LISTED:
            entry = _Entry(self._completed(describe(), title, is_repeat), (is_repeat, minor))
            self._entries.append(entry)
        if group is not None and len(self._groups) < _MOST_GROUPS:
            self._groups[group] = entry

    def stop_short(self, reference: bytes, candidate: bytes) -> None:
        """Some differences were never looked at, so the ledger holds every title to all the bytes."""
        self.hold(UNTITLED, [self.mark("the rest", reference, candidate)])
        for entry in self._entries[:1]:
            entry.difference = replace(entry.difference, note=joined(entry.difference.note, _STOPPED))

    def is_program(self, file: str | None) -> bool:
        """Whether a path that an output gives, whole or from some directory, is the program's."""
        if not file or not self.file:
            return True
        spelt = _UPWARDS.sub("", os.path.normpath(file))
        return f"/{self._path}".endswith(f"/{spelt}") or self._labelled(spelt) == self.file

    def _labelled(self, path: str) -> str:
        return os.fsdecode(self.anonymous(os.fsencode(path)))

    def hold(self, title: str, marks: Iterable[int]) -> None:
        """Takes marks without counting a difference."""
        self._marks[title].extend(marks)

    def mark(self, place: object, reference: bytes, candidate: bytes, near: bytes = b"") -> int:
        return value_mark(place, self.anonymous(reference), self.anonymous(candidate), self.anonymous(near))

    def plain(self, text: bytes) -> bytes:
        """The text without what changes between machines, or when a program gains a line."""
        return without_digits(self.anonymous(text))

    def repeat(self, groups: Sequence[Hashable]) -> bool:
        """Counts one more place for each group, provided that all of them have been seen."""
        if not groups or not all(group in self._groups for group in groups):
            return False
        for group in groups:
            if earlier := self._groups[group]:
                earlier.places += 1
        return True

    def line_in_program(self, line: int | None, file: str | None) -> tuple[int | None, str]:
        """The line or, if it is in another file such as an imported module, a note that says so."""
        if line and not self.is_program(file):
            return None, f"at {file}:{line}"
        return line, ""

    def describe(
        self,
        kind: DifferenceKind,
        path: str,
        values: tuple[Value | None, Value | None],
        line: int | None,
        note: str = "",
    ) -> Difference:
        return Difference(kind, path, *shown_values(*values), "", line, note=note)

    def found(self) -> Explanation | None:
        return self.explanation() if self.count else None

    def explanation(self) -> Explanation:
        listed = sorted(self._entries, key=lambda entry: entry.rank)[: max(MOST_LISTED, len(self._titles))]
        titles = sorted(self._titles, key=self._titles.__getitem__)
        marks: dict[str, array[int]] = {}
        for title, held in self._marks.items():
            shown = one_line(title) if title in self._titles else UNTITLED
            marks.setdefault(shown, array("Q")).extend(held)
        return Explanation(tuple(map(_with_places, listed)), self.count, tuple(map(one_line, titles)), marks)

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.source.removeprefix(BOM_UTF8).splitlines()

    def _completed(self, difference: Difference, title: str, is_repeat: bool) -> Difference:
        line = difference.line
        quoted = one_line(self._lines[line - 1]) if line and 0 < line <= len(self._lines) else None
        self._folded += sum(len(text) for _, rows in difference.folds for row in rows for text in row)
        return replace(
            difference,
            title=one_line(title),
            path=one_line(difference.path, 400),
            note=one_line(difference.note, 400),
            source_line=quoted,
            folds=() if is_repeat and self._folded > _MOST_FOLDED else difference.folds,
        )


def _with_places(entry: _Entry) -> Difference:
    if entry.places == 1:
        return entry.difference
    likewise = f"likewise in {counted(entry.places - 1, 'more place')}"
    return replace(entry.difference, note=joined(entry.difference.note, likewise))


def single(difference: Difference, *marks: int) -> Explanation:
    return Explanation((difference,), 1, (difference.title,), {difference.title: marks})
