"""What the coordinator and its workers say to each other. Programs travel by value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from phasediff.campaign.branches import Measured
from phasediff.campaign.finding import Evidence
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.fuzz.sources import Sources
from phasediff.model import Cause

Kind = tuple[str, str, str]  # phase, parent, node kind; the parent is empty for the kind on its own
# The sources whose programs the coordinator has: mutants, what they start from, and kept programs once more.
MUTATION, SEEDS, SECOND_LOOK = "mutation", "corpus", "second look"


@dataclass(frozen=True)
class Plan:
    config: Config
    phases: tuple[str, ...] = ()  # empty: all of them
    sources: tuple[str, ...] = ()
    hazards: bool = False
    # Whether a hazard that both compilers get wrong is a finding. A faithful port copies them all.
    shared_hazards: bool = False
    ledger: frozenset[str] = frozenset()  # ids of causes
    steers: bool = False  # by a compiler's branches, if they can be measured
    breeds: bool = False  # whether it may then mutate the programs that it keeps
    since: str | None = None  # the revision whose changes it aims at
    measured: Measured | None = None  # set once a compiler is found that can be measured
    lifted: frozenset[str] = frozenset()  # hazards that no longer hold, and so count as features

    @property
    def all_hazards(self) -> frozenset[str]:
        generator = self.config.language.generator()
        return generator.hazards - self.lifted if generator else frozenset()

    def make_sources(self, names: Sequence[str] | None = None) -> Sources:
        sources = Sources(self.config, self.sources if names is None else names, hazards=True)
        if not self.hazards:
            sources.allowed -= self.all_hazards
        return sources


@dataclass(frozen=True)
class Draw:
    """One program to make and try."""

    source: str
    seed: int
    enabled: frozenset[str]
    sample: Sample | None = None  # made already, from files that a worker may not have


@dataclass(frozen=True)
class Explore:
    draws: tuple[Draw, ...]
    known: frozenset[str]  # causes that have been confirmed before
    canary: Sample | None  # it passed earlier; if it fails now, so would everything


@dataclass(frozen=True)
class Reduce:
    example: int
    evidence: Evidence
    seconds: float
    canary: Sample | None


Task = Explore | Reduce


@dataclass(frozen=True)
class Footprint:
    """What the measured compiler did with a program."""

    numbering: str  # of the branches
    branches: int
    accepted: bool
    complaint: int  # the line at which it was refused
    seconds: float  # of one call


@dataclass(frozen=True)
class Tried:
    source: str
    sample: Sample | None = None
    seconds: float = 0.0
    glanced: bool = False  # only its last dump was compared
    examined: bool = False  # every dump was
    repeats: frozenset[str] = frozenset()  # familiar causes in its last dump, which were not looked into
    footprint: Footprint | None = None
    failures: tuple[Evidence, ...] = ()
    kinds: frozenset[Kind] = frozenset()  # those that this worker had not reported yet
    wasted: bool = False  # the compilers could not take it, or share a documented bug on it
    confirmed: bool = False  # its first failure happened again in a process of its own
    unconfirmed: bool = False  # it failed, and then did not in a cold process
    error: str = ""  # why it could not be made or judged
    remark: str = ""  # for the log


@dataclass(frozen=True)
class Reduced:
    evidence: Evidence | None  # None: the failure did not happen again
    causes: tuple[Cause, ...] = ()  # of all the reduced program's failures
    finished: bool = True


@dataclass(frozen=True)
class Setback:
    """The task shows nothing: its worker was lost, or the compilers or the machine changed under it."""

    reason: str
    is_loss: bool = True


Reply = list[Tried] | Reduced | Setback
