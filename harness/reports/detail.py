"""Lines of plain text about one result or one cause, for the terminal, JUnit, Markdown and annotations."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Container
from itertools import pairwise

from phasediff.model import Difference, Result, Verdict
from phasediff.suite.ranking import RankedCause
from phasediff.suite.sightings import differences_of
from phasediff.text import counted, excerpt, one_line
from phasediff.text import cut_around_difference as cut_around_difference

VALUE_WIDTH = 100
LINE_WIDTH = 200
FEW_PROGRAMS = 10  # a cause in more than these is shown by a sample


def runnable(command: str) -> str:
    """A command with this interpreter in place of {python}, also within a compiler's command in a flag."""
    if "{python}" not in command:
        return command
    try:
        words = shlex.split(command)
    except ValueError:
        return command
    return shlex.join(
        runnable(word) if flag in ("--reference", "--candidate") else word.replace("{python}", sys.executable)
        for flag, word in pairwise(["", *words])
    )


def at_most(lines: list[str], most: int, noun: str = "") -> list[str]:
    """The first lines, and one that counts the rest."""
    if (rest := len(lines) - most) <= 0:
        return lines
    return [*lines[:most], f"… {counted(rest, f'more {noun}')}" if noun else f"… {rest:,} more"]


def values(difference: Difference, width: int = VALUE_WIDTH) -> list[str]:
    given = (difference.reference, difference.candidate)
    cut = cut_around_difference(given[0] or "", given[1] or "", width)
    return ["(nothing)" if value is None else text for value, text in zip(given, cut, strict=True)]


def place(result: Result, difference: Difference | None = None) -> str:
    file = one_line(result.file, 1000)
    return f"{file}:{difference.line}" if difference and difference.line else file


def example_place(ranked: RankedCause) -> str:
    return place(ranked.example, *ranked.differences[:1])


def difference_lines(result: Result, difference: Difference) -> list[str]:
    heading = f"{place(result, difference)}: {difference.kind}"
    if difference.path:
        heading += f" at {one_line(difference.path, LINE_WIDTH)}"
    lines = [heading]
    if source := (difference.source_line or "").strip():
        lines.append(f"  {difference.line or '':>9} | {one_line(source, VALUE_WIDTH)}")
    for label, value in zip(difference.labels, values(difference), strict=True):
        lines.append(f"  {one_line(label):>9}: {value}")
    if difference.note:
        lines.append(f"  note: {one_line(difference.note, LINE_WIDTH)}")
    return lines


def evidence_lines(result: Result, most: int) -> list[str]:
    lines = []
    for heading, text in result.evidence:
        said = "\n".join(line for line in text.split("\n") if line.strip(" |"))
        quoted = excerpt(said, most).split("\n")
        if len(quoted) == 1:
            lines.append(f"  {one_line(heading)}: {quoted[0]}")
        else:
            lines += [f"  {one_line(heading)}:", *(f"    | {line}" for line in quoted)]
    return lines


def source_lines(text: str, marked: Container[int | None] = ()) -> list[tuple[int, str, bool]]:
    """Every line of a program, uncut: its number, its text, and whether it is among `marked`."""
    lines = text.removesuffix("\n").split("\n")
    return [(number, line, number in marked) for number, line in enumerate(lines, 1)]


def reproduce_lines(result: Result) -> list[str]:
    return [f"reproduce: {one_line(runnable(result.reproduce), 4000)}"] if result.reproduce else []


def result_lines(result: Result, most: int = 10) -> list[str]:
    """One result in full: its causes, up to `most` differences, and what the compilers said."""
    heading = f"{place(result)}::{result.phase}: {result.verdict}"
    lines = [f"{heading}: {one_line(result.summary, 2 * LINE_WIDTH)}" if result.summary else heading]
    if result.comparison != "exact":
        lines.append(f"comparison: {one_line(result.comparison, LINE_WIDTH)}")
    lines += at_most(_cause_list(result), most, "cause")
    shown = result.differences[:most]
    for difference in shown:
        lines += difference_lines(result, difference)
    if result.difference_count > len(shown):
        lines.append(f"… {counted(result.difference_count - len(shown), 'more difference')}")
    lines += evidence_lines(result, 12)
    if result.normalised:
        lines.append(f"normalised: {one_line(', '.join(result.normalised), LINE_WIDTH)}")
    return lines + reproduce_lines(result)


def cause_lines(ranked: RankedCause, most: int = 1) -> list[str]:
    """A cause on its example. With `most` above 1, more differences and the next programs too."""
    example, differences = ranked.example, ranked.differences
    lines = [f"ledger: {one_line(note, LINE_WIDTH)}" for note in ranked.notes[:most]]
    if any(gap.exceeded and gap.id == ranked.cause.id for gap in example.gaps):
        lines.append("ledger: this cause is known, but it has differences that were not accepted")
    verdict = example.before_ledger or example.verdict
    if verdict is not Verdict.DIVERGE or not differences:
        adds_nothing = example.summary == ranked.cause.title
        summary = "" if adds_nothing else f": {one_line(example.summary, 2 * LINE_WIDTH)}"
        lines.append(f"{place(example)}: {verdict}{summary}")
    is_widespread = len(ranked.results) > FEW_PROGRAMS
    shown = differences[: min(most, 2) if is_widespread else most]
    for difference in shown:
        lines += difference_lines(example, difference)
    if most > 1 and len(shown) < len(differences):
        lines.append("… and more of the same in this program")
    if most > 1 or not differences:
        lines += evidence_lines(example, 3 * min(most, 4))
    others = ranked.results[1 : min(most, 3) if is_widespread else most]
    lines += [f"also {brief(result, differences_of(result, ranked.cause))}" for result in others]
    if others and (rest := len(ranked.results) - 1 - len(others)):
        lines.append(f"… {counted(rest, 'more program')}")
    lines += reproduce_lines(example)
    if command := explain_command(ranked):
        lines.append(f"explain: {one_line(command, 4000)}")
    return lines


def explain_command(ranked: RankedCause) -> str:
    """With the flags that reproduce the example. Empty for a cause that it cannot help with."""
    example = ranked.example
    command, _, flags = example.reproduce.partition(f" --phase {example.phase}")
    is_kept = command.startswith("phasediff check ")  # `diff` and `bootstrap` leave no last run
    if not is_kept or ranked.follows or example.verdict in (Verdict.ERROR, Verdict.FLAKY):
        return ""
    return runnable(f"phasediff explain {ranked.cause.id}{flags}")


def brief(result: Result, differences: list[Difference]) -> str:
    """Where a result differs, in one line."""
    if not differences:
        return place(result)
    first = differences[0]
    reference, candidate = values(first, 40)
    return f"{place(result, first)}: {one_line(first.path, VALUE_WIDTH)}: {reference} → {candidate}"


def _cause_list(result: Result) -> list[str]:
    recorded = {gap.id: gap for gap in result.gaps}
    lines = []
    for cause in result.causes:
        gap = recorded.pop(cause.id, None)
        label = "known cause" if gap else "new cause" if result.gaps else "cause"
        if gap and gap.exceeded:
            label = "new differences in known cause"
        line = f"{label} {cause.id}: {one_line(cause.title, LINE_WIDTH)}"
        if gap and gap.reference_at_fault:
            line += " (the reference is at fault)"
        lines.append(f"{line} ({one_line(gap.reason, LINE_WIDTH)})" if gap and gap.reason else line)
    lines += [f"closed cause {gap.id}: {one_line(gap.title, LINE_WIDTH)}" for gap in recorded.values()]
    return lines
