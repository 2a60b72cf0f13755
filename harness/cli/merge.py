from __future__ import annotations

from pathlib import Path

import click

from phasediff.cli.options import PATH, report_options
from phasediff.cli.output import finish
from phasediff.config.load import find_config
from phasediff.reports.data import load_run
from phasediff.reports.publish import Reports
from phasediff.suite.merge import merge_runs


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@report_options
def merge(files: tuple[Path, ...], reports: Reports) -> None:
    """Join the JSON reports of shards or phases, and report on the whole as `check` would."""
    run = merge_runs([(str(file), load_run(file)) for file in files])
    configuration = find_config(Path.cwd())
    finish(run, reports, configuration.parent if configuration else Path.cwd())
