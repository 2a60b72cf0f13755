"""A mark is a hash of one difference: its place in the reference, and all that the candidate has there.

The ledger holds marks, so whatever changes how they are computed needs a new version of the ledger.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Rewrite = Callable[[bytes], bytes]

# In `Explanation.marks`, the title of the differences that no title accounts for.
UNTITLED = ""

_NUMBER = re.compile(rb"(\d{1,18})")
_LABEL = re.compile(rb"(?:[^\W\d]+[^\w\n]{0,3}|[^\n]?)\Z")
_ODD = 0x9E3779B97F4A7C15
_LONGEST_LABEL = 24
_LONGEST_RELATIVE = 1_000_000  # bytes; the numbers of a longer text count as they stand


def mark(*parts: object) -> int:
    """For numbers, strings, bytes and tuples of them."""
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest())


def value_mark(place: object, reference: bytes, candidate: bytes, near: bytes = b"") -> int:
    """Alike when the numbers of both sides move together, as they do when a program gains a line.

    `near` is other text of the reference, for numbers that have no counterpart in its value.
    """
    if len(reference) + len(candidate) > _LONGEST_RELATIVE:
        return mark(place, blake2b(reference).digest(), blake2b(candidate).digest())
    return mark(place, without_digits(reference), _relative(candidate, reference, near))


def shift_mark(holder: int, key: str, reference: int, candidate: int) -> int:
    """For a position in a tree. One slip can move millions, so this is mixed by hand, which is faster."""
    mixed = (holder * _ODD + _kind_of_shift(key, distance(reference, candidate))) % 2**64
    mixed = (mixed ^ mixed >> 32) * _ODD % 2**64
    return mixed ^ mixed >> 29


_kind_of_shift = lru_cache(maxsize=1024)(mark)


def distance(reference: int, candidate: int) -> int | None:
    """None for a 0 that stands for "not filled in", and so does not move with the reference."""
    return None if candidate == 0 and reference > 1 else candidate - reference


def without_digits(text: bytes) -> bytes:
    return text.translate(None, b"0123456789")


def numbered(keys: Iterable[Key]) -> list[tuple[Key, int]]:
    """Each key with the number of its equals before it: a place that other keys do not move."""
    seen: dict[Key, int] = {}
    places = []
    for key in keys:
        count = seen[key] = seen.get(key, -1) + 1
        places.append((key, count))
    return places


def line_places(source: bytes) -> Callable[[int], object]:
    """Gives for a line number of the program that line's text, which stays when the number moves."""
    places = dict(enumerate(numbered(line.strip() for line in source.splitlines()), 1))
    return lambda number: places.get(number, number)


def _relative(candidate: bytes, reference: bytes, near: bytes) -> list[object]:
    """The candidate's text, with each number as its distance from the reference's that has the same label."""
    theirs = _NUMBER.split(candidate)
    if len(theirs) == 1:
        return [candidate]
    ours = _NUMBER.split(reference)
    bases = ours[1::2] if ours[::2] == theirs[::2] else _counterparts(theirs, ours, _NUMBER.split(near))
    pieces: list[object] = [*theirs]
    for index, base in zip(range(1, len(theirs), 2), bases, strict=True):
        if base:
            digits = theirs[index]
            padded_to = len(digits) if digits.startswith(b"0") and digits != b"0" else 0
            pieces[index] = 0 if digits == base else (distance(int(base), int(digits)), padded_to)
    return pieces


def _counterparts(theirs: list[bytes], ours: list[bytes], near: list[bytes]) -> Iterator[bytes]:
    offered = defaultdict(list)
    for pieces in (ours, near):
        for before, digits in zip(pieces[::2], pieces[1::2], strict=False):
            offered[_label(before)].append(digits)
    used: Counter[bytes] = Counter()
    for index in range(1, len(theirs), 2):
        label = _label(theirs[index - 1])
        if numbers := offered.get(label):
            yield numbers[min(used[label], len(numbers) - 1)]
            used[label] += 1
        else:
            yield ours[index] if len(ours) == len(theirs) else b""


def _label(before: bytes) -> bytes:
    """What stands before a number, such as `line ` or `mt:`."""
    found = _LABEL.search(before[-_LONGEST_LABEL:])
    return found[0] if found else b""
