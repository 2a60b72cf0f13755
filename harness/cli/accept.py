import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Paths, Phases, command, option
from phasediff.cli.output import progress_bar
from phasediff.compare.diff.allowance import allows
from phasediff.config.settings import Config
from phasediff.reports.detail import at_most
from phasediff.reports.publish import Reports
from phasediff.suite.check import check as run_check
from phasediff.suite.check import exit_status
from phasediff.suite.ledger import Ledger
from phasediff.suite.ledger.accept import Request, update_ledger
from phasediff.suite.ledger.file import Document, GapKey
from phasediff.suite.summary import conclude
from phasediff.text import counted, inert, one_line

MOST_LISTED = 20


@command
def accept(
    paths: Paths,
    config: Config,
    phases: Phases,
    causes: Annotated[tuple[str, ...], option("Only this cause; repeatable.", "ID", "--cause")],
    reason: Annotated[
        str | None, option("For entries that have none or, with --cause, for every entry of it.", "TEXT")
    ],
    reference_at_fault: Annotated[bool, option("Mark those same entries as the reference's bugs.")],
    jobs: Jobs,
    reports: Reports,
) -> None:
    """Write today's divergences to the ledger of known gaps, and take off those that closed."""
    Ledger.load(config.ledger)  # a damaged ledger is refused before the run, not after it
    with progress_bar() as progress:
        run = run_check(config, paths, phases, jobs, use_ledger=False, progress=progress)
    before, after = update_ledger(
        config, run.results, paths, phases, Request(causes, reason, reference_at_fault)
    )
    results, read = map(after.apply, run.results), dict(run.digests)
    run = conclude(config, config.select(phases), results, after, compilers=read if config.corpus else None)
    reports.write(run)

    lines = _changes(before.document, after.document, os.path.relpath(config.ledger))
    refused = [result for result in run.results if not result.verdict.passes and not causes]
    reasons = [f"not accepted: {each.file}::{each.phase}: {each.verdict}: {each.summary}" for each in refused]
    lines += at_most(reasons, MOST_LISTED)
    lines += at_most([f"warning: {warning}" for warning in (*run.warnings, *run.failures)], MOST_LISTED)
    if reports.verbose or reports.annotations:
        click.echo(reports.text(run, config.project, colour=False))
    click.echo(inert("\n".join(one_line(line, 400) for line in lines)))
    sys.exit(exit_status(run) if refused else 0)


def _changes(before: Document, after: Document, name: str) -> list[str]:
    added = after.entries.keys() - before.entries.keys()
    removed = before.entries.keys() - after.entries.keys()
    kept = {key: (before.entries[key].gap, after.entries[key].gap) for key in after.entries.keys() - added}
    annotated = sum(replace(old, marks=new.marks) != new for old, new in kept.values())
    # Those that now allow a difference that they did not are worth a second look.
    widened = [key for key, (old, new) in kept.items() if old.marks and not allows(old.marks, new.marks)]
    tightened = sum(old.marks != new.marks for old, new in kept.values()) - len(widened)
    gaps = len({(key.file, key.phase) for key in after.entries})
    causes = len({(key.phase, key.cause) for key in after.entries})
    return [
        *_by_cause("+", added, after),
        *_by_cause("~", widened, after),
        *_by_cause("-", removed, before),
        f"{name}: {counted(len(added), 'line')} added, {len(removed):,} removed, {annotated:,} annotated"
        f"{f', {tightened:,} tightened' if tightened else ''}"
        f"{f', {len(widened):,} with other differences' if widened else ''}; "
        f"it holds {counted(gaps, 'known gap')} from {counted(causes, 'cause')}",
    ]


def _by_cause(sign: str, keys: Iterable[GapKey], document: Document) -> list[str]:
    counts = Counter(f"[{key.cause}] {key.phase}: {document.entries[key].gap.title}" for key in sorted(keys))
    lines = [f"{sign} {cause} ({counted(count, 'program')})" for cause, count in counts.most_common()]
    return at_most(lines, MOST_LISTED)
