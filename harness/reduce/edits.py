"""An edit of one file, as a pass proposes it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from phasediff.reduce.syntax import Text

# Replacements, each of the bytes from a start to an end. One that overlaps an earlier one is dropped.
Edit = Sequence[tuple[int, int, bytes]]
# Edits come from the end of the file to its start: uses go before their definitions, and a sweep can
# go on from where it was, since a gain does not renumber the edits before it.
Pass = Callable[[Text], Iterator[Edit]]


def apply(data: bytes, edit: Edit) -> bytes:
    pieces, done = [], 0
    for start, end, replacement in sorted(edit, key=lambda change: (change[0], -change[1])):
        if start >= done:
            pieces += [data[done:start], replacement]
            done = end
    return b"".join([*pieces, data[done:]])
