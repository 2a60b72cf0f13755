"""What CI asks of a run besides its verdicts: that each phase compared something, and met its minimums."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Cause, Result, SideName, Status, Verdict
from phasediff.suite.parity import parity_of
from phasediff.suite.run import COMMAND_OF, Measure, Minimum, Run
from phasediff.text import counted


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


def min_measures(config: Config) -> tuple[tuple[str, float], ...]:
    wanted = (("reach", config.min_reach), ("strength", config.min_strength))
    return tuple((name, least) for name, least in wanted if least)


def weaknesses(measures: Sequence[Measure], minimums: Iterable[tuple[str, float]]) -> list[str]:
    missed = []
    for name, least in minimums:
        own = [measure for measure in measures if measure.name == name]
        rule = f"min_{name} is {least:g}%"
        if not own:
            advice = f"run `phasediff {COMMAND_OF[name]}`"
            missed.append(f"{rule}, and {name} is not measured for this reference and corpus: {advice}")
        missed += [f"{rule}, and only {measure}" for measure in own if measure.assured < least]
    return missed


def rejections_expected(phases: Sequence[Phase]) -> tuple[str, ...]:
    return tuple(phase.name for phase in phases if phase.expect_rejections or phase.format == "diagnostics")


def idle(run: Run, phase: str) -> str | None:
    """Why the phase compared nothing. None if it did, or if it fails anyway."""
    own = run.of(phase)
    tried = [result for result in own if result.verdict is not Verdict.SKIPPED]
    for result in tried:
        # Refusals count only on programs that the reference refuses: a candidate may refuse everything.
        if phase in run.rejections_expected and result.reference_status is Status.REJECTED:
            answered = result.candidate_status in (Status.OK, Status.REJECTED)
        else:
            answered = all(_succeeded(result, side) for side in SIDES)
        if answered or not result.verdict.passes:
            return None
    if not tried:
        return f"{phase} compared nothing: every program was skipped"
    if all(result.verdict is Verdict.BOTH_REJECT for result in tried):
        return f"{phase} compared nothing: both sides rejected every program"
    # The ledger's one line then says all that there is to say of the phase.
    if len(own) == 1:
        return None
    return f"{phase} compared nothing: one side or both gave no output, on every program"


def idle_phases(run: Run) -> dict[str, str]:
    return {phase: complaint for phase in run.phases if (complaint := idle(run, phase))}


def failed_phases(run: Run) -> set[str]:
    """Those that missed a minimum, compared nothing, or could not compare some program."""
    failed = {minimum.phase for minimum in run.minimums if shortfalls(run, [minimum])}
    return {
        *failed,
        *idle_phases(run),
        *(each.phase for each in run.results if each.verdict is Verdict.ERROR),
    }


def without_false_rejections(run: Run) -> Run:
    """A side that fails on every program, while the other compiles some, cannot tell bad from good."""
    gated = run.gated
    broken: dict[str, SideName] = {}
    for phase in gated.phases:
        working = [side for side in SIDES if any(_succeeded(result, side) for result in gated.of(phase))]
        if working == ["reference"]:
            broken[phase] = "candidate"
        elif working == ["candidate"] and phase not in run.rejections_expected:
            broken[phase] = "reference"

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
    missed = []
    for minimum in (minimum for minimum in minimums if minimum.phase in run.phases):
        parity = parity_of(run, minimum.phase)
        if parity.compared < minimum.programs:
            compared = counted(parity.compared, "program")
            missed.append(f"{minimum.phase}: compared {compared}, and min_programs is {minimum.programs:,}")
        if minimum.parity and not parity.reaches(minimum.parity):
            found = f"parity is {parity.percent}" if parity.compared else "compared nothing"
            missed.append(f"{minimum.phase}: {found}, and min_parity is {minimum.parity:g}%")
    return missed
