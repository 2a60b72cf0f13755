"""A campaign as one page: its progress over time, and its findings."""

from __future__ import annotations

import math
from dataclasses import dataclass

from phasediff.campaign import report
from phasediff.campaign.duration import show_duration
from phasediff.campaign.store import Moment, Store
from phasediff.reports.page import render_page
from phasediff.text import excerpt

MOST_POINTS = 300
_PLOTTED = {
    "programs": "Programs",
    "kinds": "Node kinds",
    "pairs": "Pairs of kinds",
    "causes": "Distinct causes",
}


@dataclass(frozen=True)
class Plot:
    title: str
    last: int
    points: str  # in a square of side 100


def to_html(store: Store) -> str:
    timeline = store.timeline()
    moments = [*timeline[:: math.ceil(len(timeline) / MOST_POINTS) or 1], store.now()]
    kinds: dict[str, list[str]] = {}
    for phase, parent, kind in sorted(store.coverage):
        if not parent:
            kinds.setdefault(phase, []).append(kind)
    return render_page(
        "campaign.html",
        package="phasediff.campaign",
        styles=["campaign.css"],
        headline=report.headline(store),
        caveats=report.caveats(store),
        totals=store.totals,
        duration=show_duration(store.totals.seconds),
        plots=[_plot(title, name, moments) for name, title in _PLOTTED.items()],
        findings=[(finding, store.examples(finding)) for finding in report.ranked(store)],
        kinds=kinds,
        facts=lambda finding, example: report.facts(store, finding, example.evidence),
        program=lambda example: excerpt(example.evidence.sample.source, report.MOST_LINES),
        observed=report.observed,
    )


def _plot(title: str, name: str, moments: list[Moment]) -> Plot:
    last = getattr(moments[-1], name)
    points, height = ["0,100"], 100.0
    for moment in moments:
        across = 100 * moment.seconds / (moments[-1].seconds or 1)
        if name != "programs":  # these rise in steps
            points.append(f"{across:.1f},{height:.1f}")
        height = 100 - 100 * getattr(moment, name) / (last or 1)
        points.append(f"{across:.1f},{height:.1f}")
    return Plot(title, last, " ".join(points))
