from json import dumps
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Json, Paths, Phases, command, option
from phasediff.cli.output import hold_to_minimums, progress_bar
from phasediff.config.corpus import find_programs
from phasediff.config.load import Flags, load_config
from phasediff.probe.probe import Probe
from phasediff.probe.strength import TRIES, measure_strength
from phasediff.reports.publish import Reports, write_report
from phasediff.suite.measures import is_the_corpus, saving
from phasediff.text import inert

_SLIPS = option("How many to draw.", "N", type=click.IntRange(1), default=100, show_default=True)
_TRIES = option(
    "The most calls for one slip; 0 for all.", "N", type=click.IntRange(0), default=TRIES, show_default=True
)


@command
def strength(
    paths: Paths,
    slips: Annotated[int, _SLIPS],
    seed: Annotated[int, option("Which ones to draw.", "S", default=0, show_default=True)],
    tries: Annotated[int, _TRIES],
    flags: Flags,
    phases: Phases,
    jobs: Jobs,
    json: Json,
) -> None:
    """Make one-line slips in the reference, and count how many the corpus catches.

    The reference's own files are never changed.
    """
    Reports(json=json).clear(keep=paths)
    config = load_config(flags)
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
