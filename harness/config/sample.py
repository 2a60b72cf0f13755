"""A generated program, what is known about it, and what a language's generator offers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from phasediff.config.phases import Call
    from phasediff.config.side import Side


@dataclass(frozen=True)
class Runs:
    """The program is valid, and running it gives this."""

    stdout: bytes
    exit_status: int = 0


@dataclass(frozen=True)
class Refused:
    """The program holds one deliberate error, which this phase must report."""

    phase: str
    error: str


@dataclass(frozen=True)
class SameTree:
    """The entry file is a new layout of `original`: positions aside, both must parse to one tree."""

    original: bytes
    rewrite: str


Expectation = Runs | Refused | SameTree


@dataclass(frozen=True)
class Sample:
    """A program that is not on disk yet. The directory it is written to is a module root."""

    files: Mapping[str, bytes]
    entry: str
    origin: str
    expected: Expectation | None = None
    features: frozenset[str] = frozenset()
    # Text from which Generator.rebuild makes this sample again, `smaller` included.
    recipe: str | None = None
    # Valid programs that are one edit smaller, boldest edit first, each with its own expected result.
    smaller: Callable[[], Iterator[Sample]] | None = field(default=None, compare=False, repr=False)
    # False for a mutant: nobody knows what it would do, or whether it would stop.
    safe_to_run: bool = True

    @property
    def source(self) -> str:
        """The program as a person reads it: the entry file, then any other under a line that names it."""
        others = [
            b"--- %s\n%s" % (name.encode(), text) for name, text in self.files.items() if name != self.entry
        ]
        return b"\n".join([self.files[self.entry], *others]).decode(errors="backslashreplace")

    def __repr__(self) -> str:
        """Shows the program as text, and can be pasted into Hypothesis's `@example`."""
        files = ", ".join(f"{name!r}: {_literal(text)}" for name, text in self.files.items())
        features = f", features=frozenset({sorted(self.features)})" if self.features else ""
        unsafe = "" if self.safe_to_run else ", safe_to_run=False"
        known = f"entry={self.entry!r}, origin={self.origin!r}, expected={self.expected!r}"
        return f"Sample({{{files}}}, {known}{features}{unsafe})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would print a dataclass field by field."""
        printer.text(repr(self))

    def write(self, directory: Path) -> Path:
        """Write every file below the directory, and return the entry file's path."""
        for name, text in self.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(text)
        return directory / self.entry


def _literal(text: bytes) -> str:
    """A Python literal that has the text's own lines."""
    lines = (line.decode("latin-1").encode("unicode_escape").decode() for line in text.split(b"\n"))
    return "b'''\\\n" + re.sub(r"'(?='|\Z)", r"\\'", "\n".join(lines)) + "'''"


# Makes another kind of sample from a valid one, a seed and the enabled features; None if it does not apply.
# The same seed makes the same edit in a smaller version of the program, where it can.
Derivation = Callable[[Sample, int, frozenset[str]], Sample | None]


@dataclass(frozen=True)
class BuildVariant:
    """Another way to build a program, which must not change what it does."""

    name: str
    args: tuple[str, ...]  # added to the call

    @property
    def sanitizes(self) -> bool:
        """Whether a program built this way stops at undefined behaviour."""
        return False

    def call(self, ordinary: Call, side: Side, scratch: Path) -> Call:
        return replace(ordinary, args=(*ordinary.args, *self.args))

    def works_here(self, side: Side) -> bool:
        """Asked when a build fails. If this machine lacks what it needs, the compiler is not blamed."""
        return True


class Generator(Protocol):
    """Makes valid programs whose output is known."""

    @property
    def features(self) -> frozenset[str]:
        """The names that are on by default."""

    @property
    def hazards(self) -> frozenset[str]:
        """Valid constructs that the language's own compiler is known to get wrong; off by default."""

    def prerequisites(self, feature: str) -> frozenset[str]:
        """The features to turn on with this one, where they are allowed."""

    def strategy(self, allowed: frozenset[str]) -> SearchStrategy[Sample]:
        """Programs that each use a random subset of the allowed features and hazards."""

    def sample(self, seed: int, enabled: frozenset[str]) -> Sample:
        """One program with these features and hazards on; the same one for the same arguments."""

    def rebuild(self, recipe: str) -> Sample | None:
        """The sample a recipe stands for, or None if this version cannot make it. Compare its text."""
