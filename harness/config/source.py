"""A side's `coverage` table: what `coverage` and `strength` count as the compiler's code."""

from dataclasses import dataclass
from typing import Annotated

from phasediff.config.keys import PATTERNS, TEXTS, Words, subtable
from phasediff.config.phases import COMMAND

_ERRORS = PATTERNS.then("|".join)


@dataclass(frozen=True)
class Source:
    include: Annotated[Words, TEXTS("The files, directories or globs that count as its code")] = ()
    exclude: Annotated[Words, TEXTS("Those among them that do not")] = ()
    errors: Annotated[str | None, _ERRORS("Regular expressions for how an error site starts")] = None
    lcov: Annotated[Words | None, COMMAND("Prints the LCOV of one call, whose counters are in {out}")] = None
    command: Annotated[Words | None, COMMAND("A build that counts, run instead of the side's own")] = None


def _complete(source: Source) -> Source:
    if source.command and not source.lcov:
        raise ValueError("`lcov` is missing: `command` is a build whose counters it turns into LCOV")
    return source


SOURCE = subtable(Source).then(_complete)
