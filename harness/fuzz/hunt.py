"""One run of Hypothesis under the user's settings profile: it looks for a failing program and shrinks it."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from unittest import SkipTest

import hypothesis
from hypothesis import Phase
from hypothesis.control import current_build_context
from hypothesis.errors import DidNotReproduce, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from phasediff.config.sample import Sample
from phasediff.trial.failure import Failure

Test = Callable[[Sample], None]


class Catch(NamedTuple):
    sample: Sample
    failure: Failure
    # How a smaller program shows the same failure, if it does. None: this one is not to be shrunk.
    recheck: Callable[[Sample], Failure | None] | None = None
    seconds: float = 0.0  # spent on shrinking
    notes: tuple[str, ...] = ()  # Hypothesis's word on how to reproduce it


class _Failing(Exception):
    pass


class _NoTree(BaseException):
    """Stops the shrinker. A program with no tree is left to the reducer, which needs far fewer calls."""


@dataclass(frozen=True)
class Hunt:
    strategy: SearchStrategy[Sample]
    seed: str
    seconds: float  # for shrinking
    use_database: bool = False
    decorate: Callable[[Test], Test] = lambda test: test

    def recall(self, judge: Callable[[Sample], Catch | None]) -> Catch | None:
        """Try explicit examples, a blob to reproduce, and the failures in the example database."""
        with suppress(SkipTest, Unsatisfiable):  # there are none
            return self._run(judge, {Phase.explicit, Phase.reuse}, hypothesis.settings().max_examples)
        return None

    def explore(self, judge: Callable[[Sample], Catch | None], count: int) -> Catch | None:
        """Try `count` new programs, all different."""
        tried: list[Sample] = []

        def judge_if_new(sample: Sample) -> Catch | None:
            # The first example is the same for every seed.
            is_simplest = all(node.trivial for node in current_build_context().data.nodes)
            if is_simplest or any(each.files == sample.files for each in tried) or _is_echo(sample, tried):
                hypothesis.reject()
            tried.append(sample)
            return judge(sample)

        with suppress(SkipTest, DidNotReproduce):  # both are a matter for `recall`
            return self._run(judge_if_new, {Phase.generate, Phase.target}, count)
        return None

    def _run(
        self, judge: Callable[[Sample], Catch | None], phases: Collection[Phase], count: int
    ) -> Catch | None:
        profile, chase = hypothesis.settings(), _Chase(judge, self.seconds)

        def fuzz(sample: Sample) -> None:
            if chase.fails(sample):
                raise _Failing

        settings = hypothesis.settings(
            max_examples=count,
            phases=[each for each in profile.phases if each in phases or each is Phase.shrink],
            database=profile.database if self.use_database else None,
            derandomize=False,  # the seed has settled that
            deadline=None,  # compiler calls have their own timeout
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
        )
        # `seed` turns the database off, so the settings come after it.
        test: Any = settings(hypothesis.seed(self.seed)(hypothesis.given(self.strategy)(self.decorate(fuzz))))
        try:
            test()
        except (_Failing, _NoTree) as error:
            assert chase.caught
            notes = (note.strip() for note in getattr(error, "__notes__", ()) if "@reproduce_failure" in note)
            return chase.caught._replace(notes=tuple(notes))
        return None


@dataclass
class _Chase:
    """Until a program fails, each is judged in full. From then on only that failure counts."""

    judge: Callable[[Sample], Catch | None]
    seconds: float
    caught: Catch | None = None
    _start: float = 0.0
    # Hypothesis repeats itself, which must cost no compiler call and give the same answer.
    _answers: dict[tuple[str, object], Failure | None] = field(default_factory=dict)

    def fails(self, sample: Sample) -> bool:
        key = sample.source, sample.expected
        if self.caught is None:
            self.caught, self._start = self.judge(sample), time.monotonic()
            if self.caught:
                self._answers[key] = self.caught.failure
            return self.caught is not None
        spent, recheck = time.monotonic() - self._start, self.caught.recheck
        if key not in self._answers:
            if not self.caught.sample.smaller:
                raise _NoTree
            is_akin = sample.origin == self.caught.sample.origin and sample.smaller
            self._answers[key] = recheck(sample) if recheck and is_akin and spent < self.seconds else None
        if failure := self._answers[key]:
            # Hypothesis ends by running the smallest once more.
            blamed = replace(failure, wrong=self.caught.failure.wrong)
            self.caught = Catch(sample, blamed, recheck, spent)
        return failure is not None


def _is_echo(sample: Sample, tried: list[Sample]) -> bool:
    """Hypothesis follows a grammar's program with variations, which are seldom worth their compiler calls."""
    if not tried or sample.origin != "grammar":
        return False
    ours, theirs = (set(each.source.split("\n")) for each in (sample, tried[-1]))
    return len(ours & theirs) > 0.7 * len(ours | theirs)
