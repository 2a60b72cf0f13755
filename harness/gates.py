"""What CI asks of a run besides its verdicts: minimums for each phase, and shards that add up to a whole."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from phasediff.errors import PhasediffError
from phasediff.reports.parity import parity_by_phase
from phasediff.run import Minimum, Run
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
