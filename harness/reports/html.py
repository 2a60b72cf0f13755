"""The HTML report. Parity and causes are in the markup; scripts draw the matrix and the details."""

from __future__ import annotations

import json
from typing import Any

from phasediff.model import Difference, Result, Verdict
from phasediff.reports.detail import place
from phasediff.reports.page import render_page
from phasediff.suite.parity import normalisations, parity_by_phase
from phasediff.suite.ranking import RankedCause, causes_of, failing, headline, rank_causes
from phasediff.suite.run import Run
from phasediff.text import printable

# Each cause's example is whole. So are the other results, smallest first, until they fill this many
# characters; the rest keep one difference and no trees.
DETAIL_BUDGET = 8_000_000


def to_html(run: Run) -> str:
    causes = rank_causes(run)
    parities = parity_by_phase(run)
    return render_page(
        "run.html",
        styles=["run.css"],
        scripts=["result.js", "matrix.js"],
        data=_page_data(run, causes),
        run=run,
        headline=headline(run, causes),
        failed=bool(failing(run) or run.failures),
        causes=causes,
        parities=parities,
        normalised=normalisations(parities),
        verdicts=[verdict for verdict in Verdict if any(parity.verdicts[verdict] for parity in parities)],
        place=place,
    )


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
        cells[rows[result.file]][run.phases.index(result.phase)] = _without_blanks(cell)
    return {
        "phases": run.phases,
        "passing": [verdict for verdict in Verdict if verdict.passes],
        "programs": [{"name": printable(file), "results": cells[row]} for file, row in rows.items()],
        "causes": [
            {
                "id": ranked.cause.id,
                "title": printable(ranked.cause.title),
                "program": rows[ranked.example.file],
                "phase": run.phases.index(ranked.cause.phase),
            }
            for ranked in causes
        ],
    }


def _cell(result: Result, whole: bool) -> dict[str, object]:
    differences = result.differences if whole else result.differences[:1]
    return {
        "verdict": result.verdict,
        "summary": printable(result.summary),
        "comparison": "" if result.comparison == "exact" else printable(result.comparison),
        "normalised": printable(", ".join(result.normalised)) if result.causes else "",
        "differences": [_difference(difference, whole) for difference in differences],
        "count": result.difference_count,
        "abridged": bool(result.differences) and not whole,
        "evidence": [[printable(heading), printable(text)] for heading, text in result.evidence],
        "gaps": [
            _without_blanks(
                {"id": gap.id, "reason": printable(gap.reason), "blame": gap.reference_at_fault}
                | {"closed": printable(gap.title) if result.verdict is not Verdict.KNOWN else ""}
            )
            for gap in result.gaps
        ],
        "reproduce": printable(result.reproduce),
    }


def _difference(difference: Difference, whole: bool) -> dict[str, object]:
    fields = {
        name: printable(value) if isinstance(value, str) else value
        for name, value in vars(difference).items()
    }
    fields["labels"] = [printable(label) for label in difference.labels]
    fields["view"] = [[printable(side) for side in row] for row in difference.view] if whole else None
    return {name: value for name, value in fields.items() if value is not None}


def _without_blanks(fields: dict[str, Any]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
