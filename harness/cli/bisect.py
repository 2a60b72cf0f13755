import sys
from dataclasses import replace
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import click

from phasediff.bisect import bisect as run_bisect
from phasediff.bisect import describe_commit, find_history
from phasediff.cli.options import Json, Phases, argument, command, option
from phasediff.config.load import absolute
from phasediff.config.phases import read_template
from phasediff.config.settings import Config
from phasediff.config.table import Table
from phasediff.model import SideName
from phasediff.reduce.inputs import read_input
from phasediff.reports.publish import write_report
from phasediff.text import inert, one_line


@command
def bisect(
    file: Annotated[Path, argument()],
    good: Annotated[str, option("A commit at which FILE does not fail this way.", "REV", required=True)],
    bad: Annotated[str, option("A later one at which it does.", "REV", default="HEAD")],
    side: Annotated[SideName | None, option("Whose history it is; the candidate's by default.")],
    repo: Annotated[
        Path | None, option("The repository; by default the one that holds the compiler.", "DIR")
    ],
    build: Annotated[str | None, option("Build each commit with this instead of the side's `build`.", "CMD")],
    cause: Annotated[str | None, option("The cause to find; by default the first that --good lacks.", "ID")],
    json: Json,
    config: Config,
    phases: Phases,
) -> None:
    """Find the compiler commit that introduced a divergence.

    Your checkout is left alone, and commits that do not build are skipped.
    """
    config.select(phases)
    sample = read_input(config, absolute(Path.cwd(), file)).sample
    history = find_history(config, good, bad, side, repo)
    if words := read_template(Table({"build": build}, "the flags", "--"), "build", None):
        built: dict[str, Any] = {history.side: replace(config.side(history.side), build=words)}
        config = replace(config, **built)

    def report(commit: str, verdict: str) -> None:
        click.echo(inert(f"{describe_commit(history, commit)} -> {one_line(verdict, 300)}"), err=True)

    click.echo(inert(f"bisecting the {history.side} in {history.repository}"), err=True)
    found = run_bisect(config, history, sample, phases=phases, cause=cause, report=report)
    is_certain = len(found.commits) == 1
    if json:
        data = {"version": 1, "cause": found.cause.id, "phase": found.cause.phase, "title": found.cause.title}
        commits = {"commit": found.commits[0] if is_certain else None, "suspects": found.commits}
        write_report(json, dumps({**data, **commits, "skipped": found.skipped}, indent=1) + "\n")
    click.echo(
        "first bad commit:" if is_certain else "commits were skipped; the first bad one is among these:"
    )
    for commit in found.commits:
        click.echo(inert(f"  {commit} {describe_commit(history, commit).partition(' ')[2]}"))
    sys.exit(0 if is_certain else 1)
