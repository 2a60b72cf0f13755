"""Shows two values, or two whole outputs, at the place where their bytes part."""

from __future__ import annotations

from phasediff.compare.dumps.node import Node, Value, written
from phasediff.model import Difference
from phasediff.text import cut_around_difference, one_line
from phasediff.text import first_mismatch as first_mismatch

VALUE_WIDTH = 240
_CONTEXT = 60
_SEARCHED = 100_000  # bytes of a subtree, for the place where it parts from the other


def around(data: bytes, offset: int, after: int = _CONTEXT) -> str:
    start, end = max(0, offset - _CONTEXT), offset + after
    shown = one_line(data[start:end], 4 * VALUE_WIDTH)
    return f"{'…' if start else ''}{shown}{'…' if end < len(data) else ''}"


def shown_values(reference: Value | None, candidate: Value | None) -> tuple[str | None, str | None]:
    """Both values, cut so that the place where they part is in sight. None for a side that lacks it."""
    ours, theirs = (
        written(side, _SEARCHED) if isinstance(side, Node) else side or b"" for side in (reference, candidate)
    )
    shown = cut_around_difference(ours, theirs, VALUE_WIDTH)
    return None if reference is None else shown[0], None if candidate is None else shown[1]


def byte_difference(reference: bytes, candidate: bytes, title: str, note: str = "") -> Difference:
    offset = first_mismatch(reference, candidate)
    values = around(reference, offset), around(candidate, offset)
    return Difference("bytes", f"byte {offset}", *values, title, note=note)
