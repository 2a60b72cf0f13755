"""The order of the text passes: those that remove the most for a call come first."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from phasediff.config.sample import Sample
from phasediff.reduce import blocks, tokens
from phasediff.reduce.edits import Pass, apply
from phasediff.reduce.search import Search
from phasediff.reduce.syntax import Text

_OPENING: tuple[Pass, ...] = (blocks.drop_comments, blocks.drop_blank_space, blocks.drop_unused)
_STRUCTURE: tuple[Pass, ...] = (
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


def reduce_text(search: Search, line_comment: str | None, leave: Collection[str] = ()) -> None:
    """Until no pass gains anything."""

    def files() -> list[str]:
        """The entry file comes first, since what it stops using can then leave the others."""
        names = [name for name in search.sample.files if name not in leave]
        return sorted(names, key=lambda name: name != search.sample.entry)

    def without_a_file(sample: Sample, position: int) -> Iterator[Sample]:
        for dropped in files()[1 + position :]:
            yield _with_files(sample, {name: data for name, data in sample.files.items() if name != dropped})

    def sweep(reduction: Pass, activity: str = "") -> bool:
        activity = activity or reduction.__name__.replace("_", " ")
        gains = [search.run(activity, partial(_edited, reduction, name, line_comment)) for name in files()]
        return any(gains)

    def sweep_and_tidy(reduction: Pass, activity: str = "") -> bool:
        gained = sweep(reduction, activity)
        if gained:
            sweep(blocks.drop_unused)
        return gained

    def drop_blocks() -> bool:
        texts = [Text(search.sample.files[name], line_comment) for name in files()]
        length = max(len(family) for text in texts for family in text.families()) // 2
        gained = search.run("drop files", without_a_file)
        while length > 1:
            gained |= sweep_and_tidy(partial(blocks.drop_runs, length), "drop blocks")
            length //= 2
        while sweep_and_tidy(partial(blocks.drop_runs, 1), "drop blocks"):
            gained = True
        return gained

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
    reduction: Pass, name: str, line_comment: str | None, sample: Sample, position: int
) -> Iterator[Sample]:
    data = sample.files[name]
    for edit in islice(reduction(Text(data, line_comment)), position, None):
        edited = apply(data, edit)
        # The search knows the sample itself, and passes over it without a call.
        yield _with_files(sample, {**sample.files, name: edited}) if len(edited) < len(data) else sample


def _with_files(sample: Sample, files: dict[str, bytes]) -> Sample:
    return replace(sample, files=files, expected=None, recipe=None, smaller=None)
