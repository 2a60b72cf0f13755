"""How much of a compiler a corpus runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import itemgetter, or_
from typing import Any

from phasediff.config.settings import Phase
from phasediff.model import Program
from phasediff.probe.model import Function, Layout, Reach, chosen, members
from phasediff.probe.probe import Probe
from phasediff.probe.source import unmeasured
from phasediff.probe.threads import Progress, each
from phasediff.suite.run import Measure
from phasediff.text import counted, one_line

VERSION = 1
_GAPS_SHOWN = 10


@dataclass(frozen=True)
class Coverage:
    side: str
    layout: Layout
    programs: int
    phases: dict[str, Reach]
    lost: tuple[str, ...]  # calls that ended before they could report, as `path::phase`

    @property
    def total(self) -> Reach:
        return reduce(or_, self.phases.values(), Reach())

    def gaps(self) -> list[Function]:
        """The functions never entered, largest first."""
        lines = self.total.lines
        missed = [function for function in self.layout.functions if not function.lines & lines]
        return sorted(missed, key=lambda function: -function.lines.bit_count())

    def figures(self, reach: Reach) -> dict[str, int]:
        return {
            "lines": self.layout.counted.bit_count(),
            "reached": (reach.lines & self.layout.counted).bit_count(),
            "branches": len(self.layout.branches),
            "taken": reach.branches.bit_count(),
            "error_sites": len(self.layout.errors),
            "error_sites_reached": reach.errors.bit_count(),
        }

    def measure(self) -> Measure:
        phases = tuple((name, self.figures(reach)["reached"]) for name, reach in self.phases.items())
        total = self.figures(self.total)
        return Measure("reach", total["reached"], total["lines"], phases=phases)

    def to_data(self) -> dict[str, Any]:
        errors = self.layout.errors
        return {
            "version": VERSION,
            "side": self.side,
            "programs": self.programs,
            **self.figures(self.total),
            "phases": {name: self.figures(reach) for name, reach in self.phases.items()},
            "gaps": [{**gap.place._asdict(), "lines": gap.lines.bit_count()} for gap in self.gaps()],
            "error_gaps": [
                site._asdict() for site in chosen(errors, (1 << len(errors)) - 1 - self.total.errors)
            ],
            "lost": list(self.lost),
        }

    def text(self, verbose: bool = False) -> str:
        rows = [["", "lines", "branches", "error sites"]]
        for name, reach in (*self.phases.items(), ("all", self.total)):
            numbers = list(self.figures(reach).values())
            rows.append([name, *map(share, numbers[1::2], numbers[::2])])
        widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
        lines = [f"Reached in the {self.side} by {counted(self.programs, 'program')}:", ""]
        for name, *cells in rows:
            lines.append("   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
        if gaps := self.gaps():
            shown = gaps if verbose else gaps[:_GAPS_SHOWN]
            rest = "" if shown == gaps else f". The largest {len(shown)} (-v lists all)"
            lines += ["", f"{counted(len(gaps), 'function')} never entered{rest}:"]
            for (file, line, function), body in shown:
                lines.append(
                    one_line(f"  {file}:{line}  {function}  ({counted(body.bit_count(), 'line')})", 300)
                )
        if verbose:
            lines += ["", "Each file, and its lines that never ran:", *self._files()]
        if self.lost:
            lost = counted(len(self.lost), "call")
            lines += ["", f"Left out: {lost} that ended without a report, such as {one_line(self.lost[0])}"]
        return "\n".join(lines)

    def _files(self) -> Iterator[str]:
        ran = set(members(self.total.lines))
        counted_lines = [
            (self.layout.lines[number], number in ran) for number in members(self.layout.counted)
        ]
        for file, group in groupby(counted_lines, key=lambda each: each[0].file):
            found = sorted((place.line, has_run) for place, has_run in group)
            missed = [list(run) for has_run, run in groupby(found, key=itemgetter(1)) if not has_run]
            spans = [f"{run[0][0]}-{run[-1][0]}" if run[1:] else str(run[0][0]) for run in missed]
            reached = share(sum(has_run for _, has_run in found), len(found))
            yield f"  {one_line(file)}  {reached}  {', '.join(spans)}".rstrip()


def measure_coverage(
    probe: Probe,
    programs: Sequence[Program],
    phases: Sequence[Phase] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> Coverage:
    layout = probe.layout
    calls = [(program, phase) for program in programs for phase in probe.phases_for(program, phases)]
    reached = {phase.name: Reach() for phase in phases or probe.config.phases}
    lost, example = [], None
    measured = each(lambda call: probe.reach(*call), calls, jobs, progress)
    for (program, phase), (outcome, reach) in zip(calls, measured, strict=True):
        probe.require_understood(outcome, phase)
        reached[phase.name] |= reach
        if not reach:
            lost.append(f"{program.name}::{phase.name}")
            example = outcome
    probe.require_unedited()
    if len(lost) == len(calls):
        raise unmeasured(probe.compiler, example)
    return Coverage(probe.compiler.side.name, layout, len(programs), reached, tuple(lost))


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part:,} of {whole:,} {part * 100 // whole:3}%" if whole else "-"
