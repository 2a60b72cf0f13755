"""The reach and strength last measured on the whole corpus, kept for the reports and gates of later runs."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec

from phasediff.config.corpus import corpus_files, programs_at
from phasediff.config.language import Language
from phasediff.config.program_flags import flags_file
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Program
from phasediff.running.compiler import Compiler
from phasediff.running.keys import program_inputs
from phasediff.suite.run import COMMAND_OF, Measure
from phasediff.system.digests import digest, file_digest, tree_digests
from phasediff.system.state import state_directory, write_atomically

_VERSION = 1
# Any other setting ends a measure when it changes. The reference and the corpus count by their content.
_NO_BEARING = {
    *("project", "file", "flags", "run_id", "reference", "candidate", "corpus", "exclude", "ledger"),
    *("bootstrap", "fuzz", "reruns", "cache", "cache_mb", "min_reach", "min_strength"),
}


@dataclass(frozen=True)
class _Saved:
    version: int
    source: list[str]
    measured_on: str
    read: dict[str, str]
    measure: Measure


def is_the_corpus(config: Config, programs: Sequence[Program], phases: Sequence[Phase]) -> bool:
    """Only a figure for all of the corpus and nothing else, on every phase, can stand beside parity."""
    return tuple(phases) == config.phases and {program.path for program in programs} == set(
        corpus_files(config)
    )


@contextmanager
def saving(
    config: Config, source: Iterable[Path], is_whole: bool, files_read: Callable[[], dict[str, str]] = dict
) -> Iterator[list[Measure]]:
    """Keeps what the block appends, as true of the reference's `source` and the corpus before the block.

    `files_read` gives the digest of each file that the block's calls were seen to read, declared or not.
    """
    files = list(map(str, source))
    state = _measured_on(config, files) if is_whole else ""
    measures: list[Measure] = []
    yield measures
    for measure in measures if is_whole else ():
        # msgspec's own JSON refuses a path that is not UTF-8.
        saved = json.dumps(asdict(_Saved(_VERSION, files, state, files_read(), measure)))
        write_atomically(state_directory(config) / f"{measure.name}.json", saved.encode())


def current_measures(config: Config) -> tuple[Measure, ...]:
    """Those that still hold. One that is damaged is as good as none."""
    found = []
    states: dict[tuple[str, ...], str] = {}
    for name in COMMAND_OF:
        with suppress(OSError, ValueError, msgspec.DecodeError, PhasediffError):
            saved = msgspec.convert(json.loads((config.state / f"{name}.json").read_bytes()), _Saved)
            if (source := tuple(saved.source)) not in states:
                states[source] = _measured_on(config, saved.source)
            holds = (saved.version, saved.measured_on, saved.measure.name) == (_VERSION, states[source], name)
            if holds and all(file_digest(path) == then for path, then in saved.read.items()):
                found.append(saved.measure)
    return tuple(found)


def _measured_on(config: Config, source: list[str]) -> str:
    """A digest of the reference, of the corpus with its imports, and of how they are run and compared."""
    side = config.side("reference")
    programs = programs_at(config, corpus_files(config))
    inputs = {
        path
        for program in programs
        for phase in config.phases
        for path in (*(program_inputs(config, program, phase) or [program.path]), flags_file(program.path))
    }
    settings = {name: value for name, value in vars(config).items() if name not in _NO_BEARING}
    settings["phases"] = [replace(phase, min_programs=0, min_parity=0) for phase in config.phases]
    return digest(
        Compiler(config, side).fingerprint(),
        tree_digests([*source, *inputs]),
        [program.name for program in programs],
        msgspec.to_builtins((settings, side.coverage), enc_hook=_spelling, order="deterministic"),
    )


def _spelling(value: object) -> object:
    if isinstance(value, re.Pattern):
        return value.pattern, value.flags  # its repr is cut short
    return value.name if isinstance(value, Language) else repr(value)
