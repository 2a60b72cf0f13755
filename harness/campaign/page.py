"""A campaign as one HTML page, and the writing of its reports."""

from __future__ import annotations

import base64
import json
from pathlib import Path, PurePosixPath
from typing import Any

from phasediff.campaign import report
from phasediff.campaign.finding import Example
from phasediff.campaign.plot import Plot, plot
from phasediff.campaign.progress import show_duration
from phasediff.campaign.store import CampaignStore
from phasediff.reports.detail import runnable
from phasediff.reports.page import difference_data, render_page
from phasediff.reports.publish import write_report

MOST_DIFFERENCES = 10  # of an example
# Fields of a Moment, and what to call them.
_PLOTTED = {
    "programs": "Programs",
    "kinds": "Node kinds",
    "pairs": "Pairs of kinds",
    "causes": "Distinct causes",
}


def to_html(store: CampaignStore) -> str:
    findings = [(finding, store.examples(finding)) for finding in report.ranked(store)]
    kinds: dict[str, list[str]] = {}
    for phase, parent, kind in sorted(store.coverage):
        if not parent:
            kinds.setdefault(phase, []).append(kind)
    return render_page(
        "campaign.html",
        package="phasediff.campaign",
        styles=["difference.css", "campaign.css"],
        scripts=["difference.js", "campaign.js"],
        data={example.id: _example_data(example) for _, examples in findings for example in examples},
        headline=report.headline(store),
        caveats=report.caveats(store),
        compilers={side: runnable(command) for side, command in store.totals.compilers.items()},
        totals=store.totals,
        duration=show_duration(store.totals.seconds),
        plots=_plots(store),
        findings=findings,
        kinds=kinds,
        facts=lambda finding, example: report.facts(store, finding, example.evidence),
        replay=lambda finding: report.replay_command(store, finding),
        files=report.program_files,
        download=lambda file: (PurePosixPath(file.name).name, base64.b64encode(file.content).decode()),
    )


def _plots(store: CampaignStore) -> list[Plot]:
    moments = [*store.timeline(), store.now()]
    plots = [
        plot(title, [(moment.seconds, getattr(moment, name)) for moment in moments], name != "programs")
        for name, title in _PLOTTED.items()
    ]
    if history := store.branches.history:
        plots.insert(1, plot("Branches", [*history, (moments[-1].seconds, history[-1][1])]))
    return plots


def _example_data(example: Example) -> dict[str, Any]:
    result = example.evidence.failure.result
    shown = result.differences[:MOST_DIFFERENCES]
    return {
        "differences": list(map(difference_data, shown)),
        "unlisted": result.difference_count - len(shown),
    }


def write_files(store: CampaignStore, json_file: Path | None, html_file: Path | None) -> None:
    if json_file:
        write_report(json_file, json.dumps(report.to_data(store), indent=1) + "\n")
    if html_file:
        write_report(html_file, to_html(store))
