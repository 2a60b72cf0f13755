"""The reach and strength last measured on the whole corpus, kept for the reports and gates of later runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from phasediff.config.corpus import corpus_files, programs_at
from phasediff.config.program_flags import flags_file
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Program
from phasediff.running.compiler import Compiler
from phasediff.running.keys import program_inputs
from phasediff.suite.run import COMMAND_OF, Measure
from phasediff.system.digests import digest, tree_digests
from phasediff.system.state import state_directory, write_atomically

_VERSION = 1


@dataclass(frozen=True)
class _Saved:
    version: int
    source: list[str]
    measured_on: str
    measure: Measure


def is_the_corpus(config: Config, programs: Sequence[Program], phases: Sequence[Phase]) -> bool:
    """Only a figure for all of the corpus and nothing else, on every phase, can stand beside parity."""
    return tuple(phases) == config.phases and {program.path for program in programs} == set(
        corpus_files(config)
    )


@contextmanager
def saving(config: Config, source: Iterable[Path], is_whole: bool) -> Iterator[list[Measure]]:
    """Keeps what the block appends, as true of the reference's `source` and the corpus before the block."""
    files = list(map(str, source))
    state = _measured_on(config, files) if is_whole else ""
    measures: list[Measure] = []
    yield measures
    for measure in measures if is_whole else ():
        saved = msgspec.json.encode(_Saved(_VERSION, files, state, measure))
        write_atomically(state_directory(config) / f"{measure.name}.json", saved)


def current_measures(config: Config) -> tuple[Measure, ...]:
    """Those that still hold. One that is damaged is as good as none."""
    found = []
    states: dict[tuple[str, ...], str] = {}
    for name in COMMAND_OF:
        with suppress(OSError, msgspec.DecodeError, PhasediffError):
            saved = msgspec.json.decode((config.state / f"{name}.json").read_bytes(), type=_Saved)
            if (source := tuple(saved.source)) not in states:
                states[source] = _measured_on(config, saved.source)
            if (saved.version, saved.measured_on, saved.measure.name) == (_VERSION, states[source], name):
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
    phases = [replace(phase, min_programs=0, min_parity=0) for phase in config.phases]
    return digest(
        Compiler(config, side).fingerprint(),
        tree_digests([*source, *inputs]),
        [program.name for program in programs],
        repr((side.coverage, config.language.name, config.roots, phases, config.skips)),
        config.flags_pattern,
    )
