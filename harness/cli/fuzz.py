from __future__ import annotations

import sys
from pathlib import Path

import click

from phasediff.campaign import report
from phasediff.campaign.progress import parse_duration
from phasediff.campaign.start import default_store, make_plan, run_campaign
from phasediff.campaign.store import open_store
from phasediff.cli import INTERRUPTED
from phasediff.cli.findings import store_options
from phasediff.cli.options import config_options, jobs_option, phase_option
from phasediff.config.load import Flags, load_config
from phasediff.errors import PhasediffError


@click.command()
@click.option(
    "--time", "duration", default="10m", show_default=True, help="How long to search: 90s, 10m, 8h."
)
@store_options
@config_options
@phase_option
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this dask scheduler.")
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Only this source; repeatable.")
@click.option(
    "--hazards/--no-hazards",
    default=None,
    help="Report known hazards even where both compilers share them, or never generate them.",
)
@click.option("--programs", type=click.IntRange(min=1), metavar="N", help="Stop after this many.")
@click.option("--seed", type=click.IntRange(min=0), metavar="S", help="The seed of the next program.")
def fuzz(
    duration: str,
    directory: Path | None,
    json: Path | None,
    html: Path | None,
    flags: Flags,
    phases: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
    sources: tuple[str, ...],
    hazards: bool | None,
    programs: int | None,
    seed: int | None,
) -> None:
    """Run or resume a fuzzing campaign."""
    seconds = parse_duration(duration)
    plan = make_plan(load_config(flags), phases, sources, hazards)
    with open_store(directory or default_store(plan.config), create=True) as store:
        campaign = run_campaign(
            plan, store, seconds, jobs=jobs, scheduler=scheduler, seed=seed, programs=programs
        )
        report.write_files(store, json, html)
        click.echo(report.listing(store))
        if status := report.exit_status(store):
            sys.exit(status)
        if campaign.stopping:
            sys.exit(INTERRUPTED)
        if doubt := campaign.doubt:
            raise PhasediffError(doubt)
