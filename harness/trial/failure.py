"""What trying one sample showed, as data that pickles and as plain text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from phasediff.config.sample import Sample
from phasediff.model import Cause, Outcome, Result, SideName, Status, Verdict
from phasediff.reports.terminal import describe
from phasediff.text import counted, inert, one_line

Blame = Literal["reference", "candidate", "both"]
_MOST_LINES = 200


def leading(causes: Iterable[Cause]) -> list[Cause]:
    """The reference's own faults go last, or a finding named after one would hide the candidate's."""
    return sorted(causes, key=lambda cause: cause.title.startswith("reference "))


@dataclass(frozen=True)
class Failure:
    result: Result
    cause: Cause  # the one that a reduction holds: the first of the result's that is not disregarded
    outcomes: Mapping[SideName, Outcome]
    wrong: Blame | None = None  # None: the compilers differ, and nothing says which is right
    variant: str = ""  # the build it was seen in; empty for the ordinary one
    # Only the expected result shows it, so the program cannot be cut as mere text.
    needs_expectation: bool = False
    printed: bytes | None = None  # by the ordinary build, where the failure is a variant's
    apart: bool = False  # both are wrong, each in its own way

    @property
    def is_shared(self) -> bool:
        """Whether the candidate only copies a fault of the reference."""
        return self.wrong == "both" and not self.apart

    @property
    def is_error(self) -> bool:
        """Whether the program could not be judged at all."""
        return self.result.verdict is Verdict.ERROR

    @property
    def is_silence(self) -> bool:
        """A mutant, or a program from a grammar, may well leave both compilers with nothing to print."""
        return self.is_error and all(outcome.status is Status.OK for outcome in self.outcomes.values())

    @property
    def at_run_time(self) -> bool:
        """Whether the trouble is in what the compiled program did. The title then says little of the bug."""
        return all(outcome.executed for outcome in self.outcomes.values())

    @property
    def blame(self) -> str:
        if self.wrong is None:
            return "nothing says which side is right"
        return "both compilers are wrong" if self.wrong == "both" else f"the {self.wrong} is wrong"


@dataclass(frozen=True)
class Trial:
    failures: tuple[Failure, ...] = ()  # in the order of the phases
    disregarded: tuple[Cause, ...] = ()  # seen, and left out at the caller's wish
    dumps: Mapping[str, bytes] = field(default_factory=dict)  # by phase, from the first side that gave one
    calls: int = 0
    unsupported: bool = False  # every compiler said that the program is beyond it
    refused: bool = False  # by both compilers, in the first phase
    refusal: bytes = b""  # what the first compiler to refuse it said

    @property
    def gravest(self) -> Failure | None:
        """One with a side to blame comes before a mere difference, and an early one before a late one."""
        return min(self.failures, key=lambda failure: failure.wrong is None, default=None)


def describe_failure(sample: Sample, failure: Failure) -> str:
    """The program as source that can be copied, then what went wrong and who is to blame."""
    lines = sample.source.rstrip("\n").split("\n")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… {counted(len(lines) - _MOST_LINES, 'more line')}"]
    blame = [f"blame: {failure.blame}"] if failure.wrong else []
    return "\n".join([inert("\n".join(lines)), "", describe(failure.result), *blame])


def headline(failure: Failure) -> str:
    return f"cause {failure.cause.id} in {failure.cause.phase}: {one_line(failure.cause.title)}"


def size(files: list[bytes]) -> str:
    lines = sum(len(text.splitlines()) for text in files)
    return f"{counted(lines, 'line')}, {counted(sum(map(len, files)), 'byte')}"
