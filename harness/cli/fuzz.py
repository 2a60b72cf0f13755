import sys
from typing import Annotated

import click

from phasediff.campaign import page, report
from phasediff.campaign.progress import parse_duration
from phasediff.campaign.start import default_store, make_plan, run_campaign
from phasediff.campaign.store import open_store
from phasediff.cli import INTERRUPTED
from phasediff.cli.findings import StoreDirectory
from phasediff.cli.options import Html, Jobs, Json, Phases, command, option
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError

_HAZARDS = "Report known hazards even where both compilers share them, or never generate them."


@command
def fuzz(
    time: Annotated[str, option("How long to search: 90s, 10m, 8h.", default="10m")],
    directory: StoreDirectory,
    json: Json,
    html: Html,
    config: Config,
    phases: Phases,
    jobs: Jobs,
    scheduler: Annotated[str | None, option("Run on the workers of this dask scheduler.", "ADDRESS")],
    sources: Annotated[tuple[str, ...], option("Only this source; repeatable.", "NAME", "--source")],
    hazards: Annotated[bool | None, option(_HAZARDS, None, "--hazards/--no-hazards", default=None)],
    programs: Annotated[int | None, option("Stop after this many.", "N", type=click.IntRange(min=1))],
    seed: Annotated[int | None, option("The seed of the next program.", "S", type=click.IntRange(min=0))],
    since: Annotated[
        str | None, option("Aim at the compiler's lines that changed since this commit.", "REV")
    ],
    no_steering: Annotated[bool, option("Do not measure the compiler's branches.")],
) -> None:
    """Run or resume a fuzzing campaign."""
    seconds = parse_duration(time)
    plan = make_plan(config, phases, sources, hazards, steers=not no_steering, since=since)
    with open_store(directory or default_store(plan.config), create=True) as store:
        campaign = run_campaign(
            plan, store, seconds, jobs=jobs, scheduler=scheduler, seed=seed, programs=programs
        )
        page.write_files(store, json, html)
        click.echo(report.listing(store))
        if status := report.exit_status(store):
            sys.exit(status)
        if campaign.stopping:
            sys.exit(INTERRUPTED)
        if doubt := campaign.doubt:
            raise PhasediffError(doubt)
