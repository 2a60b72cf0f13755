"""The report that closes a run: each cause once, then the parity of each phase."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from phasediff.model import Result, Verdict
from phasediff.reports.detail import LINE_WIDTH, cause_lines, place, result_lines
from phasediff.suite.parity import normalisations, parity_by_phase, parity_table
from phasediff.suite.ranking import RankedCause, headline, rank_causes
from phasediff.suite.run import Run
from phasediff.text import counted, inert, one_line

MOST_LINES = 75  # with pytest's own, a run stays within 100
_UNLIMITED = sys.maxsize

# Colour goes on last, by how a line starts; text from a program is always behind a label.
_COLOURS = (
    (r" +(reference|expected): ", "32"),
    (r" +(candidate|actual): ", "31"),
    (r" +reproduce: |normalised: ", "2"),
    (r"\d+\. |phase  |\S.*:$", "1"),
    (r"warning: ", "33"),
    (r"FAILED: ", "1;31"),
)


def describe(result: Result) -> str:
    """One result in full, ending with the command that reproduces it."""
    return inert("\n".join(result_lines(result)))


def render(run: Run, *, verbose: bool = False, colour: bool = False) -> str:
    """At most MOST_LINES lines however much failed, unless `verbose`."""
    causes = rank_causes(run)
    few = _UNLIMITED if verbose else 4
    opening = [
        f"{side}: {one_line(command, LINE_WIDTH)}"
        for side, command in (("reference", run.reference), ("candidate", run.candidate))
        if command
    ]
    closing = [*_fixed(run, few), *_closing(run, causes, few)]
    room = MOST_LINES - len(opening) - len(closing)
    is_one_program = len({result.file for result in run.results}) == 1
    body = _everything(causes) if verbose else _within(causes, room, is_one_program)
    lines = inert("\n".join([*opening, *body, *closing])).strip("\n").split("\n")
    return "\n".join(map(_paint, lines) if colour else lines)


def _everything(causes: list[RankedCause]) -> list[str]:
    return [line for number, ranked in enumerate(causes, 1) for line in _in_full(number, ranked, 10)]


def _within(causes: list[RankedCause], room: int, is_one_program: bool) -> list[str]:
    """Leading causes in as much detail as fits; followers and known gaps in a line each."""
    numbered = list(enumerate(causes, 1))
    # Someone who runs one program with nothing but known gaps is at work on them.
    at_work = is_one_program and not any(ranked.new for ranked in causes)
    wanted = [(number, ranked) for number, ranked in numbered if ranked.new or at_work]
    leading = [(number, ranked) for number, ranked in wanted if not ranked.follows]
    following = [(number, ranked) for number, ranked in wanted if ranked.follows]
    known = numbered[len(wanted) :]

    def rest(most_following: int, most_known: int) -> list[str]:
        return [
            *_in_brief("Only where an earlier phase fails too:", following, most_following),
            *_in_brief("Known gaps, in the order in which to close them:", known, most_known),
        ]

    if not leading:
        return rest(room // 2, min(20, room // 2 - 4))
    for most in (10, 5, 3, 2, 1):
        if 4 * len(leading) > room:
            break
        lines = [line for number, ranked in leading for line in _in_full(number, ranked, most)]
        lines += rest(12 if most > 1 else 6, 5 if most > 1 else 3)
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
    return ["", f"{number}. {_name(ranked)} ({known}{ranked.reach})", *_indented(cause_lines(ranked, most))]


def _in_brief(heading: str, causes: Sequence[tuple[int, RankedCause]], most: int) -> list[str]:
    lines = []
    for number, ranked in causes:
        example = place(ranked.example, next(iter(ranked.differences), None))
        notes = f" [{one_line('; '.join(ranked.notes), 100)}]" if ranked.notes else ""
        lines.append(f"{number:>4}. {_name(ranked)} ({ranked.reach}) {example}{notes}")
    return ["", heading, *_first(lines, most, "cause")] if lines else []


def _name(ranked: RankedCause) -> str:
    return f"[{ranked.cause.id}] {ranked.cause.phase}: {one_line(ranked.cause.title, LINE_WIDTH)}"


def _fixed(run: Run, most: int) -> list[str]:
    lines = [
        f"{place(result)}::{result.phase}: {one_line(result.summary, LINE_WIDTH)}"
        for result in run.results
        if result.verdict is Verdict.FIXED
    ]
    heading = "Gaps that are fixed; run `phasediff accept` to take them off the ledger:"
    return ["", heading, *_first(_indented(lines), most, "gap")] if lines else []


def _closing(run: Run, causes: list[RankedCause], most: int) -> list[str]:
    parities = parity_by_phase(run)
    rules = [f"normalised: {one_line(rule, LINE_WIDTH)}" for rule in normalisations(parities)]
    warnings = [f"warning: {one_line(warning, 1000)}" for warning in run.warnings]
    failures = [f"FAILED: {one_line(failure, 1000)}" for failure in run.failures]
    return [
        "",
        *_aligned(parity_table(parities)),
        *_first(rules, most + 1, "rule"),
        *_first(warnings, most + 2, "warning"),
        *_first(failures, most + 2, "failure"),
        headline(run, causes),
    ]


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
    return [
        *shown,
        f"   … {counted(len(lines) - len(shown), f'more {noun}')} (--verbose or --html shows all)",
    ]


def _indented(lines: list[str]) -> list[str]:
    return [f"   {line}" for line in lines]


def _paint(line: str) -> str:
    for pattern, code in _COLOURS:
        if re.match(pattern, line):
            return f"\x1b[{code}m{line}\x1b[0m"
    return line
