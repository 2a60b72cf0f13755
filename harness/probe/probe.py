"""Measures what one side's compiler runs for a program."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phasediff.config.corpus import find_programs, skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, SideName, Status
from phasediff.probe.agent import AGENTS, Agent, script_of
from phasediff.probe.lcov import Lcov, read_report
from phasediff.probe.model import FileLayout, Infection, Layout, Reach, Slip, Slips
from phasediff.probe.ruby import Ruby
from phasediff.probe.source import counted_files, sample_reports, script_files, source_setting
from phasediff.running.compiler import Compiler
from phasediff.system.digests import digest, file_digest
from phasediff.system.janitor import scratch_directory
from phasediff.system.state import locked, state_directory, write_atomically
from phasediff.text import excerpt

if TYPE_CHECKING:
    from phasediff.probe.python import Python

_PLANS_KEPT = 4
_FINDERS = ("agents/*.rb", "ruby.py", "python*.py")  # what they found is kept in a plan


class Probe:
    """It may be called from several threads. Each process needs its own, and all number places alike.

    Unless the configuration or the profile names the source, `samples` (by default the corpus) are run to
    see what the compiler loads.
    """

    def __init__(self, config: Config, side: SideName = "reference", samples: Sequence[Program] = ()) -> None:
        self.config = config
        self.compiler = Compiler(config, replace(config.side(side), recording=None))
        if not self.compiler.side.command:
            raise PhasediffError("a recording cannot be measured: set `command` under [reference]")
        self._lock = threading.RLock()
        self._agents: dict[str, Agent] = {}
        self._is_closed = False
        try:
            self.compiler.prepare()
            self._find_source(samples)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Probe:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self.compiler.close()
        for agent in list(self._agents.values()):
            agent.close()

    @cached_property
    def layout(self) -> Layout:
        found = self._remembered("layout.json", self._runtime.layouts)
        return Layout(zip(self.files, (FileLayout(*file) for file in found), strict=True))

    @cached_property
    def slips(self) -> Slips:
        """Every one that can be made, in a fixed order."""
        files = self._remembered("slips.json", self._instrument)
        rows: list[Any] = [
            (name, *row) for name, found in zip(self.files, files, strict=True) for row in found
        ]
        return Slips(Slip(number, *row) for number, row in enumerate(rows))

    def phases_for(self, program: Program, phases: Sequence[Phase] = ()) -> list[Phase]:
        """Those of `phases`, by default of all, that are not skipped for it."""
        return [
            phase for phase in phases or self.config.phases if not skip_reason(self.config, program, phase)
        ]

    def reach(self, program: Program, phase: Phase, *, cached: bool = True) -> tuple[Outcome, Reach]:
        """Empty if the call was killed. A `run` phase only builds the program."""
        layout = self.layout
        mode = "lcov" if isinstance(self._runtime, Lcov) else "cover"
        outcome, reports = self.agent(mode).run(program, phase, cached=cached)
        lines = branches = 0
        for report in reports:
            for index, own_lines, own_branches in self._runtime.covered(report):
                lines |= own_lines << layout.starts[index][0]
                branches |= own_branches << layout.starts[index][1]
        return outcome, layout.reach(lines, branches)

    def infection(self, program: Program, phase: Phase, *, cached: bool = True) -> tuple[Outcome, Infection]:
        """Empty if the call was killed. A `run` phase only builds the program."""
        slips = self.slips
        outcome, reports = self.agent("infect").run(program, phase, cached=cached)
        marks = 0
        for report in reports:
            marks |= int(report, 16) | 1  # the first mark stands for the sites that could not be marked
        return outcome, Infection(slips, marks, output_digest(outcome), len(outcome.stdout))

    def files_read(self) -> dict[str, str]:
        """The path and digest of each file that a `cached` call was seen to read."""
        return {path: found for agent in self._agents.values() for path, found in agent.files_read().items()}

    def require_unedited(self) -> None:
        """An edit renumbers places and moves slips, so call this before trusting a long measurement."""
        if self._read_contents() != self._contents:
            raise PhasediffError(f"the {self.compiler.side.name} was edited while it was measured; try again")

    def require_understood(self, outcome: Outcome, phase: Phase) -> None:
        """A compiler that only printed its usage would seem to have been measured."""
        if outcome.status is Status.USAGE:
            said = excerpt(outcome.stderr or outcome.stdout)
            raise PhasediffError(f"the {self.compiler.side.name} cannot run the {phase.name} phase:\n{said}")

    @contextmanager
    def written(self, text: str | bytes, name: str = "") -> Iterator[Program]:
        """A program that lasts as long as the block. Measure it with `cached=False`."""
        with scratch_directory() as directory:
            path = directory / (name or f"main{self.config.suffix}")
            path.write_bytes(text.encode() if isinstance(text, str) else text)
            yield Program(path, path.name, (directory,))

    def agent(self, mode: str) -> Agent:
        if self._is_closed:  # this is what stops other threads after Ctrl-C
            raise PhasediffError("the measurement was stopped")
        with self._lock:
            if mode not in self._agents:
                self._agents[mode] = Agent(self.compiler, mode, None if mode == "lcov" else self.plan)
            return self._agents[mode]

    def _find_source(self, samples: Sequence[Program]) -> None:
        compiler, project = self.compiler, self.config.project
        source = source_setting(compiler)
        self._runtime: Ruby | Python | Lcov
        if source.lcov:
            reports = sample_reports(self.agent("lcov"), compiler, samples or find_programs(self.config))
            records = {
                path: found for report in reports for path, found in read_report(report, project).items()
            }
            own = [path for path in records if source.include or not path.is_relative_to("/usr/include")]
            paths = counted_files(compiler, source, own)
            self._runtime = Lcov(records, paths, project, source.errors)
            tool: object = self._runtime.layouts()
        else:
            script = script_of(compiler)
            paths = script_files(
                compiler, source, samples or (() if source.include else find_programs(self.config))
            )
            if script.runtime == "ruby":
                self._runtime, tool = Ruby(compiler, paths, source.errors), file_digest(script.interpreter[0])
            else:
                from phasediff.probe import python

                self._runtime = python.Python(paths, source.errors)
                tool = (sys.version, python.VERSION, str(python.LIBRARY))
        home = compiler.side.home or self.config.language.compiler_home(compiler.command)
        bases = [base.resolve() for base in (home, project) if base]
        # Each source file by the name that reports give it.
        self.files = {_name(path, bases): path for path in paths}
        ours = sorted(path for pattern in _FINDERS for path in AGENTS.parent.glob(pattern))
        self._contents = contents = self._read_contents()
        # Sets measured by two probes can be compared only if this is the same.
        self.version = digest(contents, source.errors, repr(tool), list(map(file_digest, ours)))[:24]

    def _read_contents(self) -> list[tuple[str, str, str]]:
        return [(name, str(path), file_digest(path)) for name, path in self.files.items()]

    @cached_property
    def plan(self) -> Path:
        """The directory from which agents learn what to look at."""
        plans = state_directory(self.config) / "probe"
        plan = plans / self.version
        plan.mkdir(parents=True, exist_ok=True)
        with locked(plans / ".lock"):
            if not (plan / "files").exists():
                if not isinstance(self._runtime, Ruby | Lcov):
                    from phasediff.probe.python import LIBRARY

                    write_atomically(plan / "library", bytes(LIBRARY))
                write_atomically(plan / "files", b"\0".join(map(bytes, self.files.values())))
            os.utime(plan)
            for old in sorted(plans.glob("[!.]*"), key=lambda path: path.stat().st_mtime)[:-_PLANS_KEPT]:
                shutil.rmtree(old, ignore_errors=True)
        return plan

    def _instrument(self) -> Any:
        if isinstance(self._runtime, Lcov):
            raise PhasediffError(
                f"slips can be made only in Ruby and Python, and the {self.compiler.side.name} is measured"
                " through `lcov`. `phasediff coverage` works on it."
            )
        found = self._runtime.instrument(self.plan)
        write_atomically(self.plan / "marks", b"%d" % found["marks"])
        return found["slips"]

    def _remembered(self, name: str, find: Callable[[], Any]) -> Any:
        with self._lock, locked(self.plan / ".lock"):
            try:
                return json.loads((self.plan / name).read_bytes())
            except (OSError, ValueError):
                found = find()
                write_atomically(self.plan / name, json.dumps(found).encode())
                return found


def output_digest(outcome: Outcome) -> str:
    header = f"{outcome.status} {outcome.exit_code} {len(outcome.stdout)} ".encode()
    return hashlib.sha256(header + outcome.stdout + outcome.stderr).hexdigest()


def _name(path: Path, bases: Sequence[Path]) -> str:
    return next((str(path.relative_to(base)) for base in bases if path.is_relative_to(base)), str(path))
