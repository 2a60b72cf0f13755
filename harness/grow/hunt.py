"""Makes slips for real, and looks for programs that catch those which the chosen ones miss."""

from __future__ import annotations

import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from phasediff.compare.reruns import repeats
from phasediff.config.settings import Phase
from phasediff.grow.meter import Meter
from phasediff.grow.modules import Draft
from phasediff.grow.pool import Specimen
from phasediff.model import Outcome, Program, Status
from phasediff.probe.model import Slip, bits
from phasediff.probe.slipped import Case, Slipped

_WORTH = 4  # of a catch, in marks: a mark is half a slip, and may never show in a dump
_FEW = 8  # chosen programs. A slip that more of them infect is probably caught, or cannot be.
_OTHERS = 8
_LOOKED_AT = 50  # slips in one turn
_CALLS = 15  # of a typical program: the time that the chosen programs get for a slip, and so do the rest
Variants = Callable[[random.Random, Slip, Sequence[Specimen]], Iterable[Draft]]


class Hunter:
    """`variants` gives mutants of programs that infect a slip."""

    def __init__(self, meter: Meter, variants: Variants, chance: random.Random) -> None:
        self._meter, self._pool, self._variants = meter, meter.pool, variants
        settled = meter.store.notes("slip")  # "caught" or "survived", by the slip's number
        untried = [slip for slip in meter.slips if str(slip.number) not in settled]
        self._waiting = deque(chance.sample(untried, len(untried)))
        self._unsettled = set(range(len(meter.slips))).difference(map(int, settled))
        self._few, self._passed = _FEW, 0

    def doubted(self) -> int:
        slips = self._meter.slips
        return bits(mark for n in list(self._unsettled) for mark in slips[n].marks) << self._meter.first_mark

    def turn(self, chance: random.Random, chosen: Mapping[Specimen, int], typical: float) -> float | None:
        """One slip. It pays if the chosen programs miss it and another catches it."""
        meter = self._meter
        for _ in range(_LOOKED_AT):
            try:
                slip = self._waiting.popleft()
            except IndexError:
                return None
            holders = (self._pool.holders(meter.first_mark + mark) for mark in slip.marks)
            infected = list(dict.fromkeys(chain.from_iterable(holders)))
            inside = [entry for entry in infected if entry in chosen]
            quick = [entry for entry in infected if entry.seconds <= _CALLS * typical]
            if quick and 0 < len(inside) <= self._few:
                break
            self._waiting.append(slip)
            self._passed += 1
        else:
            if self._passed > len(self._waiting):  # none is left that so few programs infect
                self._few, self._passed = 2 * self._few, 0
            return 0
        self._passed = 0
        first = _likeliest(chance, [entry for entry in quick if entry in chosen], _FEW, _CALLS * typical)
        rest = _likeliest(
            chance, [entry for entry in quick if entry not in chosen], _OTHERS, _CALLS * typical
        )
        small = [entry for entry in quick if entry.seconds <= 3 * typical]
        catcher = None
        with Slipped(meter.probe, slip) as slipped:
            for draft in chain(first, rest, self._variants(chance, slip, small) if small else ()):
                if (is_caught := catches(meter, slipped, slip, draft)) is None:
                    return 0
                if is_caught:
                    meter.offer(draft, keep=True, again=True)
                    if catcher := self._pool.entries.get(draft.id):
                        catcher.catches |= 1 << slip.number
                        meter.keep(catcher)
                        break
        if not meter.is_stopped:
            self._unsettled.discard(slip.number)
            meter.store.note("slip", str(slip.number), "caught" if catcher else "survived")
        return _WORTH if catcher and catcher not in chosen else 0


def _likeliest(chance: random.Random, entries: list[Specimen], most: int, seconds: float) -> Iterator[Draft]:
    """An accepted program shows more. One that has caught others costs the corpus no further place."""

    def wait(entry: Specimen) -> float:
        rate = (1 + 2 * entry.accepted) * (1 + 2 * bool(entry.catches))
        return chance.expovariate(rate) * math.sqrt(entry.seconds)

    for entry in sorted(entries, key=wait)[:most]:
        yield entry.draft
        if (seconds := seconds - entry.seconds) < 0:
            return


def catches(meter: Meter, slipped: Slipped, slip: Slip, draft: Draft) -> bool | None:
    """Tried in the first phase that runs the slip's site, and in the last, which depends on the most.

    None if a resident cannot make the slip: a server of its own would cost as much as a hundred others.
    """
    with meter.trial(draft) as program:
        site = meter.first_mark + slip.site
        phases = [p for p in meter.phases_for(program) if meter.pool.by_phase[p.name] >> site & 3]
        for phase in dict.fromkeys(phases[:1] + phases[-1:]):
            meter.calls += 2
            if not meter.residents.serve(phase):
                if slipped.catch(Case(program, phase)):
                    return True
                continue
            if not (plain := _answer(meter, program, phase, meter.patience)):
                return False
            run = meter.residents.run("slip", program, phase, 0.2 + 10 * plain.seconds, slipped.word)
            if not run:
                return None
            if not repeats(meter.probe.config, phase, plain, run[0]):
                return True
            if plain.status is Status.REJECTED:
                break
    return False


def _answer(meter: Meter, program: Program, phase: Phase, seconds: float) -> Outcome | None:
    run = meter.residents.run("slip", program, phase, seconds)
    return run[0] if run and run[0].status in (Status.OK, Status.REJECTED) else None
