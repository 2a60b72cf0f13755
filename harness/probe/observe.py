"""The one instrumented pass, which finds the calls in which each slip is worth trying."""

from __future__ import annotations

import hashlib
import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from phasediff.compare.reruns import repeats
from phasediff.config.settings import Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, Status
from phasediff.probe.model import Infection, Slip, bits
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import Case
from phasediff.probe.source import unmeasured
from phasediff.probe.threads import Progress, each

_CHECKED_CALLS = 20
_NEARBY_MARKS = 64
# In a corpus of more than three times this many programs, only this many are seen in every phase.
_SAMPLE = 100
_BULKY = 8  # times the usual dump
_NEGLIGIBLE = 0.005

Observed = list[tuple[Case, Infection]]


def observe(
    probe: Probe,
    programs: Sequence[Program],
    phases: Sequence[Phase] = (),
    jobs: int = 1,
    progress: Progress | None = None,
    only_for: Sequence[Slip] | None = None,
) -> Observed:
    """Given `only_for`, a large corpus skips a phase that runs nothing of them but what another one runs."""
    ordered = sorted(programs, key=lambda program: shuffled(0, program.name))
    sampled = _SAMPLE if only_for and len(ordered) > 3 * _SAMPLE else len(ordered)
    calls = [(program, phase) for program in ordered[:sampled] for phase in probe.phases_for(program, phases)]
    observed = _look(probe, calls, jobs, progress, _CHECKED_CALLS)
    if not only_for or not ordered[sampled:]:
        return observed

    stand_ins = _stand_ins(observed, bits(mark for slip in only_for for mark in slip.marks))
    inferred: list[tuple[Program, Phase]] = []
    calls = []
    for program in ordered[sampled:]:
        wanted = probe.phases_for(program, phases)
        for phase in wanted:
            is_implied = phase in stand_ins and stand_ins[phase][0] in wanted
            (inferred if is_implied else calls).append((program, phase))
    seen = dict(zip(calls, _look(probe, calls, jobs, progress, 0), strict=True))
    for program, phase in inferred:
        other, beyond = stand_ins[phase]
        marks = seen[program, other][1].marks & ~beyond
        seen[program, phase] = Case(program, phase), Infection(probe.slips, marks, "")
    return observed + sorted(seen.values(), key=lambda found: probe.config.phases.index(found[0].phase))


def costs(observed: Observed) -> dict[Program, int]:
    """How many calls each program's count as. Its last dump stands for its time, which varies by run."""
    sizes = {case.program: infection.size for case, infection in observed if infection.size}
    usual = median(sizes.values() or [1])
    return {case.program: 1 + int(sizes.get(case.program, 0) / usual / _BULKY) for case, _ in observed}


def likeliest_first(slip: Slip, observed: Observed, cost: Mapping[Program, int]) -> list[Case]:
    """The calls that the slip infects. Cheap ones that differ in what they run near it come first."""
    by_program: dict[Program, Observed] = {}
    for case, infection in observed:
        if infection.infects(slip):
            by_program.setdefault(case.program, []).append((case, infection))
    ranked: list[tuple[int, int, Case]] = []
    alike: Counter[tuple[str, int]] = Counter()
    for program in sorted(by_program, key=lambda each: (cost[each], shuffled(slip.number, each.name))):
        calls = by_program[program]
        dumps = [case for case, _ in calls if case.phase.format != "run"] or [calls[0][0]]
        for case, infection in calls:
            nearby = infection.marks >> max(slip.site - _NEARBY_MARKS, 0) & (1 << 2 * _NEARBY_MARKS) - 1
            alike[case.phase.name, nearby] += 1
            # The first dump shows a change most directly, and the last depends on the most.
            delay = 1 if case in (dumps[0], dumps[-1]) else 4 if case in dumps else 16
            ranked.append((alike[case.phase.name, nearby] * delay * cost[program], len(ranked), case))
    return [case for _, _, case in sorted(ranked)]


def shuffled(seed: int, item: object) -> bytes:
    """A key for sorting."""
    return hashlib.sha256(ascii((seed, item)).encode()).digest()


def _look(
    probe: Probe, calls: Sequence[tuple[Program, Phase]], jobs: int, progress: Progress | None, checks: int
) -> Observed:
    dumps = [index for index, call in enumerate(calls) if not probe.compiler.side.call(call[1]).execute]
    checked = set(heapq.nsmallest(checks, dumps, lambda index: shuffled(0, index)))
    lost: list[Outcome] = []

    def look(index: int) -> tuple[Case, Infection]:
        program, phase = calls[index]
        outcome, infection = probe.infection(program, phase)
        probe.require_understood(outcome, phase)
        if not infection.marks:
            lost[:] = [outcome]
        elif index in checked:
            _require_unchanged(probe, program, phase, outcome)
        return Case(program, phase, infection.output), infection

    observed = list(each(look, range(len(calls)), jobs, progress))
    if checks and not any(infection.marks for _, infection in observed):
        raise unmeasured(probe.compiler, lost[0] if lost else None)
    return observed


def _stand_ins(sample: Observed, wanted: int) -> dict[Phase, tuple[Phase, int]]:
    """For a phase, another that set nearly all of its marks in each program, and what only that other set."""
    marks: dict[Phase, dict[Program, int]] = {}
    totals: dict[Phase, int] = {}
    for case, infection in sample:
        marks.setdefault(case.phase, {})[case.program] = infection.marks
        totals[case.phase] = totals.get(case.phase, 0) | infection.marks
    found: dict[Phase, tuple[Phase, int]] = {}
    kept: list[Phase] = []
    for phase in sorted(totals, key=lambda phase: (phase.format == "run", -totals[phase].bit_count())):
        for other in kept:
            shared, own = marks[phase].keys() & marks[other].keys(), 0
            for program in shared:
                own |= marks[phase][program] & ~marks[other][program]
            if shared and not own & wanted and own.bit_count() <= _NEGLIGIBLE * totals[other].bit_count():
                found[phase] = other, totals[other] & ~totals[phase]
                break
        else:
            kept.append(phase)
    return found


def _require_unchanged(probe: Probe, program: Program, phase: Phase, instrumented: Outcome) -> None:
    config, compiler, name = probe.config, probe.compiler, probe.compiler.side.name
    plain = compiler.run(program, phase)
    if repeats(config, phase, plain, instrumented):
        compiler.keep(program, phase, plain)
        return
    # Marking takes a little time and stack.
    hit_limit = instrumented.status is Status.TIMEOUT or instrumented.detail.startswith(
        ("SystemStack", "Recursion")
    )
    if hit_limit or plain.status not in (Status.OK, Status.REJECTED):
        return
    if repeats(config, phase, plain, compiler.run(program, phase, fresh=True, cold=True)):
        detail = instrumented.detail and f": {instrumented.detail}"
        raise PhasediffError(
            f"instrumenting the {name} changes what it does with {program.name} in {phase.name}{detail}."
            f" If some of its files inspect their own code, list them in `exclude` under [{name}.coverage]."
        )
