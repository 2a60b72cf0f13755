"""Looks for a slip that makes the reference behave as the candidate does. Only outputs are compared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import fmean

from phasediff.compare.judge import judge
from phasediff.explain.allowance import Spent
from phasediff.explain.clues import FunctionName
from phasediff.explain.examples import Shown
from phasediff.explain.question import Question
from phasediff.explain.spectrum import Spectrum
from phasediff.model import Cause, Outcome, Program, Result, Status
from phasediff.probe.model import Slip
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import Case, Slipped
from phasediff.probe.threads import each

# How like the candidate's output another is.
SAME, SAME_DIFFERENCES, SAME_CAUSE, SAME_PLACE = 1.0, 0.6, 0.4, 0.2
_MOST_TRIES = 600
_TRIES_AFTER_A_MATCH = 20  # a slip in another function may match as well
_PASSING_CHECKED = 4
_NEAR, _FAR = 3.0, 0.85  # what a try does to the chances of its function's other slips


@dataclass(frozen=True)
class Imitation:
    slip: Slip
    likeness: float  # on the example
    fit: float  # on all the programs tried; SAME if it is like the candidate on each, failing or passing


def same_bug(probe: Probe, slip: Slip, question: Question, spent: Spent) -> Iterator[Cause]:
    """The other causes that the slip gives, with the very differences that the candidate has."""
    marks = {(each.file, each.phase): dict(each.marks) for each in question.run.results if each.causes}
    with Slipped(probe, slip) as slipped:
        for cause, program in takewhile(lambda _: not spent(), question.rivals):
            found = slipped.catch(Case(program, probe.config.phase(cause.phase)))
            theirs = marks[program.name, cause.phase].get(cause.id)
            if found and cause in found.causes and dict(found.marks).get(cause.id) == theirs:
                yield cause


@dataclass(frozen=True)
class Imitator:
    probe: Probe
    cause: Cause
    failing: Sequence[Shown]  # the example first
    infected: Spectrum

    def search(self, chances: Mapping[int, float], jobs: int, spent: Spent) -> dict[FunctionName, Imitation]:
        """The best slip of each function. The likeliest are tried first, and then those near a near miss."""
        waiting: dict[FunctionName, list[Slip]] = defaultdict(list)
        for number in sorted(chances, key=chances.__getitem__):
            slip = self.probe.slips[number]
            waiting[slip.file, slip.function].append(slip)
        promise = dict.fromkeys(waiting, 1.0)
        best: dict[FunctionName, Imitation] = {}

        def take() -> Slip:
            name = max(waiting, key=lambda name: promise[name] * chances[waiting[name][-1].number])
            return waiting[name].pop() if waiting[name][1:] else waiting.pop(name)[0]

        def attempt(slip: Slip) -> Imitation:
            known = best.get((slip.file, slip.function))
            return self._try(slip, known.fit if known else 0, spent)

        left = _MOST_TRIES
        while waiting and left > 0 and not spent():
            batch = [take() for _ in range(2 * jobs - 1) if waiting]
            left -= len(batch)
            for found in each(attempt, batch, jobs):
                name = found.slip.file, found.slip.function
                is_better = found.fit > (best[name].fit if name in best else 0)
                promise[name] *= _NEAR if is_better else 1 if found.likeness else _FAR
                if is_better:
                    best[name] = found
                if found.fit == SAME:
                    waiting.pop(name, None)
                    left = min(left, _TRIES_AFTER_A_MATCH)
        return best

    def _try(self, slip: Slip, to_beat: float, spent: Spent) -> Imitation:
        example, *others = self.failing
        with Slipped(self.probe, slip) as slipped:
            likeness = self._likeness(example, slipped.run(example.program, example.phase))
            if likeness <= to_beat or likeness < SAME_CAUSE:
                return Imitation(slip, likeness, likeness / 2)
            scores = [likeness]
            scores += [
                0 if spent() else self._likeness(each, slipped.run(each.program, each.phase))
                for each in others
            ]
            at_risk = [each for each, slips in self.infected.passing.items() if slips >> slip.number & 1]
            spoils = any(spent() or self._spoils(slipped, each) for each in at_risk[:_PASSING_CHECKED])
        return Imitation(slip, likeness, fmean(scores) * (0.6 if spoils else 1))

    def _spoils(self, slipped: Slipped, program: Program) -> bool:
        phase = replace(self.failing[0].phase, timeout=max(each.phase.timeout or 0 for each in self.failing))
        plain = self.probe.compiler.run(program, self.probe.config.phase(phase.name))
        return bool(judge(self.probe.config, program, phase, plain, slipped.run(program, phase)).causes)

    def _likeness(self, shown: Shown, outcome: Outcome) -> float:
        def compared(one: Outcome) -> Result:
            return judge(self.probe.config, shown.program, shown.phase, one, outcome)

        if (outcome.stdout, outcome.stderr) == (shown.reference.stdout, shown.reference.stderr):
            return 0
        # `judge` alone would take for a refusal what the engine's controls have found to be a crash.
        if shown.candidate.status is Status.CRASHED and b"" != outcome.stderr == shown.candidate.stderr:
            return SAME
        ours, theirs = compared(shown.reference), shown.result
        paths = [{difference.path for difference in result.differences} for result in (ours, theirs)]
        if self.cause not in ours.causes:
            return SAME_PLACE if paths[0] & paths[1] else 0
        if dict(ours.marks)[self.cause.id] == dict(theirs.marks)[self.cause.id]:
            return SAME
        return SAME_DIFFERENCES if paths[0] == paths[1] else SAME_CAUSE
