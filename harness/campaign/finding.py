"""A finding, the evidence for it, and their stored form."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from typing import Any

import msgspec

from phasediff.config.sample import Sample
from phasediff.fuzz import saved
from phasediff.model import Result
from phasediff.trial.failure import Blame, Failure

MOST_OUTPUT = 256 * 1024  # bytes kept of each stream


class Urgency(IntEnum):
    """Why an example waits for the reducer. The lowest goes first."""

    FIRST = 0  # of a new finding
    SUSPECT = 1  # no finding explains all that it shows, so it may be a new one
    HAZARD_SUSPECT = 2  # a hazard may account for it
    SHARED_FIRST = 3  # both compilers are wrong
    SHARED_SUSPECT = 4
    VARIETY = 5  # one more example, and a check that it is the repeat it seems to be


FOUNDING = (Urgency.FIRST, Urgency.SHARED_FIRST)
SUSPECTED = (Urgency.SUSPECT, Urgency.HAZARD_SUSPECT, Urgency.SHARED_SUSPECT)


@dataclass
class Finding:
    cause: str  # its id, which never changes
    phase: str
    title: str
    symptom: str  # the id of the cause that its program shows, which other findings may share
    at_run_time: bool = False
    wrong: Blame | None = None
    hits: int = 0
    # What its reduced program needs; see shapes.py.
    shape: list[str] | None = None
    hazards: list[str] = field(default_factory=list)
    # The causes that reduction could not part from it: their titles by id.
    companions: dict[str, str] = field(default_factory=dict)
    known: bool = False  # to the ledger
    fixed: bool = False
    promoted: str = ""  # where in the corpus

    @property
    def status(self) -> str:
        return "fixed" if self.fixed else "known" if self.known else "open"


def sample_to_data(sample: Sample) -> dict[str, Any]:
    return {
        "sample": saved.sample_to_data(sample),
        "features": sorted(sample.features),
        "recipe": sample.recipe,
    }


def sample_from_data(data: dict[str, Any]) -> Sample:
    sample = saved.sample_from_data(data["sample"])
    return replace(sample, features=frozenset(data["features"]), recipe=data["recipe"])


@dataclass(frozen=True)
class Evidence:
    """One program failing in one way, on the compilers with these fingerprints."""

    sample: Sample
    failure: Failure
    fingerprints: Mapping[str, str]

    @classmethod
    def of(cls, sample: Sample, failure: Failure, fingerprints: Mapping[str, str]) -> Evidence:
        """In a form that pickles, and is of bounded size."""
        outcomes = {
            side: replace(outcome, stdout=outcome.stdout[:MOST_OUTPUT], stderr=outcome.stderr[:MOST_OUTPUT])
            for side, outcome in failure.outcomes.items()
        }
        return cls(replace(sample, smaller=None), replace(failure, outcomes=outcomes), fingerprints)

    @property
    def symptom(self) -> str:
        return self.failure.cause.id

    def to_json(self) -> str:
        data = {
            **sample_to_data(self.sample),
            "failure": {**asdict(self.failure), "result": self.failure.result.to_data()},
            "fingerprints": self.fingerprints,
        }
        return saved.encode(data)

    @classmethod
    def from_json(cls, text: str) -> Evidence:
        data = saved.decode(text)
        failure = {**data["failure"], "result": Result.from_data(data["failure"]["result"])}
        return cls(sample_from_data(data), msgspec.convert(failure, Failure), data["fingerprints"])


@dataclass(frozen=True)
class Example:
    id: int
    finding: str | None  # None for a suspect
    evidence: Evidence
    reduced: bool
    urgency: int | None  # None: it does not wait for the reducer
    attempts: int
