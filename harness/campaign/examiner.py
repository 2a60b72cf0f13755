"""Decides which calls a program gets, and makes them: few and quick ones for most, and all for some."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from dataclasses import replace

from phasediff.campaign.branches import Gauge
from phasediff.campaign.quick import QuickBench
from phasediff.campaign.tasks import MUTATION, SECOND_LOOK, SEEDS, Draw, Footprint, Kind, Plan, Tried
from phasediff.compare.dumps.kinds import node_kinds
from phasediff.compare.dumps.read import TREE_FORMATS
from phasediff.config.sample import Runs, Sample
from phasediff.config.settings import Phase
from phasediff.errors import PhasediffError
from phasediff.model import Verdict
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure, Trial

# With two compilers, other valid programs go through every phase only if the last dump differs.
ALL_PHASES_EVERY = 6
# With one, these calls are extra.
DUMPS_EVERY = 3
VARIANTS_EVERY = 5
# All three are this much rarer where the programs that take new branches get a second look.
RARER_WHEN_STEERED = 4
FAMILIAR_EVERY = 4  # there, one in so many repeats of a failure is asked for its other dumps
REAL_CALLS_EVERY = 100  # programs, where residents answer for the rest
MOST_MISTAKES = 5  # failures that only residents showed, in each thousand programs
COLD_FIRST = 2  # confirmations, before a warm server is believed to show what a cold process would
MEASURING_SHARE = 1 / 3  # of the time, where that takes a call of its own
HURRY = 5  # a mutant's first call gets the time limit divided by this, since many never end


class Examiner:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        phases = plan.config.select(plan.phases)
        self._trees = {phase.name: phase.format for phase in phases if phase.format in TREE_FORMATS}
        self._gauge: Gauge | None = None
        with ExitStack() as stack:
            self.real = stack.enter_context(Bench(plan.config, phases))
            if plan.measured:
                with suppress(PhasediffError):  # on this machine, or after an edit; programs are still tested
                    dumps = list(filter(self.real.only_dumps, phases))
                    self._gauge = stack.enter_context(closing(Gauge(self.real.config, plan.measured, dumps)))
            plans = {self._gauge.side: self._gauge.probe.plan} if self._gauge and self._gauge.slips else {}
            residents = stack.enter_context(closing(QuickBench(self.real, plans)))
            self.close = stack.pop_all().close
        self._residents = residents if residents.is_quicker else None
        self._rarity = RARER_WHEN_STEERED if self._gauge else 1
        self._turns: Counter[str] = Counter()  # by source
        self._shown: Counter[str] = Counter()  # by the id of a cause that a glance showed
        self._reported: set[Kind] = set()
        self._mistakes = self._until_real = 0
        self._measuring_credit = 0.0
        self._cold_due: float = COLD_FIRST
        self._remark = ""

    @property
    def quick(self) -> Bench:
        return self._residents or self.real

    def abridged(self) -> AbstractContextManager[None]:
        return self._residents.abridged() if self._residents else nullcontext()

    def look(self, sample: Sample, draw: Draw) -> tuple[Trial, Tried]:
        started, turn = time.monotonic(), self._turns[draw.source]
        self._turns[draw.source] += 1
        self._take_marks()
        phases = self.real.phases_for(sample, self.real.phases)
        dumps = [phase for phase in phases if phase.format != "run"]
        tried = Tried(draw.source, replace(sample, smaller=None))
        if len(self.real.sides) == 1:
            trial, tried = self._test_alone(sample, draw, tried)
        elif draw.source == SECOND_LOOK or not self._may_glance(sample, dumps):
            trial = self.quick.attempt(sample, phases=dumps if draw.source == SECOND_LOOK else ())
            tried = replace(tried, examined=True)
        else:
            trial, tried = self._glance(sample, dumps, turn, tried)
        seconds = time.monotonic() - started
        footprint = self._footprint(sample, draw, trial, seconds)
        self._until_real -= 1
        # Valid programs come first, since they have every phase.
        patience = 0 if isinstance(sample.expected, Runs) or self._turns.total() == 1 else REAL_CALLS_EVERY
        is_doubtful = any(failure.is_error and not failure.is_silence for failure in trial.failures)
        if self._residents and (is_doubtful or self._until_real < -patience):
            self._until_real = REAL_CALLS_EVERY
            trial, tried = self._for_real(sample, trial, tried)
        if sample.origin in (MUTATION, SEEDS) and self._gauge:
            trial = replace(trial, failures=tuple(each for each in trial.failures if not each.is_silence))
        return trial, replace(tried, footprint=footprint, kinds=self._new_kinds(trial, tried))

    def confirm(self, sample: Sample, failure: Failure) -> Failure | None:
        """One slip can show under a hundred causes, and cold calls for each would leave no time to search."""
        cold = self._cold_due > 0 or not self._residents
        confirmed = self.real.confirm(sample, failure, cold=cold)
        self._cold_due -= confirmed is not None
        return confirmed

    def remark(self) -> str:
        """Once."""
        remark, self._remark = self._remark, ""
        return remark

    def was_misled(self, sample: Sample, failure: Failure) -> bool:
        """Whether residents showed a failure that real calls do not. Too many end their service."""
        if not self._residents or self.real.recheck(sample, failure.cause, failure.variant):
            self._cold_due = math.inf
            return False
        self._mistakes += 1
        self._residents.restart()
        if self._mistakes > MOST_MISTAKES * (1 + self._turns.total() // 1000):
            self._dismiss_residents()
        return True

    def _may_glance(self, sample: Sample, dumps: Sequence[Phase]) -> bool:
        """Two compilers that give the same last dump need not be asked for the others."""
        if isinstance(sample.expected, Runs):
            return len(dumps) > 1
        # With no known answer, only running a program shows what both compilers make of it.
        will_run = sample.safe_to_run or self.real.settings.run_mutants
        return bool(dumps and self._gauge) and not (sample.expected is None and will_run)

    def _glance(self, sample: Sample, dumps: list[Phase], turn: int, tried: Tried) -> tuple[Trial, Tried]:
        is_due = isinstance(sample.expected, Runs) and turn % (ALL_PHASES_EVERY * self._rarity) == 0
        last = dumps[-1]
        if sample.origin == MUTATION:
            last = replace(last, timeout=self.real.config.timeout(last) / HURRY)
        with self.abridged():
            trial = self.quick.attempt(sample, phases=[last])
        if all(failure.is_shared for failure in trial.failures):
            if is_due and self._gauge and not trial.failures:  # the dumps between are left to the second look
                builds = [phase for phase in self.real.phases if phase.format == "run"]
                return self.quick.attempt(sample, phases=builds or dumps), tried
            if is_due:
                return self.quick.attempt(sample), replace(tried, examined=True)
            return trial, replace(tried, glanced=True, examined=len(dumps) == 1)
        # A second look at a flaky compiler might show nothing.
        if trial.failures[0].result.verdict is Verdict.FLAKY:
            return trial, tried
        causes = frozenset(cause.id for failure in trial.failures for cause in failure.result.causes)
        self._shown.update(causes)
        times = min(self._shown[cause] for cause in causes)
        if not self._gauge or is_due or times.bit_count() == 1:
            return self.quick.attempt(sample), replace(tried, examined=True)
        # Building would say who is to blame, which for a common cause is soon known.
        if times % FAMILIAR_EVERY == 0 or trial.failures[0].is_error:
            return self.quick.attempt(sample, phases=dumps), replace(tried, examined=True)
        return replace(trial, failures=()), replace(tried, glanced=True, repeats=causes)

    def _test_alone(self, sample: Sample, draw: Draw, tried: Tried) -> tuple[Trial, Tried]:
        is_second = draw.source == SECOND_LOOK
        is_drawn = draw.source not in (MUTATION, SEEDS) or not self._gauge
        wants_dumps = is_second or (is_drawn and draw.seed % (DUMPS_EVERY * self._rarity) == 0)
        phases = self.real.phases_for(sample, self.real.phases)
        dumps = [phase.name for phase in phases if wants_dumps and phase.name in self._trees]
        variants = is_second or draw.seed % (VARIANTS_EVERY * self._rarity) == 0
        trial = self.quick.attempt(sample, variants=variants, dumps=dumps)
        return trial, replace(tried, examined=is_second)

    def _for_real(self, sample: Sample, quick: Trial, tried: Tried) -> tuple[Trial, Tried]:
        """Every phase. If that shows a failure which the residents passed over, they are not used again."""
        trial = self.real.attempt(sample)
        steady = [each for each in trial.failures if each.result.verdict is not Verdict.FLAKY]
        failing = {failure.result.phase for failure in steady if not failure.is_shared}
        if self._residents and failing:
            with self.abridged():
                shown = {failure.result.phase for failure in self.quick.attempt(sample).failures}
            if failing - shown:
                self._dismiss_residents()
        variants = tuple(failure for failure in quick.failures if failure.variant)
        trial = replace(trial, failures=trial.failures or variants, dumps={**quick.dumps, **trial.dumps})
        examined = tried.examined or len(self.real.sides) == 2
        return trial, replace(tried, glanced=False, examined=examined, repeats=frozenset())

    def _dismiss_residents(self) -> None:
        if self._residents:
            self._residents.close()
            self._remark = (
                "a compiler answers otherwise when it stays in one process, so each call now gets its own"
            )
        self._residents = None

    def _take_marks(self) -> int:
        return self._residents.take_marks(self._gauge.side) if self._residents and self._gauge else 0

    def _footprint(self, sample: Sample, draw: Draw, trial: Trial, seconds: float) -> Footprint | None:
        dumps = list(filter(self.real.only_dumps, self.real.phases_for(sample, self.real.phases)))
        is_endless = any(failure.result.verdict is Verdict.TIMEOUT for failure in trial.failures)
        if not self._gauge or not dumps or is_endless:
            return None
        if not (branches := self._take_marks()):
            self._measuring_credit = min(self._measuring_credit + seconds * MEASURING_SHARE, 60)
            if self._measuring_credit < 0 and draw.source not in (SEEDS, SECOND_LOOK):
                return None
            started = time.monotonic()
            branches = self._gauge.measure(sample, dumps[-1])
            self._measuring_credit -= (time.monotonic() - started) * (1 - MEASURING_SHARE)
        said = trial.refusal.partition(b"\n")[0].decode(errors="replace")
        found = self.real.config.language.diagnostic_pattern.match(said)
        line = int(found.groupdict().get("line") or 0) if found else 0
        return Footprint(
            self._gauge.numbering, branches, not trial.refusal, line, seconds / max(trial.calls, 1)
        )

    def _new_kinds(self, trial: Trial, tried: Tried) -> frozenset[Kind]:
        kinds: set[Kind] = set()
        for phase, dump in trial.dumps.items() if not tried.glanced else ():
            if phase in self._trees:
                alone, pairs = node_kinds(dump, self._trees[phase], self._plan.config.language.dialect())
                kinds |= {(phase, "", kind) for kind in alone}
                kinds |= {(phase, parent, kind) for parent, kind in pairs}
        kinds -= self._reported
        self._reported |= kinds
        return frozenset(kinds)
