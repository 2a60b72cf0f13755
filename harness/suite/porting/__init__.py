"""The porting order. An unfinished candidate stops at the first construct that it lacks, and hides the rest.

survey.py reads the reference's trees, needs.py works out from them all that each program lacks, and plan.py
orders those features. The first two are imported only for a run in which the candidate gave up.
"""

from __future__ import annotations

from dataclasses import replace

from phasediff.config.settings import Config
from phasediff.model import Result, Status
from phasediff.suite.run import Run

_GIVING_UP = (Status.REJECTED, Status.CRASHED)


def gave_up(result: Result) -> bool:
    """Whether the candidate stopped on a program that the reference takes."""
    stopped = result.reference_status is Status.OK and result.candidate_status in _GIVING_UP
    return stopped and bool(result.causes)


def with_needs(config: Config, run: Run) -> Run:
    """The run, with `needs` on the result at which the candidate first gave up on each program."""
    stops = {result.file: result for result in reversed(run.results) if gave_up(result)}
    if len(stops) < 2:
        return run
    from phasediff.suite.porting.needs import find_needs
    from phasediff.suite.porting.survey import survey

    found = find_needs(config, run, stops, survey(config, run, stops))
    results = (
        replace(each, needs=found[each.file].lacking, untried=found[each.file].untried)
        if each.file in found and each is stops[each.file]
        else each
        for each in run.results
    )
    return replace(run, results=tuple(results))
