"""Looks for programs that add something, and gives the most time to the sources that are paying."""

from __future__ import annotations

import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import mul

from phasediff.fuzz.edits import EDITS
from phasediff.fuzz.node_edits import NODE_EDITS
from phasediff.fuzz.sources import Sources, generating_sources
from phasediff.grow.aim import Aim, Target
from phasediff.grow.breed import Breeder
from phasediff.grow.hunt import Hunter
from phasediff.grow.meter import Meter
from phasediff.grow.modules import Draft
from phasediff.grow.pool import Specimen
from phasediff.probe.model import Slip

# People's programs show more than their points say, and mutants are made from them.
_HARVEST_BONUS, _EXAMPLE_BONUS = 6, 4
_LEAST_SHARE = 0.03  # of the best source's time, for each of the others
_TURNS_OF_AGE = 300  # a source waits until the search has lasted as long as so many of its turns
_OPENING = 50  # turns that go to the harvest, before anything is made from it
_MEMORY = 1 / 200  # of the search so far: a source's record halves in so much of its own time
_VARIANTS = 4  # mutants for a slip that no kept program catches
Shelves = Mapping[str, Sequence[Draft]]


@dataclass
class Supply:
    name: str
    turn: Callable[[random.Random], float | None]  # what it gained; None when it has run dry
    bonus: float = 1
    turns: int = 0
    gained: float = 0
    seconds: float = 0
    recent: tuple[float, float, float] = (3, 0.2, 1)  # gain, seconds and turns, with a hopeful start
    is_dry: bool = False

    def record(self, gain: float, seconds: float, age: float) -> None:
        self.turns, self.gained, self.seconds = self.turns + 1, self.gained + gain, self.seconds + seconds
        kept = 0.5 ** min(seconds / max(_MEMORY * age, 1), 0.2)
        before = self.recent
        # A root, so that one lucky program does not decide for long.
        self.recent = (before[0] * kept + gain**0.7, before[1] * kept + seconds, before[2] * kept + 1)


class Explorer:
    """`harvest` holds the user's programs, and `examples` the profile's, each by where they come from."""

    def __init__(self, meter: Meter, harvest: Shelves, examples: Shelves, seed: int) -> None:
        self._meter, self._pool, self._config = meter, meter.pool, meter.probe.config
        self._chance = random.Random(f"{seed} {len(meter.tried)} {len(self._pool.entries)}")
        self._aim = Aim(
            meter.pool, meter.probe.files, meter.probe.layout.lines, meter.slips, meter.first_mark
        )
        self._breeder = Breeder(self._config, meter.pool, self._aim, meter.modules)
        self._lock = threading.Lock()
        self._surveyed = 0
        self._age = 1 + sum(entry.seconds for entry in self._pool.all())
        self.chosen: Mapping[Specimen, int] = {}
        self._hunter = Hunter(meter, self._variants, self._chance)
        self.sources = [Supply(kind, partial(self._mutant, kind)) for kind in self._breeder.kinds]
        for name, drafts in {**examples, **harvest}.items():
            waiting = [draft for draft in drafts if draft.id not in meter.tried]
            waiting.sort(key=lambda draft: -draft.size * self._chance.uniform(0.02, 1))
            bonus = _HARVEST_BONUS if name in harvest else _EXAMPLE_BONUS
            self.sources.append(Supply(name, partial(self._harvested, waiting), bonus))
        if names := sorted(generating_sources(self._config)):
            generators = Sources(self._config, names)
            for name in names:
                self.sources.append(Supply(f"generator: {name}", partial(self._generated, generators, name)))
        if meter.slips:
            self.sources.append(Supply("slips", self._hunt))
        self.survey()

    def survey(self) -> None:
        """Brings the gaps, the vocabulary and the untried slips up to date."""
        self._surveyed = len(self._pool.entries)
        self._breeder.survey()
        self._pool.doubted = self._hunter.doubted()

    def step(self) -> bool:
        """One turn of one source. False if there is none left."""
        with self._lock:
            if len(self._pool.entries) > self._surveyed * 1.05:
                self.survey()
            chance = random.Random(self._chance.random())
        # Until a program is kept, there is nothing to change.
        sources = [s for s in self.sources if not s.is_dry and (self._pool.entries or not _needs_pool(s))]
        if sum(source.turns for source in self.sources) < _OPENING:
            sources = [source for source in sources if source.bonus == _HARVEST_BONUS] or sources
        if not sources:
            return False
        shares = [(source.bonus * source.recent[0] / source.recent[1]) ** 2 + 1e-9 for source in sources]
        paces = [source.recent[1] / source.recent[2] for source in sources]
        # What a slow program would add early on, quick ones soon will, and they are cheaper to keep.
        ripe = [min(1, self._age / (_TURNS_OF_AGE * pace)) ** 3 for pace in paces]
        least = max(map(mul, shares, ripe)) * _LEAST_SHARE
        weights = [max(share, least) * r / pace for share, r, pace in zip(shares, ripe, paces, strict=True)]
        (source,) = chance.choices(sources, weights)
        start = time.monotonic()
        gain = source.turn(chance)
        source.is_dry = gain is None
        seconds = (time.monotonic() - start) * self._meter.clock.pace()
        source.record(gain or 0, seconds, self._age)
        self._age += seconds
        return True

    def _harvested(self, waiting: list[Draft], chance: random.Random) -> float | None:
        try:
            draft = waiting.pop()
        except IndexError:
            return None
        return self._meter.offer(draft, keep=True)

    def _generated(self, generators: Sources, name: str, chance: random.Random) -> float:
        sample = generators.sample(chance.getrandbits(32), source=name)
        return self._meter.offer(Draft(self._meter.modules.draft(sample).files, "the generator"))

    def _mutant(self, kind: str, chance: random.Random) -> float:
        host, gap = self._breeder.host(chance, kind)
        draft = self._breeder.changed(chance, kind, host, gap)
        return self._meter.offer(draft, self._meter.phase_of(gap.near) if gap else None) if draft else 0

    def _hunt(self, chance: random.Random) -> float | None:
        return self._hunter.turn(chance, self.chosen, self._breeder.quick)

    def _variants(self, chance: random.Random, slip: Slip, infected: Sequence[Specimen]) -> Iterator[Draft]:
        mark = self._meter.first_mark + slip.marks[0]
        gap = Target(slip.file, slip.line, mark, mark)
        for kind in chance.sample(sorted(EDITS), _VARIANTS):
            if draft := self._breeder.changed(chance, kind, self._aim.lead(chance, infected), gap):
                yield draft


def _needs_pool(source: Supply) -> bool:
    return source.name in EDITS | NODE_EDITS or source.name == "slips"
