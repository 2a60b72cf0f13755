"""Runs a stage on the corpus: a miscompiled compiler can still reach a fixed point."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from phasediff.bootstrap.failure import BootstrapFailure, Stage2Fault
from phasediff.bootstrap.workshop import Workshop
from phasediff.compare.engine import Engine
from phasediff.config.comparison import Comparison
from phasediff.config.corpus import find_programs
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Result, Status, Verdict
from phasediff.reports.terminal import describe
from phasediff.suite.check import Item, Progress, compare_all
from phasediff.suite.gates import idle_phases, rejections_expected
from phasediff.suite.ledger import Ledger
from phasediff.suite.run import Run
from phasediff.text import counted

# A stage that is this broken is explained by an example; a stage that hangs would take hours to finish.
_ENOUGH_FAILURES = 25
_SOUND = (Status.OK, Status.REJECTED)
_HYBRID_SECONDS = 10.0


def compare_stages(workshop: Workshop, names: tuple[str, ...], jobs: int, progress: Progress | None) -> str:
    """Says how far stages 1 and 2 agree. Raises a failure if they do not."""
    config = _against_stage_1(workshop, 2)
    phases = [phase for phase in config.select(names) if not config.side("candidate").call(phase).command]
    items = {
        (program.name, phase.name): (program, phase) for program in find_programs(config) for phase in phases
    }
    ledger = Ledger.load(config.ledger)
    passed: list[Result] = []
    failed: list[Result] = []
    with closing(compare_all(config, list(items.values()), jobs)) as results:
        for done, result in enumerate(results, 1):
            if progress:
                progress(done, len(items))
            if result.verdict.matches:
                passed.append(result)
            elif _fail_alike(result) and ledger.apply(result).gaps:
                passed.append(replace(result, verdict=Verdict.KNOWN))
            elif result.verdict is not Verdict.SKIPPED:
                failed.append(result)
                if len(failed) == _ENOUGH_FAILURES or result.verdict is Verdict.TIMEOUT:
                    break
    if failed:
        example = _best_example(failed, phases)
        count = f"{len(failed):,} of the {len(failed) + len(passed):,} comparisons made"
        raise _failure(workshop, example, items[example.file, example.phase], count)
    known = sum(result.verdict is Verdict.KNOWN for result in passed)
    if known == len(passed):
        raise PhasediffError(
            "stages 1 and 2 were compared on nothing: every program is skipped or a known gap"
        )
    run = Run(
        tuple(phase.name for phase in phases), tuple(passed), rejections_expected=rejections_expected(phases)
    )
    if complaints := idle_phases(run).values():
        raise PhasediffError("\n".join(f"between stages 1 and 2, {line}" for line in complaints))
    gaps = f", and fail alike on {counted(known, 'known gap')}" if known else ""
    return f"they agree in {counted(len(passed) - known, 'comparison')}{gaps}"


def _failure(workshop: Workshop, example: Result, item: Item, count: str) -> BootstrapFailure:
    sections = (
        ("For example, with stage 1 as the reference and stage 2 as the candidate", describe(example)),
    )
    flaky = "is not deterministic" if example.verdict is Verdict.FLAKY else ""
    if not _stage_1_is_sound(example):
        title = f"stage 1 {flaky or 'itself fails'} on the corpus, so stage 2 cannot be held to it ({count})"
        return BootstrapFailure(title, sections, example.verdict)
    title = f"stage 2 {flaky or 'differs from stage 1'} on the corpus ({count})"
    fault = Stage2Fault(_symptom(example), lambda: _symptom(_try_hybrid(workshop, item, example)))
    return BootstrapFailure(title, sections, example.verdict, fault)


def _against_stage_1(workshop: Workshop, stage: int | None) -> Config:
    """Two builds of one compiler owe each other the same bytes, however loosely the port is compared."""
    config = workshop.config
    reference, candidate = replace(workshop.side(1), name="reference"), workshop.side(stage)
    sides = ("--reference", shlex.join(reference.command), "--candidate", shlex.join(candidate.command))
    exact = [replace(phase, comparison=Comparison(), messages=True, warnings=True) for phase in config.phases]
    config = replace(config, phases=tuple(exact), cache=False, flags=(*config.flags, *sides))
    return replace(config, reference=reference, candidate=candidate)


def _fail_alike(result: Result) -> bool:
    """Two crashes of different kinds are two causes."""
    is_same = result.reference_status is result.candidate_status and len(result.causes) == 1
    return is_same and result.reference_status not in _SOUND


def _stage_1_is_sound(result: Result) -> bool:
    if result.verdict is Verdict.FLAKY:
        return not any(cause.title.startswith("reference") for cause in result.causes)
    return result.reference_status in _SOUND and result.verdict is not Verdict.ERROR


def _best_example(failed: list[Result], phases: Sequence[Phase]) -> Result:
    """One that is stage 2's fault, and that hybrids can be tried on quickly and reliably."""
    order = [phase.name for phase in phases]

    def demerits(result: Result) -> tuple[bool, bool, int, int, str]:
        is_awkward = result.verdict in (Verdict.FLAKY, Verdict.TIMEOUT)
        return not _stage_1_is_sound(result), is_awkward, order.index(result.phase), result.size, result.file

    return min(failed, key=demerits)


def _symptom(result: Result) -> str:
    """Coarse, since each miscompiled function may add differences of its own to an output."""
    return "" if result.verdict.matches else f"fails, {result.candidate_status}"


def _try_hybrid(workshop: Workshop, item: Item, example: Result) -> Result:
    program, phase = item
    config = replace(_against_stage_1(workshop, None), reruns=0)
    if example.verdict is Verdict.TIMEOUT:
        limit = config.timeout(phase)
        stage_1_seconds = max(example.seconds - limit, 0)
        phase = replace(phase, timeout=min(limit, max(_HYBRID_SECONDS, 10 * stage_1_seconds)))
    with Engine(config) as engine:
        return engine.compare(program, phase)
