"""Differences that only the bytes can show."""

from __future__ import annotations

from collections.abc import Sequence

from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.node import Value, written
from phasediff.model import Difference, SideName
from phasediff.text import one_line

VALUE_WIDTH = 240
_CONTEXT = 60
_SEARCHED = 100_000  # bytes of a subtree, for the place where it parts from the other


def first_mismatch(left: Sequence[object], right: Sequence[object]) -> int:
    """The length of the common prefix."""
    shortest, offset = min(len(left), len(right)), 0
    for step in (4096, 1):
        while offset < shortest and left[offset : offset + step] == right[offset : offset + step]:
            offset += step
    return min(offset, shortest)


def around(data: bytes, offset: int, after: int = _CONTEXT) -> str:
    start, end = max(0, offset - _CONTEXT), offset + after
    shown = one_line(data[start:end], 4 * VALUE_WIDTH)
    return f"{'…' if start else ''}{shown}{'…' if end < len(data) else ''}"


def shown_pair(reference: bytes, candidate: bytes) -> tuple[str, str]:
    """Both values, cut so that the place where they part is in sight."""
    offset = first_mismatch(reference, candidate)
    if offset < VALUE_WIDTH // 2 or max(len(reference), len(candidate)) <= VALUE_WIDTH:
        return one_line(reference, VALUE_WIDTH), one_line(candidate, VALUE_WIDTH)
    return around(reference, offset, VALUE_WIDTH // 2), around(candidate, offset, VALUE_WIDTH // 2)


def shown_values(reference: Value | None, candidate: Value | None) -> tuple[str | None, str | None]:
    """For a Difference, in which a side that lacks the value has None."""
    if reference is not None and candidate is not None:
        ours, theirs = (
            side if isinstance(side, bytes) else written(side, _SEARCHED) for side in (reference, candidate)
        )
        return shown_pair(ours, theirs)
    shown = one_line(written(reference or candidate or b"", _SEARCHED), VALUE_WIDTH)
    return (None, shown) if reference is None else (shown, None)


def byte_difference(reference: bytes, candidate: bytes, title: str, note: str = "") -> Difference:
    offset = first_mismatch(reference, candidate)
    values = around(reference, offset), around(candidate, offset)
    return Difference("bytes", f"byte {offset}", *values, title, note=note)


def layout_difference(reference: bytes, candidate: bytes, subject: str) -> Difference:
    """For outputs whose content is equal. `subject` is what they hold, as in "the trees"."""
    if reference.rstrip() == candidate.rstrip():
        reason = "the final newline differs"
    elif reference.replace(b"\r\n", b"\n") == candidate.replace(b"\r\n", b"\n"):
        reason = "the line endings differ"
    else:
        reason = "the layout differs"
    return byte_difference(reference, candidate, f"{subject} are equal, but {reason}")


def unreadable_difference(
    reference: bytes, candidate: bytes, errors: dict[SideName, UnreadableError]
) -> Difference:
    dumps: dict[SideName, bytes] = {"reference": reference, "candidate": candidate}
    complaints, notes = [], []
    for side, error in errors.items():
        dump = dumps[side].rstrip()
        other = candidate if side == "reference" else reference
        if not dump:
            complaints.append(f"the {side}'s dump is empty")
        elif error.truncated or (len(errors) == 1 and other.startswith(dump)):
            complaints.append(f"the {side}'s dump is truncated")
            notes.append(f"the {side}'s dump stops after {len(dumps[side]):,} bytes")
        else:
            complaints.append(f"the {side}'s dump is unreadable: {error.problem}")
            notes.append(f"in the {side}'s dump, {error}: {around(dumps[side], error.offset, 30)}")
    return byte_difference(reference, candidate, ", and ".join(complaints), "; ".join(notes))
