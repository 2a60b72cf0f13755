"""Weighs the parts of a compiler by which programs run them: those that fail, or those that pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from math import comb, fsum

from phasediff.config.settings import Phase
from phasediff.explain.allowance import Spent
from phasediff.model import Program
from phasediff.probe.model import members
from phasediff.probe.threads import each

_MISSED = 0.02  # the chance that a program fails without running the part, as from a second bug
_HARMLESS_BEFORE = 0.1  # the chance that a faulty part leaves the output of an earlier phase as it is


@dataclass(frozen=True)
class Witnesses:
    """The calls to measure, the most telling first."""

    phase: Phase
    failing: Sequence[Program]
    passing: Sequence[Program]
    earlier: Sequence[Phase]  # those in which the compilers agree on the first failing program


@dataclass
class Spectrum:
    """The set of parts that each call ran. A part is a line, a branch or a slip, by its number."""

    failing: dict[Program, int] = field(default_factory=dict)
    passing: dict[Program, int] = field(default_factory=dict)
    earlier: list[int] = field(default_factory=list)

    def weights(self) -> dict[int, float]:
        """For each part that the first failing program runs, the chance that it is the one at fault."""
        example = next(iter(self.failing.values()), 0)
        failed, passed, earlier = (
            Counter(part for parts in calls for part in members(parts & example))
            for calls in (self.failing.values(), self.passing.values(), self.earlier)
        )
        found = {
            part: _likelihood(count, passed[part])
            * _MISSED ** (len(self.failing) - count)
            * _HARMLESS_BEFORE ** earlier[part]
            for part, count in failed.items()
        }
        total = fsum(found.values())
        return {part: weight / total for part, weight in found.items()}

    def tally(self, part: int) -> str:
        failed, passed = (
            f"{sum(parts >> part & 1 for parts in calls.values())} of {len(calls)}"
            for calls in (self.failing, self.passing)
        )
        return f"run by {failed} failing programs and {passed} passing ones"


def measure(parts_of: Callable[[Program, Phase], int], calls: Witnesses, jobs: int, spent: Spent) -> Spectrum:
    """The first failing program is measured however late it is."""
    phase, example = calls.phase, calls.failing[0]
    spectrum = Spectrum({example: parts_of(example, phase)})
    turns = zip_longest(calls.failing[1:], calls.passing[::2], calls.passing[1::2])
    order = [(example, earlier) for earlier in calls.earlier]
    order += [(program, phase) for turn in turns for program in turn if program]
    found = each(lambda call: 0 if spent() else parts_of(*call), order, jobs)
    for (program, its_phase), parts in zip(order, found, strict=True):
        if parts and its_phase != phase:
            spectrum.earlier.append(parts)
        elif parts:
            (spectrum.failing if program in calls.failing else spectrum.passing)[program] = parts
    return spectrum


@cache
def _likelihood(failed: int, passed: int) -> float:
    """Of these outcomes, if a faulty part spoils an unknown share of the programs that run it."""
    return 1 / ((failed + passed + 1) * comb(failed + passed, failed))
