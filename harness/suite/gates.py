"""What CI asks of a run besides its verdicts: that each phase compared something, and met its minimums."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Cause, Result, SideName, Status, Verdict
from phasediff.suite.parity import parity_by_phase
from phasediff.suite.run import Minimum, Run
from phasediff.text import counted

if TYPE_CHECKING:
    from phasediff.config.settings import Phase


def parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise PhasediffError(f"a shard is written I/N, with I from 1 to N, such as 2/4; {text!r} is not")
    return int(found[1]), int(found[2])


def in_shard(name: str, shard: tuple[int, int] | None) -> bool:
    """By the program's name alone, so that adding a program moves no other out of its job's cache."""
    if shard is None:
        return True
    index, count = shard
    return int.from_bytes(hashlib.sha256(os.fsencode(name)).digest()[:8]) % count == index - 1


def minimums_of(phases: Sequence[Phase]) -> tuple[Minimum, ...]:
    return tuple(
        Minimum(phase.name, phase.min_programs, phase.min_parity)
        for phase in phases
        if phase.min_programs or phase.min_parity
    )


def missed_minimums(run: Run, phases: Sequence[Phase]) -> list[str]:
    """A shard misses none: `merge` judges the whole."""
    return [] if run.shard else shortfalls(run, minimums_of(phases))


def expects_rejections(phase: Phase) -> bool:
    return phase.expect_rejections or phase.format == "diagnostics"


def nothing_compared(results: Iterable[Result], phases: Iterable[Phase]) -> list[str]:
    """Of the results of a whole corpus: a complaint about each phase that passes with no output compared."""
    found = list(results)
    complaints = (idle(phase.name, found, expects_rejections(phase)) for phase in phases)
    return [complaint for complaint in complaints if complaint]


def idle(phase: str, results: Iterable[Result], rejections_expected: bool) -> str | None:
    """Why the phase compared nothing. None if it did, or if it fails anyway."""
    own = [result for result in results if result.phase == phase]
    tried = [result for result in own if result.verdict is not Verdict.SKIPPED]
    for result in tried:
        # Refusals count only on programs that the reference refuses: a candidate may refuse everything.
        refused = rejections_expected and result.reference_status is Status.REJECTED
        if refused:
            answered = result.candidate_status in (Status.OK, Status.REJECTED)
        else:
            answered = all(_succeeded(result, side) for side in SIDES)
        if answered or not result.verdict.passes:
            return None
    verdicts = {result.verdict for result in tried}
    if not tried:
        return f"{phase} compared nothing: every program was skipped"
    if verdicts == {Verdict.BOTH_REJECT}:
        return f"{phase} compared nothing: both sides rejected every program"
    # The ledger's one line then says all that there is to say of the phase.
    if len(own) == 1:
        return None
    return f"{phase} compared nothing: one side or both gave no output, on every program"


def held_to_gates(run: Run) -> Run:
    """The part of the run of which the gates speak: the corpus, in the phases that took in all of it."""
    phases, outside = () if run.shard else run.whole, set(run.outside)
    results = (result for result in run.results if result.phase in phases and result.file not in outside)
    return replace(run, phases=phases, results=tuple(results))


def idle_phases(run: Run) -> dict[str, str]:
    complaints = {phase: idle(phase, run.results, phase in run.rejections_expected) for phase in run.phases}
    return {phase: complaint for phase, complaint in complaints.items() if complaint}


def _broken_sides(run: Run) -> dict[str, SideName]:
    """For each phase, the side that failed on every program, though the other compiled some."""
    broken: dict[str, SideName] = {}
    for phase in run.phases:
        own = [result for result in run.results if result.phase == phase]
        working = [side for side in SIDES if any(_succeeded(result, side) for result in own)]
        if working == ["reference"]:
            broken[phase] = "candidate"
        elif working == ["candidate"] and phase not in run.rejections_expected:
            broken[phase] = "reference"
    return broken


def without_false_rejections(run: Run) -> Run:
    """A side that fails on everything has not told a bad program from a good one."""
    broken = _broken_sides(held_to_gates(run))

    def judged(result: Result) -> Result:
        if result.phase not in broken or result.verdict is not Verdict.BOTH_REJECT:
            return result
        title = f"the {broken[result.phase]} fails on every program, so its refusals prove nothing"
        return replace(result, verdict=Verdict.ERROR, summary=title, causes=(Cause(result.phase, title),))

    return replace(run, results=tuple(map(judged, run.results)))


def _succeeded(result: Result, side: SideName) -> bool:
    is_empty = Cause(result.phase, f"{side} succeeds with empty output") in result.causes
    status = result.reference_status if side == "reference" else result.candidate_status
    return status is Status.OK and not is_empty


def shortfalls(run: Run, minimums: Sequence[Minimum]) -> list[str]:
    parities = {parity.phase: parity for parity in parity_by_phase(run)}
    missed = []
    for minimum in minimums:
        parity = parities.get(minimum.phase)
        if parity is None:
            continue
        if parity.compared < minimum.programs:
            compared = counted(parity.compared, "program")
            missed.append(f"{minimum.phase}: compared {compared}, and min_programs is {minimum.programs:,}")
        if minimum.parity and not parity.reaches(minimum.parity):
            found = f"parity is {parity.percent}" if parity.compared else "compared nothing"
            missed.append(f"{minimum.phase}: {found}, and min_parity is {minimum.parity:g}%")
    return missed
