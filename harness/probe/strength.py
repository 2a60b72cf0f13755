"""How many slips in the reference a corpus catches."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from phasediff.config.settings import Phase
from phasediff.errors import PhasediffError
from phasediff.model import Program, Result
from phasediff.probe.coverage import VERSION, share
from phasediff.probe.model import Slip
from phasediff.probe.observe import costs, likeliest_first, observe, shuffled
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import change, first_catch
from phasediff.probe.threads import Progress, each
from phasediff.suite.run import Measure
from phasediff.text import counted, one_line

TRIES = 100
_Z = 1.96


@dataclass(frozen=True)
class Fate:
    slip: Slip
    change: str
    reached: bool
    catch: Result | None
    tried: int
    untried: int  # calls in which it might have been noticed

    def to_data(self) -> dict[str, Any]:
        slip = self.slip
        place = {"file": slip.file, "line": slip.line, "function": slip.function}
        data = {
            **place,
            "change": self.change,
            "kind": slip.kind,
            "reached": self.reached,
            "tried": self.tried,
        }
        if self.catch:
            return {
                **data,
                "program": self.catch.file,
                "phase": self.catch.phase,
                "verdict": self.catch.verdict,
            }
        return {**data, "untried": self.untried}


@dataclass(frozen=True)
class Strength:
    seed: int
    sites: int
    programs: int
    fates: tuple[Fate, ...]

    @property
    def caught(self) -> int:
        return sum(fate.catch is not None for fate in self.fates)

    @property
    def interval(self) -> tuple[float, float] | None:
        """None where every possible slip was drawn, since the share is then no estimate."""
        return wilson(self.caught, len(self.fates)) if len(self.fates) < self.sites else None

    def figures(self) -> dict[str, Any]:
        count = len(self.fates)
        return {
            "slips": count,
            "caught": self.caught,
            "interval": self.interval or (self.caught / count,) * 2,
            "seed": self.seed,
        }

    def measure(self) -> Measure:
        return Measure("strength", self.caught, len(self.fates), self.interval)

    def kinds(self) -> dict[str, dict[str, int]]:
        drawn = Counter(fate.slip.kind for fate in self.fates)
        caught = Counter(fate.slip.kind for fate in self.fates if fate.catch)
        return {kind: {"slips": count, "caught": caught[kind]} for kind, count in drawn.most_common()}

    def to_data(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            **self.figures(),
            "sites": self.sites,
            "programs": self.programs,
            "kinds": self.kinds(),
            "survivors": [fate.to_data() for fate in self.fates if not fate.catch],
            "catches": [fate.to_data() for fate in self.fates if fate.catch],
        }

    def text(self) -> str:
        lines = []
        for title, reached in (("Never reached", False), ("Reached but unnoticed", True)):
            if survivors := [fate for fate in self.fates if not fate.catch and fate.reached is reached]:
                lines.append(f"{title} ({len(survivors):,}):")
                for fate in survivors:
                    slip = fate.slip
                    lines += [one_line(f"  {slip.file}:{slip.line}  {slip.function}", 300).rstrip()]
                    lines += [f"      {fate.change}"]
                lines.append("")
        lines += [f"{kind:20}{share(n['caught'], n['slips']):>18}" for kind, n in self.kinds().items()]
        count = len(self.fates)
        likely = " (95% confidence: {:.0%} to {:.0%})".format(*self.interval) if self.interval else ""
        lines += [
            "",
            f"Caught {self.caught:,} of {counted(count, 'slip')} with {counted(self.programs, 'program')}:"
            f" {self.caught * 100 // count}%{likely}.",
            f"Seed {self.seed} drew them from {self.sites:,} possible slips.",
        ]
        if cut_short := sum(bool(fate.untried) for fate in self.fates):
            lines.append(
                f"{counted(cut_short, 'survivor')} had more calls to try; `--tries 0` tries them all."
            )
        return "\n".join(lines)


def draw(slips: Sequence[Slip], count: int, seed: int) -> list[Slip]:
    """Each is as likely as any other. A larger count keeps those of a smaller one, on any Python."""
    return heapq.nsmallest(count, slips, lambda slip: shuffled(seed, slip.number))


def wilson(caught: int, count: int) -> tuple[float, float]:
    """The 95% confidence interval of the share caught."""
    centre = caught + _Z**2 / 2
    spread = _Z * math.sqrt(caught * (count - caught) / count + _Z**2 / 4)
    low, high = ((centre + sign * spread) / (count + _Z**2) for sign in (-1, 1))
    return round(abs(low), 4), round(high, 4)


def measure_strength(
    probe: Probe,
    programs: Sequence[Program],
    count: int,
    seed: int,
    phases: Sequence[Phase] = (),
    jobs: int = 1,
    tries: int = TRIES,
    progress: Progress | None = None,
) -> Strength:
    """`tries` is the most calls for one slip, or 0 for no limit."""
    drawn = sorted(draw(probe.slips, count, seed))
    if not drawn:
        raise PhasediffError("the source has no place for a slip: set `include` under [reference.coverage]")
    observed = observe(probe, programs, phases, jobs, progress, only_for=drawn if tries else None)
    cost = costs(observed)

    def fate(slip: Slip) -> Fate:
        cases = likeliest_first(slip, observed, cost)
        spent = accumulate((cost[case.program] for case in cases), initial=0)
        tried = [case for case, before in zip(cases, spent, strict=False) if not tries or before < tries]
        waiting = iter(tried)
        catch = first_catch(probe, slip, waiting)
        calls = len(tried) - len(list(waiting))
        reached = bool(cases) or any(infection.reaches(slip) for _, infection in observed)
        return Fate(slip, change(probe, slip), reached, catch, calls, 0 if catch else len(cases) - calls)

    fates = tuple(each(fate, drawn, jobs, progress))
    probe.require_unedited()
    return Strength(seed, len(probe.slips), len(programs), fates)
