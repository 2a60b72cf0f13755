from __future__ import annotations

import shlex
from dataclasses import replace
from pathlib import Path

import click

from phasediff.cli.options import PATH, config_options, report_options
from phasediff.cli.output import finish
from phasediff.compare.judge import judge
from phasediff.config.language import installed_languages, load_language
from phasediff.config.load import Flags, find_config, load_config
from phasediff.config.settings import FORMATS, Config
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, Status
from phasediff.reports.publish import Reports
from phasediff.suite.run import Run


@click.command()
@click.argument("reference_dump", type=PATH)
@click.argument("candidate_dump", type=PATH)
@click.option(
    "--phase", "phase_name", default="parse", show_default=True, help="The phase that printed the dumps."
)
@click.option("--format", "dump_format", type=click.Choice(FORMATS), help="Read the dumps as this.")
@click.option("--source", type=PATH, metavar="FILE", help="The program, so that its lines can be quoted.")
@config_options
@report_options
def diff(
    reference_dump: Path,
    candidate_dump: Path,
    phase_name: str,
    dump_format: str | None,
    source: Path | None,
    flags: Flags,
    reports: Reports,
) -> None:
    """Compare two saved dumps."""
    config = load_config(_with_language(flags, phase_name))
    phase = config.phase(phase_name)
    phase = replace(phase, format=dump_format or phase.format)
    if source and not source.is_file():
        raise PhasediffError(f"--source: {source} is not a file")
    program = Program(source.absolute() if source else Path("/dev/null"), str(source or candidate_dump))
    result = judge(config, program, phase, _saved(config, reference_dump), _saved(config, candidate_dump))

    words = [
        "phasediff",
        "diff",
        str(reference_dump),
        str(candidate_dump),
        "--phase",
        phase.name,
        *flags.words(),
    ]
    for option, value in (("--format", dump_format), ("--source", source)):
        words += [option, str(value)] if value else []
    result = replace(result, reproduce=shlex.join(words) if result.reproduce else "")
    same_file = reference_dump.samefile(candidate_dump)
    warnings = ("both dumps are the same file, so their agreement proves nothing",) if same_file else ()
    run = Run((phase.name,), (result,), str(reference_dump), str(candidate_dump), warnings)
    finish(run, reports, config.project)


def _with_language(flags: Flags, phase_name: str) -> Flags:
    """With no configuration, the first profile that has this phase reads the dumps."""
    if flags.config or flags.language or find_config(Path.cwd()):
        return flags
    languages = sorted(map(load_language, installed_languages()), key=lambda language: -len(language.phases))
    having = [
        language for language in languages if any(phase.name == phase_name for phase in language.phases)
    ]
    return replace(flags, language=(having or languages)[0].name)


def _saved(config: Config, dump: Path) -> Outcome:
    limit = config.limits.output_mb * 2**20
    try:
        with dump.open("rb") as stream:
            data = b"" if dump.stat().st_size > limit else stream.read(limit + 1)
    except OSError as error:
        raise PhasediffError(f"cannot read {dump}: {error.strerror}") from None
    if max(dump.stat().st_size, len(data)) > limit:
        raise PhasediffError(
            f"{dump} is over the limit of {config.limits.output_mb} MB; `output_mb` raises it"
        )
    return Outcome(Status.OK, 0, data)
