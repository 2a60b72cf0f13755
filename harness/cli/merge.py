from pathlib import Path
from typing import Annotated

from phasediff.cli.options import argument, command
from phasediff.cli.output import finish
from phasediff.config.load import find_config
from phasediff.reports.data import load_run
from phasediff.reports.publish import Reports
from phasediff.suite.merge import merge_runs


@command
def merge(files: Annotated[tuple[Path, ...], argument(required=True)], reports: Reports) -> None:
    """Join the JSON reports of shards or phases, and report on the whole as `check` would."""
    run = merge_runs([(str(file), load_run(file)) for file in files])
    configuration = find_config(Path.cwd())
    finish(run, reports, configuration.parent if configuration else Path.cwd())
