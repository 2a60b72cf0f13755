"""Reads the traits of each program, and of the modules that it imports, from the reference's trees."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from phasediff.compare.dumps import traits as reader
from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.read import TREE_FORMATS, read_tree
from phasediff.config.corpus import program_at
from phasediff.config.load import absolute
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, Result, Status
from phasediff.running.compiler import Compiler
from phasediff.running.store import Store
from phasediff.suite.run import Run
from phasediff.system.digests import digest, file_digest
from phasediff.system.process import MEGABYTE
from phasediff.system.state import state_directory

# Each trait of a file, with its lines.
Traits = Mapping[str, list[int]]

MOST_ACCEPTED = 300  # programs to learn from; more teach little, and each is read once


@dataclass
class Survey:
    own: dict[str, Traits] = field(default_factory=dict)  # by file, for programs and their modules
    imports: dict[str, list[str]] = field(default_factory=dict)  # by program, direct or not
    importing: tuple[str, ...] = ()  # the phases that read the imports


def survey(config: Config, run: Run, stops: Mapping[str, Result]) -> Survey:
    """A file of which the reference gives no tree has no traits."""
    syntax = _syntax_phases(config)
    stopping = {result.phase for result in stops.values()}
    trees = [each for each in config.phases if each in syntax or (each.name in stopping and _is_tree(each))]
    if not trees:
        return Survey()
    names = [phase.name for phase in config.phases]
    later = names[names.index((syntax or trees)[0].name) + 1 :]
    taken = [each for each in run.results if each.reference_status is Status.OK]
    # The last phase short of running a program is the one that reads most of it.
    deepest = {each.file: each.phase for each in taken if config.phase(each.phase).format != "run"}
    accepted = sorted({each.file for each in taken} - stops.keys(), key=digest)[:MOST_ACCEPTED]

    found = Survey(importing=tuple(name for name in run.phases if name in later) or run.phases[-1:])
    with closing(Compiler(config, config.side("reference"))) as compiler:
        source = _Source(config, compiler)
        for file in (*stops, *accepted):
            phase = config.phase(deepest.get(file, trees[0].name))
            found.imports[file] = source.imports(file, phase, phase.name in later)
            found.own[file] = source.traits(file, trees)
        # What the reference loads for every program, as a prelude, the candidate may well do without.
        loaded = [set(each) for file, each in found.imports.items() if deepest.get(file) in found.importing]
        prelude = set.intersection(*loaded) if accepted and loaded else set()
        for modules in found.imports.values():
            modules[:] = [module for module in modules if module not in prelude]
            found.own |= {each: source.traits(each, syntax) for each in modules if each not in found.own}
    return found


def _is_tree(phase: Phase) -> bool:
    return phase.format in TREE_FORMATS


def _syntax_phases(config: Config) -> list[Phase]:
    trees = list(filter(_is_tree, config.phases))
    return [phase for phase in trees if phase.name == config.language.tree_phase] or trees


class _Source:
    def __init__(self, config: Config, compiler: Compiler) -> None:
        self._config, self._compiler = config, compiler
        self._store = Store(state_directory(config) / "cache", config.cache_mb * MEGABYTE)
        self._names: dict[str, str] = {}

    def traits(self, file: str, phases: Iterable[Phase]) -> Traits:
        found: dict[str, list[int]] = {}
        for phase in phases:
            if outcome := self._outcome(self._program(file), phase):
                found = self._read(outcome.stdout, phase) | found
        return found

    def imports(self, file: str, phase: Phase, is_after_parsing: bool) -> list[str]:
        """The sources that the reference was seen to read or, failing that, those that the profile names."""
        config, program = self._config, self._program(file)
        outcome = self._outcome(program, phase) if config.cache else None
        if outcome and (inputs := self._compiler.cache.inputs(outcome)):
            # The others were loaded by a warm server, before it knew the program.
            paths = [name for each in (inputs[0], inputs[-1]) for name, _ in each.files()]
        else:
            named = config.language.program_files(program, phase, config.roots) if is_after_parsing else None
            paths = [str(path) for path in named or () if path.is_file()]
        suffix = program.path.suffix
        return sorted({self._name(path) for path in paths if suffix and path.endswith(suffix)} - {file})

    def _name(self, path: str) -> str:
        if path not in self._names:
            self._names[path] = program_at(self._config, Path(path)).name
        return self._names[path]

    def _program(self, file: str) -> Program:
        return Program(absolute(self._config.project, file), file)

    def _outcome(self, program: Program, phase: Phase) -> Outcome | None:
        with suppress(PhasediffError, OSError):
            outcome = self._compiler.run(program, phase)
            return outcome if outcome.status is Status.OK else None
        return None

    def _read(self, dump: bytes, phase: Phase) -> dict[str, list[int]]:
        config = self._config
        how = file_digest(reader.__file__), config.language.name, vars(config.dialect), phase.format
        key = digest(how, sha256(dump).hexdigest())
        if config.cache and (kept := self._store.get(key)):
            return dict(json.loads(kept.stdout))
        try:
            lines = reader.traits_by_line(read_tree(dump, phase.format, config.language.dialect()))
        except (UnreadableError, PhasediffError):
            lines = {}
        found = {trait: sorted(numbers) for trait, numbers in lines.items()}
        if config.cache:
            self._store.put(key, Outcome(Status.OK, 0, json.dumps(found).encode()))
        return found
