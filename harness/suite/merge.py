"""Joins shards, and runs of separate phases, into the run that one job would have given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from phasediff.errors import PhasediffError
from phasediff.suite.gates import shortfalls
from phasediff.suite.run import Run
from phasediff.suite.shards import NAMES, digest_of_names
from phasediff.suite.summary import judge_whole, suspicions

Part = tuple[str, Run]  # and the name of its file
_LISTS = (
    "failures",
    "minimums",
    "digests",
    "whole",
    "outside",
    "rejections_expected",
    "measures",
    "min_measures",
)


def merge_runs(parts: Sequence[Part]) -> Run:
    _check_same(parts)
    runs = [run for _, run in parts]
    ran = [phase for run in runs for phase in run.phases]
    phases = tuple(phase for phase in dict.fromkeys((*runs[0].all_phases, *ran)) if phase in ran)
    for phase in phases:
        _check_complete(phase, [(name, run) for name, run in parts if phase in run.phases])
    results = [result for run in runs for result in run.results]
    merged = replace(
        runs[0],
        phases=phases,
        results=tuple(sorted(results, key=lambda result: (result.file, phases.index(result.phase)))),
        shard=None,
        changes=None,
        upgrade=runs[0].upgrade if len(runs) == 1 else None,
        warnings=_joined(map(_own_warnings, runs)),
        **{name: _joined(getattr(run, name) for run in runs) for name in _LISTS},
    )
    _check_same_programs(merged)
    # The shards of an old report do not say that they are whole, but carry minimums only if they are.
    missed = shortfalls(merged, [minimum for minimum in merged.minimums if minimum.phase not in merged.whole])
    return judge_whole(replace(merged, failures=(*merged.failures, *missed)))


def _joined(groups: Iterable[Iterable[Any]]) -> Any:
    return tuple(dict.fromkeys(member for group in groups for member in group))


def _own_warnings(run: Run) -> list[str]:
    """Those that follow from the results are worked out again, of all the results together."""
    derived = suspicions(run)
    return [warning for warning in run.warnings if warning not in derived]


def _check_same(parts: Sequence[Part]) -> None:
    """Any two reports that both know a fact must agree on it."""
    seen: dict[str, tuple[str, str]] = {}
    for name, run in parts:
        commands = (("reference", run.reference), ("candidate", run.candidate))
        for fact, value in (*commands, *run.digests):
            first_name, first_value = seen.setdefault(fact, (name, value))
            if value != first_value:
                raise PhasediffError(f"{first_name} and {name} are from different runs: the {fact} differs")


def _check_same_programs(run: Run) -> None:
    """It catches a partial run in a report that does not say whether it is whole."""
    programs = {result.file for result in run.results} - set(run.outside)
    for phase in run.phases:
        if missing := programs - {result.file for result in run.of(phase)}:
            raise PhasediffError(
                f"{phase} is incomplete: it leaves out {min(missing)}, which another phase has"
            )


def _check_complete(phase: str, parts: list[Part]) -> None:
    for name, run in parts:
        if phase in run.partial:
            raise PhasediffError(
                f"{phase} is incomplete: {name} leaves out part of the corpus; "
                "did its run name only some programs, or stop early?"
            )
    shards = [(name, run.shard or (1, 1)) for name, run in parts]
    first_name, (_, count) = shards[0]
    seen: dict[int, str] = {}
    for name, (index, out_of) in shards:
        if out_of != count:
            raise PhasediffError(
                f"{first_name} and {name} are from different runs, of {count} and of {out_of} shards"
            )
        if index in seen:
            raise PhasediffError(
                f"shard {index}/{count} of {phase} is repeated: in {seen[index]} and in {name}"
            )
        seen[index] = name
    missing = [f"{index}/{count}" for index in range(1, count + 1) if index not in seen]
    if missing:
        raise PhasediffError(f"{phase} is incomplete: missing shard {', '.join(missing[:20])}")
    outside = set(_joined(run.outside for _, run in parts))
    files = [result.file for _, run in parts for result in run.of(phase)]
    expected = dict(parts[0][1].digests).get(NAMES)
    if expected and digest_of_names(file for file in files if file not in outside) != expected:
        raise PhasediffError(
            f"{phase} is incomplete: its shards do not hold each program once; did one stop early?"
        )
