from __future__ import annotations

import contextlib
import shlex
import sys
from pathlib import Path

import click

from phasediff.cli.options import PATH, jobs_option, phase_option, report_options
from phasediff.cli.output import progress_bar, show
from phasediff.config.language import Language, installed_languages, load_language
from phasediff.config.load import FILE_NAME, Flags, load_config
from phasediff.errors import PhasediffError
from phasediff.reports.publish import Reports
from phasediff.suite.check import check, exit_status
from phasediff.text import inert

_NEXT = """
The project is yours to break; its README.md suggests how.

    cd {directory}
    phasediff check        # or: pytest -n auto
    phasediff bootstrap"""


@click.command()
@click.argument("directory", metavar="DIR", type=PATH)
@click.option("--language", metavar="NAME", help="The profile whose bundled compilers to use.")
@phase_option
@jobs_option
@report_options
def demo(directory: Path, language: str | None, phases: tuple[str, ...], jobs: int, reports: Reports) -> None:
    """Lay out a working project on the bundled compilers in DIR, build it and check it."""
    profile = load_language(language) if language else _with_bundled_compilers()
    typed = shlex.quote(str(directory))
    if (directory / FILE_NAME).exists():
        raise PhasediffError(f"{directory} holds a project already; to run it: cd {typed} && phasediff check")
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise PhasediffError(f"{directory} is not an empty directory; name a new one")
    profile.demo(directory.absolute())
    click.echo(inert(f"Laid out a {profile.name} project in {directory}. Building and comparing…\n"))

    # The report's commands are those to type in the project.
    with contextlib.chdir(directory), progress_bar() as progress:
        config = load_config(Flags())
        run = check(config, phases=phases, jobs=jobs, progress=progress)
    show(run, reports, config.project)
    click.echo(inert(_NEXT.format(directory=typed)))
    sys.exit(exit_status(run))


def _with_bundled_compilers() -> Language:
    for profile in map(load_language, installed_languages()):
        if type(profile).demo is not Language.demo:
            return profile
    raise PhasediffError("no installed language profile has bundled compilers")
