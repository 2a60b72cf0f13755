"""How a command shows its progress and ends on a run."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

from phasediff.config.settings import Config
from phasediff.reports.publish import Reports
from phasediff.suite.check import Progress, exit_status
from phasediff.suite.gates import min_measures, weaknesses
from phasediff.suite.run import Measure, Run


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar that vanishes when the work ends, and nothing where there is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return

    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, refresh=done % max(total // 200, 1) == 0
        )


def hold_to_minimums(config: Config, measures: list[Measure]) -> None:
    """Ends the command with 1 if what it has just measured is less than the configuration asks."""
    taken = {measure.name for measure in measures}
    for failure in weaknesses(measures, [each for each in min_measures(config) if each[0] in taken]):
        click.echo(f"FAILED: {failure}")
        sys.exit(1)


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(run: Run, reports: Reports, project: Path) -> None:
    """Print the report and write the files."""
    click.echo(reports.text(run, project, in_colour()))
    reports.write(run)


def finish(run: Run, reports: Reports, project: Path) -> NoReturn:
    show(run, reports, project)
    sys.exit(exit_status(run))
