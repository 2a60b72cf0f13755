"""Tells temporaries that are numbered differently throughout from a temporary that is misused."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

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
        nearby = temporaries.finditer(text, max(0, digits.start() - _LONGEST_NAME), digits.end() + 1)
        return b"0" if any(name.start() < digits.start() < name.end() for name in nearby) else digits[0]

    return _NUMBER_IN_NAME.sub(replacement, text)


@dataclass
class _Uses:
    title: str
    describe: Callable[[], Difference]
    count: int = 0
    marks: list[int] = field(default_factory=list)


@dataclass
class _Scope:
    uses: dict[tuple[bytes, bytes], _Uses] = field(default_factory=dict)
    excused: list[tuple[Value | None, Value | None]] = field(default_factory=list)


class Renaming:
    """Holds back differences in a temporary's number until its scope has been seen to the end."""

    def __init__(self, temporaries: re.Pattern[bytes], collector: Collector) -> None:
        self._temporaries = temporaries
        self._collector = collector
        self._scope = _Scope()
        self._first: _Uses | None = None
        self._examples: list[str] = []
        self._marks: list[int] = []
        self._has_company = False  # other differences share a scope with the renamed names
        self._names = self._places = 0

    def holds_back(
        self, left: bytes, right: bytes, title: str, describe: Callable[[], Difference], marks: list[int]
    ) -> bool:
        """Whether the texts differ only in such numbers. `title` is for the case that it is no renaming."""
        names = self._temporaries.findall(left) if len(left) + len(right) <= _LONGEST_TEXT else []
        if not names or left == right:
            return False
        if unnumbered(left, self._temporaries) != unnumbered(right, self._temporaries):
            return False
        pairs = [
            pair for pair in zip(names, self._temporaries.findall(right), strict=False) if pair[0] != pair[1]
        ]
        for pair in pairs:
            uses = self._scope.uses.setdefault(pair, _Uses(title, describe))
            uses.count += 1
            uses.marks += marks if len(marks) == 1 else [sum(marks) % 2**64]
        return bool(pairs)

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
        first = self._first
        if first and self._places == 1 and not self._has_company:
            self._collector.add(first.title, first.describe, self._marks)
        elif first:
            more = f" and {self._names - _EXAMPLES:,} more" if self._names > _EXAMPLES else ""
            note = f"{', '.join(self._examples)}{more}, in {self._places:,} places"
            self._collector.add(
                TITLE, lambda: replace(first.describe(), kind="renamed", note=note), self._marks, minor=True
            )

    def _settle(self, left: Counter[bytes], right: Counter[bytes]) -> None:
        """A name is renamed if most of its uses, on both sides, go to one other name."""
        renamed: dict[bytes, bytes] = {}
        pending = dict(self._scope.uses)
        # Once the misuses of renamed names are set aside, more names can have a majority.
        for _ in range(2):
            for (old, new), uses in pending.items():
                if old not in renamed and 2 * uses.count > max(left[old], right[new]):
                    renamed[old] = new
            taken = set(renamed.values())
            for old, new in [pair for pair in pending if pair[0] in renamed or pair[1] in taken]:
                count = pending.pop((old, new)).count
                left[old] -= count
                right[new] -= count
        for (old, new), uses in self._scope.uses.items():
            if renamed.get(old) != new:
                self._collector.add(uses.title, uses.describe, uses.marks)
                continue
            self._accept(old, new, uses)
            # The uses that are left kept their number, and so compared as equal.
            if min(left[old], right[old]) > 0:
                note = f"{printable(old)} is {printable(new)} here, but keeps its number elsewhere"
                self._collector.add(uses.title, partial(_noted, uses.describe, note), uses.marks)

    def _accept(self, old: bytes, new: bytes, uses: _Uses) -> None:
        self._first = self._first or uses
        self._has_company |= bool(self._scope.excused)
        self._marks += uses.marks
        self._names += 1
        self._places += uses.count
        if self._names <= _EXAMPLES:
            self._examples.append(f"{printable(old)} → {printable(new)}")

    def _uses_in(self, value: Value, side: int) -> Counter[bytes]:
        uses = Counter(name[0] for name in self._temporaries.finditer(written(value)))
        for pair in self._scope.excused:
            uses.subtract(name[0] for name in self._temporaries.finditer(written(pair[side] or b"")))
        return uses


def _noted(describe: Callable[[], Difference], note: str) -> Difference:
    return replace(describe(), note=note)
