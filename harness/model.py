"""The plain data that flows from a compiler call to the reports."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

T = TypeVar("T")
SideName = Literal["reference", "candidate"]
SIDES: tuple[SideName, SideName] = ("reference", "candidate")


@dataclass(frozen=True)
class Program:
    path: Path  # absolute
    name: str  # as reports and the ledger spell it
    roots: tuple[Path, ...] = ()  # searched before the configured module roots


class Status(StrEnum):
    """How one compiler call ended."""

    OK = "ok"
    REJECTED = "rejected"
    INVALID_C = "invalid-c"
    CRASHED = "crashed"  # going past the memory or output limit counts too
    USAGE = "usage"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Outcome:
    """What one side did with one program in one phase, before any normalisation."""

    status: Status
    exit_code: int  # minus the signal's number, if one ended it
    stdout: bytes = b""
    stderr: bytes = b""
    # The streams and the exit code are the compiled program's, not the compiler's.
    executed: bool = False
    # What went wrong, free of paths and numbers that vary: "SIGSEGV", "output over 256 MB".
    detail: str = ""
    command: tuple[str, ...] = ()
    # Directories that the output may mention, as (label, absolute path); see normalise.py for the labels.
    places: tuple[tuple[str, str], ...] = ()
    seconds: float = 0.0
    # It comes from the cache or a recording, which hold only outcomes that were confirmed.
    stored: bool = False


# Runs one side in the phase in hand, on a text in place of the program.
Recompile = Callable[[SideName, bytes], Outcome]


class Verdict(StrEnum):
    AGREE = "agree"
    BOTH_REJECT = "both-reject"
    DIVERGE = "diverge"
    CRASH = "crash"
    TIMEOUT = "timeout"
    FLAKY = "flaky"
    KNOWN = "known"
    FIXED = "fixed"
    SKIPPED = "skipped"
    ERROR = "error"

    @property
    def matches(self) -> bool:
        return self in (Verdict.AGREE, Verdict.BOTH_REJECT)

    @property
    def passes(self) -> bool:
        return self.matches or self in (Verdict.KNOWN, Verdict.SKIPPED)


DifferenceKind = Literal["changed", "missing", "extra", "moved", "renamed", "bytes"]


@dataclass(frozen=True)
class Difference:
    """One place where the outputs differ. Every string is printable and of bounded length."""

    kind: DifferenceKind
    path: str
    reference: str | None
    candidate: str | None
    # What went wrong whatever the file, names, positions and values; it becomes the title of a cause.
    title: str
    line: int | None = None
    source_line: str | None = None
    note: str = ""
    # The enclosing nodes as rows of (reference, candidate), indented, with equal parts folded.
    view: tuple[tuple[str, str], ...] = ()
    # What to call the two values where they do not come from the two compilers.
    labels: tuple[str, str] = ("reference", "candidate")
    # What lies behind rows of the view: a row's index, and values as the dumps spell them ("" if not kept).
    folds: tuple[tuple[int, tuple[tuple[str, str], ...]], ...] = ()

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Difference:
        return _converted(data, cls)


@dataclass(frozen=True)
class Explanation:
    """Why two outputs are not the same."""

    differences: tuple[Difference, ...]  # a bounded number, the first of each title before any repeat
    count: int  # of all the differences, listed or not
    titles: tuple[str, ...]  # of all the differences, each once, in order of appearance
    # By title, a mark for each of all the differences; see diff/marks.py.
    marks: Mapping[str, Sequence[int]] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Cause:
    phase: str
    title: str

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(f"{self.phase}\0{self.title}".encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Gap:
    """One cause that the ledger records for one program and phase."""

    id: str
    title: str
    reason: str = ""
    reference_at_fault: bool = False
    marks: str = ""  # the differences accepted; an entry of version 1 has none, and allows any
    exceeded: bool = False  # in a result: the cause now has a difference that was not accepted


@dataclass(frozen=True)
class Result:
    """One program compared on one phase. Every report is drawn from these alone."""

    file: str
    phase: str
    verdict: Verdict
    summary: str = ""  # one line: why it did not agree, or was skipped
    causes: tuple[Cause, ...] = ()
    differences: tuple[Difference, ...] = ()
    difference_count: int = 0
    # What the compilers said, as (heading, bounded printable text).
    evidence: tuple[tuple[str, str], ...] = ()
    reference_status: Status | None = None
    candidate_status: Status | None = None
    comparison: str = "exact"  # the mode in force, with its options
    normalised: tuple[str, ...] = ()  # the rules that changed either output
    reproduce: str = ""
    size: int = 0  # of the program, in bytes
    seconds: float = 0.0  # spent in compiler calls; those answered from a store count as nothing
    gaps: tuple[Gap, ...] = ()  # what the ledger records, whether or not it still holds
    before_ledger: Verdict | None = None  # set when the ledger made the verdict `known` or `fixed`
    warnings: tuple[str, ...] = ()  # what is suspect about this comparison, whatever its verdict
    # The keys of the configuration that match nothing in these dumps; None if there were no trees.
    idle_keys: tuple[str, ...] | None = None
    output: str = ""  # a digest of the dump that was compared, if both sides gave one
    marks: tuple[tuple[str, str], ...] = ()  # each cause's id, and all its differences as the ledger has them
    # Where the candidate first gave up on a program: all the features that it lacks, that one first,
    needs: tuple[str, ...] = ()
    untried: tuple[str, ...] = ()  # and the other kinds of node that it was never seen to take
    inherited: tuple[str, ...] = ()  # the ids of the causes that a new version of the reference brought

    def to_data(self) -> dict[str, Any]:
        """The form that `--json` writes. `cause` is the first of `causes`."""
        return {
            **vars(self),
            "cause": self.causes[0].id if self.causes else None,
            "causes": [{"id": cause.id, "title": cause.title} for cause in self.causes],
            "differences": [dict(vars(difference)) for difference in self.differences],
            "gaps": [asdict(gap) for gap in self.gaps],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Result:
        causes = [{**cause, "phase": data["phase"]} for cause in data["causes"]]
        return _converted({**data, "causes": causes}, cls)


def _converted(data: dict[str, Any], kind: type[T]) -> T:
    import msgspec  # not at plugin start-up

    return msgspec.convert(data, kind)
