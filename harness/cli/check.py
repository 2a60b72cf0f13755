from typing import Annotated

from phasediff.cli.options import Jobs, Paths, Phases, command, shared
from phasediff.cli.output import finish, progress_bar
from phasediff.config.settings import Config
from phasediff.reports.publish import Reports
from phasediff.suite.check import check as run_check
from phasediff.suite.gates import parse_shard


@command
def check(
    paths: Paths,
    config: Config,
    phases: Phases,
    jobs: Jobs,
    shard: Annotated[str | None, shared("shard")],
    no_ledger: Annotated[bool, shared("no-ledger")],
    reports: Reports,
) -> None:
    """Compare the two compilers on the corpus, or on PATHS."""
    part = parse_shard(shard) if shard else None
    with progress_bar() as progress:
        run = run_check(config, paths, phases, jobs, part, not no_ledger, progress, bool(reports.json))
    finish(run, reports, config.project)
