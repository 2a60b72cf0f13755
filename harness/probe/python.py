"""A compiler in Python: coverage.py counts, and `ast` finds the slips."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import coverage
from coverage.python import PythonFileReporter

from phasediff.errors import PhasediffError
from phasediff.probe.model import FileLayout, bits
from phasediff.probe.python_slips import Finder

LIBRARY = Path(coverage.__file__).parent.parent
VERSION = coverage.__version__
_ERRORS = r"raise\b"


class _File:
    def __init__(self, path: Path, measurer: coverage.Coverage) -> None:
        self.reporter = PythonFileReporter(str(path), measurer)
        self.lines = {line: index for index, line in enumerate(sorted(self.reporter.lines()))}
        exits = self.reporter.exit_counts()
        arcs = sorted(arc for arc in self.reporter.arcs() if exits.get(arc[0], 0) > 1)
        self.branches = {arc: index for index, arc in enumerate(arcs)}


class Python:
    def __init__(self, files: Sequence[Path], errors: str | None) -> None:
        self._paths, self._errors = files, re.compile(errors or _ERRORS)

    def layouts(self) -> list[FileLayout]:
        layouts = []
        for path, file in zip(self._paths, self._files, strict=True):
            nodes = list(ast.walk(_parse(path)))
            functions = [
                (node.name, node.lineno, max(node.body[0].lineno, node.lineno + 1), node.end_lineno or 0)
                for node in nodes
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            ]
            # In `if x: raise y`, a line does not tell whether it ran.
            shared = {node.lineno for node in nodes if isinstance(node, ast.stmt) and hasattr(node, "body")}
            errors = {
                node.lineno
                for node in nodes
                if isinstance(node, ast.Raise | ast.Expr | ast.Return)
                and self._errors.match(ast.unparse(node))
            }
            sites: list[tuple[int, int, int | None]] = [
                (line, line, None) for line in sorted(errors - shared)
            ]
            forks = [arc[0] for arc in file.branches]
            layouts.append(FileLayout(list(file.lines), forks, functions, sites, list(_loading(nodes[0]))))
        return layouts

    def covered(self, report: str) -> Iterator[tuple[int, int, int]]:
        """Each file's index, lines and branches."""
        for entry in report.split():
            index, _, listed = entry.partition(":")
            file = self._files[int(index)]
            numbers = [int(number) for number in listed.split(",") if number]
            lines = file.reporter.translate_lines({number for number in numbers if number > 0})
            arcs = file.reporter.translate_arcs(zip(numbers[::2], numbers[1::2], strict=True))
            yield (
                int(index),
                bits(file.lines[line] for line in lines & file.lines.keys()),
                bits(file.branches[arc] for arc in arcs & file.branches.keys()),
            )

    def instrument(self, directory: Path) -> dict[str, Any]:
        marks, slips = 2, []
        for index, path in enumerate(self._paths):
            finder = Finder(path.read_bytes(), _parse(path), self._errors, marks)
            (directory / str(index)).write_bytes(finder.instrumented())
            marks = finder.marks
            slips.append(finder.slips)
        return {"marks": marks, "slips": slips}

    @cached_property
    def _files(self) -> list[_File]:
        measurer = coverage.Coverage(data_file=None, config_file=False)
        measurer.clear_exclude()  # a port needs what `# pragma: no cover` hides, too
        for path in self._paths:
            _parse(path)
        return [_File(path, measurer) for path in self._paths]


def _loading(scope: ast.AST) -> Iterator[int]:
    for statement in getattr(scope, "body", ()):
        yield from (node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        if isinstance(statement, ast.ClassDef):
            yield from _loading(statement)


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_text(encoding="utf-8-sig"))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise PhasediffError(
            f"cannot read {path} as UTF-8 source for phasediff's own Python: {error}"
        ) from None
