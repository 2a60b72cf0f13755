"""Reduces a failing sample while its cause stays fixed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from phasediff.config.sample import Sample
from phasediff.reduce.holding import Guard, Held, find_witness
from phasediff.reduce.schedule import reduce_text
from phasediff.reduce.search import Budget, OutOfBudget, Search, spender
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure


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
    leave: Collection[str] = (),
    watch: Callable[[Reduction], None] | None = None,
) -> Reduction:
    """The smallest version found that fails with `failure.cause`, and with no cause that is new.

    `text=False` stops after the tree, so that the result keeps its expected output and its recipe.
    `leave` names files that are not to be cut. `watch` sees the best so far after every attempt.
    """
    first_call, note = bench.calls, ""
    held = Held.of(failure, disregard)

    def state(search: Search, finished: bool = False) -> Reduction:
        blamed = replace(search.failure, wrong=failure.wrong)
        return Reduction(search.sample, blamed, bench.calls - first_call, finished, search.activity, note)

    search = Search(
        sample,
        failure,
        lambda smaller: held.test(bench, smaller, like=failure),
        jobs=jobs,
        spent=spender(budget or Budget(), lambda: bench.calls),
        watch=lambda search: watch(state(search)) if watch else None,
    )
    try:
        search.run("tree", _smaller_trees)
        if text and failure.needs_expectation:
            note = "only the expected result shows this failure, so the program was not cut as text"
        elif text:
            witness, may_cut, note = (
                find_witness(bench, search.sample, search.failure) if sanitize else Guard()
            )
            held = replace(held, witness=witness)
            if may_cut:
                reduce_text(search, bench.config.language.line_comment, leave)
    except OutOfBudget:
        return state(search)
    finally:
        search.close()
    return state(search, finished=True)


def _smaller_trees(sample: Sample, position: int) -> Iterable[Sample]:
    """The generator keeps its own place among its edits, and goes round them all."""
    return sample.smaller() if sample.smaller else ()
