from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from phasediff.cli.options import OUTPUT_FILE, PATH, config_options, jobs_option, phase_option
from phasediff.cli.output import progress_bar
from phasediff.config.load import Flags, absolute, load_config
from phasediff.suite import recorder
from phasediff.text import counted, one_line

DEFAULT_NAME = "reference.zip"
_REASONS_SHOWN = 20


@click.command()
@click.argument("paths", nargs=-1, type=PATH)
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    metavar="FILE",
    help=f"By default the configured `recording`, or {DEFAULT_NAME} in the project.",
)
@config_options
@phase_option
@jobs_option
def record(
    paths: tuple[Path, ...], output: Path | None, flags: Flags, phases: tuple[str, ...], jobs: int
) -> None:
    """Record the reference's outcomes, to replay where it cannot run.

    With PATHS or --phase, only that part of an existing recording is refreshed.
    """
    config = load_config(flags)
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
        for reason in recorded.left_out[:_REASONS_SHOWN]:
            click.echo(f"  {one_line(reason, 300)}")
        sys.exit(1)
