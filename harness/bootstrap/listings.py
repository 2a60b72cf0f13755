"""Two versions of the compiler's code: which declarations differ, and how they read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from phasediff.bootstrap.failure import Section
from phasediff.bootstrap.splice import Key as Key
from phasediff.bootstrap.splice import Listing
from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.listing import notation_of
from phasediff.reports.detail import at_most
from phasediff.text import counted, cut_around_difference, one_line, printable

Declarations = dict[Key, bytes]

_MOST_NAMES = 12
_MOST_UNFOLDED = 12
_MOST_LINES = 30
_CONTEXT = 2
_WIDTH = 160
# Aligning lines takes quadratic time at worst, so only this many are, from the first that differs.
_MOST_ALIGNED = 2_000


def declarations_of(code: bytes) -> Declarations:
    """In their order. Raises UnreadableError."""
    seen: Counter[tuple[str, str]] = Counter()
    found = {}
    for kind, name, text, _ in split_declarations(code):
        found[kind, name, seen[kind, name]] = text
        seen[kind, name] += 1
    return found


def declarations_of_both(first: bytes, second: bytes) -> tuple[Declarations, Declarations]:
    """Of C, assembly or LLVM IR. Raises UnreadableError."""
    if notation := notation_of(first, second):
        one, other = Listing(first, notation), Listing(second, notation)
        return one.declarations(), other.declarations(like=one)
    return declarations_of(first), declarations_of(second)


def differing(first: Declarations, second: Declarations) -> list[Key]:
    """Those that only one has count too."""
    return [key for key in second | first if first.get(key) != second.get(key)]


def is_function(key: Key) -> bool:
    return key[0] == "function"


def label(key: Key) -> str:
    kind, name, _ = key
    return one_line(name if is_function(key) else f"{kind} {name}".strip())


def labels(keys: Sequence[Key]) -> str:
    """One to a line, and a count of those that do not fit."""
    return "\n".join(at_most(list(map(label, keys)), _MOST_NAMES))


def both_versions(headings: tuple[str, str], first: bytes | None, second: bytes | None) -> list[Section]:
    """Each text with `>` before the lines that differ. In a long one, the rest is folded."""
    left, right = (printable(text or b"").expandtabs(4).splitlines() for text in (first, second))
    pairs = enumerate(zip(left, right, strict=False))
    start = next((index for index, (one, other) in pairs if one != other), min(len(left), len(right)))
    end = start + _MOST_ALIGNED
    matcher = SequenceMatcher(None, left[start:end], right[start:end], autojunk=False)
    changes = [
        (range(start + left_from, start + left_to), range(start + right_from, start + right_to))
        for tag, left_from, left_to, right_from, right_to in matcher.get_opcodes()
        if tag != "equal"
    ]
    for in_left, in_right in changes:
        for one, other in zip(in_left, in_right, strict=False):
            if max(len(left[one]), len(right[other])) > _WIDTH:
                left[one], right[other] = cut_around_difference(left[one], right[other], _WIDTH)
    return [
        (headings[0], _listing(left, [in_left for in_left, _ in changes])),
        (headings[1], _listing(right, [in_right for _, in_right in changes])),
    ]


def _listing(lines: list[str], changes: list[range]) -> str:
    if not lines:
        return "(absent)"
    marked = {index for change in changes for index in change}
    shown = list(range(len(lines)))
    if len(lines) > _MOST_UNFOLDED:
        near = {0}.union(*(range(change.start - _CONTEXT, change.stop + _CONTEXT) for change in changes))
        shown = [index for index in shown if index in near][:_MOST_LINES]
    rows = []
    for previous, index in zip([-1, *shown], [*shown, len(lines)], strict=True):
        if index > previous + 1:
            rows.append(f"  … {counted(index - previous - 1, 'line')}")
        if index < len(lines):
            rows.append(f"{'>' if index in marked else ' '} {one_line(lines[index], _WIDTH)}")
    return "\n".join(rows)
