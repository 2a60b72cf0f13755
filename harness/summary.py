"""Closes a run: orders its results and looks for reasons to distrust a pass."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace

from phasediff.config.settings import Config, Phase, Side
from phasediff.gates import minimums_of, missed_minimums
from phasediff.ledger import Ledger
from phasediff.model import Program, Result, Verdict
from phasediff.run import Run


def conclude(
    config: Config,
    phases: Sequence[Phase],
    results: Iterable[Result],
    ledger: Ledger | None,
    *,
    shard: tuple[int, int] | None = None,
    whole_corpus: bool = True,
    programs: Sequence[Program] = (),
) -> Run:
    """Minimums speak of the whole corpus, so a run on part of it is not held to them.

    `programs` are those of all the shards together.
    """
    order = {phase.name: index for index, phase in enumerate(config.phases)}
    run = Run(
        phases=tuple(phase.name for phase in phases),
        results=tuple(sorted(results, key=lambda result: (result.file, order[result.phase]))),
        reference=_as_written(config.side("reference")),
        candidate=_as_written(config.side("candidate")),
        warnings=(*same_program(config, phases), *(ledger.stale(config) if ledger else ())),
        shard=shard,
        all_phases=tuple(order),
    )
    if shard:
        from phasediff.shards import shard_digests

        digests = tuple(shard_digests(config, programs, ledger).items())
        return replace(run, minimums=minimums_of(phases) if whole_corpus else (), digests=digests)
    return judge_whole(replace(run, failures=tuple(missed_minimums(run, phases) if whole_corpus else ())))


def judge_whole(run: Run) -> Run:
    """Add what can be said of a whole run but not of a shard."""
    failures = list(run.failures)
    if all(result.verdict is Verdict.SKIPPED for result in run.results):
        failures.append("nothing was compared: every program was skipped")
    warnings = [*_idle_phases(run), *run.warnings]
    return replace(run, warnings=tuple(dict.fromkeys(warnings)), failures=tuple(dict.fromkeys(failures)))


def _as_written(side: Side) -> str:
    return f"recording {side.recording.name}" if side.recording else shlex.join(side.command)


def same_program(config: Config, phases: Sequence[Phase]) -> list[str]:
    reference, candidate = config.side("reference"), config.side("candidate")
    if reference.recording or reference.env != candidate.env:
        return []
    same = [phase.name for phase in phases if _identity(reference, phase) == _identity(candidate, phase)]
    if not same:
        return []
    where = "" if len(same) == len(phases) else f" in {', '.join(same)}"
    return [f"the reference and the candidate are the same program{where}, so their agreement proves nothing"]


def _identity(side: Side, phase: Phase) -> object:
    call = side.call(phase)
    first, *rest = call.command or side.command
    words = [first if "/" in first else shutil.which(first) or first, *rest]
    paths = [os.path.realpath(side.base / word) for word in words]
    resolved = [path if os.access(path, os.F_OK) else word for path, word in zip(paths, words, strict=True)]
    return resolved, call.args, call.execute


def _idle_phases(run: Run) -> list[str]:
    warnings = []
    for phase in run.phases:
        verdicts = {result.verdict for result in run.results if result.phase == phase}
        if verdicts - {Verdict.SKIPPED} == {Verdict.BOTH_REJECT}:
            warnings.append(f"{phase} compared nothing: both sides rejected every program")
        elif verdicts == {Verdict.SKIPPED}:
            warnings.append(f"{phase} compared nothing: every program was skipped")
    return warnings
