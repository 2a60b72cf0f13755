"""Joins shards, and runs of separate phases, into the run that one job would have given."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phasediff.errors import PhasediffError
from phasediff.gates import shortfalls
from phasediff.run import Run
from phasediff.shards import NAMES, digest_of_names
from phasediff.summary import judge_whole

Part = tuple[str, Run]  # and the name of its file


def merge_runs(parts: Sequence[Part]) -> Run:
    _check_same([(name, {"reference": run.reference, "candidate": run.candidate}) for name, run in parts])
    _check_same([(name, dict(run.digests)) for name, run in parts if run.shard])
    runs = [run for _, run in parts]
    phases = _phase_order(runs)
    for phase in phases:
        _check_complete(phase, [(name, run) for name, run in parts if phase in run.phases])
    results = [result for run in runs for result in run.results]
    whole = Run(
        phases=phases,
        results=tuple(sorted(results, key=lambda result: (result.file, phases.index(result.phase)))),
        reference=runs[0].reference,
        candidate=runs[0].candidate,
        warnings=tuple(warning for run in runs for warning in run.warnings),
        failures=tuple(failure for run in runs for failure in run.failures),
        all_phases=runs[0].all_phases,
    )
    missed = shortfalls(whole, list(dict.fromkeys(minimum for run in runs for minimum in run.minimums)))
    return judge_whole(replace(whole, failures=(*whole.failures, *missed)))


def _phase_order(runs: list[Run]) -> tuple[str, ...]:
    ran = [phase for run in runs for phase in run.phases]
    return tuple(phase for phase in dict.fromkeys((*runs[0].all_phases, *ran)) if phase in ran)


def _check_same(parts: list[tuple[str, dict[str, str]]]) -> None:
    for name, facts in parts[1:]:
        first_name, first_facts = parts[0]
        for fact in (*first_facts, *facts):
            if facts.get(fact) != first_facts.get(fact):
                raise PhasediffError(f"{first_name} and {name} are from different runs: the {fact} differs")


def _check_complete(phase: str, parts: list[Part]) -> None:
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
    files = Counter(result.file for _, run in parts for result in run.results if result.phase == phase)
    expected = dict(parts[0][1].digests).get(NAMES)
    if expected and digest_of_names(files.elements()) != expected:
        raise PhasediffError(
            f"{phase} is incomplete: its shards do not hold each program once; did one stop early?"
        )
