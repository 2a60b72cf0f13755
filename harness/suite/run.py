"""A finished run: the one input of every report."""

from __future__ import annotations

from dataclasses import dataclass, replace

from phasediff.model import Difference, Result, SideName, Verdict

COMMAND_OF = {"reach": "coverage", "strength": "strength"}  # what takes each measure


@dataclass(frozen=True)
class Minimum:
    """What a phase's gate asks of the whole corpus."""

    phase: str
    programs: int = 0
    parity: float = 0.0  # percent


@dataclass(frozen=True)
class Measure:
    """How much the corpus proves: the reference's lines that it runs, or the slips that it catches."""

    name: str  # a key of COMMAND_OF
    found: int
    out_of: int
    interval: tuple[float, float] | None = None  # at 95% confidence, where a sample was drawn
    phases: tuple[tuple[str, int], ...] = ()  # what each phase found alone

    def percent(self, found: int | None = None) -> str:
        """Rounded down, so that 100% means all."""
        return f"{(self.found if found is None else found) * 100 // max(self.out_of, 1)}%"

    @property
    def assured(self) -> float:
        """The percentage that a gate counts on. A small sample assures little, however lucky it was."""
        return self.interval[0] * 100 if self.interval else self.found * 100 / max(self.out_of, 1)

    def __str__(self) -> str:
        share = f"{self.found:,} of {self.out_of:,}"
        if self.name == "reach":
            return f"{self.percent()} of the reference's lines are run by the corpus ({share})"
        likely = "; likely {:.0%} to {:.0%}".format(*self.interval) if self.interval else ""
        return f"{self.percent()} of slips in the reference are caught ({share}{likely})"


@dataclass(frozen=True)
class Suspect:
    """A function of one compiler that may lie behind a cause."""

    side: SideName
    file: str  # relative to the compiler's home or else to the project, where it lies in one
    line: int  # the likeliest
    function: str
    path: str  # absolute
    why: str = ""
    source: tuple[tuple[int, str, bool], ...] = ()  # each line's number, its text, and whether it is suspect


@dataclass(frozen=True)
class Answer:
    """What `explain` found for a cause."""

    cause: str  # its id
    suspects: tuple[Suspect, ...]  # likeliest first
    example: str = ""  # the program's name
    program: str = ""  # its text once reduced, if it was
    notes: tuple[str, ...] = ()
    also: tuple[str, ...] = ()  # the ids of other causes that one slip gives along with it


@dataclass(frozen=True)
class Changes:
    """What became of the comparisons, each named `file::phase`, since they were last made."""

    fixed: tuple[str, ...] = ()
    broke: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()  # they still fail, from other causes
    other_reference: str = ""  # the last run's, if it is not this one's
    reference_moved: int = 0  # of those that broke, the ones in which the reference's dump changed


@dataclass(frozen=True)
class ReferenceChange:
    """One cause by which two versions of the reference differ."""

    id: str
    phase: str
    title: str
    files: tuple[str, ...]  # the best example first
    failing: int  # how many of them the candidate fails for want of it
    difference: Difference | None = None  # in the example; its `candidate` is the old version
    leader: str | None = None


@dataclass(frozen=True)
class Upgrade:
    old_reference: str
    changes: tuple[ReferenceChange, ...]


@dataclass(frozen=True)
class Run:
    phases: tuple[str, ...]  # in their configured order
    results: tuple[Result, ...]  # sorted by file, then by phase
    reference: str = ""  # the commands, as a person would type them
    candidate: str = ""
    warnings: tuple[str, ...] = ()
    # Reasons for which the run fails whatever its results say, such as a gate's minimum that was missed.
    failures: tuple[str, ...] = ()
    shard: tuple[int, int] | None = None  # which one (from 1), of how many
    all_phases: tuple[str, ...] = ()  # those configured, which puts runs of separate phases in order
    minimums: tuple[Minimum, ...] = ()
    digests: tuple[tuple[str, str], ...] = ()  # of each thing that runs must share to be merged
    # A phase is neither whole nor partial if there is no corpus, or if an old report does not say.
    whole: tuple[str, ...] = ()  # the phases that took in the whole corpus, or this shard's part of it
    partial: tuple[str, ...] = ()  # those that left some of it out
    outside: tuple[str, ...] = ()  # programs that are not in the corpus, and so help to meet no gate
    rejections_expected: tuple[str, ...] = ()  # the phases in which a refusal is an output
    measures: tuple[Measure, ...] = ()  # those that hold for this reference and corpus
    min_measures: tuple[tuple[str, float], ...] = ()
    answers: tuple[Answer, ...] = ()  # those that still hold for its causes
    changes: Changes | None = None  # if it shares a comparison with an earlier run
    upgrade: Upgrade | None = None  # if it was given the reference's old version

    def of(self, phase: str) -> list[Result]:
        return [result for result in self.results if result.phase == phase]

    @property
    def attempted(self) -> int:
        return sum(result.verdict is not Verdict.SKIPPED for result in self.results)

    @property
    def gated(self) -> Run:
        """The part that the gates judge: the corpus, in the phases that took in all of it."""
        phases, outside = () if self.shard else self.whole, set(self.outside)
        results = (result for result in self.results if result.phase in phases and result.file not in outside)
        return replace(self, phases=phases, results=tuple(results))
