"""Tries one sample on the configured compilers: against each other, and against its expected result."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from phasediff.compare.engine import Engine
from phasediff.config.sample import Refused, SameTree, Sample
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Cause, SideName, Status, Verdict
from phasediff.suite.ledger import excused
from phasediff.system.janitor import scratch_directory
from phasediff.trial.attempt import Attempt
from phasediff.trial.failure import Failure, Trial, leading
from phasediff.trial.settings import read_fuzz_settings

# Cutting a program often makes it loop for ever, and the full timeout is long to wait for that.
_LEAST_PATIENCE = 3.0
# A hang is slow to repeat, and a flaky compiler often gets it right.
_TRIES = {Verdict.TIMEOUT: 1, Verdict.FLAKY: 12}


class Bench:
    """The compilers, ready for samples. Nothing is cached, and several threads may use it at once."""

    def __init__(self, config: Config, phases: Sequence[Phase] = (), timeout: float | None = None) -> None:
        self.settings = read_fuzz_settings(config)
        # A recording answers only for the programs that it has seen.
        reference = config.reference if config.reference and config.reference.command else None
        self.config = replace(
            config,
            reference=reference and replace(reference, recording=None),
            limits=replace(config.limits, timeout=timeout or self.settings.timeout),
            cache=False,
        )
        self.sides: tuple[SideName, ...] = tuple(name for name in SIDES if getattr(self.config, name))
        if not self.sides:
            raise PhasediffError(
                "no compiler to try programs on: pass --reference, or set [reference] command"
            )
        self.phases = tuple(phases) or config.phases
        self.engine = Engine(self.config, self.sides)
        self.calls = 0
        self._counting = threading.Lock()

    def __enter__(self) -> Self:
        try:
            self.engine.prepare()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.close()

    def attempt(
        self,
        sample: Sample,
        *,
        phases: Sequence[Phase] = (),
        disregard: Collection[str] = (),
        known: frozenset[str] = frozenset(),
        variants: bool = False,
        dumps: Collection[str] = (),
        cold: bool = False,
    ) -> Trial:
        """Every failure of the sample but those whose causes all have their ids in `disregard`.

        `known` are the ledger's causes, which are disregarded where they excuse a failure.
        `variants` also builds it in the profile's other ways, when there is one compiler.
        `dumps` names phases to call even if no judgement needs them.
        """
        chosen = self.phases_for(sample, tuple(phases) or self.phases)
        with self._attempt(sample, cold) as attempt:
            if len(self.sides) == 2:
                found = attempt.compare_all(chosen)
            else:
                found = attempt.test_alone(chosen, variants)
                for phase in chosen:
                    # A dump that is made anyway may as well be judged.
                    if phase.name in dumps and not found and not attempt.unsupported:
                        found = attempt.test(phase)
            for name in dumps:
                attempt.call(self.sides[0], self.config.phase(name))

        failures, seen = [], []
        for failure in found:
            ignored = {*disregard, *self.settings.disregard, *excused(known, failure.at_run_time)}
            seen += [cause for cause in failure.result.causes if cause.id in ignored]
            if news := [cause for cause in leading(failure.result.causes) if cause.id not in ignored]:
                failures.append(replace(failure, cause=news[0]))
        return Trial(
            tuple(failures),
            tuple(seen),
            attempt.dumps,
            attempt.calls,
            attempt.unsupported,
            attempt.refused,
            attempt.refusal,
        )

    def recheck(
        self,
        sample: Sample,
        cause: Cause,
        variant: str = "",
        *,
        cold: bool = False,
        like: Failure | None = None,
        rerun: bool = True,
    ) -> Failure | None:
        """The sample's failure with this cause, if it has one, from the fewest calls that can show it.

        `like` is the failure of a similar program: each side must end as it did there, and about as soon.
        """
        phase = self.config.phase(cause.phase)
        if like and like.result.verdict is not Verdict.TIMEOUT:
            patience = max(_LEAST_PATIENCE, 10 * max(outcome.seconds for outcome in like.outcomes.values()))
            phase = replace(phase, timeout=min(patience, self.config.timeout(phase)))
        with self._attempt(sample, cold) as attempt:
            if variant:
                build = next(each for each in self.config.language.variants if each.name == variant)
                found = attempt.test_variant(phase, build)
            elif like and not attempt.may_repeat(phase, like):
                found = []
            elif len(self.sides) == 2:
                # A reduction tries many similar programs, and needs second runs only to keep one flaky.
                found = attempt.compare(phase, rerun and (not like or like.result.verdict is Verdict.FLAKY))
            else:
                found = attempt.test(phase)
        return next((replace(each, cause=cause) for each in found if cause in each.result.causes), None)

    def confirm(self, sample: Sample, failure: Failure, *, cold: bool = True) -> Failure | None:
        """The same failure again, by default from a new process, if a few tries show it."""
        tries = range(_TRIES.get(failure.result.verdict, 3))
        rerun = failure.result.verdict is Verdict.FLAKY  # otherwise this call is itself the second run
        again = (self.recheck(sample, failure.cause, failure.variant, cold=cold, rerun=rerun) for _ in tries)
        return next(filter(None, again), None)

    def is_clean(
        self,
        sample: Sample,
        side: SideName,
        phase: Phase,
        printed: bytes,
        status: int | None = None,
        lint: bool = False,
    ) -> bool | None:
        """Whether the program passes its checks and, under the sanitizers, ends and prints the same.

        None if there is no build with sanitizers. Output that changes with the build gives away what
        they miss, such as a read of unset memory.
        """
        language = self.config.language
        variants = language.witnesses or [each for each in language.variants if each.sanitizes][:1]
        if not variants or not phase.call.execute:
            return None
        with self._attempt(sample, cold=False) as attempt:
            # A build can let through what `check` refuses, such as a missing return.
            for checking in (each for each in self.config.phases if each.format == "diagnostics"):
                if attempt.call(side, checking).status is Status.REJECTED:
                    return False
            for variant in (language.lint, *variants) if lint and language.lint else variants:
                outcome = attempt.call(side, phase, variant)
                if attempt.lacks(side, variant, outcome):
                    return None
                ran = outcome.executed and outcome.status is Status.OK
                if not ran or outcome.stdout != printed or status not in (None, outcome.exit_code):
                    return False
        return True

    def phases_for(self, sample: Sample, phases: tuple[Phase, ...]) -> tuple[Phase, ...]:
        """Those that can say something about this sample."""
        names = [phase.name for phase in self.config.phases]
        last = None
        if isinstance(sample.expected, Refused):
            last = sample.expected.phase
        elif isinstance(sample.expected, SameTree):
            last = self.config.language.tree_phase
        if last in names:
            return tuple(phase for phase in phases if names.index(phase.name) <= names.index(last))
        if sample.safe_to_run or self.settings.run_mutants:
            return phases
        return tuple(phase for phase in phases if self.only_dumps(phase))

    def only_dumps(self, phase: Phase) -> bool:
        """Whether the phase neither builds nor runs a program. A validator might do either."""
        executes = any(self.config.side(side).call(phase).execute for side in self.sides)
        return phase.format != "run" and not executes and phase.comparison.mode != "validator"

    @contextmanager
    def _attempt(self, sample: Sample, cold: bool) -> Iterator[Attempt]:
        self.engine.prepare()
        with scratch_directory() as scratch:
            attempt = Attempt(self.engine, self.sides, sample, scratch, cold)
            yield attempt
        with self._counting:
            self.calls += attempt.calls
