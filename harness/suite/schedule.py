"""Remembers how long items took, so that the slowest can start first."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterable, Mapping

from phasediff.config.settings import Config, Phase
from phasediff.model import Program, Result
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
