"""Numbers a compiler's branches alike in every process, and measures those that a program takes.

In Ruby and Python they are the probe's marks: each statement, and each way that a condition can go.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Phase
from phasediff.model import Program, SideName
from phasediff.probe.model import Place, Slip
from phasediff.probe.probe import Probe
from phasediff.system.digests import digest, file_digest
from phasediff.system.janitor import scratch_directory


@dataclass(frozen=True)
class Measured:
    side: SideName
    samples: tuple[Sample, ...]  # they show which files the compiler loads


class Gauge:
    """The compiler must have been built. Raises PhasediffError if it cannot be measured."""

    def __init__(self, config: Config, measured: Measured, phases: Sequence[Phase]) -> None:
        self.side = measured.side
        config = replace(config, phases=tuple(phases), cache=False)
        config = replace(config, **{self.side: replace(config.side(self.side), build=None)})  # type: ignore[arg-type]
        with scratch_directory() as scratch:
            roots = [(sample, scratch / str(number)) for number, sample in enumerate(measured.samples)]
            programs = [Program(sample.write(root), sample.entry, (root,)) for sample, root in roots]
            self.probe = Probe(config, self.side, programs)
        try:
            self.slips: Sequence[Slip] = () if config.side(self.side).coverage.lcov else self.probe.slips
        except BaseException:
            self.close()
            raise
        # Unlike the probe's version, it is the same for a copy on another machine.
        contents = [file_digest(path) for path in self.probe.files.values()]
        self.numbering = digest(contents, len(self.slips))[:24]

    @cached_property
    def places(self) -> list[Place]:
        """Of each branch. LCOV's lines count too, since many tools report nothing else."""
        if not self.slips:
            return [*self.probe.layout.lines, *self.probe.layout.branches]
        known = {
            mark: Place(slip.file, slip.line, slip.function)
            for slip in self.slips
            for mark in (slip.site, *slip.marks)
        }
        places = [known[min(known)]]
        for mark in range(1, max(known) + 2):
            places.append(known.get(mark, places[-1]))
        return places

    def measure(self, sample: Sample, phase: Phase) -> int:
        """A call of its own, whose outcome is not judged."""
        with scratch_directory() as root:
            program = Program(sample.write(root), sample.entry, (root,))
            if self.slips:
                return self.probe.infection(program, phase, cached=False)[1].marks & ~1
            reach = self.probe.reach(program, phase, cached=False)[1]
        return reach.lines | reach.branches << len(self.probe.layout.lines)

    def close(self) -> None:
        self.probe.close()
