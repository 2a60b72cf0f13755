"""Options that several commands share."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from phasediff.config.load import Flags
from phasediff.reports.publish import Reports

Command = Callable[..., Any]
PATH = click.Path(path_type=Path)
OUTPUT_FILE = click.Path(path_type=Path, dir_okay=False)


def _bundle(
    keyword: str, bundle: type, *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """A decorator that adds the options, and hands their values over as one dataclass."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**values: Any) -> Any:
            together = bundle(**{field.name: values.pop(field.name) for field in fields(bundle)})
            if isinstance(together, Reports):
                together.clear(keep=_paths_among(values.values()))
            return command(**values, **{keyword: together})

        decorated: Command = bundled
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _paths_among(values: Iterable[object]) -> list[Path]:
    """A command's inputs, which a report may replace only once they are read."""
    flat = [each for value in values for each in (value if isinstance(value, tuple) else (value,))]
    return [value for value in flat if isinstance(value, Path)]


def _jobs(context: click.Context, parameter: click.Parameter, value: str) -> int:
    if value == "auto":
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not value.isdecimal():
        raise click.BadParameter(f"{value!r} is neither a number nor 'auto'")
    return max(int(value), 1)


config_options = _bundle(
    "flags",
    Flags,
    click.option(
        "--config", type=PATH, metavar="FILE", help="Read this instead of the nearest phasediff.toml."
    ),
    click.option("--language", metavar="NAME", help="The language profile, such as milktea."),
    click.option("--reference", metavar="CMD", help="The trusted compiler."),
    click.option("--candidate", metavar="CMD", help="The compiler under test."),
    click.option("--root", "roots", type=PATH, multiple=True, metavar="DIR", help="Add a module root."),
    click.option("--timeout", type=float, metavar="SECONDS", help="The limit for one compiler call."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached outcomes."),
    click.option("--no-warm", is_flag=True, help="Start a new process for every call."),
    click.option(
        "--replay", type=PATH, metavar="FILE", help="Take the reference's outcomes from a recording."
    ),
)
report_options = _bundle(
    "reports",
    Reports,
    click.option("--json", type=OUTPUT_FILE, metavar="FILE", help="Write the results as JSON."),
    click.option("--html", type=OUTPUT_FILE, metavar="FILE", help="Write a self-contained HTML report."),
    click.option("--markdown", type=OUTPUT_FILE, metavar="FILE", help="Write a Markdown summary."),
    click.option("--junit", type=OUTPUT_FILE, metavar="FILE", help="Write JUnit XML."),
    click.option("--annotations", is_flag=True, help="Print annotations for GitHub Actions."),
    click.option("-v", "--verbose", is_flag=True, help="Show every cause in full."),
)
phase_option = click.option(
    "--phase", "phases", multiple=True, metavar="P", help="Only this phase; repeatable."
)
jobs_option = click.option(
    "-n",
    "--jobs",
    default="auto",
    callback=_jobs,
    metavar="JOBS",
    help="Worker processes; one for each core by default.",
)
