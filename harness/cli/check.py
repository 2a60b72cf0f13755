from __future__ import annotations

from pathlib import Path

import click

from phasediff.cli.options import PATH, config_options, jobs_option, phase_option, report_options
from phasediff.cli.output import finish, progress_bar
from phasediff.config.load import Flags, load_config
from phasediff.reports.publish import Reports
from phasediff.suite.check import check as run_check
from phasediff.suite.gates import parse_shard


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@config_options
@phase_option
@jobs_option
@click.option("--shard", metavar="I/N", help="Run the Ith of N parts of the corpus.")
@click.option("--no-ledger", is_flag=True, help="Show known gaps as the failures they are.")
@report_options
def check(
    paths: tuple[Path, ...],
    flags: Flags,
    phases: tuple[str, ...],
    jobs: int,
    shard: str | None,
    no_ledger: bool,
    reports: Reports,
) -> None:
    """Compare the two compilers on the corpus, or on PATHS."""
    config = load_config(flags)
    part = parse_shard(shard) if shard else None
    with progress_bar() as progress:
        run = run_check(config, paths, phases, jobs, part, not no_ledger, progress, bool(reports.json))
    finish(run, reports, config.project)
