"""Ranks the functions of one compiler that can be measured."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, log
from pathlib import Path

from phasediff.config.settings import Phase
from phasediff.explain.allowance import Spent
from phasediff.explain.clues import FunctionName, clues, source_lines
from phasediff.explain.examples import Shown
from phasediff.explain.imitation import SAME, SAME_CAUSE, Imitation, Imitator
from phasediff.explain.spectrum import Spectrum, Witnesses, measure
from phasediff.model import Cause, Program, SideName
from phasediff.probe.model import Place, Slip
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import change
from phasediff.probe.source import unmeasured
from phasediff.suite.run import Suspect
from phasediff.text import one_line

_LEAST_CHANCE = 1e-4  # coverage alone rules no function out
_FROM_IMITATION = 20.0  # so that the candidate's very output outweighs all else
_CONTEXT, _MOST_MARKED = 2, 5  # lines


@dataclass
class Inquiry:
    """Evidence about one side. Each step adds to it, and `suspects` weighs what there is."""

    probe: Probe
    cause: Cause
    failing: Sequence[Shown]
    calls: Witnesses
    jobs: int
    _chances: dict[FunctionName, float] = field(default_factory=lambda: defaultdict(float))
    _lines: dict[FunctionName, list[tuple[float, int, int]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _clues: dict[FunctionName, float] = field(default_factory=dict)
    _imitations: dict[FunctionName, Imitation] = field(default_factory=dict)
    _ran: Spectrum = field(default_factory=Spectrum)

    @property
    def matches(self) -> list[Slip]:
        """The slips with which it does just what the candidate does, likeliest first."""
        names = sorted(self._imitations, key=self._score, reverse=True)
        return [self._imitations[name].slip for name in names if self._imitations[name].fit == SAME]

    def cover(self, spent: Spent) -> None:
        probe, layout = self.probe, self.probe.layout

        def ran(program: Program, phase: Phase) -> int:
            reach = probe.reach(program, phase, cached=not program.roots)[1]
            return reach.lines & layout.counted | reach.branches << len(layout.lines)

        self._ran = measure(ran, self.calls, self.jobs, spent)
        places = [*layout.lines, *layout.branches]
        for part, weight in self._ran.weights().items():
            file, line, function = places[part]
            self._chances[file, function] += weight
            self._lines[file, function].append((-weight, line, part))
        if not self._chances:
            raise unmeasured(probe.compiler, getattr(self.failing[0], probe.compiler.side.name))
        self._clues = clues(self.cause, self.failing[0].result, layout.lines, probe.files, self._chances)

    def imitate(self, measured: Spent, spent: Spent) -> None:
        probe = self.probe

        def infected(program: Program, phase: Phase) -> int:
            return probe.infection(program, phase, cached=not program.roots)[1].slips

        spectrum = measure(infected, self.calls, self.jobs, measured)
        chances = {}
        for number, weight in spectrum.weights().items():
            name = probe.slips[number].file, probe.slips[number].function
            chances[number] = weight * exp(self._clues.get(name, 0))
            self._chances[name] += weight
        imitator = Imitator(probe, self.cause, self.failing, spectrum)
        self._imitations = imitator.search(chances, self.jobs, spent)

    def suspects(self, most: int) -> list[Suspect]:
        known = [name for name in self._chances if name in self._lines or name in self._imitations]
        return [self._suspect(name) for name in sorted(known, key=self._score, reverse=True)[:most]]

    def _score(self, name: FunctionName) -> float:
        fit = self._imitations[name].fit if name in self._imitations else 0
        return log(self._chances[name] + _LEAST_CHANCE) + self._clues.get(name, 0) + _FROM_IMITATION * fit**2

    def _suspect(self, name: FunctionName) -> Suspect:
        found, ranked = self._imitations.get(name), sorted(self._lines[name])
        if found and (found.likeness >= SAME_CAUSE or not ranked):
            lines, why = [found.slip.line], f"{_effect(found)} ({change(self.probe, found.slip)})"
        else:
            lines = [line for weight, line, _ in ranked if weight == ranked[0][0]]
            why = self._ran.tally(ranked[0][2])
        place = Place(name[0], lines[0], name[1])
        return suspect(self.probe.compiler.side.name, place, self.probe.files[place.file], why, lines)


def suspect(side: SideName, place: Place, path: Path, why: str, marked: Sequence[int] = ()) -> Suspect:
    """With the source around its line."""
    text = source_lines(path)
    last = max((line for line in marked if line < place.line + _MOST_MARKED), default=place.line)
    numbers = range(max(1, place.line - _CONTEXT * bool(marked)), min(len(text), last + _CONTEXT) + 1)
    source = tuple((number, _shown(text[number - 1]), number in marked) for number in numbers)
    return Suspect(side, *place, str(path), why, source)


def _shown(line: str) -> str:
    return one_line(line.expandtabs(4).rstrip(), 200)


def _effect(found: Imitation) -> str:
    if found.fit == SAME:
        return "with this slip, the reference does just what the candidate does"
    if found.likeness == SAME:
        return "with this slip, the reference does what the candidate does on the example"
    if found.likeness >= SAME_CAUSE:
        return "this slip gives the same cause"
    return "this slip changes the same part of the output"
