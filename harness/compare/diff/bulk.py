"""Explains outputs in which a vast number of lines differ, with bounded work for each line.

All are counted, and one of each kind is titled. None is marked, so the ledger holds all the bytes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, islice, starmap, zip_longest
from operator import ne
from random import Random

from phasediff.compare.diff.collect import MOST_LISTED, Collector
from phasediff.compare.diff.lines import Hunk, Label, Lines, stretches
from phasediff.compare.diff.marks import without_digits
from phasediff.compare.diff.renaming import TITLE
from phasediff.model import Difference

MOST_CHANGED = 20_000  # lines that are explained one by one
_MOST_KINDS = 2_000
_SAMPLES = 1_000
_RUN = 3
_LINES_PER_GAP = 20
_LINE = 50  # bytes; a longer line counts as several


def is_vast(left: Sequence[bytes], right: Sequence[bytes]) -> bool:
    """Estimated from how many short runs of the shorter side's lines the other side lacks."""
    shorter, longer = sorted((left, right), key=len)
    weight = max(len(shorter), sum(map(len, shorter)) // _LINE)
    if weight <= MOST_CHANGED or len(shorter) < 2:
        return False
    length = 1 if len(shorter) < _SAMPLES else _RUN
    starts = Random(0).choices(range(len(shorter) - length + 1), k=_SAMPLES)
    runs = [tuple(shorter[at : at + length]) for at in starts]
    lacking = set(runs).difference(zip(*(islice(longer, at, None) for at in range(length)), strict=False))
    return sum(run in lacking for run in runs) * weight > MOST_CHANGED * _SAMPLES


def diff_in_bulk(lines: Lines, label: Label, collector: Collector, temporaries: re.Pattern[bytes]) -> None:
    """Lines that differ only in the numbers of `temporaries` are taken for a renaming, and not checked."""
    shapes = [without_digits(b"\n".join(side)).split(b"\n") for side in (lines.left, lines.right)]
    ours: list[int] = []
    theirs: list[int] = []
    gaps: list[Hunk] = []
    unread = 0
    for left, right in stretches(*shapes, quickly=True):
        if len(gaps) > MOST_CHANGED // 4 + len(lines.left) // _LINES_PER_GAP:
            # Outputs this unlike are slow to align, and more titles would add nothing.
            unread = sum(starmap(ne, zip_longest(lines.left[left.start :], lines.right[right.start :])))
            break
        paired = min(len(left), len(right))
        differs = list(map(ne, lines.left[left.start : left.stop], lines.right[right.start : right.stop]))
        ours += compress(left, differs)
        theirs += compress(right, differs)
        if len(left) != len(right):
            gaps.append(Hunk(range(left.start + paired, left.stop), range(right.start + paired, right.stop)))
    chosen = dict.fromkeys(
        [*range(min(len(ours), MOST_LISTED)), *_one_of_each_kind(lines, shapes, ours, theirs)]
    )
    changes = [Hunk(range(ours[at], ours[at] + 1), range(theirs[at], theirs[at] + 1)) for at in chosen]
    examples = {
        (gap.kind, *(shapes[not gap.left][(gap.left or gap.right).start].split()[:1])): gap for gap in gaps
    }
    hunks = sorted([*changes, *islice(examples.values(), _MOST_KINDS)], key=lambda hunk: hunk.left.start)
    before = collector.count
    for hunk in hunks:
        title, describe = label(lines, hunk)
        old, new = map(b"\n".join, lines.of(hunk))
        if old and new and temporaries.sub(_blurred, old) == temporaries.sub(_blurred, new):
            collector.add(TITLE, partial(_renamed, describe()), minor=True)
        else:
            collector.add(title, describe)
    collector.count = before + len(ours) + len(gaps) + unread
    if unread:
        collector.stop_short(*lines.texts)


def _blurred(name: re.Match[bytes]) -> bytes:
    return name[0] if name[0].startswith(b'"') else without_digits(name[0])


def _renamed(difference: Difference) -> Difference:
    return replace(difference, kind="renamed")


def _one_of_each_kind(
    lines: Lines, shapes: Sequence[Sequence[bytes]], ours: list[int], theirs: list[int]
) -> Iterator[int]:
    """Changes are of one kind if the first words that differ are the same but for their digits."""
    pairs = zip(
        map(shapes[0].__getitem__, reversed(ours)), map(shapes[1].__getitem__, reversed(theirs)), strict=True
    )
    firsts = dict(zip(pairs, reversed(range(len(ours))), strict=True))
    kinds: dict[tuple[bytes, bytes], int] = {}
    for at in sorted(firsts.values()):
        old = new = b""
        for old, new in zip(lines.left[ours[at]].split(), lines.right[theirs[at]].split(), strict=False):
            if old != new:
                break
        kinds.setdefault((without_digits(old), without_digits(new)), at)
    found = list(kinds.values())
    return iter(found[:: 1 + len(found) // _MOST_KINDS])
