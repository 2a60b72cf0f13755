from __future__ import annotations

import shlex
import sys
from dataclasses import replace
from pathlib import Path

import click

from phasediff.bootstrap.failure import BootstrapFailure
from phasediff.bootstrap.procedure import Bootstrap, BootstrapSteps
from phasediff.bootstrap.recipe import read_recipe
from phasediff.bootstrap.workshop import Workshop
from phasediff.cli.options import PATH, config_options, jobs_option, phase_option, report_options
from phasediff.cli.output import progress_bar
from phasediff.config.corpus import program_at
from phasediff.config.load import Flags, load_config
from phasediff.model import Cause, Result, Verdict
from phasediff.reports.publish import Reports
from phasediff.suite.check import exit_status
from phasediff.suite.run import Run
from phasediff.text import inert, printable

_PHASE = "bootstrap"


@click.command()
@click.argument("source", required=False, type=PATH)
@click.option("--bootstrap", "stage0", metavar="PATH", help="Stage 0, as a path or a command.")
@click.option("--stage", type=click.IntRange(1, 3), default=3, metavar="N", help="Stop after this stage.")
@click.option("--no-verify", is_flag=True, help="Only build the stages.")
@click.option("--verify-only", is_flag=True, help="Verify the stages already built, and replace none.")
@click.option(
    "--self-test", is_flag=True, help="Run the project's tests, or else compare with the reference."
)
@click.option("--profile", metavar="NAME", help="The build profile, such as debug or release.")
@click.option("--keep-c", is_flag=True, help="Keep each stage's C, as stageN.c.")
@config_options
@phase_option
@jobs_option
@report_options
def bootstrap(
    source: Path | None,
    stage0: str | None,
    stage: int,
    no_verify: bool,
    verify_only: bool,
    self_test: bool,
    profile: str | None,
    keep_c: bool,
    flags: Flags,
    phases: tuple[str, ...],
    jobs: int,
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
