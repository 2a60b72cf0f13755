"""A project's configuration, checked and with its profile's defaults filled in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.config.comparison import Comparison
from phasediff.config.table import Table
from phasediff.errors import PhasediffError, unknown
from phasediff.model import SideName

if TYPE_CHECKING:
    from phasediff.config.language import Language

FORMATS = ("sexpr", "json", "text", "c", "diagnostics", "run")

# {file} the program; {out} a path in the scratch directory; {roots} as a word of its own, each module
# root behind the language's flag; {project} the configuration's directory; {python} this interpreter.
PLACEHOLDERS = ("file", "out", "roots", "project", "python")


@dataclass(frozen=True)
class Rule:
    """One declared normalisation; normalise.py says where it applies."""

    name: str
    pattern: str
    replace: str = ""
    field: str | None = None


@dataclass(frozen=True)
class Call:
    """How one side is run in one phase."""

    args: tuple[str, ...]
    # Run after a successful call. Without it, a call that names {out} leaves its dump in that file.
    execute: tuple[str, ...] | None = None
    command: tuple[str, ...] | None = None  # instead of the side's own


@dataclass(frozen=True)
class Phase:
    name: str
    call: Call
    # "run" compares both streams and the exit status of `execute` or, without one, of the call itself.
    format: str = "text"
    comparison: Comparison = field(default_factory=Comparison)
    normalise: tuple[Rule, ...] = ()
    allow_empty: bool = False
    warnings: bool = True
    messages: bool = True  # false: any two rejections are the same
    stderr: bool = True  # of a program that is run
    timeout: float | None = None
    min_programs: int = 0
    min_parity: float = 0.0  # percent
    # Every program may be refused. Not in the repr, whose digest saved reports hold.
    expect_rejections: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Side:
    name: SideName
    command: tuple[str, ...]  # as written
    base: Path  # relative paths in the command start here
    calls: Mapping[str, Call] = field(default_factory=dict)
    # Files, directories or globs, relative to the project. None when they are not declared.
    sources: tuple[str, ...] | None = None
    build: tuple[str, ...] | None = None  # runs in the project directory
    home: Path | None = None  # where it is installed, if the profile cannot tell
    env: Mapping[str, str] = field(default_factory=dict)
    features: tuple[str, ...] | None = None  # what the generator may use; None is everything
    warm: bool = True
    preload: tuple[str, ...] | None = None  # what a warm server loads, if the profile cannot tell
    recording: Path | None = None  # replayed instead of running the command

    def call(self, phase: Phase) -> Call:
        return self.calls.get(phase.name, phase.call)


@dataclass(frozen=True)
class Limits:
    timeout: float = 60.0  # seconds
    memory_mb: int = 4096
    output_mb: int = 256


@dataclass(frozen=True)
class Skip:
    files: tuple[str, ...]
    phases: tuple[str, ...]  # empty: all of them
    reason: str


@dataclass(frozen=True)
class Config:
    """It pickles, so that worker processes can be handed one."""

    project: Path  # the configuration's directory or, with flags alone, the working directory
    file: Path | None
    language: Language
    phases: tuple[Phase, ...]
    reference: Side | None
    candidate: Side | None
    ledger: Path
    bootstrap: Table
    fuzz: Table
    corpus: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    roots: tuple[Path, ...] = ()
    imports: tuple[str, ...] | None = None  # what programs can import, if the profile cannot tell
    skips: tuple[Skip, ...] = ()
    limits: Limits = Limits()
    reruns: int = 1
    cache: bool = True
    cache_mb: int = 1024
    crash_patterns: tuple[str, ...] = ()
    usage_patterns: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # the command-line words that select this configuration again
    # Shared by the workers of one run, so that they build a compiler once between them.
    run_id: str = field(default_factory=lambda: os.urandom(8).hex(), compare=False)

    @property
    def state(self) -> Path:
        """The directory for the cache, build stamps and timings."""
        return self.project / ".phasediff"

    def side(self, name: SideName) -> Side:
        side = self.reference if name == "reference" else self.candidate
        if side is None:
            raise PhasediffError(
                f"no {name} compiler: set `command` under [{name}] in phasediff.toml, or pass --{name}"
            )
        return side

    def phase(self, name: str) -> Phase:
        for phase in self.phases:
            if phase.name == name:
                return phase
        raise PhasediffError(unknown("phase", name, (phase.name for phase in self.phases)))

    def select(self, names: tuple[str, ...]) -> tuple[Phase, ...]:
        """The named phases in their configured order; all of them if none is named."""
        wanted = [self.phase(name) for name in names]
        return tuple(phase for phase in self.phases if not wanted or phase in wanted)

    def timeout(self, phase: Phase) -> float:
        return phase.timeout or self.limits.timeout
