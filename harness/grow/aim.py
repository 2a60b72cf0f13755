"""Chooses a place in the reference that no program has got to, and the programs and words likeliest to."""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from phasediff.grow.modules import MAIN
from phasediff.grow.pool import Pool, Specimen
from phasediff.probe.model import Place, Slip, members

_WORD = re.compile(rb"[A-Za-z_]\w{2,}")
_QUOTED = re.compile(rb""""([^"\n]{1,24})"|'([^'\n]{1,24})'|(?<![\w:]):(\w+)""")
_LARGEST_HOST = 16 * 1024
_SAMPLED = 40


class Target(NamedTuple):
    file: str
    line: int
    near: int  # a point that is reached on the way to it
    wanted: int  # a point that closes it


@dataclass(frozen=True)
class Lead:
    """A program, and how much each of its words has to do with the place aimed at."""

    entry: Specimen
    relevance: dict[bytes, float]


class Aim:
    """`lines` are the places of the first points. The marks of `slips` begin at the point `first_mark`."""

    def __init__(
        self,
        pool: Pool,
        files: Mapping[str, Path],
        lines: Sequence[Place],
        slips: Sequence[Slip] = (),
        first_mark: int = 0,
    ) -> None:
        self._pool, self._lines, self._slips, self._first_mark = pool, lines, slips, first_mark
        self._source = {name: path.read_bytes().split(b"\n") for name, path in files.items()}
        self._mentions: dict[bytes, list[int]] = defaultdict(list)
        for point, place in enumerate(self._lines):
            for word in set(_WORD.findall(self._around(place.file, place.line, 1, 0))):
                self._mentions[word].append(point)
        self._words: dict[Specimen, frozenset[bytes]] = {}
        self._frequency: Counter[bytes] = Counter()
        self._tries: Counter[Target] = Counter()
        self._gaps: tuple[list[Target], list[float]] = ([], [])

    def survey(self) -> None:
        """Lists the gaps that lie right beside what is reached. Large ones and untried ones weigh most."""
        seen, first_mark = set(members(self._pool.seen)), self._first_mark
        sizes: dict[Target, float] = {}
        runs = groupby(range(len(self._lines)), lambda point: (point in seen, self._lines[point][::2]))
        for (is_reached, _), points in runs:
            first, *rest = points
            if (
                not is_reached
                and first - 1 in seen
                and self._lines[first - 1][::2] == self._lines[first][::2]
            ):
                # The line before a function's body is its heading, which every program runs.
                sizes[Target(*self._lines[first][:2], first - 1, first)] = 2 * (1 + len(rest)) ** 0.7
        for slip in self._slips:
            if not any(first_mark + mark in seen for mark in slip.marks):
                for near in {first_mark + slip.site, first_mark + slip.site + 1} & seen:
                    sizes[Target(slip.file, slip.line, near, first_mark + slip.marks[0])] = 1
        weights = accumulate(size / (3 + self._tries[gap]) for gap, size in sizes.items())
        self._gaps = list(sizes), list(weights)
        for entry in self._pool.all():
            if entry not in self._words:
                self._words[entry] = frozenset(re.findall(rb"\w+|[^\w\s]+", entry.draft.files[MAIN]))
                self._frequency.update(self._words[entry])

    def gap(self, chance: random.Random) -> Target | None:
        """Of two, the one that fewer programs come near: they say more about how to get there."""
        gaps, weights = self._gaps
        drawn = chance.choices(gaps, cum_weights=weights, k=2) if gaps else []
        open_gaps = [gap for gap in drawn if not self._pool.seen >> gap.wanted & 1]
        gap = min(open_gaps, key=lambda gap: len(self._pool.holders(gap.near)), default=None)
        self._tries.update([gap] if gap else [])
        return gap

    def host(self, chance: random.Random, gap: Target | None) -> Lead:
        return self.lead(chance, self._pool.holders(gap.near) if gap else [])

    def donor(self, chance: random.Random, gap: Target | None) -> Lead:
        """One that runs another line with a rare word of the gap's, such as a node's name."""
        found = _WORD.findall(self._around(gap.file, gap.line, 1, 0)) if gap else []
        words = [word for word in found if len(self._mentions.get(word, ())) > 2]
        if not words or chance.random() < 0.25:
            return self.lead(chance, [])
        (word,) = chance.choices(words, [len(self._mentions[word]) ** -1.5 for word in words])
        holders = [self._pool.holders(point) for point in chance.choices(self._mentions[word], k=4)]
        return self.lead(chance, min(filter(None, holders), key=len, default=[]))

    def literals(self, gap: Target | None) -> list[bytes]:
        """What the reference quotes near the gap: keywords, operators and the names of built-ins."""
        text = self._around(gap.file, gap.line, 2, 1) if gap else b""
        return [word for groups in _QUOTED.findall(text) for word in b"".join(groups).split()]

    def lead(self, chance: random.Random, entries: Sequence[Specimen]) -> Lead:
        """A quick, small and accepted one if possible. Words count by how peculiar they are to `entries`."""
        among = entries or self._pool.all()
        sample = chance.sample(among, min(len(among), _SAMPLED))
        weights = [
            (4 if entry.accepted else 1)
            / (entry.seconds + 0.01) ** 1.5
            / (300 + entry.draft.size) ** (0.5 if entry.draft.size < _LARGEST_HOST else 1)
            for entry in sample
        ]
        (entry,) = chance.choices(sample, weights)
        known = [self._words[each] for each in sample if each in self._words] if entries else []
        relevance = {}
        for word in self._words.get(entry, ()):
            inside = sum(word in words for words in known) / len(known) if known else 1
            relevance[word] = inside**3 / (self._frequency[word] + 5) ** 0.7
        return Lead(entry, relevance)

    def _around(self, file: str, line: int, before: int, after: int) -> bytes:
        return b"\n".join(self._source[file][max(line - 1 - before, 0) : line + after])
