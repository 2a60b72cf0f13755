"""Decides whether a smaller program still shows the same bug."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from phasediff.config.language import Language
from phasediff.config.sample import Sample
from phasediff.model import Cause, SideName, Status, Verdict
from phasediff.running.crashes import crashes_in
from phasediff.running.transcript import Transcript
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure

_WARNED = "the program draws warnings already, so only the sanitizers guard it against undefined behaviour"


@dataclass(frozen=True)
class Held:
    cause: Cause
    verdict: Verdict
    tolerated: tuple[str, ...]  # ids of the causes that may come with it; any other is a new bug
    variant: str = ""
    witness: SideName | None = None  # the side whose build must stay clean under the sanitizers
    places: tuple[str, ...] = ()  # of crashes, to the line: a cause may name only the function
    lint: bool = False  # whether the witness must also pass the language's lint

    @classmethod
    def of(cls, failure: Failure, disregard: Collection[str] = ()) -> Held:
        tolerated = (*(cause.id for cause in failure.result.causes), *disregard)
        return cls(failure.cause, failure.result.verdict, tolerated, failure.variant, places=_places(failure))

    def under(self, guard: Guard) -> Held:
        return replace(self, witness=guard.witness, lint=guard.lint)

    def test(self, bench: Bench, sample: Sample, like: Failure | None = None) -> Failure | None:
        found = bench.recheck(sample, self.cause, self.variant, like=like)
        if found is None or found.result.verdict is not self.verdict:
            return None
        if {cause.id for cause in found.result.causes} - {*self.tolerated, *bench.settings.disregard}:
            return None
        if like and sample.expected and found.wrong != like.wrong:
            return None
        if self.places and _places(found) != self.places:
            return None
        if self.witness and not _is_clean(bench, sample, found, self.witness, self.lint):
            return None
        return found


class Guard(NamedTuple):
    witness: SideName | None = None
    may_cut: bool = True
    note: str = ""
    lint: bool = False


def find_witness(bench: Bench, sample: Sample, failure: Failure) -> Guard:
    """For a failure at run time, the side that can vouch that a program has no undefined behaviour."""
    if not failure.at_run_time:
        return Guard()
    # A miscompilation can itself offend a sanitizer, so the side that is right speaks for the program.
    sides = [side for side in failure.outcomes if side != failure.wrong] or list(failure.outcomes)
    answers = []
    for side in sides:
        answers.append(_is_clean(bench, sample, failure, side))
        if answers[-1] and bench.config.language.lint:
            lint = bool(_is_clean(bench, sample, failure, side, lint=True))
            return Guard(side, note="" if lint else _WARNED, lint=lint)
        if answers[-1]:
            return Guard(side)
    if False in answers:
        return Guard(
            None,
            False,
            "the program is not valid and clean under the sanitizers, so the fault may be its own",
        )
    return Guard(note="there is no build with sanitizers, so the result may have undefined behaviour")


def _is_clean(
    bench: Bench, sample: Sample, failure: Failure, side: SideName, lint: bool = False
) -> bool | None:
    phase, outcome = bench.config.phase(failure.cause.phase), failure.outcomes[side]
    if failure.printed is not None:
        return bench.is_clean(sample, side, phase, failure.printed, lint=lint)
    status = outcome.exit_code if outcome.status is Status.OK else None
    return bench.is_clean(sample, side, phase, outcome.stdout, status, lint)


def _places(failure: Failure) -> tuple[str, ...]:
    return tuple(
        f"{side} {crash.place.position}"
        for side, outcome in sorted(failure.outcomes.items())
        if outcome.status is Status.CRASHED and outcome.detail in failure.cause.title
        for crash in crashes_in(Transcript((outcome.stderr, outcome.stdout), Language(), None))
        if crash.place and crash.title == outcome.detail
    )
