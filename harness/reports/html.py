"""The HTML report. Parity and causes are in the markup; scripts draw the matrix and the details."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from phasediff.model import Cause, Difference, Result, Verdict
from phasediff.reports.detail import explain_command, runnable
from phasediff.reports.overview import Overview
from phasediff.reports.page import difference_data, render_page
from phasediff.suite.ranking import RankedCause
from phasediff.suite.run import Run
from phasediff.suite.sightings import causes_of

# Each cause's example is whole. So are the other results, smallest first, until they fill this many
# characters; the rest keep one difference of each cause, and no trees.
DETAIL_BUDGET = 8_000_000


def to_html(run: Run) -> str:
    overview = Overview(run)
    return render_page(
        "run.html",
        styles=["difference.css", "run.css"],
        scripts=["difference.js", "result.js", "dialog.js", "matrix.js", "causes.js"],
        data=_page_data(run, overview.causes),
        overview=overview,
        causes=_under_leaders(overview.causes),
        numbers={ranked.cause: number for number, ranked in enumerate(overview.causes, 1)},
        answers={answer.cause: answer for answer in run.answers},
    )


def _under_leaders(causes: list[RankedCause]) -> list[RankedCause]:
    """In their order, but with each follower after the cause that leads it."""
    ranks = {ranked.cause: rank for rank, ranked in enumerate(causes)}
    return sorted(causes, key=lambda each: (ranks[each.leader or each.cause], bool(each.leader)))


def _page_data(run: Run, causes: list[RankedCause]) -> dict[str, Any]:
    """Results refer to causes by rank, and a program's results are in the order of the phases."""
    ranks = {ranked.cause: rank for rank, ranked in enumerate(causes)}
    examples = {(ranked.example.file, ranked.example.phase) for ranked in causes}
    rows = {file: row for row, file in enumerate(dict.fromkeys(result.file for result in run.results))}
    cells: list[list[object]] = [[None] * len(run.phases) for _ in rows]
    spent = 0
    for result in sorted(run.results, key=lambda result: (result.verdict.passes, result.size)):
        cell = _cell(result, ranks, whole=spent < DETAIL_BUDGET or (result.file, result.phase) in examples)
        if result.differences and spent < DETAIL_BUDGET:
            spent += len(json.dumps(cell))
        cells[rows[result.file]][run.phases.index(result.phase)] = {k: v for k, v in cell.items() if v}
    return {
        "phases": run.phases,
        "passing": [verdict for verdict in Verdict if verdict.passes],
        "programs": [{"name": file, "results": cells[row]} for file, row in rows.items()],
        "causes": [
            {
                "id": ranked.cause.id,
                "title": ranked.cause.title,
                "explain": explain_command(ranked),
                "program": rows[ranked.example.file],
                "phase": run.phases.index(ranked.cause.phase),
            }
            for ranked in causes
        ],
    }


def _cell(result: Result, ranks: dict[Cause, int], whole: bool) -> dict[str, object]:
    is_known = result.verdict is Verdict.KNOWN
    return {
        **{name: getattr(result, name) for name in ("verdict", "summary", "evidence")},
        "reproduce": runnable(result.reproduce),
        "causes": [ranks[cause] for cause in causes_of(result)],
        "comparison": "" if result.comparison == "exact" else result.comparison,
        "normalised": ", ".join(result.normalised) if result.causes else "",
        "differences": _differences(result, ranks, whole),
        "count": result.difference_count,
        "abridged": bool(result.differences) and not whole,
        "gaps": [
            {"id": gap.id, "reason": gap.reason, "blame": gap.reference_at_fault, "worse": gap.exceeded}
            | ({} if is_known else {"closed": gap.title})
            for gap in result.gaps
        ],
    }


def _differences(result: Result, ranks: dict[Cause, int], whole: bool) -> list[dict[str, object]]:
    """Those of one cause stand together, and name it by its rank."""
    own = {cause.title: ranks[cause] for cause in causes_of(result)}
    # A crash or a rejection is the cause of all that it lists.
    only = next(iter(own.values())) if len(own) == 1 else None
    groups: dict[int | None, list[Difference]] = {}
    for difference in result.differences:
        groups.setdefault(own.get(difference.title, only), []).append(difference)
    return [
        difference_data(difference) | {"cause": rank}
        for rank, group in groups.items()
        for difference in (group if whole else [replace(group[0], view=(), folds=())])
    ]
