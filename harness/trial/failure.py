"""What trying one sample showed. It all pickles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from phasediff.model import Cause, Outcome, Result, SideName

Blame = Literal["reference", "candidate", "both"]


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

    @property
    def gravest(self) -> Failure | None:
        """One with a side to blame comes before a mere difference, and an early one before a late one."""
        return min(self.failures, key=lambda failure: failure.wrong is None, default=None)
