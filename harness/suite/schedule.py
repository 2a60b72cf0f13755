"""Orders the items: the slowest first for an early end, or the likeliest to fail for an early answer."""

from __future__ import annotations

import contextlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from phasediff.config.settings import Config, Phase
from phasediff.model import Program, Result, Verdict
from phasediff.system.digests import digest
from phasediff.system.state import state_directory, write_atomically

_FILE_NAME = "timings.json"
# A guess for an item that was never timed, so that large programs go before small ones.
_SECONDS_PER_BYTE = 1e-5


def load_timings(config: Config) -> dict[str, float]:
    try:
        timings = json.loads((config.state / _FILE_NAME).read_bytes())
        return {str(key): float(seconds) for key, seconds in timings.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def save_timings(config: Config, results: Iterable[Result]) -> None:
    measured = {
        f"{result.file}::{result.phase}": round(result.seconds, 3) for result in results if result.seconds
    }
    if not measured or not config.cache:
        return
    # Timings only order the work, so a full disk is no reason to fail.
    with contextlib.suppress(OSError):
        timings = json.dumps(load_timings(config) | measured)
        write_atomically(state_directory(config) / _FILE_NAME, timings.encode())


def expected_seconds(timings: Mapping[str, float], program: Program, phase: Phase) -> float:
    known = timings.get(f"{program.name}::{phase.name}")
    if known is not None:
        return known
    return program.path.stat().st_size * _SECONDS_PER_BYTE if program.path.exists() else 0.0


def likely_failures_first(
    items: Sequence[tuple[Program, Phase]], timings: Mapping[str, float], earlier: Iterable[Result]
) -> list[tuple[Program, Phase]]:
    """Those that failed, with the causes taking turns; then the rest, with the phases sharing the time.

    An edit is likely to mend or to break all the programs of one kind, so a run should not dwell on one.
    """
    failed = {
        (each.file, each.phase): each
        for each in earlier
        if not (each.verdict.passes or each.verdict is Verdict.FIXED)
    }

    def within_kind(item: tuple[Program, Phase]) -> tuple[int, str]:
        result = failed.get((item[0].name, item[1].name))
        return result.size if result else 0, digest(item[0].name)

    spent: dict[object, float] = defaultdict(float)
    places = []
    for program, phase in sorted(items, key=within_kind):
        result = failed.get((program.name, phase.name))
        kind = result.causes[:1] if result else phase.name
        spent[kind] += expected_seconds(timings, program, phase)
        places.append(((not result, spent[kind]), (program, phase)))
    return [item for _, item in sorted(places, key=lambda pair: pair[0])]
