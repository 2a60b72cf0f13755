"""Compares two directories of output, entry by entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from phasediff.compare.diff.collect import Collector, single
from phasediff.compare.diff.marks import UNTITLED, mark
from phasediff.model import Difference, DifferenceKind, Explanation
from phasediff.running.directory import Entry, is_packed, unpacked
from phasediff.text import one_line

Explain = Callable[[bytes, bytes], Explanation | None]


def explain_directories(
    reference: bytes, candidate: bytes, explain: Explain, collector: Collector
) -> Explanation | None:
    """None if they have the same entries, and `explain` finds nothing in any two files that differ."""
    if is_packed(reference) != is_packed(candidate):
        kinds = ["directory" if is_packed(dump) else "file" for dump in (reference, candidate)]
        title = f"the output is a {kinds[1]} instead of a {kinds[0]}"
        return single(Difference("changed", "{out}", kinds[0], kinds[1], title))
    left, right = unpacked(reference), unpacked(candidate)
    for name in sorted(left | right):
        ours, theirs = left.get(name), right.get(name)
        if ours == theirs:
            continue
        whole = mark(name, theirs and (theirs.kind, collector.anonymous(theirs.content)))
        if not (ours and theirs and ours.kind == theirs.kind == "file"):
            title, difference = _about_entry(one_line(name), ours, theirs)
            collector.add(title, partial(replace, difference), [whole])
            continue
        within = explain(ours.content, theirs.content)
        if within is None:
            continue
        for difference in within.differences:
            placed = replace(difference, path=one_line(f"{one_line(name)}, {difference.path}", 400))
            collector.add(difference.title, partial(replace, placed))
        collector.count += within.count - len(within.differences)
        for title in within.titles:
            collector.hold(title, [mark(name, held) for held in within.marks.get(title, ())] or [whole])
        collector.hold(UNTITLED, [mark(name, held) for held in within.marks.get(UNTITLED, ())])
    return collector.found()


def _about_entry(path: str, ours: Entry | None, theirs: Entry | None) -> tuple[str, Difference]:
    kind: DifferenceKind = "changed" if ours and theirs else "missing" if ours else "extra"
    kinds = [entry.kind for entry in (ours, theirs) if entry]
    if kind != "changed":
        title = f"an output {kinds[0]} is {kind}"
    else:
        title = (
            "an output link differs" if kinds[0] == kinds[1] else f"an output {kinds[0]} became a {kinds[1]}"
        )
    return title, Difference(kind, path, _shown(ours), _shown(theirs), title)


def _shown(entry: Entry | None) -> str | None:
    return entry and (f"link to {one_line(entry.content)}" if entry.kind == "link" else entry.kind)
