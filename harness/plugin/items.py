"""One pytest item for each program and phase."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from phasediff.config.settings import Phase
from phasediff.model import Program, Result
from phasediff.plugin.project import the_project
from phasediff.text import inert, one_line


def marker_names(phase: Phase) -> list[str]:
    """`emit-c` is also `emit_c`, which `@pytest.mark.` can spell."""
    return list(dict.fromkeys([phase.name, phase.name.replace("-", "_")]))


@cache
def _markers(*names: str) -> list[pytest.MarkDecorator]:
    return [getattr(pytest.mark, name) for name in ("phasediff", *names)]


class ComparisonFailed(Exception):
    pass


class ProgramFile(pytest.File):
    program: Program

    @classmethod
    def of(cls, parent: pytest.Collector, program: Program, typed: Path | None = None) -> ProgramFile:
        """pytest matches a file on its command line by the path as it was `typed`."""
        root = parent.config.rootpath
        told = the_project(parent.config).briefing
        if Path(program.name).is_absolute():
            name = os.path.relpath(program.path, root) if program.path.is_relative_to(root) else program.name
        elif told:
            name = os.path.normpath(Path(told.project_from_root, program.name))
        else:
            name = os.path.relpath(program.path, root)
        # pytest prints an id as it is, and splits it at "::".
        name = inert(one_line(name, 4096)).replace("::", r"\x3a\x3a")
        collector = cls.from_parent(parent, path=typed or program.path, name=name, nodeid=name)
        collector.program = program
        return collector

    def collect(self) -> Iterator[PhaseItem]:
        for phase in the_project(self.config).config.phases:
            yield PhaseItem.from_parent(self, name=phase.name, program=self.program, phase=phase)


class PhaseItem(pytest.Item):
    def __init__(self, *, program: Program, phase: Phase, **node: Any) -> None:
        super().__init__(**node)
        self.program = program
        self.phase = phase
        self.result: Result | None = None
        for marker in _markers(*marker_names(phase)):
            self.add_marker(marker)

    def runtest(self) -> None:
        project = the_project(self.config)
        result = project.engine.compare(self.program, self.phase)
        self.result = project.ledger.apply(result) if project.ledger else result
        if not self.result.verdict.passes:
            raise ComparisonFailed(self.result.summary)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if self.result is None or not isinstance(excinfo.value, ComparisonFailed):
            return super().repr_failure(excinfo, style)

        from phasediff.reports.terminal import describe

        return describe(self.result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.phase.name
