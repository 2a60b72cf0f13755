"""A project's configuration, checked and with its profile's defaults filled in."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from phasediff.config.dialect_table import DialectTable
from phasediff.config.keys import (
    FLAG,
    NAMED_TABLES,
    PATTERNS,
    TABLE,
    TABLES,
    TEXT,
    TEXTS,
    TIMEOUT,
    Words,
    among,
    count,
    keys_of,
    number,
    subtable,
)
from phasediff.config.language import Language
from phasediff.config.phases import FORMATS, PHASE_KEYS, Call, Phase, Rule
from phasediff.config.runtimes import DIAGNOSTIC_GROUPS
from phasediff.config.side import Side
from phasediff.config.table import Table
from phasediff.errors import PhasediffError, unknown
from phasediff.model import SideName

__all__ = ["FORMATS", "Call", "Config", "Limits", "Phase", "Rule", "Side", "Skip"]

LEDGER_NAME = "phasediff.ledger"


@dataclass(frozen=True)
class Limits:
    timeout: Annotated[float, TIMEOUT("Seconds for one compiler call")] = 60.0
    memory_mb: Annotated[int, count(1)("Megabytes of memory for one call")] = 4096
    output_mb: Annotated[int, count(1)("Megabytes of output for one call")] = 256


@dataclass(frozen=True)
class Skip:
    files: Annotated[Words, TEXTS("The programs, as globs or directories")] = ()
    phases: Annotated[Words, TEXTS("The phases; all of them if none is named")] = ()
    reason: Annotated[str, TEXT("What reports give as the reason")] = "skipped by [[skip]]"


def _with_known_groups(pattern: str) -> str:
    groups = among("group", re.compile(PATTERNS.parse(pattern)[0]).groupindex, DIAGNOSTIC_GROUPS)
    if "message" not in groups:
        raise ValueError("needs a group (?P<message>...)")
    return pattern


_DIAGNOSTIC = TEXT.then(_with_known_groups)
_FLAGS = r"^[ \t]*(?:[/(]\*|//|--|[#;%])[/@!#;%]*[ \t]*(?:compile-)?flags:(.*?)(?:\*[/)])?[ \t]*$"
_PERCENT = number(most=100)
_DIALECT = subtable(DialectTable)("Which parts of a dump are kinds, names and positions")
_SKIPS = TABLES("Programs that some phases leave out", name="skip", inside=keys_of(Skip))


@dataclass(frozen=True)
class Config:
    """It pickles, so that worker processes can be handed one."""

    project: Path  # the configuration's directory or, with flags alone, the working directory
    file: Path | None
    language: Annotated[Language, TEXT("A language profile. Without one, write the phases yourself")]
    phases: Annotated[tuple[Phase, ...], NAMED_TABLES("Changes or adds phases, in order", inside=PHASE_KEYS)]
    reference: Annotated[Side | None, TABLE("The trusted compiler", inside=keys_of(Side))]
    candidate: Annotated[Side | None, TABLE("The compiler under test", inside=keys_of(Side, "recording"))]
    ledger: Annotated[Path, TEXT("The file of known gaps", default=LEDGER_NAME)]
    # These two are read by the jobs that need them.
    bootstrap: Annotated[Table, TABLE("How the compiler builds itself")]
    fuzz: Annotated[Table, TABLE("How programs are generated")]
    corpus: Annotated[Words, TEXTS("The programs to compare: globs, files or directories")] = ()
    exclude: Annotated[Words, TEXTS("Globs or directories to leave out of the corpus")] = ()
    roots: Annotated[tuple[Path, ...], TEXTS("Where modules are looked for; passed as {roots}")] = ()
    imports: Annotated[Words | None, TEXTS("What programs can import, if the profile cannot tell")] = None
    dialect: Annotated[DialectTable, _DIALECT] = field(default_factory=DialectTable)
    skips: Annotated[tuple[Skip, ...], _SKIPS] = ()
    limits: Limits = Limits()
    reruns: Annotated[int, count()("How often each side is run again after a divergence")] = 1
    cache: Annotated[bool, FLAG("Reuse the outcome of a call while all that it read is unchanged")] = True
    cache_mb: Annotated[int, count(1)("Megabytes that the cache may take")] = 1024
    crash_patterns: Annotated[Words, PATTERNS("More regular expressions that show a crash")] = ()
    usage_patterns: Annotated[Words, PATTERNS("More regular expressions that show a usage error")] = ()
    flags_pattern: Annotated[Words, PATTERNS("Finds a program's {flags} in it, as its group")] = (_FLAGS,)
    min_reach: Annotated[float, _PERCENT("Fail if the corpus runs a smaller percentage of lines")] = 0.0
    min_strength: Annotated[float, _PERCENT("Fail if it may catch a smaller percentage of slips")] = 0.0
    diagnostic_pattern: Annotated[str, _DIAGNOSTIC("A regular expression for one diagnostic")] = ""
    flags: tuple[str, ...] = ()  # the command-line words that select this configuration again
    # Shared by the workers of one run, so that they build a compiler once between them.
    run_id: str = field(default_factory=lambda: os.urandom(8).hex(), compare=False)

    @property
    def state(self) -> Path:
        """The directory for the cache, build stamps and timings."""
        return self.project / ".phasediff"

    @property
    def suffix(self) -> str:
        """Of a program that phasediff writes. Empty if neither the profile nor the corpus has one."""
        return self.language.suffix or next(filter(None, (Path(each).suffix for each in self.corpus)), "")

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


# The top level of the file.
FILE_KEYS = {**keys_of(Config), **keys_of(Limits), "warm": FLAG("False keeps no side loaded", default=True)}
