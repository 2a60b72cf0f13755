import sys
from contextlib import closing
from json import dumps
from pathlib import Path
from typing import Annotated

import click

from phasediff.campaign.progress import Log, Panel, parse_duration
from phasediff.cli import INTERRUPTED
from phasediff.cli.options import Jobs, Json, Phases, command, option
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.grow.job import MOST_PROGRAMS, Request
from phasediff.grow.prepare import prepared
from phasediff.reports.publish import write_report
from phasediff.text import inert

_FROM = "Programs, or tests and documents that embed them; repeatable."
_CALLS = "End the search after so many calls of the reference, if there is time left."
_CPU = "Count --time in processor time for each job, so that a busy machine does as much."
_EMBEDDED = "Finds embedded programs, as its group `program`; repeatable."
_IMPORTS = "Finds what a program imports, as its group `module`, if the usual keywords do not."


@command
def grow(
    paths: Annotated[tuple[Path, ...], option(_FROM, "PATH", "--from")],
    time: Annotated[str, option("How long to take in all: 90s, 30m, 8h.", default="30m")],
    cpu: Annotated[bool, option(_CPU)],
    out: Annotated[Path, option("The corpus to write or to add to.", "DIR", required=True)],
    most: Annotated[
        int, option("The most programs to write.", "N", default=MOST_PROGRAMS, type=click.IntRange(min=1))
    ],
    calls: Annotated[int | None, option(_CALLS, "N", type=click.IntRange(min=0))],
    embedded: Annotated[tuple[str, ...], option(_EMBEDDED, "REGEX")],
    imports: Annotated[str | None, option(_IMPORTS, "REGEX")],
    seed: Annotated[int, option("For the random choices.", "S", default=0)],
    config: Config,
    phases: Phases,
    jobs: Jobs,
    json: Json,
) -> None:
    """Build a small corpus that runs as much of the reference as it can.

    No program is built or run, unless --phase names a phase that does so.
    """
    seconds = parse_duration(time)
    request = Request(config, out, paths, seconds, phases, jobs, most, seed, embedded, imports, calls, cpu)
    with prepared(request) as job:
        with closing(Panel() if sys.stderr.isatty() else Log()) as display:
            job.run(lambda elapsed, figures: display.tick(elapsed, seconds, figures))
        click.echo(inert(job.text()))
        data = job.to_data()
    if json:
        write_report(json, dumps(data, indent=1))
    if job.was_interrupted:
        sys.exit(INTERRUPTED)
    if job.has_new_findings:
        sys.exit(1)
    if not data["programs"]:
        raise PhasediffError("no program was written: allow more --time, or run `phasediff doctor`")
