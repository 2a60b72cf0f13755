import os
import sys
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Paths, Phases, command, output_file
from phasediff.cli.output import progress_bar
from phasediff.config.load import absolute
from phasediff.config.settings import Config
from phasediff.reports.detail import at_most
from phasediff.suite import recorder
from phasediff.text import counted, one_line

DEFAULT_NAME = "reference.zip"
_REASONS_SHOWN = 20
_OUTPUT = output_file(
    f"By default the configured `recording`, or {DEFAULT_NAME} in the project.", "-o", "--output"
)


@command
def record(
    paths: Paths, output: Annotated[Path | None, _OUTPUT], config: Config, phases: Phases, jobs: Jobs
) -> None:
    """Record the reference's outcomes, to replay where it cannot run.

    With PATHS or --phase, only that part of an existing recording is refreshed.
    """
    file = absolute(Path.cwd(), output) if output else config.side("reference").recording
    file = file or config.project / DEFAULT_NAME
    with progress_bar() as progress:
        recorded = recorder.record(config, file, paths, phases, jobs, progress)
    name = os.path.relpath(file)
    size = f"{counted(recorded.total, 'outcome')} in {file.stat().st_size / 1000:,.0f} kB"
    click.echo(f"Recorded {recorded.fresh:,}; {name} holds {size}. Replay it with --replay {name}")
    if recorded.unobserved:
        click.echo(
            f"warning: the reads of {counted(recorded.unobserved, 'call')} could not be observed, so replay "
            "notices changes only in the program, `imports`, `roots` and the reference's `sources`"
        )
    if recorded.left_out:
        click.echo(f"Left out {len(recorded.left_out):,}, which will fail on replay:")
        for reason in at_most(list(recorded.left_out), _REASONS_SHOWN):
            click.echo(f"  {one_line(reason, 300)}")
        sys.exit(1)
