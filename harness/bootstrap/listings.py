"""Two versions of the compiler's C: which declarations differ, and how they read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from phasediff.bootstrap.failure import Section
from phasediff.dumps.c import split_declarations
from phasediff.text import counted, one_line

Key = tuple[str, str, int]  # a declaration's kind and name, and how many before it have both
Declarations = dict[Key, bytes]

_MOST_NAMES = 12
_MOST_LINES = 30
_CONTEXT = 3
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
    lines = [label(key) for key in keys[:_MOST_NAMES]]
    if len(keys) > _MOST_NAMES:
        lines.append(f"… and {len(keys) - _MOST_NAMES:,} more")
    return "\n".join(lines)


def both_versions(headings: tuple[str, str], first: bytes | None, second: bytes | None) -> list[Section]:
    """Each text with `>` before the lines that differ. In a long one, the rest is folded."""
    left, right = ((text or b"").splitlines() for text in (first, second))
    pairs = enumerate(zip(left, right, strict=False))
    start = next((index for index, (one, other) in pairs if one != other), min(len(left), len(right)))
    end = start + _MOST_ALIGNED
    matcher = SequenceMatcher(None, left[start:end], right[start:end], autojunk=False)
    changes = [
        [start + bound for bound in bounds] for tag, *bounds in matcher.get_opcodes() if tag != "equal"
    ]
    return [
        (headings[0], _listing(left, [range(*change[:2]) for change in changes])),
        (headings[1], _listing(right, [range(*change[2:]) for change in changes])),
    ]


def _listing(lines: list[bytes], changes: list[range]) -> str:
    if not lines:
        return "(absent)"
    marked = {index for change in changes for index in change}
    shown = list(range(len(lines)))
    if len(lines) > _MOST_LINES:
        near = {
            index for change in changes for index in range(change.start - _CONTEXT, change.stop + _CONTEXT)
        }
        shown = [index for index in shown if index in near or index == 0][:_MOST_LINES]
    rows = []
    for previous, index in zip([-1, *shown], [*shown, len(lines)], strict=True):
        if index > previous + 1:
            rows.append(f"  … {counted(index - previous - 1, 'line')}")
        if index < len(lines):
            rows.append(f"{'>' if index in marked else ' '} {one_line(lines[index].expandtabs(4), 200)}")
    return "\n".join(rows)
