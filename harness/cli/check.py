from functools import partial
from typing import Annotated

from phasediff.cli.options import Jobs, Paths, Phases, command, option, shared
from phasediff.cli.output import finish, progress_bar
from phasediff.config.load import Flags, load_config
from phasediff.reports.publish import Reports
from phasediff.suite.check import check as run_check
from phasediff.suite.gates import parse_shard


@command
def check(
    paths: Paths,
    flags: Flags,
    phases: Phases,
    jobs: Jobs,
    shard: Annotated[str | None, shared("shard")],
    no_ledger: Annotated[bool, shared("no-ledger")],
    watch: Annotated[bool, option("Build and compare again on each save, until Ctrl-C.")],
    old_reference: Annotated[
        str | None, option("The reference's earlier version: list what changed since, by cause.", "CMD")
    ],
    reports: Reports,
) -> None:
    """Compare the two compilers on the corpus, or on PATHS."""
    config = load_config(flags)
    part = parse_shard(shard) if shard else None
    chosen = partial(run_check, paths=paths, phases=phases, jobs=jobs, shard=part, use_ledger=not no_ledger)
    if old_reference is not None:
        from phasediff.suite.upgrade import check_upgrade

        chosen = partial(check_upgrade, chosen, old_reference, jobs)
    if watch:
        from phasediff.cli.watch import watch as keep_checking

        config.select(phases)  # no save can mend a misspelt flag
        keep_checking(flags, config.project, chosen, paths, reports)
    with progress_bar() as progress:
        run = chosen(config, progress=progress, to_merge=bool(reports.json))
    finish(run, reports, config.project)
