"""Tells temporaries that are numbered differently throughout from a temporary that is misused."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from phasediff.diff.collect import Collector
from phasediff.model import Difference
from phasediff.text import printable

TITLE = "temporaries are numbered differently"
_NUMBER = re.compile(rb"\d+")
_EXAMPLES = 4


def unnumbered(text: bytes, temporaries: re.Pattern[bytes]) -> bytes:
    return temporaries.sub(lambda name: _NUMBER.sub(b"#", name[0]), text)


@dataclass
class _Uses:
    title: str
    describe: Callable[[], Difference]
    count: int = 0


class Renaming:
    """Holds back differences in a temporary's number until its scope has been seen to the end."""

    def __init__(self, temporaries: re.Pattern[bytes], collector: Collector) -> None:
        self._temporaries = temporaries
        self._collector = collector
        self._uses: dict[tuple[bytes, bytes], _Uses] = {}
        self._unmatched: tuple[Counter[bytes], Counter[bytes]] = (Counter(), Counter())
        self._first: _Uses | None = None
        self._examples: list[str] = []
        self._names = self._places = 0

    def holds_back(self, left: bytes, right: bytes, title: str, describe: Callable[[], Difference]) -> bool:
        """Whether the texts differ only in such numbers. `title` is for the case that it is no renaming."""
        names = self._temporaries.findall(left)
        if not names or unnumbered(left, self._temporaries) != unnumbered(right, self._temporaries):
            return False
        for pair in zip(names, self._temporaries.findall(right), strict=False):
            if pair[0] != pair[1]:
                self._uses.setdefault(pair, _Uses(title, describe)).count += 1
        return True

    def excuse(self, left: bytes, right: bytes) -> None:
        """Uses in text that is reported anyway are no evidence against a renaming."""
        for unmatched, text in zip(self._unmatched, (left, right), strict=True):
            if self._temporaries.search(text):
                unmatched.update(self._names_in(text))

    @contextmanager
    def scope(self, texts: Callable[[], tuple[bytes, bytes]]) -> Iterator[None]:
        """For a function, or a whole dump: `texts` gives it as each side has it."""
        outer = self._uses, self._unmatched
        self._uses, self._unmatched = {}, (Counter(), Counter())
        yield
        self._settle(texts)
        self._uses, self._unmatched = outer

    def _settle(self, texts: Callable[[], tuple[bytes, bytes]]) -> None:
        """A name is renamed if most of its uses, on both sides, go to one other name."""
        if self._uses:
            left, right = map(self._names_in, texts())
            left.subtract(self._unmatched[0])
            right.subtract(self._unmatched[1])
            for (old, new), uses in self._uses.items():
                if 2 * uses.count > max(left[old], right[new]):
                    self._accept(old, new, uses)
                    left[old] -= uses.count
                    right[new] -= uses.count
            self._report_misuses(left, right)

    def finish(self) -> None:
        first = self._first
        if first and self._places == 1:
            self._collector.add(first.title, first.describe)
        elif first:
            more = f" and {self._names - _EXAMPLES:,} more" if self._names > _EXAMPLES else ""
            note = f"{', '.join(self._examples)}{more}, in {self._places:,} places"
            self._collector.add(
                TITLE, lambda: replace(first.describe(), kind="renamed", note=note), minor=True
            )

    def _accept(self, old: bytes, new: bytes, uses: _Uses) -> None:
        self._first = self._first or uses
        self._names += 1
        self._places += uses.count
        if self._names <= _EXAMPLES:
            self._examples.append(f"{printable(old)} → {printable(new)}")
        self._uses[old, new] = replace(uses, count=0)

    def _report_misuses(self, left: Counter[bytes], right: Counter[bytes]) -> None:
        """The counts are of the uses that no renaming explains."""
        for (old, new), uses in self._uses.items():
            if uses.count:
                left[old] -= uses.count
                right[new] -= uses.count
                self._collector.add(uses.title, uses.describe)
        # What is left of a renamed name are uses that kept their number, and so compared as equal.
        for (old, new), uses in self._uses.items():
            if not uses.count and min(left[old], right[old]) > 0:
                self._report_kept(old, new, uses)

    def _report_kept(self, old: bytes, new: bytes, uses: _Uses) -> None:
        note = f"{printable(old)} is {printable(new)} here, but keeps its number elsewhere"
        self._collector.add(uses.title, lambda: replace(uses.describe(), note=note))

    def _names_in(self, text: bytes) -> Counter[bytes]:
        return Counter(name[0] for name in self._temporaries.finditer(text))
