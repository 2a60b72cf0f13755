"""Reduces a failing sample while its cause stays fixed."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from phasediff.config.sample import Sample
from phasediff.reduce import blocks, nodes, tokens
from phasediff.reduce.holding import Guard, Held, find_witness
from phasediff.reduce.search import Budget, OutOfBudget, Search, Shown
from phasediff.reduce.syntax import Edit, Text, apply
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure

# Edits come from the end of the file to its start: uses go before their definitions, and a sweep can
# go on from where it was, since a gain does not renumber the edits before it.
Pass = Callable[[Text], Iterator[Edit]]
# The passes that remove the most for a call come first.
_OPENING: tuple[Pass, ...] = (blocks.drop_comments, blocks.drop_blank_space, blocks.drop_unused)
_STRUCTURE: tuple[Pass, ...] = (
    nodes.hoist_nodes,
    nodes.drop_nodes,
    nodes.swap_for_smallest,
    blocks.keep_only_body,
    tokens.cut_lines_short,
    blocks.drop_with_users,
    tokens.inline_values,
    blocks.inline_blocks,
    blocks.drop_results,
    tokens.drop_parameters,
    tokens.shrink_groups,
)
_DETAIL: tuple[Pass, ...] = (
    tokens.drop_tokens,
    tokens.merge_names,
    tokens.drop_brackets,
    tokens.join_lines,
    tokens.shrink_literals,
)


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
    limit = budget or Budget()
    deadline = time.monotonic() + limit.seconds
    held = Held.of(failure, disregard)

    def state(search: Search[Failure], finished: bool = False) -> Reduction:
        blamed = replace(search.failure, wrong=failure.wrong)
        return Reduction(search.sample, blamed, bench.calls - first_call, finished, search.activity, note)

    search = Search(
        sample,
        failure,
        lambda smaller: held.test(bench, smaller, like=failure),
        jobs=jobs,
        spent=lambda: time.monotonic() >= deadline or bench.calls - first_call >= limit.calls or limit.stop(),
        watch=lambda search: watch(state(search)) if watch else None,
    )
    try:
        # The generator keeps its own place among its edits, and goes round them all.
        search.run("tree", lambda sample, _: sample.smaller() if sample.smaller else ())
        if text and failure.needs_expectation:
            note = "only the expected result shows this failure, so the program was not cut as text"
        elif text:
            guard = find_witness(bench, search.sample, search.failure) if sanitize else Guard()
            held, note = held.under(guard), guard.note
            if guard.may_cut:
                reduce_text(search, bench.config.language.line_comment, leave, bench.settings.tree_sitter)
    except OutOfBudget:
        return state(search)
    finally:
        search.close()
    return state(search, finished=True)


def reduce_text(
    search: Search[Shown], line_comment: str | None, leave: Collection[str] = (), grammar: str = ""
) -> None:
    """Cut the files as text, and by a tree-sitter grammar's nodes, until no pass gains anything."""
    read = partial(Text, line_comment=line_comment, grammar=grammar)

    def files() -> list[str]:
        """The entry file comes first, since what it stops using can then leave the others."""
        names = [name for name in search.sample.files if name not in leave]
        return sorted(names, key=lambda name: name != search.sample.entry)

    def without_a_file(sample: Sample, position: int) -> Iterator[Sample]:
        for dropped in files()[1 + position :]:
            yield _with_files(sample, {name: data for name, data in sample.files.items() if name != dropped})

    def sweep(reduction: Pass, activity: str = "") -> bool:
        activity = activity or reduction.__name__.replace("_", " ")
        gains = [search.run(activity, partial(_edited, reduction, name, read)) for name in files()]
        return any(gains)

    def sweep_and_tidy(reduction: Pass, activity: str = "") -> bool:
        gained = sweep(reduction, activity)
        if gained:
            sweep(blocks.drop_unused)
        return gained

    def drop_blocks() -> None:
        texts = [read(search.sample.files[name]) for name in files()]
        length = max(len(family) for text in texts for family in text.families()) // 2
        search.run("drop files", without_a_file)
        while length > 1:
            sweep_and_tidy(partial(blocks.drop_runs, length), "drop blocks")
            length //= 2
        while sweep_and_tidy(partial(blocks.drop_runs, 1), "drop blocks"):
            pass

    for reduction in _OPENING:
        sweep(reduction)
    while True:
        before = search.sample
        drop_blocks()
        if any([sweep_and_tidy(reduction) for reduction in _STRUCTURE]):  # noqa: C419 (each must run)
            continue
        for reduction in (*_DETAIL, blocks.drop_blank_space):
            sweep_and_tidy(reduction)
        if search.sample is before:
            break
    sweep(tokens.shorten_names)


def _edited(
    reduction: Pass, name: str, read: Callable[[bytes], Text], sample: Sample, position: int
) -> Iterator[Sample]:
    text = read(sample.files[name])
    for edit in islice(reduction(text), position, None):
        edited = apply(text.data, edit)
        is_worth_a_call = len(edited) < len(text.data) and text.admits(edited)
        # The search knows the sample itself, and passes over it without a call.
        yield _with_files(sample, {**sample.files, name: edited}) if is_worth_a_call else sample


def _with_files(sample: Sample, files: dict[str, bytes]) -> Sample:
    return replace(sample, files=files, expected=None, recipe=None, smaller=None)
