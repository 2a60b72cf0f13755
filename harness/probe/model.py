"""The places in a compiler's source, and which of them a program reaches.

A set of places is an int: bit N stands for item N of the list in `Layout` or `Slips`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


def bits(numbers: Iterable[int]) -> int:
    present = set(numbers)
    digits = bytearray(b"0" * (max(present, default=0) + 1))
    for number in present:
        digits[number] = ord("1")
    return int(digits[::-1], 2)


def members(found: int) -> list[int]:
    return [digit.start() for digit in re.finditer("1", f"{found:b}"[::-1])]


def chosen(items: Sequence[Item], found: int) -> list[Item]:
    return [items[index] for index in members(found)]


class Place(NamedTuple):
    file: str  # as reports spell it
    line: int
    function: str  # empty outside any


class Function(NamedTuple):
    place: Place
    lines: int  # the set of those in its body


@dataclass(frozen=True)
class Reach:
    lines: int = 0
    branches: int = 0
    errors: int = 0

    def __or__(self, other: Reach) -> Reach:
        return Reach(self.lines | other.lines, self.branches | other.branches, self.errors | other.errors)

    def __sub__(self, other: Reach) -> Reach:
        return Reach(self.lines & ~other.lines, self.branches & ~other.branches, self.errors & ~other.errors)

    def __bool__(self) -> bool:
        return bool(self.lines or self.branches)


class FileLayout(NamedTuple):
    """What can be counted in one file."""

    lines: list[int]
    branches: list[int]  # the line at which each forks
    functions: list[tuple[str, int, int, int]]  # name, line, and the first and last lines of the body
    errors: list[tuple[int, int, int | None]]  # line, line of its statement, index of the branch it is in
    loading: Sequence[int] = ()  # the lines outside any function or branch, which any call would run


class Layout:
    """Every line, branch, error site and function of a compiler's source."""

    def __init__(self, files: Iterable[tuple[str, FileLayout]]) -> None:
        self.lines: list[Place] = []
        self.branches: list[Place] = []
        self.errors: list[Place] = []
        self.functions: list[Function] = []
        self.starts: list[tuple[int, int]] = []  # the first line and branch of each file
        self.counted = 0  # the set of lines that figures count: those that a program must earn
        self._error_needs: list[tuple[int, int | None]] = []
        for name, file in files:
            self._add(name, file)

    def _add(self, name: str, file: FileLayout) -> None:
        first_line, first_branch = len(self.lines), len(self.branches)
        self.starts.append((first_line, first_branch))
        index = {line: first_line + offset for offset, line in enumerate(file.lines)}
        self.counted |= bits(index[line] - first_line for line in index.keys() - file.loading) << first_line
        owners: dict[int, str] = {}
        for function, line, first, last in sorted(file.functions, key=itemgetter(1)):
            span = range(first, last + 1)
            owners.update(dict.fromkeys((line, *span), function))
            body = [index[line] for line in span if line in index]
            if body:
                self.functions.append(Function(Place(name, line, function), (2 << body[-1]) - (1 << body[0])))
        self.lines += [Place(name, line, owners.get(line, "")) for line in file.lines]
        self.branches += [Place(name, line, owners.get(line, "")) for line in file.branches]
        for line, statement, branch in file.errors:
            if statement in index:
                self.errors.append(Place(name, line, owners.get(line, "")))
                self._error_needs.append(
                    (index[statement], None if branch is None else first_branch + branch)
                )

    def reach(self, lines: int, branches: int) -> Reach:
        errors = (
            number
            for number, (line, branch) in enumerate(self._error_needs)
            if (lines >> line if branch is None else branches >> branch) & 1
        )
        return Reach(lines, branches, bits(errors))


class Slip(NamedTuple):
    """One small edit of the compiler's source."""

    number: int  # its bit in a set of slips
    file: str
    line: int
    function: str
    kind: str
    start: int  # it replaces these bytes of the file with `text`
    end: int
    text: str
    # The marks that an instrumented call sets: `site` or the next if it is run, one of `marks` if it matters.
    site: int
    marks: Sequence[int]
    # The function that a warm server can swap: its line, the start of its name, its end, and its nesting.
    definition: tuple[int, int, int, str]


class Slips(tuple[Slip, ...]):
    @cached_property
    def _mark_count(self) -> int:
        return max((max(slip.marks) for slip in self), default=0) + 1

    @cached_property
    def _readers(self) -> list[Callable[[str], Iterable[str]]]:
        return [itemgetter(*(slip.marks[end] for slip in reversed(self))) for end in (0, -1) if self]

    def infected(self, marks: int) -> int:
        digits = f"{marks:0{self._mark_count}b}"[::-1]
        found = 0
        for reader in self._readers:
            found |= int("".join(reader(digits)), 2)
        return found


@dataclass(frozen=True)
class Infection:
    """What one call tells of each slip. It infects one that would give another value or lose an effect."""

    possible: Slips = field(repr=False, compare=False)
    marks: int
    output: str  # a digest of what the instrumented compiler did
    size: int = 0  # of what it printed

    @cached_property
    def slips(self) -> int:
        """All that it infects."""
        return self.possible.infected(self.marks)

    def infects(self, slip: Slip) -> bool:
        return any(self.marks >> mark & 1 for mark in slip.marks)

    def reaches(self, slip: Slip) -> bool:
        return bool(self.marks >> slip.site & 3)
