"""Keeps the latest result of each program in each phase, and tells what a run changes about them."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from phasediff.config.load import absolute
from phasediff.config.settings import Config
from phasediff.model import Result, Verdict
from phasediff.suite.gates import in_shard, rejections_expected
from phasediff.suite.run import Changes, Run
from phasediff.system.state import locked, state_directory, write_atomically

_VERSION = 2
_FILE_NAME = "last-run.json"


def load_last_run(config: Config) -> Run | None:
    """None if there was none, or if its file is damaged. A match keeps only what ranking and parity need."""
    try:
        data = json.loads((state_directory(config) / _FILE_NAME).read_bytes())
        if data["version"] != _VERSION:
            return None
        run = Run(tuple(data["phases"]), tuple(map(_result, data["results"])), *data["commands"])
        return replace(run, rejections_expected=rejections_expected(config.phases))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def save_last_run(config: Config, run: Run) -> Run:
    """Gives the run back with its `changes`.

    A run of a few programs or phases leaves in place what the same compilers gave for the others.
    """
    # No verdict depends on it, so a full disk is no reason to fail.
    with suppress(OSError), locked(state_directory(config) / "last-run.lock"):
        earlier = load_last_run(config)
        if earlier and earlier.candidate == run.candidate:
            run = replace(run, changes=_changes(config, earlier, run))
        is_same_pair = earlier and (earlier.reference, earlier.candidate) == (run.reference, run.candidate)
        _write(config, run, _kept(config, earlier, run) if earlier and is_same_pair else [])
    return run


def _kept(config: Config, earlier: Run, run: Run) -> list[Result]:
    phases, fresh = {phase.name for phase in config.phases}, set(map(_item, run.results))
    return [
        each
        for each in earlier.results
        if each.phase in phases
        and _item(each) not in fresh
        and not (each.phase in run.whole and in_shard(each.file, run.shard))
        and absolute(config.project, each.file).exists()
    ]


def _write(config: Config, run: Run, kept: list[Result]) -> None:
    phases = [phase.name for phase in config.phases]
    results = sorted((*kept, *run.results), key=lambda each: (each.file, phases.index(each.phase)))
    data = {
        "version": _VERSION,
        "phases": phases,
        "commands": [run.reference, run.candidate],
        "results": list(map(_stored, results)),
    }
    write_atomically(state_directory(config) / _FILE_NAME, json.dumps(data).encode())


def _changes(config: Config, earlier: Run, run: Run) -> Changes | None:
    """Of the comparisons that both made. The ledger plays no part: to accept a gap fixes nothing."""
    before = {_item(each): each for each in earlier.results if each.verdict is not Verdict.SKIPPED}
    compared = (now for now in run.results if now.verdict is not Verdict.SKIPPED)
    pairs = [(then, now) for now in compared if (then := before.get(_item(now)))]
    if not pairs:
        return None
    fixed: list[str] = []
    broke: list[str] = []
    changed: list[str] = []
    for then, now in pairs:
        if agrees(then) != agrees(now):
            (fixed if agrees(now) else broke).append(_item(now))
        elif not agrees(now) and set(then.causes) != set(now.causes):
            changed.append(_item(now))
    moved = [now for then, now in pairs if then.output and now.output not in ("", then.output)]
    saved = (state_directory(config) / _FILE_NAME).stat().st_mtime_ns
    moved = [now for now in moved if absolute(config.project, now.file).stat().st_mtime_ns < saved]
    return Changes(
        tuple(fixed),
        tuple(broke),
        tuple(changed),
        other_reference=earlier.reference if earlier.reference != run.reference else "",
        reference_moved=len(set(map(_item, moved)) & set(broke)),
    )


def agrees(result: Result) -> bool:
    """Whatever the ledger made of it."""
    return (result.before_ledger or result.verdict).matches


def _item(result: Result) -> str:
    return f"{result.file}::{result.phase}"


def _stored(result: Result) -> object:
    if result.verdict.matches or result.verdict is Verdict.SKIPPED:
        return result.file, result.phase, result.verdict, result.output, result.size, result.comparison
    return result.to_data()


def _result(stored: Any) -> Result:
    if isinstance(stored, dict):
        return Result.from_data(stored)
    file, phase, verdict, output, size, comparison = stored
    return Result(file, phase, Verdict(verdict), output=output, size=size, comparison=comparison)
