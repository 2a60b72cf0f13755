"""A compiler in Ruby: `Coverage` counts, and Prism finds the slips. Both run under its own interpreter."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from phasediff.config.settings import Limits
from phasediff.errors import PhasediffError
from phasediff.probe.agent import AGENTS, script_of
from phasediff.probe.model import FileLayout
from phasediff.running.compiler import Compiler
from phasediff.system.process import run_process
from phasediff.text import excerpt

_ERRORS = r"(raise|fail|abort)\b"


class Ruby:
    def __init__(self, compiler: Compiler, files: Sequence[Path], errors: str | None) -> None:
        self._compiler, self._files, self._errors = compiler, files, errors or _ERRORS

    def layouts(self) -> list[FileLayout]:
        return [
            FileLayout(
                file["lines"],
                [line for line, _, _ in file["branches"]],
                # The line of `def` runs when the file is loaded.
                [(name, line, line + 1, last) for name, line, last in file["functions"]],
                [_error_site(site, file["branches"]) for site in file["errors"]],
                _loading(file),
            )
            for file in self._ask("survey.rb")
        ]

    def covered(self, report: str) -> Iterator[tuple[int, int, int]]:
        """Each file's index, lines and branches."""
        for entry in report.split():
            index, lines, branches = entry.split(":")
            yield int(index), int(lines, 16), int(branches, 16)

    def instrument(self, directory: Path) -> dict[str, Any]:
        found: dict[str, Any] = self._ask("slips.rb", str(directory))
        return found

    def _ask(self, script: str, *words: str) -> Any:
        compiler = self._compiler
        command = [script_of(compiler).interpreter[0], str(AGENTS / script), *words, self._errors]
        finished = run_process([*command, *self._files], cwd=AGENTS, env=compiler.env, limits=Limits(600))
        if not finished.succeeded:
            raise PhasediffError(
                f"cannot read the {compiler.side.name}'s source: {excerpt(finished.stderr, 3)}"
            )
        return json.loads(finished.stdout)


def _loading(file: dict[str, Any]) -> list[int]:
    spans = [(line + 1, last) for _, line, last in file["functions"]]
    spans += [(max(arm[0], line + 1), arm[2]) for line, arm, fork in file["branches"] if arm != fork]
    return sorted(set(file["lines"]).difference(*(range(first, last + 1) for first, last in spans)))


def _error_site(site: list[int], branches: list[Any]) -> tuple[int, int, int | None]:
    """`raise x if y` shares its line with the condition, so only its branch tells whether it ran."""
    line, column, statement = site
    around = [
        (arm[:2], index, fork[0])
        for index, (_, arm, fork) in enumerate(branches)
        if arm != fork and arm[:2] <= [line, column] < arm[2:]
    ]
    start, index, fork_line = max(around, default=([0], 0, 0))
    shares_line = start[0] == line or fork_line == statement
    return line, statement, index if shares_line else None
