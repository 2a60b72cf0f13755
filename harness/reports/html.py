"""The HTML report. Parity and causes are in the markup; scripts draw the matrix and the details."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from phasediff.model import Result, Verdict
from phasediff.reports.overview import Overview
from phasediff.reports.page import render_page
from phasediff.suite.grouping import causes_of
from phasediff.suite.ranking import RankedCause
from phasediff.suite.run import Run
from phasediff.text import printable

# Each cause's example is whole. So are the other results, smallest first, until they fill this many
# characters; the rest keep one difference and no trees.
DETAIL_BUDGET = 8_000_000


def to_html(run: Run) -> str:
    overview = Overview(run)
    data, scripts = _printable(_page_data(run, overview.causes)), ["result.js", "matrix.js"]
    return render_page("run.html", styles=["run.css"], scripts=scripts, data=data, overview=overview)


def _page_data(run: Run, causes: list[RankedCause]) -> dict[str, Any]:
    """Results refer to causes by rank, and a program's results are in the order of the phases."""
    ranks = {ranked.cause: rank for rank, ranked in enumerate(causes)}
    examples = {(ranked.example.file, ranked.example.phase) for ranked in causes}
    rows = {file: row for row, file in enumerate(dict.fromkeys(result.file for result in run.results))}
    cells: list[list[object]] = [[None] * len(run.phases) for _ in rows]
    spent = 0
    for result in sorted(run.results, key=lambda result: (result.verdict.passes, result.size)):
        cell = _cell(result, whole=spent < DETAIL_BUDGET or (result.file, result.phase) in examples)
        cell["causes"] = [ranks[cause] for cause in causes_of(result)]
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
                "program": rows[ranked.example.file],
                "phase": run.phases.index(ranked.cause.phase),
            }
            for ranked in causes
        ],
    }


def _cell(result: Result, whole: bool) -> dict[str, object]:
    differences = result.differences if whole else [replace(d, view=()) for d in result.differences[:1]]
    is_known = result.verdict is Verdict.KNOWN
    return {
        **{name: getattr(result, name) for name in ("verdict", "summary", "evidence", "reproduce")},
        "comparison": "" if result.comparison == "exact" else result.comparison,
        "normalised": ", ".join(result.normalised) if result.causes else "",
        "differences": [vars(difference) for difference in differences],
        "count": result.difference_count,
        "abridged": bool(result.differences) and not whole,
        "gaps": [
            {"id": gap.id, "reason": gap.reason, "blame": gap.reference_at_fault}
            | ({} if is_known else {"closed": gap.title})
            for gap in result.gaps
        ],
    }


def _printable(data: object) -> object:
    """Every string made printable, and fields that are None left out."""
    if isinstance(data, dict):
        return {name: _printable(value) for name, value in data.items() if value is not None}
    if isinstance(data, list | tuple):
        return [_printable(value) for value in data]
    return printable(data) if isinstance(data, str) else data
