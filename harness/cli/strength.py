from json import dumps
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Json, Paths, Phases, command, option
from phasediff.cli.output import hold_to_minimums, progress_bar
from phasediff.config.corpus import find_programs
from phasediff.config.settings import Config
from phasediff.probe.probe import Probe
from phasediff.probe.strength import TRIES, measure_strength
from phasediff.reports.publish import write_report
from phasediff.suite.measures import is_the_corpus, saving
from phasediff.text import inert

_TRIES = option("The most calls for one slip; 0 for all.", "N", type=click.IntRange(0), default=TRIES)


@command
def strength(
    paths: Paths,
    slips: Annotated[int, option("How many to draw.", "N", type=click.IntRange(1), default=100)],
    seed: Annotated[int, option("Which ones to draw.", "S", default=0)],
    tries: Annotated[int, _TRIES],
    config: Config,
    phases: Phases,
    jobs: Jobs,
    json: Json,
) -> None:
    """Make one-line slips in the reference, and count how many the corpus catches.

    The reference's own files are never changed.
    """
    selected, programs = config.select(phases), find_programs(config, paths)
    is_whole = is_the_corpus(config, programs, selected)
    with (
        Probe(config, samples=programs) as probe,
        saving(config, probe.files.values(), is_whole, probe.files_read) as saved,
    ):
        with progress_bar() as progress:
            measured = measure_strength(probe, programs, slips, seed, selected, jobs, tries, progress)
        saved.append(measured.measure())
    click.echo(inert(measured.text()))
    if json:
        write_report(json, dumps(measured.to_data(), indent=1))
    if is_whole:
        hold_to_minimums(config, saved)
