"""A worker process. It performs tasks on its own compilers, and reports only what they did while sound.

It leaves when its standard input closes, as it does if its owner dies.
"""

from __future__ import annotations

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from multiprocessing.connection import Connection

from phasediff.campaign.examiner import Examiner
from phasediff.campaign.finding import Evidence
from phasediff.campaign.tasks import (
    MUTATION,
    Draw,
    Explore,
    Plan,
    Reduce,
    Reduced,
    Reply,
    Setback,
    Task,
    Tried,
)
from phasediff.config.sample import Sample
from phasediff.errors import PhasediffError
from phasediff.fuzz.sources import Sources
from phasediff.reduce.reducer import Reduction, reduce_sample
from phasediff.reduce.search import Budget
from phasediff.running.command import named_paths
from phasediff.suite.ledger import excused
from phasediff.system.janitor import scratch_space
from phasediff.text import one_line
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure, Trial, leading
from phasediff.trial.recipes import rebuild

LEAST_FREE_BYTES = 8 << 20
SECONDS_BETWEEN_FINGERPRINTS = 10
SECONDS_TO_UNWIND = 3


class Performer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._opened: Examiner | None = None
        self._fingerprints: dict[str, str] = {}
        self._written: dict[str, list[int]] = {}
        self._fingerprinted_at = 0.0

    def perform(self, task: Task) -> Reply:
        try:
            if isinstance(task, Explore):
                return self._explore(task)
            reduced = self._reduce(task)
            self._require_sound(task.canary)
            return reduced
        except (PhasediffError, OSError) as error:
            self.close()
            return Setback(str(error), is_loss=False)
        except Exception as error:  # a bug in a profile or in phasediff must not end the night
            self.close()
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Setback(f"a worker failed with {error!r} at {place.filename}:{place.lineno}")

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    @cached_property
    def _sources(self) -> Sources:
        """Mutants come ready made, since this machine may not have the corpus."""
        names = [name for name in self._plan.sources if name != MUTATION]
        return self._plan.make_sources(names)

    @property
    def _examiner(self) -> Examiner:
        if self._opened is None:
            self._opened = Examiner(self._plan)
            self._fingerprints, self._written = self._fingerprint(), self._times_written()
        return self._opened

    def _explore(self, task: Explore) -> list[Tried]:
        programs = []
        known = set(task.known)
        for draw in task.draws:
            started = time.monotonic()
            tried = self._try(draw, known)
            programs.append(
                replace(tried, seconds=time.monotonic() - started, remark=self._examiner.remark())
            )
        is_news = known != task.known or any(tried.error for tried in programs)
        is_due = time.monotonic() > self._fingerprinted_at + SECONDS_BETWEEN_FINGERPRINTS
        if is_news or is_due or any(tried.failures or tried.unconfirmed for tried in programs):
            self._require_sound(task.canary if is_news else None)
        return programs

    def _try(self, draw: Draw, known: set[str]) -> Tried:
        examiner = self._examiner
        try:
            sample = draw.sample or self._sources.sample(draw.seed, draw.enabled, draw.source)
        except Exception as slip:  # a generator's slip on one seed must not end the night
            return Tried(draw.source, error=one_line(f"the {draw.source} source failed: {slip!r}", 400))
        trial, tried = examiner.look(sample, draw)
        if tried.glanced and all(failure.is_shared for failure in trial.failures):
            return replace(tried, wasted=trial.unsupported or bool(trial.failures or tried.repeats))
        errors = [each.result for each in trial.failures if each.is_error]
        failures = self._worth_reporting(sample, trial)
        is_hidden = bool(trial.disregarded) or (len(trial.failures) > len(errors) and not failures)
        error = f"{errors[0].phase}: {errors[0].summary}" if errors else ""
        tried = replace(tried, wasted=trial.unsupported or is_hidden, error=error)
        old = excused(self._plan.ledger, bool(failures) and failures[0].at_run_time)
        causes = leading(failures[0].result.causes) if failures else []
        new = [cause for cause in causes if cause.id not in old]
        # Any other failure is confirmed when it is reduced, before it can become a finding.
        can_wait = bool(new and known) and failures[0].is_shared
        if new and not can_wait and known.isdisjoint(cause.id for cause in new):
            confirmed = examiner.confirm(sample, replace(failures[0], cause=new[0]))
            if confirmed is None:
                return replace(tried, unconfirmed=not examiner.was_misled(sample, failures[0]))
            failures[0] = confirmed
            known.add(new[0].id)
            tried = replace(tried, confirmed=True)
        evidence = tuple(Evidence.of(sample, each, self._fingerprints) for each in failures)
        return replace(tried, failures=evidence)

    def _worth_reporting(self, sample: Sample, trial: Trial) -> list[Failure]:
        """Disagreements first, then the faults that both compilers have."""
        failures = [each for each in trial.failures if not each.is_error]
        # What is bred from programs with hazards may have them too.
        is_bred = self._plan.measured and sample.origin == MUTATION
        if (is_bred or sample.features & self._plan.all_hazards) and not self._plan.shared_hazards:
            failures = [each for each in failures if not each.is_shared]
        return sorted(failures, key=lambda each: each.is_shared)

    def _reduce(self, task: Reduce) -> Reduced:
        sample, failure = task.evidence.sample, task.evidence.failure
        rebuilt = rebuild(self._plan.config.language, sample.recipe) if sample.recipe else None
        if rebuilt and rebuilt.files == sample.files:
            sample = rebuilt
        examiner, deadline = self._examiner, time.monotonic() + task.seconds
        for bench in dict.fromkeys([examiner.quick, examiner.real]):
            with examiner.abridged():
                best = _shrunk(bench, sample, failure, Budget(deadline - time.monotonic()))
            if best and (confirmed := examiner.real.confirm(best.sample, best.failure)):
                others = bench.attempt(best.sample).failures if best.finished else ()
                causes = tuple(cause for each in (confirmed, *others) for cause in each.result.causes)
                confirmed = replace(confirmed, wrong=best.failure.wrong)
                return Reduced(Evidence.of(best.sample, confirmed, self._fingerprints), causes, best.finished)
        return Reduced(None)

    def _require_sound(self, canary: Sample | None) -> None:
        if shutil.disk_usage(tempfile.gettempdir()).free < LEAST_FREE_BYTES:
            raise PhasediffError(f"the disk that holds {tempfile.gettempdir()} is full")
        if canary and self._examiner.quick.attempt(canary).failures:
            # Twice, since a flaky compiler is not a broken one.
            for failure in self._examiner.real.attempt(canary, cold=True).failures:
                raise PhasediffError(f"a program that passed earlier now fails ({failure.result.summary})")
        written = self._times_written()
        for side, fingerprint in self._fingerprint().items():
            if (fingerprint, written[side]) != (self._fingerprints[side], self._written[side]):
                raise PhasediffError(f"the {side} compiler changed")

    def _fingerprint(self) -> dict[str, str]:
        self._fingerprinted_at = time.monotonic()
        return {side: each.fingerprint() for side, each in self._examiner.real.engine.compilers.items()}

    def _times_written(self) -> dict[str, list[int]]:
        """A rebuild may end with the same bytes, but the compiler was broken while it lasted."""
        return {
            side: [path.stat().st_ctime_ns for path in named_paths(each.command) if path.is_file()]
            for side, each in self._examiner.real.engine.compilers.items()
        }


def _shrunk(bench: Bench, sample: Sample, failure: Failure, budget: Budget) -> Reduction | None:
    again = bench.recheck(sample, failure.cause, failure.variant)
    if again is None:
        return None
    failure = replace(again, wrong=again.wrong or failure.wrong)
    # Cut as text, a program would lose its expected output, and the features that tell it from others.
    needs_tree = sample.smaller and (failure.at_run_time or failure.wrong == "both" or len(bench.sides) == 1)
    return reduce_sample(bench, sample, failure, budget=budget, text=not needs_tree)


def serve(connection: Connection) -> None:
    tempfile.tempdir = str(scratch_space())  # the janitor clears it, however this process ends
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_watch_owner, args=[threading.get_ident()], daemon=True).start()
    with suppress(EOFError, ConnectionError), closing(Performer(connection.recv())) as performer:
        while True:
            connection.send(performer.perform(connection.recv()))


def _watch_owner(main_thread: int) -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.alarm(SECONDS_TO_UNWIND)
    signal.pthread_kill(main_thread, signal.SIGTERM)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        try:
            serve(Connection(int(sys.argv[1])))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
