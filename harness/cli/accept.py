import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Jobs, Paths, Phases, command, option
from phasediff.cli.output import progress_bar
from phasediff.compare.diff.allowance import allows
from phasediff.config.load import absolute
from phasediff.config.settings import Config
from phasediff.reports.publish import Reports
from phasediff.suite.check import check as run_check
from phasediff.suite.check import exit_status
from phasediff.suite.ledger import Ledger
from phasediff.suite.ledger.accept import Request, save, updated
from phasediff.suite.ledger.file import Document, GapKey
from phasediff.suite.summary import conclude
from phasediff.system.state import locked, state_directory
from phasediff.text import counted, inert, one_line

MOST_LISTED = 20


@command
def accept(
    paths: Paths,
    config: Config,
    phases: Phases,
    causes: Annotated[tuple[str, ...], option("Only this cause; repeatable.", "ID", "--cause")],
    reason: Annotated[
        str | None, option("For entries that have none; with --cause, for all of its.", "TEXT")
    ],
    reference_at_fault: Annotated[bool, option("Mark those same entries as the reference's bugs.")],
    jobs: Jobs,
    reports: Reports,
) -> None:
    """Write today's divergences to the ledger of known gaps, and take off those that closed."""
    Ledger.load(config.ledger)  # a damaged ledger is refused before the run, not after it
    with progress_bar() as progress:
        run = run_check(config, paths, phases, jobs, use_ledger=False, progress=progress)
    request = Request(causes, reason, reference_at_fault)
    # Read again under the lock: another phase's `accept` may have finished meanwhile.
    with locked(state_directory(config) / "ledger.lock"):
        before = Ledger.load(config.ledger)
        after = Ledger(updated(before.document, run.results, _gone(before, config, paths, phases), request))
        if after.document != before.document:
            save(after.document, config.ledger)
    results, read = map(after.apply, run.results), dict(run.digests)
    run = conclude(config, config.select(phases), results, after, compilers=read if config.corpus else None)
    reports.write(run)

    lines = _changes(before.document, after.document, os.path.relpath(config.ledger))
    refused = [result for result in run.results if not result.verdict.passes and not causes]
    lines += _first(
        [
            f"not accepted: {result.file}::{result.phase}: {result.verdict}: {result.summary}"
            for result in refused
        ]
    )
    lines += _first([f"warning: {warning}" for warning in (*run.warnings, *run.failures)])
    if reports.verbose or reports.annotations:
        click.echo(reports.text(run, config.project, colour=False))
    click.echo(inert("\n".join(one_line(line, 400) for line in lines)))
    sys.exit(exit_status(run) if refused else 0)


def _gone(ledger: Ledger, config: Config, paths: tuple[Path, ...], phases: tuple[str, ...]) -> list[GapKey]:
    """The entries of deleted programs, within the paths and phases that were asked for."""
    places = [absolute(Path.cwd(), path).resolve() for path in paths]
    if any(map(config.project.resolve().is_relative_to, places)):
        places = []
    deleted = {
        file
        for file in ledger.deleted_programs(config.project)
        if not places or any(map(absolute(config.project, file).resolve().is_relative_to, places))
    }
    return [
        key for key in ledger.document.entries if key.file in deleted and (not phases or key.phase in phases)
    ]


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
    return _first([f"{sign} {cause} ({counted(count, 'program')})" for cause, count in counts.most_common()])


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return [*lines[:MOST_LISTED], f"… {rest:,} more"] if rest > 0 else lines
