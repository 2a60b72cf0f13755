"""Tells temporaries that are numbered differently throughout from a temporary that is misused."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from operator import ne
from typing import NamedTuple

from phasediff.compare.diff.collect import Collector
from phasediff.compare.dumps.node import Value, written
from phasediff.model import Difference
from phasediff.text import printable

TITLE = "temporaries are numbered differently"
_NUMBER_IN_NAME = re.compile(rb"\d(?<=[A-Za-z_%$.]\d)\d*")
_LONGEST_NAME = 60
_LONGEST_TEXT = 100_000
_EXAMPLES = 4
_MOST_EXCUSED = 100_000


def unnumbered(text: bytes, temporaries: re.Pattern[bytes]) -> bytes:
    """The text with 0 for each temporary's number. Digits in names are rare, so those are found first."""

    def replacement(digits: re.Match[bytes]) -> bytes:
        start, end = digits.span()
        first = max(0, start - _LONGEST_NAME)
        first = max(first, text.rfind(b" ", first, start), text.rfind(b'"', first, start))
        for name in temporaries.finditer(text, first, end + 1):
            if name.start() < start < name.end():
                return b"0"
        return digits[0]

    return _NUMBER_IN_NAME.sub(replacement, text)


def summary(pairs: Sequence[tuple[str, str]], places: int) -> str:
    note = ", ".join(f"{old} → {new}" for old, new in pairs[:_EXAMPLES])
    note += f" and {len(pairs) - _EXAMPLES:,} more" if len(pairs) > _EXAMPLES else ""
    return f"{note}, in {places:,} places"


class _Uses(NamedTuple):
    """Of one name in place of another. The title is for the case that this is no renaming."""

    title: str
    describe: Callable[[], Difference]
    marks: list[int]  # one for each use


@dataclass
class _Scope:
    uses: dict[tuple[bytes, bytes], _Uses] = field(default_factory=dict)
    excused: list[tuple[Value | None, Value | None]] = field(default_factory=list)


class Renaming:
    """Holds back differences in a temporary's number until its scope has been seen to the end."""

    def __init__(self, temporaries: re.Pattern[bytes], collector: Collector) -> None:
        self.temporaries = temporaries
        self._collector = collector
        self._scope = _Scope()
        self._renamed: list[tuple[bytes, bytes, _Uses]] = []
        self._has_company = False  # other differences share a scope with the renamed names

    def add(
        self, left: bytes, right: bytes, title: str, describe: Callable[[], Difference], marks: list[int]
    ) -> None:
        """Hands a difference to the collector, unless the texts differ only in such numbers."""
        names = self.temporaries.findall(left) if len(left) + len(right) <= _LONGEST_TEXT else []
        pairs = []
        if names and unnumbered(left, self.temporaries) == unnumbered(right, self.temporaries):
            pairs = [pair for pair in zip(names, self.temporaries.findall(right), strict=False) if ne(*pair)]
        for pair in pairs:
            self._scope.uses.setdefault(pair, _Uses(title, describe, [])).marks.append(sum(marks) % 2**64)
        if not pairs:
            self.excuse(left, right)
            self._collector.add(title, describe, marks)

    def excuse(self, left: Value | None, right: Value | None) -> None:
        """Uses in values that are reported anyway are no evidence against a renaming."""
        if len(self._scope.excused) < _MOST_EXCUSED:
            self._scope.excused.append((left, right))

    @contextmanager
    def scope(self, left: Value, right: Value) -> Iterator[None]:
        """For a function, or a whole dump, as each side has it."""
        outer, self._scope = self._scope, _Scope()
        yield
        if self._scope.uses:
            self._settle(self._uses_in(left, 0), self._uses_in(right, 1))
        self._scope = outer
        self.excuse(left, right)

    def finish(self) -> None:
        if not self._renamed:
            return
        first = self._renamed[0][2]
        marks = [held for _, _, uses in self._renamed for held in uses.marks]
        if len(marks) == 1 and not self._has_company:
            self._collector.add(*first)
            return
        note = summary([(printable(old), printable(new)) for old, new, _ in self._renamed], len(marks))
        shown = replace(first.describe(), kind="renamed", note=note)
        self._collector.add(TITLE, lambda: shown, marks, minor=True)

    def _settle(self, left: Counter[bytes], right: Counter[bytes]) -> None:
        """A name is renamed if most of its uses, on both sides, go to one other name."""
        renamed: dict[bytes, bytes] = {}
        pending = dict(self._scope.uses)
        # Once the misuses of renamed names are set aside, more names can have a majority.
        for _ in range(2):
            for (old, new), uses in pending.items():
                if old not in renamed and 2 * len(uses.marks) > max(left[old], right[new]):
                    renamed[old] = new
            taken = set(renamed.values())
            for old, new in [pair for pair in pending if pair[0] in renamed or pair[1] in taken]:
                count = len(pending.pop((old, new)).marks)
                left[old] -= count
                right[new] -= count
        for (old, new), uses in self._scope.uses.items():
            if renamed.get(old) != new:
                self._collector.add(*uses)
                continue
            self._renamed.append((old, new, uses))
            self._has_company |= bool(self._scope.excused)
            # The uses that are left kept their number, and so compared as equal.
            if min(left[old], right[old]) > 0:
                note = f"{printable(old)} is {printable(new)} here, but keeps its number elsewhere"
                self._collector.add(uses.title, partial(replace, uses.describe(), note=note), uses.marks)

    def _uses_in(self, value: Value, side: int) -> Counter[bytes]:
        uses = Counter(name[0] for name in self.temporaries.finditer(written(value)))
        for pair in self._scope.excused:
            uses.subtract(name[0] for name in self.temporaries.finditer(written(pair[side] or b"")))
        return uses
