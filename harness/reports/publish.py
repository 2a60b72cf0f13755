"""Writes the reports that the user asked for, the same from pytest as from a command."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.suite.run import Run

_WRITERS = {"json": "data", "junit": "junit", "markdown": "markdown", "html": "html"}


@dataclass(frozen=True)
class Reports:
    json: Path | None = None
    html: Path | None = None
    markdown: Path | None = None
    junit: Path | None = None
    annotations: bool = False
    verbose: bool = False

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.json, self.html, self.markdown, self.junit) if path]

    def text(self, run: Run, project: Path, colour: bool) -> str:
        """What the terminal shows."""
        from phasediff.reports.terminal import render

        parts = [render(run, verbose=self.verbose, colour=colour)]
        if self.annotations:
            from phasediff.reports.github import annotations

            parts.append(annotations(run, project))
        return "\n".join(part.rstrip("\n") for part in parts if part)

    def clear(self, keep: Iterable[Path] = ()) -> None:
        """Call before a run, so that one that never finishes leaves no earlier report to pass for its own."""
        kept = {os.path.realpath(path) for path in keep}
        for path in self.files:
            # What cannot be removed cannot be written either, and `write` will say so.
            with contextlib.suppress(OSError):
                if path.is_file() and path.stat().st_size and os.path.realpath(path) not in kept:
                    if path.is_symlink() or not os.access(path.parent, os.W_OK):
                        os.truncate(path, 0)
                    else:
                        path.unlink()

    def write(self, run: Run) -> None:
        write_reports(run, json=self.json, html=self.html, markdown=self.markdown, junit=self.junit)


def write_reports(run: Run, **paths: Path | None) -> None:
    """Each keyword names a format. Its writer is imported only if it is wanted, for a quick start."""
    for name, module in _WRITERS.items():
        if path := paths.pop(name, None):
            write_report(path, getattr(import_module(f"phasediff.reports.{module}"), f"to_{name}")(run))
    if paths:
        raise TypeError(f"no such format: {', '.join(paths)}")


def write_report(path: Path, text: str) -> None:
    """Written in place, so that the path may be /dev/stdout or a file that a CI runner holds open."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise PhasediffError(f"cannot write {path}: {error.strerror}") from None
