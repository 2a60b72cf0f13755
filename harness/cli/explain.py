from dataclasses import asdict, replace
from json import dumps
from typing import Annotated

import click

from phasediff.campaign.progress import parse_duration
from phasediff.cli.options import Html, Jobs, Json, argument, command, option
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.explain.allowance import TimeAllowed
from phasediff.explain.procedure import explain_cause
from phasediff.explain.question import find_cause
from phasediff.explain.text import answer_text
from phasediff.reports.publish import Reports, write_report
from phasediff.suite.answers import current_answers, save_answer
from phasediff.suite.last_run import load_last_run


@command
def explain(
    cause: Annotated[str, argument()],
    time: Annotated[str, option("The most time to take, roughly.", "DURATION", default="40s")],
    config: Config,
    jobs: Jobs,
    json: Json,
    html: Html,
) -> None:
    """Name the functions of both compilers that lie behind a cause of the last run."""
    allowed = TimeAllowed(parse_duration(time))
    run = load_last_run(config)
    if run is None:
        raise PhasediffError("there is no run to explain: run `phasediff check` first")
    ranked = find_cause(run, cause)
    answer = explain_cause(config, run, ranked, allowed, jobs)
    save_answer(config, answer)
    click.echo(answer_text(ranked.cause, answer))
    if json:
        write_report(json, dumps({"version": 1, **asdict(answer)}, indent=1))
    Reports(html=html).write(replace(run, answers=current_answers(config, run)))
