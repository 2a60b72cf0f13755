"""The report that closes a run: each cause once, then the parity of each phase."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from phasediff.model import Result
from phasediff.reports.detail import LINE_WIDTH, VALUE_WIDTH, cause_lines, example_place, place, result_lines
from phasediff.reports.overview import Overview
from phasediff.suite.porting.plan import PortingStep
from phasediff.suite.ranking import RankedCause
from phasediff.suite.run import Run
from phasediff.text import counted, inert, one_line

Numbered = list[tuple[int, RankedCause]]

MOST_LINES = 75  # with pytest's own, a run stays within 100

# Colour goes on last, by how a line starts; text from a program is always behind a label.
_COLOURS = (
    (r" +(reference|expected): ", "32"),
    (r" +(candidate|actual): ", "31"),
    (r" +(reproduce|explain): |normalised: ", "2"),
    (r"\d+\. |phase  |\S.*:$", "1"),
    (r"   fixed: ", "32"),
    (r"   broke: ", "31"),
    (r"warning: ", "33"),
    (r"FAILED: |First failure: ", "1;31"),
)


def describe(result: Result) -> str:
    """One result in full, ending with the command that reproduces it."""
    return inert("\n".join(result_lines(result)))


def first_failure(result: Result, colour: bool) -> str:
    """What `--watch` shows while the run goes on."""
    heading, *rest = result_lines(result, 1)
    return _finished([f"First failure: {heading}", *(f"   {line}" for line in rest)], colour)


def render(run: Run, *, verbose: bool = False, colour: bool = False) -> str:
    """At most MOST_LINES lines however much failed, unless `verbose`."""
    overview = Overview(run)
    opening = [f"{side}: {one_line(command, LINE_WIDTH)}" for side, command in overview.commands]
    closing = _closing(overview, sys.maxsize if verbose else 4)
    room = MOST_LINES - len(opening) - len(closing)
    is_one_program = len({result.file for result in run.results}) == 1
    numbered = list(enumerate(overview.causes, 1))
    body = _all_in_full(numbered, 10) if verbose else _within(numbered, room, is_one_program)
    return _finished([*opening, *body, *closing], colour)


def _finished(lines: list[str], colour: bool) -> str:
    lines = inert("\n".join(lines)).strip("\n").split("\n")
    return "\n".join(map(_paint, lines) if colour else lines)


def _all_in_full(causes: Numbered, most: int) -> list[str]:
    return [line for number, ranked in causes for line in _in_full(number, ranked, most)]


def _within(numbered: Numbered, room: int, is_one_program: bool) -> list[str]:
    """Leading causes in as much detail as fits; followers and known gaps in a line each."""
    # Someone who runs one program with nothing but known gaps is at work on them.
    at_work = is_one_program and not any(ranked.new for _, ranked in numbered)
    wanted = [(number, ranked) for number, ranked in numbered if ranked.new or at_work]
    leading = [(number, ranked) for number, ranked in wanted if not ranked.follows]
    following = [(number, ranked) for number, ranked in wanted if ranked.follows]
    known = numbered[len(wanted) :]

    def rest(most_following: int, most_known: int) -> list[str]:
        return [
            *_in_brief("Probably fixed along with another cause:", following, most_following),
            *_in_brief("Known gaps, in the order in which to close them:", known, most_known),
        ]

    if not leading:
        return rest(room // 2, min(20, room // 2 - 4))
    for most in (10, 5, 3, 2, 1):
        if 4 * len(leading) > room:
            break
        lines = _all_in_full(leading, most) + (rest(12, 5) if most > 1 else rest(6, 3))
        if len(lines) <= room:
            return lines

    ending = rest(5, 3)
    room -= len(ending)
    # The best cause of each phase is shown in full before the second of any.
    best = {ranked.cause.phase: number for number, ranked in reversed(leading)}.values()
    blocks: dict[int, list[str]] = {}
    for number, ranked in sorted(leading, key=lambda pair: pair[0] not in best):
        block = _in_full(number, ranked, 1)
        # Naming the next causes is worth more than showing one more of them in full.
        reserved = min(len(leading) - len(blocks) + 1, room // 2)
        if blocks and sum(map(len, blocks.values())) + len(block) + reserved > room:
            break
        blocks[number] = block
    lines = [line for number in sorted(blocks) for line in blocks[number]]
    others = [(number, ranked) for number, ranked in leading if number not in blocks]
    return [*lines, *_in_brief("More causes:", others, max(1, room - len(lines) - 2)), *ending]


def _in_full(number: int, ranked: RankedCause, most: int) -> list[str]:
    known = "" if ranked.new else "known, "
    lines = [f"   {line}" for line in cause_lines(ranked, most)]
    return ["", f"{number}. {_name(ranked)} ({known}{ranked.reach})", *lines]


def _in_brief(heading: str, causes: Numbered, most: int) -> list[str]:
    lines = []
    for number, ranked in causes:
        notes = f" [{one_line('; '.join(ranked.notes), 100)}]" if ranked.notes else ""
        lines.append(f"{number:>4}. {_name(ranked)} ({ranked.reach}) {example_place(ranked)}{notes}")
    return ["", heading, *_first(lines, most, "cause")] if lines else []


def _name(ranked: RankedCause) -> str:
    return f"[{ranked.cause.id}] {ranked.cause.phase}: {one_line(ranked.cause.title, LINE_WIDTH)}"


def _closing(overview: Overview, most: int) -> list[str]:
    def labelled(label: str, texts: Sequence[str], width: int = 1000) -> list[str]:
        return [f"{label}: {one_line(text, width)}" for text in texts]

    fixed = [f"   {place(gap)}::{gap.phase}: {one_line(gap.summary, LINE_WIDTH)}" for gap in overview.fixed]
    heading = "Gaps that are fixed; run `phasediff accept` to take them off the ledger:"
    return [
        *(["", heading, *_first(fixed, most, "gap")] if fixed else []),
        *_reference_changes(overview.reference_changes, 3 * most),
        *_porting_order(overview.porting_order, most + 2),
        "",
        *_aligned(overview.table),
        *(f"{name}: {text}" for name, text in overview.measures),
        *_first(labelled("normalised", overview.normalised, LINE_WIDTH), most + 1, "rule"),
        *_first(labelled("warning", overview.run.warnings), most + 2, "warning"),
        *_first(labelled("FAILED", overview.run.failures), most + 2, "failure"),
        *overview.changes[:1],
        *(f"   {line}" for line in overview.changes[1:]),
        *overview.blame,
        overview.headline,
    ]


def _reference_changes(changes: list[list[str]], most: int) -> list[str]:
    entries = [f"   {what}\n      {example}" for what, example in changes]
    heading = "What the reference changed, old → new:"
    return ["", heading, *"\n".join(_first(entries, most, "change")).split("\n")] if entries else []


def _porting_order(steps: Sequence[PortingStep], most: int) -> list[str]:
    lines = [
        f"{number:>4}) {one_line(step.feature, VALUE_WIDTH)} [{step.causes[0].id}] ({step.gain}) "
        + one_line(step.example, LINE_WIDTH)
        for number, step in enumerate(steps, 1)
    ]
    return ["", "Port next, in this order:", *_first(lines, most, "feature")] if lines else []


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for phase, *numbers, comparison in rows:
        cells = [number.rjust(width) for number, width in zip(numbers, widths[1:], strict=False)]
        lines.append("  ".join([phase.ljust(widths[0]), *cells, one_line(comparison, LINE_WIDTH)]))
    return lines


def _first(lines: list[str], most: int, noun: str) -> list[str]:
    if len(lines) <= most:
        return lines
    shown = lines[: max(0, most - 1)]
    rest = counted(len(lines) - len(shown), f"more {noun}")
    return [*shown, f"   … {rest} (--verbose or --html shows all)"]


def _paint(line: str) -> str:
    for pattern, code in _COLOURS:
        if re.match(pattern, line):
            return f"\x1b[{code}m{line}\x1b[0m"
    return line
