"""Reduces a failing sample while its cause stays fixed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from phasediff.fuzz.failure import Failure
from phasediff.fuzz.sample import Sample
from phasediff.fuzz.trial import Bench
from phasediff.model import SideName
from phasediff.reduce.schedule import reduce_text
from phasediff.reduce.search import Budget, OutOfBudget, Search, spender


@dataclass(frozen=True)
class Reduction:
    sample: Sample
    failure: Failure  # its `wrong` was settled on the last version that had an expected result
    calls: int
    finished: bool  # False if the budget ran out, or while it is still at work
    activity: str = ""
    note: str = ""  # why the text was not cut, or was cut without the sanitizers


def reduce_sample(
    bench: Bench,
    sample: Sample,
    failure: Failure,
    *,
    budget: Budget | None = None,
    jobs: int = 1,
    disregard: Collection[str] = (),
    text: bool = True,
    sanitize: bool = True,
    watch: Callable[[Reduction], None] | None = None,
) -> Reduction:
    """The smallest version found that fails with `failure.cause`, and with no cause that is new.

    `text=False` stops after the tree, so that the result keeps its expected output and its recipe.
    `watch` sees the best so far after every attempt.
    """
    first_call, note = bench.calls, ""
    holder = Holder(bench, failure, disregard)

    def state(search: Search, finished: bool = False) -> Reduction:
        blamed = replace(search.failure, wrong=failure.wrong)
        return Reduction(search.sample, blamed, bench.calls - first_call, finished, search.activity, note)

    search = Search(
        sample,
        failure,
        holder.test,
        jobs=jobs,
        spent=spender(budget or Budget(), lambda: bench.calls),
        watch=lambda search: watch(state(search)) if watch else None,
    )
    try:
        while search.run("tree", _smaller_trees):
            pass
        if text and failure.needs_expectation:
            note = "only the expected result shows this failure, so the program was not cut as text"
        elif text:
            may_cut, note = holder.guard(search.sample) if sanitize else (True, "")
            if may_cut:
                reduce_text(search, bench.config.language.line_comment)
    except OutOfBudget:
        return state(search)
    finally:
        search.close()
    return state(search, finished=True)


class Holder:
    """Decides whether a smaller program still shows the same bug."""

    def __init__(self, bench: Bench, failure: Failure, disregard: Collection[str] = ()) -> None:
        self._bench = bench
        self._failure = failure
        self._tolerated = {
            *disregard,
            *bench.settings.disregard,
            *(cause.id for cause in failure.result.causes),
        }
        self._is_clean = partial(bench.is_clean, phase=bench.config.phase(failure.cause.phase))
        self._witness: SideName | None = None  # the side whose build must stay clean under the sanitizers

    def test(self, sample: Sample) -> Failure | None:
        held = self._failure
        found = self._bench.recheck(sample, held.cause, held.variant, like=held)
        if found is None or found.result.verdict is not held.result.verdict:
            return None
        if any(cause.id not in self._tolerated for cause in found.result.causes):
            return None
        if sample.expected and found.wrong != held.wrong:
            return None
        if self._witness and not self._is_clean(sample, self._witness):
            return None
        return found

    def guard(self, sample: Sample) -> tuple[bool, str]:
        """Set up the sanitizers for a failure at run time. Returns whether text may be cut, and a remark."""
        if not self._failure.at_run_time:
            return True, ""
        # A miscompilation can itself offend a sanitizer, so the side that is right speaks for the program.
        sides = [side for side in self._bench.sides if side != self._failure.wrong] or self._bench.sides
        answers = []
        for side in sides:
            answers.append(self._is_clean(sample, side))
            if answers[-1]:
                self._witness = side
                return True, ""
        if False in answers:
            return False, (
                "the program does not run cleanly under the sanitizers, so the fault may be its own; "
                "it was not cut as text"
            )
        return True, "no build with sanitizers is declared, so the result may have undefined behaviour"


def _smaller_trees(sample: Sample, position: int) -> Iterator[Sample]:
    return islice(sample.smaller() if sample.smaller else (), position, None)
