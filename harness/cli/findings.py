import sys
from pathlib import Path
from typing import Annotated

import click

from phasediff.campaign import page, report
from phasediff.campaign.actions import promote, replay
from phasediff.campaign.finding import Finding
from phasediff.campaign.start import default_store
from phasediff.campaign.store import CampaignStore, open_store
from phasediff.cli.options import Html, Json, argument, command, option
from phasediff.config.language import Language, load_language
from phasediff.config.load import Flags, load_config
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError, unknown
from phasediff.reports.publish import write_report
from phasediff.text import inert, one_line
from phasediff.trial.bench import Bench
from phasediff.trial.recipes import with_recipe

ACTIONS = ("list", "show", "replay", "promote", "export")
StoreDirectory = Annotated[Path | None, option("[default: .phasediff/campaign]", "DIR", "--store")]


@command
def findings(
    action: Annotated[str, argument(default="list", metavar=f"[{'|'.join(ACTIONS)}]")],
    names: Annotated[tuple[str, ...], argument(metavar="[ID]...")],
    directory: StoreDirectory,
    json: Json,
    html: Html,
    to: Annotated[Path | None, option("Where `show`, `promote` and `export` write.", "DIR")],
    flags: Flags,
) -> None:
    """List, show, replay, promote or export what campaigns found.

    \b
    list     one line for each finding (the default)
    show     its programs and what happened; --to saves them byte for byte
    replay   try it on today's compilers, and mark it fixed or open
    promote  copy its program into the corpus
    export   write a bug report in Markdown

    With no ID, `replay` takes every finding, and `show` and `export` the open ones.
    """
    if action not in ACTIONS:
        raise click.UsageError(unknown("action", action, ACTIONS))
    if action == "promote" and not names:
        raise click.UsageError("name the findings to promote")
    writes = action in ("replay", "promote")
    with open_store(directory or default_store(load_config(flags)), write=writes) as store:
        chosen = [store.find(name) for name in names] or [
            finding for finding in report.ranked(store) if action == "replay" or finding.status == "open"
        ]
        if action == "replay":
            _replay(load_config(flags), store, chosen)
        elif action == "promote":
            for finding in chosen:
                click.echo(inert("\n".join(promote(load_config(flags), store, finding, to))))
                store.commit()
        elif action == "export":
            _export(store, chosen, to)
        elif action == "show" or names:
            click.echo("\n\n".join(report.in_full(store, each) for each in chosen) or report.headline(store))
            if to:
                _save(store, chosen, to)
        else:
            click.echo(report.listing(store))
        page.write_files(store, json, html)
        if action in ("list", "replay"):
            sys.exit(1 if any(finding.status == "open" for finding in chosen) else 0)


def _replay(config: Config, store: CampaignStore, chosen: list[Finding]) -> None:
    with Bench(config) as bench:
        for finding in chosen:
            outcome = replay(bench, store, finding)
            store.commit()
            click.echo(inert(one_line(f"{finding.cause} {outcome} ({finding.phase}: {finding.title})", 400)))
    click.echo(report.headline(store))


def _save(store: CampaignStore, chosen: list[Finding], to: Path) -> None:
    for finding in chosen:
        for number, example in enumerate(store.examples(finding), 1):
            folder = to / finding.cause / str(number)
            try:
                click.echo(inert(f"wrote {example.evidence.sample.write(folder)}"))
            except OSError as error:
                raise PhasediffError(f"cannot write {folder}: {error.strerror}") from None


def _export(store: CampaignStore, chosen: list[Finding], to: Path | None) -> None:
    for finding in chosen:
        if to:
            folder = to / finding.cause
            write_report(folder / "report.md", report.bug_report(store, finding))
            sample = store.examples(finding)[0].evidence.sample
            language = load_language(store.totals.language) if store.totals.language else Language()
            # With its recipe, `reduce` and `bisect` know what the program should print.
            sample.write(folder).write_bytes(with_recipe(language, sample))
            click.echo(inert(f"wrote {folder / 'report.md'} and {folder / sample.entry}"))
        else:
            click.echo(report.bug_report(store, finding))
