"""Joins shards, and runs of separate phases, into the run that one job would have given."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from phasediff.errors import PhasediffError
from phasediff.suite.gates import shortfalls
from phasediff.suite.run import Run
from phasediff.suite.shards import NAMES, digest_of_names
from phasediff.suite.summary import judge_whole, suspicions

Part = tuple[str, Run]  # and the name of its file
T = TypeVar("T")


def merge_runs(parts: Sequence[Part]) -> Run:
    _check_same(parts)
    runs = [run for _, run in parts]
    phases = _phase_order(runs)
    for phase in phases:
        _check_complete(phase, [(name, run) for name, run in parts if phase in run.phases])
    results = [result for run in runs for result in run.results]
    merged = Run(
        phases=phases,
        results=tuple(sorted(results, key=lambda result: (result.file, phases.index(result.phase)))),
        reference=runs[0].reference,
        candidate=runs[0].candidate,
        warnings=_joined(map(_own_warnings, runs)),
        failures=_joined(run.failures for run in runs),
        all_phases=runs[0].all_phases,
        minimums=_joined(run.minimums for run in runs),
        digests=_joined(run.digests for run in runs),
        whole=_joined(run.whole for run in runs),
        outside=_joined(run.outside for run in runs),
        rejections_expected=_joined(run.rejections_expected for run in runs),
        files_read=_joined(run.files_read for run in runs),
    )
    _check_same_programs(merged)
    # The shards of an old report do not say that they are whole, but carry minimums only if they are.
    missed = shortfalls(merged, [minimum for minimum in merged.minimums if minimum.phase not in merged.whole])
    return judge_whole(replace(merged, failures=(*merged.failures, *missed)))


def _joined(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(member for group in groups for member in group))


def _own_warnings(run: Run) -> list[str]:
    """Those that follow from the results are worked out again, of all the results together."""
    derived = suspicions(run)
    return [warning for warning in run.warnings if warning not in derived]


def _phase_order(runs: list[Run]) -> tuple[str, ...]:
    ran = [phase for run in runs for phase in run.phases]
    return tuple(phase for phase in dict.fromkeys((*runs[0].all_phases, *ran)) if phase in ran)


def _check_same(parts: Sequence[Part]) -> None:
    """Any two reports that both know a fact must agree on it."""
    seen: dict[str, tuple[str, str]] = {}
    for name, run in parts:
        commands = (("reference", run.reference), ("candidate", run.candidate))
        for fact, value in (*commands, *run.digests, *run.files_read):
            first_name, first_value = seen.setdefault(fact, (name, value))
            if value != first_value:
                raise PhasediffError(f"{first_name} and {name} are from different runs: the {fact} differs")


def _check_same_programs(run: Run) -> None:
    """It catches a partial run in a report that does not say whether it is whole."""
    programs = {result.file for result in run.results} - set(run.outside)
    for phase in run.phases:
        if missing := programs - {result.file for result in run.results if result.phase == phase}:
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
    files = [result.file for _, run in parts for result in run.results if result.phase == phase]
    expected = dict(parts[0][1].digests).get(NAMES)
    if expected and digest_of_names(file for file in files if file not in outside) != expected:
        raise PhasediffError(
            f"{phase} is incomplete: its shards do not hold each program once; did one stop early?"
        )
