"""What one pytest process knows about the project it runs in."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from phasediff.config.corpus import CorpusIndex, find_programs, program_at, programs_at
from phasediff.config.load import Flags, absolute, load_config
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.model import Program
from phasediff.plugin.options import option
from phasediff.plugin.workers import briefing, starting_directory
from phasediff.suite.gates import in_shard, parse_shard
from phasediff.suite.ledger import Ledger
from phasediff.suite.schedule import load_timings

if TYPE_CHECKING:
    from phasediff.compare.engine import Engine

_PROJECT = pytest.StashKey["Project"]()


class Project:
    """Whatever can be wrong is found on creation, so that xdist reports it once, before it starts workers."""

    def __init__(self, pytest_config: pytest.Config, config: Config) -> None:
        self.config = config
        self._add_cleanup = pytest_config.add_cleanup
        self.briefing = briefing(pytest_config)
        self.named_phases = tuple(option(pytest_config, "phase") or ())
        self.phases = config.select(self.named_phases)
        shard = option(pytest_config, "shard")
        self.shard = parse_shard(shard) if shard else None
        self.ledger = None if option(pytest_config, "no-ledger") else Ledger.load(config.ledger)

        typed = pytest_config.args if pytest_config.args_source is pytest.Config.ArgsSource.ARGS else []
        paths = [absolute(pytest_config.invocation_params.dir, arg.partition("::")[0]) for arg in typed]
        directories = [path for path in paths if path.is_dir()]
        self.whole_corpus = not paths or any(map(self._index.holds_project, directories))
        # Those named on the command line are collected by pytest itself, which understands `file::phase`.
        self.named_files = {
            path: program_at(config, self._index.spelling(path))
            for path in paths
            if path.is_file() and self._is_program(path)
        }
        self.before_sharding = self._programs(directories)
        named = {program.path for program in self.named_files.values()}
        if paths:
            self._index.check_if_whole(named | {program.path for program in self.before_sharding})
        self.programs = [
            program
            for program in self.before_sharding
            if program.path not in named and in_shard(program.name, self.shard)
        ]
        if option(pytest_config, "fuzz") and not (config.reference and config.candidate):
            self.programs = []  # one compiler can be fuzzed, though not compared
        if self.programs or self.named_files:
            config.side("reference"), config.side("candidate")  # each raises if it is not configured

    @cached_property
    def engine(self) -> Engine:
        """Made on demand: xdist's controller compares nothing, and is spared the import."""
        from phasediff.compare.engine import Engine

        engine = Engine(self.config)
        self._add_cleanup(engine.close)
        return engine

    @cached_property
    def timings(self) -> dict[str, float]:
        """Read once, since every worker must order its items alike."""
        return load_timings(self.config)

    def compiler_digests(self) -> dict[str, str]:
        from phasediff.suite.shards import compiler_digests

        return compiler_digests(self.engine.compilers.values()) if "engine" in vars(self) else {}

    def _programs(self, directories: list[Path]) -> list[Program]:
        if self.config.corpus and self.whole_corpus:
            return find_programs(self.config)
        if self.config.corpus and directories:
            files = {file for directory in directories for file in self._index.under(directory)}
        elif self.config.file is None:
            files = {file for directory in directories for file in self._index.sources_under(directory)}
        else:
            files = set()
        return programs_at(self.config, files)

    @cached_property
    def _index(self) -> CorpusIndex:
        return CorpusIndex(self.config)

    def _is_program(self, path: Path) -> bool:
        suffixes = {self.config.language.suffix, *(Path(pattern).suffix for pattern in self.config.corpus)}
        return path.suffix in suffixes - {"", ".py"} or self._index.spelling(path) in self._index.files


def open_project(pytest_config: pytest.Config, flags: Flags) -> Project:
    config = load_config(flags, starting_directory(pytest_config))
    if hasattr(pytest_config, "workerinput"):
        told = briefing(pytest_config)
        if not told or told.phases != [phase.name for phase in config.phases]:
            raise PhasediffError(f"a worker's configuration, in {config.project}, is not the controller's")
        from phasediff.system.janitor import end_with_parent

        config = replace(config, run_id=told.run_id)
        end_with_parent()
    return pytest_config.stash.setdefault(_PROJECT, Project(pytest_config, config))


def project(pytest_config: pytest.Config) -> Project | None:
    return pytest_config.stash.get(_PROJECT, None)


def the_project(pytest_config: pytest.Config) -> Project:
    """For sub-plugins, which are registered only where there is one."""
    return pytest_config.stash[_PROJECT]
