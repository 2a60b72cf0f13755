from json import dumps
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Json, Paths, Phases, command, option, output_file
from phasediff.cli.output import hold_to_minimums, progress_bar
from phasediff.config.corpus import find_programs
from phasediff.config.settings import Config
from phasediff.model import SideName
from phasediff.probe.coverage import measure_coverage
from phasediff.probe.lcov import write_lcov
from phasediff.probe.probe import Probe
from phasediff.reports.publish import write_report
from phasediff.suite.measures import is_the_corpus, saving
from phasediff.text import inert


@command
def coverage(
    paths: Paths,
    side: Annotated[SideName, option("The compiler to measure.", default="reference")],
    config: Config,
    phases: Phases,
    jobs: Jobs,
    json: Json,
    lcov: Annotated[Path | None, output_file("Write what ran as LCOV.")],
    verbose: Annotated[
        bool, option("List every function and line that never runs.", None, "-v", "--verbose")
    ],
) -> None:
    """Measure how much of the reference the corpus runs, and list what it never reaches."""
    selected, programs = config.select(phases), find_programs(config, paths)
    is_whole = side == "reference" and is_the_corpus(config, programs, selected)
    with (
        Probe(config, side, programs) as probe,
        saving(config, probe.files.values(), is_whole, probe.files_read) as saved,
    ):
        with progress_bar() as progress:
            measured = measure_coverage(probe, programs, selected, jobs, progress)
        saved.append(measured.measure())
    click.echo(inert(measured.text(verbose)))
    if json:
        write_report(json, dumps(measured.to_data(), indent=1))
    if lcov:
        write_report(lcov, write_lcov(measured.layout, measured.total, probe.files))
    if is_whole:
        hold_to_minimums(config, saved)
