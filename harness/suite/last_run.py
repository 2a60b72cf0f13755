"""Keeps the latest result of each program in each phase, for the commands that start from the last run."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from phasediff.config.settings import Config
from phasediff.model import Result, Verdict
from phasediff.suite.run import Run
from phasediff.system.state import state_directory, write_atomically

_VERSION = 1
_FILE_NAME = "last-run.json"


def load_last_run(config: Config) -> Run | None:
    """None if there was none, or if its file is damaged. A result that matched keeps only its verdict."""
    try:
        data = json.loads((state_directory(config) / _FILE_NAME).read_bytes())
        if data["version"] != _VERSION:
            return None
        return Run(tuple(data["phases"]), tuple(map(_result, data["results"])), *data["commands"])
    except (OSError, ValueError, TypeError, KeyError):
        return None


def save_last_run(config: Config, run: Run) -> None:
    """A run of a few programs or phases leaves in place what the same compilers gave for the others."""
    phases = [phase.name for phase in config.phases]
    earlier = None if list(run.whole) == phases and not run.shard else load_last_run(config)
    if earlier and (earlier.reference, earlier.candidate) == (run.reference, run.candidate):
        kept = [each for each in earlier.results if each.phase in phases and each.phase not in run.whole]
        latest = {(each.file, each.phase): each for each in (*kept, *run.results)}
        ordered = sorted(latest.values(), key=lambda each: (each.file, phases.index(each.phase)))
        run = replace(run, results=tuple(ordered))
    data = {
        "version": _VERSION,
        "phases": phases,
        "commands": [run.reference, run.candidate],
        "results": [_stored(result) for result in run.results],
    }
    # No verdict depends on it, so a full disk is no reason to fail.
    with suppress(OSError):
        write_atomically(state_directory(config) / _FILE_NAME, json.dumps(data).encode())


def _stored(result: Result) -> object:
    is_plain = result.verdict.matches or result.verdict is Verdict.SKIPPED
    return (result.file, result.phase, result.verdict) if is_plain else result.to_data()


def _result(stored: Any) -> Result:
    if isinstance(stored, dict):
        return Result.from_data(stored)
    file, phase, verdict = stored
    return Result(file, phase, Verdict(verdict))
