from __future__ import annotations

import sys
from dataclasses import replace
from json import dumps
from pathlib import Path

import click

from phasediff.bisect import bisect as run_bisect
from phasediff.bisect import describe_commit, find_history
from phasediff.cli.options import OUTPUT_FILE, PATH, config_options, phase_option
from phasediff.config.load import Flags, absolute, load_config
from phasediff.config.phases import read_template
from phasediff.config.table import Table
from phasediff.model import SIDES, SideName
from phasediff.reduce.inputs import read_input
from phasediff.reports.publish import write_report
from phasediff.text import inert, one_line


@click.command()
@click.argument("file", type=PATH)
@click.option("--good", required=True, metavar="REV", help="A commit at which FILE does not fail this way.")
@click.option("--bad", default="HEAD", show_default=True, metavar="REV", help="A later one at which it does.")
@click.option("--side", type=click.Choice(SIDES), help="Whose history it is; the candidate's by default.")
@click.option(
    "--repo", type=PATH, metavar="DIR", help="The repository; by default the one that holds the compiler."
)
@click.option("--build", metavar="CMD", help="Build each commit with this instead of the side's `build`.")
@click.option("--cause", metavar="ID", help="The cause to look for; by default the first that --good lacks.")
@click.option("--json", type=OUTPUT_FILE, metavar="FILE", help="Write the result as JSON.")
@config_options
@phase_option
def bisect(
    file: Path,
    good: str,
    bad: str,
    side: SideName | None,
    repo: Path | None,
    build: str | None,
    cause: str | None,
    json: Path | None,
    flags: Flags,
    phases: tuple[str, ...],
) -> None:
    """Find the compiler commit that introduced a divergence.

    Your checkout is left alone, and commits that do not build are skipped.
    """
    config = load_config(flags)
    config.select(phases)
    sample = read_input(config, absolute(Path.cwd(), file)).sample
    history = find_history(config, good, bad, side, repo)
    if words := read_template(Table({"build": build}, "the flags", "--"), "build", None):
        built = replace(config.side(history.side), build=words)
        config = (
            replace(config, reference=built)
            if built.name == "reference"
            else replace(config, candidate=built)
        )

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
