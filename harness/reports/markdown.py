"""Markdown, for a GitHub job summary or a pull request."""

from __future__ import annotations

import re

from phasediff.reports.detail import at_most, cause_lines, example_place
from phasediff.reports.overview import Overview
from phasediff.suite.ranking import RankedCause
from phasediff.suite.run import Run
from phasediff.text import counted, inert, one_line

# These keep an ordinary report within the 65,536 characters of a pull request's comment.
MOST_IN_FULL = 10
MOST_LISTED = 50


def to_markdown(run: Run) -> str:
    overview = Overview(run)
    new, known = overview.new, overview.causes[len(overview.new) :]
    heading, *rows = overview.table
    blocks = [
        f"## phasediff: {overview.headline}",
        _bullets([f"**Failed:** {inline_text(failure)}" for failure in run.failures]),
        _table(heading, [[inline_text(cell) for cell in row] for row in rows]),
        _bullets(
            [f"{side.title()}: {inline_text(command)}" for side, command in overview.commands]
            + [f"{name.title()}: {text}" for name, text in overview.measures]
            + [inline_text(line) for line in (*overview.changes, *overview.blame)]
            + [f"Normalised: {inline_text(rule)}" for rule in overview.normalised]
            + [f"**Warning:** {inline_text(warning)}" for warning in run.warnings]
        ),
    ]
    if changes := [inline_text(" ".join(lines)) for lines in overview.reference_changes]:
        blocks += ["### What the reference changed", _bullets(changes)]
    if steps := overview.porting_order[:MOST_IN_FULL]:
        order = [f"1. {inline_text(step.feature)} (`{step.causes[0].id}`): {step.gain}" for step in steps]
        blocks += ["### Port next", "\n".join(order)]
    if new:
        blocks += ["### Causes", _cause_table(new)]
    for ranked in [ranked for ranked in new if not ranked.follows][:MOST_IN_FULL]:
        blocks.append(f"#### {ranked.cause.id} {inline_text(f'{ranked.cause.phase}: {ranked.cause.title}')}")
        blocks.append(fenced("\n".join(cause_lines(ranked))))
    if fixed := overview.fixed:
        blocks += ["### Fixed", "Run `phasediff accept` to take these off the ledger."]
        blocks.append(_bullets([inline_text(f"{result.file}::{result.phase}") for result in fixed]))
    if known:
        blocks += ["### Known gaps", _cause_table(known)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cause_table(causes: list[RankedCause]) -> str:
    rows = [
        [
            f"`{ranked.cause.id}`",
            inline_text(ranked.cause.phase),
            inline_text("; ".join([ranked.cause.title, *ranked.notes])),
            f"{len(ranked.results):,}",
            f"follows `{ranked.leader.id}`" if ranked.leader else ranked.gain,
            inline_text(example_place(ranked)),
        ]
        for ranked in causes[:MOST_LISTED]
    ]
    table = _table(["id", "phase", "cause", "programs", "turns green", "smallest example"], rows)
    rest = len(causes) - len(rows)
    return f"{table}\n\n… {counted(rest, 'more cause')}" if rest else table


def _table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in at_most(items, MOST_LISTED))


def inline_text(text: str) -> str:
    """Inline text in which nothing is markup, a tag, a link, an emoji or the end of a table's cell."""
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    markup = r"[\\`*_\[\]<>&|~$@#]|:(?=//|[a-z_+-]\w*:)|(?<=www)\."
    return re.sub(markup, lambda found: entities.get(found[0], "\\" + found[0]), inert(one_line(text, 400)))


def fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{inert(text)}\n{fence}"
