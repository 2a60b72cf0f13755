import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import argument, command, option
from phasediff.cli.output import finish
from phasediff.compare.judge import judge
from phasediff.config.language import profiles
from phasediff.config.load import Flags, load_config
from phasediff.config.settings import FORMATS, Config
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, Status
from phasediff.reports.publish import Reports
from phasediff.suite.run import Run
from phasediff.suite.summary import idle_keys


@command
def diff(
    reference_dump: Annotated[Path, argument()],
    candidate_dump: Annotated[Path, argument()],
    phase_name: Annotated[str, option("The phase that printed the dumps.", "P", "--phase", default="parse")],
    format: Annotated[str | None, option("Read the dumps as this.", type=click.Choice(FORMATS))],
    source: Annotated[Path | None, option("The program, so that its lines can be quoted.", "FILE")],
    flags: Flags,
    reports: Reports,
) -> None:
    """Compare two saved dumps."""
    config = load_config(_with_language(flags, phase_name))
    phase = config.phase(phase_name)
    phase = replace(phase, format=format or phase.format)
    if source and not source.is_file():
        raise PhasediffError(f"--source: {source} is not a file")
    program = Program(source.absolute() if source else Path("/dev/null"), str(source or candidate_dump))
    result = judge(config, program, phase, _saved(config, reference_dump), _saved(config, candidate_dump))

    words = ["phasediff", "diff", str(reference_dump), str(candidate_dump), "--phase", phase.name]
    words += flags.words()
    for name, value in (("--format", format), ("--source", source)):
        words += [name, str(value)] if value else []
    result = replace(result, reproduce=shlex.join(words) if result.reproduce else "")
    same_file = reference_dump.samefile(candidate_dump)
    warnings: tuple[str, ...] = (
        ("both dumps are the same file, so their agreement proves nothing",) if same_file else ()
    )
    warnings = (*warnings, *idle_keys([result], in_dialect=False))
    run = Run((phase.name,), (result,), str(reference_dump), str(candidate_dump), warnings)
    finish(run, reports, config.project)


def _with_language(flags: Flags, phase_name: str) -> Flags:
    """With no configuration, the first profile that has this phase reads the dumps."""
    if flags.find_a_language():
        return flags
    languages = profiles()
    having = [each for each in languages if any(phase.name == phase_name for phase in each.phases)]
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
