"""How a command shows its progress and ends on a run."""

from __future__ import annotations

import os
import sys
import time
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

SECONDS_BETWEEN_LINES = 60


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar that vanishes when the work ends or, where there is no terminal, a line now and then."""
    if not sys.stderr.isatty():
        yield progress_lines(SECONDS_BETWEEN_LINES)
        return

    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, refresh=done % max(total // 200, 1) == 0
        )


def progress_lines(seconds_between: float) -> Progress:
    last_line = time.monotonic()

    def tell(done: int, total: int) -> None:
        nonlocal last_line
        if done < total and time.monotonic() - last_line >= seconds_between:
            last_line = time.monotonic()
            click.echo(f"{done:,} of {total:,} done", err=True)

    return tell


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
