import contextlib
import shlex
import sys
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Phases, argument, command, option
from phasediff.cli.output import progress_bar, show
from phasediff.config.language import Language, load_language, profiles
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


@command
def demo(
    directory: Annotated[Path, argument(metavar="DIR")],
    language: Annotated[str | None, option("The profile whose bundled compilers to use.", "NAME")],
    phases: Phases,
    jobs: Jobs,
    reports: Reports,
) -> None:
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
    for profile in profiles():
        if type(profile).demo is not Language.demo:
            return profile
    raise PhasediffError("no installed language profile has bundled compilers")
