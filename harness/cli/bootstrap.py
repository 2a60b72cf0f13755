import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.bootstrap.failure import BootstrapFailure
from phasediff.bootstrap.procedure import Bootstrap, BootstrapSteps
from phasediff.bootstrap.recipe import read_recipe
from phasediff.bootstrap.workshop import Workshop
from phasediff.cli.options import Jobs, Phases, argument, command, option
from phasediff.cli.output import progress_bar
from phasediff.config.corpus import program_at
from phasediff.config.load import Flags, load_config
from phasediff.model import Cause, Result, Verdict
from phasediff.reports.publish import Reports
from phasediff.suite.check import exit_status
from phasediff.suite.run import Run
from phasediff.text import inert, printable

_PHASE = "bootstrap"


@command
def bootstrap(
    source: Annotated[Path | None, argument(required=False)],
    stage0: Annotated[str | None, option("Stage 0, as a path or a command.", "PATH", "--bootstrap")],
    stage: Annotated[int, option("Stop after this stage.", "N", type=click.IntRange(1, 3), default=3)],
    no_verify: Annotated[bool, option("Only build the stages.")],
    verify_only: Annotated[bool, option("Verify the stages already built, and replace none.")],
    self_test: Annotated[bool, option("Run the project's tests, or else compare with the reference.")],
    profile: Annotated[str | None, option("The build profile, such as debug or release.", "NAME")],
    keep_c: Annotated[bool, option("Keep each stage's C, as stageN.c.")],
    flags: Flags,
    phases: Phases,
    jobs: Jobs,
    reports: Reports,
) -> None:
    """Build stages 1 to 3 and verify the fixed point.

    SOURCE is the compiler's main file, if `source` under [bootstrap] does not name it.
    """
    if verify_only and (no_verify or stage != 3):
        raise click.UsageError(f"--verify-only cannot go with {'--no-verify' if no_verify else '--stage'}")
    config = load_config(flags)
    recipe = read_recipe(config, source)
    if verify_only and not profile:
        profile = Workshop(config, recipe).recorded()[0]
    recipe = replace(recipe, profile=profile or recipe.profile)
    plan = BootstrapSteps(stage0, stage, not no_verify, verify_only, self_test, keep_c, phases, jobs)
    procedure = Bootstrap(Workshop(config, recipe), plan, lambda line: click.echo(inert(line)), progress_bar)
    failure = procedure.run()

    for warning in procedure.warnings:
        click.echo(inert(f"warning: {warning}"))
    is_verified = stage == 3 and not no_verify
    if failure:
        click.echo(f"\n{failure.describe()}")
    else:
        click.echo(
            "bootstrap verified" if is_verified else f"built stage {stage}; the fixed point was not checked"
        )
    result = _result(program_at(config, recipe.source).name, failure, is_verified)
    run = Run((_PHASE,), (result,), "stage 1", "stage 2", tuple(procedure.warnings))
    if reports.annotations:
        from phasediff.reports.github import annotations

        click.echo(annotations(run, config.project))
    reports.write(run)
    sys.exit(exit_status(run) if failure else 0)


def _result(file: str, failure: BootstrapFailure | None, is_verified: bool) -> Result:
    if failure is None:
        if is_verified:
            return Result(file, _PHASE, Verdict.AGREE)
        return Result(file, _PHASE, Verdict.SKIPPED, "the fixed point was not checked")
    title = printable(failure.title)
    return Result(
        file,
        _PHASE,
        failure.verdict,
        title,
        (Cause(_PHASE, title),),
        evidence=tuple((printable(heading), printable(text)) for heading, text in failure.sections),
        reproduce=shlex.join(["phasediff", *sys.argv[1:]]),
    )
