"""One of the two compilers, as [reference] or [candidate] describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from phasediff.config.keys import FLAG, NAMED_TABLES, TEXT, TEXTS, Words, keys_of, table_of
from phasediff.config.phases import COMMAND, Call, Phase
from phasediff.config.source import SOURCE, Source
from phasediff.model import SideName

_VARIABLES = table_of(TEXT)
_CALLS = NAMED_TABLES("This side's own way to run some phases", name="phases", inside=keys_of(Call))


@dataclass(frozen=True)
class Side:
    name: SideName
    command: Annotated[Words, COMMAND("The compiler: a string, or a list of words")]
    base: Path  # relative paths in the command start here
    calls: Annotated[Mapping[str, Call], _CALLS] = field(default_factory=dict)
    sources: Annotated[Words | None, TEXTS("The files, directories or globs that make it up")] = None
    build: Annotated[Words | None, COMMAND("Builds it first, in the project's directory")] = None
    home: Annotated[Path | None, TEXT("Where it is installed, if the profile cannot tell")] = None
    env: Annotated[Mapping[str, str], _VARIABLES("Extra environment variables")] = field(default_factory=dict)
    features: Annotated[Words | None, TEXTS("What generated programs may use; all by default")] = None
    warm: Annotated[bool, FLAG("Keep it loaded between calls, where that is possible")] = True
    preload: Annotated[Words | None, TEXTS("What a warm server loads, if the profile cannot tell")] = None
    recording: Annotated[Path | None, TEXT("A recording to replay instead of running the command")] = None
    coverage: Annotated[Source, SOURCE("What counts as its code")] = field(default_factory=Source)

    def call(self, phase: Phase) -> Call:
        return self.calls.get(phase.name, phase.call)
