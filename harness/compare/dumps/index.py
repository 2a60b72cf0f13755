"""Finds where each list of a dump starts and ends, without reading what is inside."""

from __future__ import annotations

import copy
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count
from operator import add
from typing import Any

from phasediff.config.dialect import Dialect
from phasediff.errors import PhasediffError

LARGEST_DUMP = 512 * 2**20
DEEPEST_NESTING = 50_000
MOST_LISTS = 30_000_000
# Hashing a span of this length takes about as long as reading one node.
SHORT_SPAN = 16_384

_OPEN = ord("(")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()"))
_HIDE_BRACKETS = bytes.maketrans(b"()", b"__")
_CHUNK = 65_536
_VISIBLE = re.compile(rb"\S")
_NEARBY = 200  # lists
_BLOCK = 1024
_PRIME = 2**128 - 159


class UnreadableError(Exception):
    """The bytes are not a tree. `problem` is free of positions, so that it can go into a title."""

    def __init__(self, problem: str, offset: int, *, truncated: bool = False) -> None:
        super().__init__(f"{problem} at byte {offset:,}")
        self.problem = problem
        self.offset = offset
        self.truncated = truncated


def refuse_oversized(data: bytes) -> None:
    if len(data) > LARGEST_DUMP:
        raise PhasediffError(f"a dump of {len(data):,} bytes is over the limit of {LARGEST_DUMP >> 20} MB")


def refuse_many(lists: int) -> None:
    if lists > MOST_LISTS:
        raise PhasediffError(f"a dump is over the limit of {MOST_LISTS:,} lists")


def refuse_deep(levels: int) -> None:
    if levels > DEEPEST_NESTING:
        raise PhasediffError(f"a dump is nested over the limit of {DEEPEST_NESTING:,} levels")


class Dump:
    """Lists are numbered in the order in which they open. List 0 is the whole dump, and has no brackets.

    `masked` is as long as `data`, and is a plain S-expression whatever the format and the dialect.
    """

    def __init__(self, data: bytes, masked: bytes, dialect: Dialect, *, is_json: bool = False) -> None:
        self.data = data
        self.masked = masked
        self.dialect = dialect
        self.is_json = is_json
        self.starts = array("I", [0])
        self.ends = array("I", [len(data)])
        self.following = array("I", [0])  # the first list that is not inside this one
        self.recently_read: dict[int, Any] = {}  # by number, for node.py
        self.notes: dict[str, Any] = {}  # what else was worked out about the whole dump
        self._children: dict[int, array[int]] = {}
        self.is_tagged = False  # whether an array such as `["call", ...]` is a node
        self._index()

    def read_as(self, dialect: Dialect) -> Dump:
        """The same lists, with other meanings."""
        other = copy.copy(self)
        other.dialect, other.recently_read = dialect, {}
        return other

    @cached_property
    def has_one_form(self) -> bool:
        return self.following[1] == self.following[0]

    def innermost(self, offset: int) -> int:
        """The list that holds this byte."""
        last = bisect_right(self.starts, offset) - 1
        for number in range(last, max(last - _NEARBY, -1), -1):
            if self.ends[number] > offset:
                return number
        return self.around(offset)[0]

    def around(self, offset: int) -> list[int]:
        """The lists that hold this byte, from the innermost to the root."""
        found = [0]
        while True:
            if (children := self._children.get(found[-1])) is None:
                children = self._children[found[-1]] = self.children(found[-1])
            at = bisect_right(children, offset, key=self.starts.__getitem__)
            if not at or self.ends[children[at - 1]] <= offset:
                return (found[1:] if self.has_one_form and found[1:] else found)[::-1]
            found.append(children[at - 1])

    def children(self, number: int) -> array[int]:
        found = array("I")
        child, stop = number + 1, self.following[number]
        while child < stop:
            found.append(child)
            child = self.following[child]
        return found

    def gaps(self, number: int, children: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The spans inside a list's brackets that lie before, between and after its children."""
        bracket = 1 if number else 0
        position = self.starts[number] + bracket
        for child in children:
            yield position, self.starts[child]
            position = self.ends[child]
        yield position, self.ends[number] - bracket

    def fingerprint(self, start: int, end: int) -> int:
        """A hash of a span in bounded time: hashing each level of a deep nest afresh would be quadratic."""
        if end - start <= SHORT_SPAN:
            return hash(self.data[start:end])
        return (self._remainder(end) - self._remainder(start) * pow(256, end - start, _PRIME)) % _PRIME

    def _remainder(self, end: int) -> int:
        """The first `end` bytes as one number, modulo the prime."""
        block, rest = divmod(end, _BLOCK)
        return ((self._remainders[block] << 8 * rest) + int.from_bytes(self.data[end - rest : end])) % _PRIME

    @cached_property
    def _remainders(self) -> list[int]:
        found = [0]
        for start in range(0, len(self.data) - _BLOCK + 1, _BLOCK):
            block = int.from_bytes(self.data[start : start + _BLOCK])
            found.append(((found[-1] << 8 * _BLOCK) + block) % _PRIME)
        return found

    def _index(self) -> None:
        self._match_brackets()
        self._refuse_loose_text()

    def _match_brackets(self) -> None:
        refuse_many(self.masked.count(b"("))
        starts, ends, following = self.starts, self.ends, self.following
        unclosed: list[int] = []
        for offset, chunk in _outside_strings(self.masked):
            opened, closes = len(starts), _offsets(chunk, b")", offset)
            starts.extend(_offsets(chunk, b"(", offset))
            for column in (ends, following):
                column.frombytes(bytes(column.itemsize * (len(starts) - opened)))
            for bracket in chunk.translate(None, _NOT_BRACKETS):
                if bracket == _OPEN:
                    unclosed.append(opened)
                    opened += 1
                    if len(unclosed) > DEEPEST_NESTING:
                        refuse_deep(len(unclosed))
                elif unclosed:
                    number = unclosed.pop()
                    ends[number] = next(closes) + 1
                    following[number] = opened
                else:
                    raise UnreadableError("a bracket closes nothing", next(closes))
        if self.masked.count(b'"') % 2:
            raise UnreadableError("it ends inside a string", len(self.data), truncated=len(starts) > 1)
        if unclosed:
            raise UnreadableError("it ends inside a list", len(self.data), truncated=True)
        following[0] = len(starts)

    def _refuse_loose_text(self) -> None:
        for start, end in self.gaps(0, self.children(0)):
            if stray := _VISIBLE.search(self.masked, start, end):
                raise UnreadableError("there is text outside the tree", stray.start())
        if len(self.starts) == 1:
            raise UnreadableError("it is empty", 0)


def _outside_strings(masked: bytes) -> Iterator[tuple[int, bytes]]:
    """Each chunk and its offset, with no bracket left inside a string. No loop here visits each string."""
    first_string = 1
    for offset in range(0, len(masked), _CHUNK):
        chunk = masked[offset : offset + _CHUNK]
        pieces = chunk.split(b'"')
        strings = b'"'.join(pieces[first_string::2])
        if b"(" in strings or b")" in strings:
            pieces[first_string::2] = strings.translate(_HIDE_BRACKETS).split(b'"')
            chunk = b'"'.join(pieces)
        yield offset, chunk
        first_string = (first_string + len(pieces) - 1) % 2


def _offsets(chunk: bytes, bracket: bytes, offset: int) -> Iterator[int]:
    return map(add, accumulate(map(len, chunk.split(bracket)[:-1])), count(offset))
