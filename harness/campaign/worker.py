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

from phasediff.campaign.finding import Evidence
from phasediff.campaign.tasks import Draw, Explore, Kind, Plan, Reduce, Reduced, Reply, Setback, Task, Tried
from phasediff.compare.dumps.kinds import node_kinds
from phasediff.compare.dumps.read import TREE_FORMATS
from phasediff.config.sample import Runs, Sample
from phasediff.errors import PhasediffError
from phasediff.fuzz.sources import Sources
from phasediff.model import Verdict
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.search import Budget
from phasediff.suite.ledger import excused
from phasediff.system.janitor import scratch_space
from phasediff.text import one_line
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure, Trial, leading
from phasediff.trial.recipes import rebuild

LEAST_FREE_BYTES = 8 << 20
SECONDS_BETWEEN_FINGERPRINTS = 10
# With one compiler these calls are extra, so only one program in so many gets them.
DUMPS_EVERY = 3
VARIANTS_EVERY = 5
# With two, the other valid programs go through every phase only if the last dump differs.
ALL_PHASES_EVERY = 6
SECONDS_TO_UNWIND = 3


class Performer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._phases = plan.config.select(plan.phases)
        self._trees = {phase.name: phase.format for phase in self._phases if phase.format in TREE_FORMATS}
        self._reported: set[Kind] = set()
        self._opened: Bench | None = None
        self._fingerprints: dict[str, str] = {}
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
            self._reported.clear()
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
        names = [name for name in self._plan.sources if name != "mutation"]
        return Sources(self._plan.config, names, hazards=self._plan.hazards)

    @property
    def _bench(self) -> Bench:
        if self._opened is None:
            self._opened = Bench(self._plan.config, self._phases).__enter__()
            self._fingerprints = self._fingerprint()
        return self._opened

    def _explore(self, task: Explore) -> list[Tried]:
        programs = []
        known = set(task.known)
        for draw in task.draws:
            started = time.monotonic()
            tried = self._try(draw, known)
            programs.append(replace(tried, seconds=time.monotonic() - started))
        is_news = known != task.known or any(tried.error for tried in programs)
        is_due = time.monotonic() > self._fingerprinted_at + SECONDS_BETWEEN_FINGERPRINTS
        if is_news or is_due or any(tried.failures or tried.unconfirmed for tried in programs):
            self._require_sound(task.canary if is_news else None)
        return programs

    def _try(self, draw: Draw, known: set[str]) -> Tried:
        bench = self._bench
        try:
            sample = draw.sample or self._sources.sample(draw.seed, draw.enabled, draw.source)
        except Exception as slip:  # a generator's slip on one seed must not end the night
            return Tried(draw.source, error=one_line(f"the {draw.source} source failed: {slip!r}", 400))
        tried = Tried(draw.source, replace(sample, smaller=None))
        trial = self._glance(sample, draw)
        if trial and all(failure.is_shared for failure in trial.failures):
            return replace(tried, wasted=trial.unsupported or bool(trial.failures), glanced=True)
        # A second look at a flaky compiler might show nothing.
        if not trial or trial.failures[0].result.verdict is not Verdict.FLAKY:
            wants_dumps = isinstance(sample.expected, Runs | None) and draw.seed % DUMPS_EVERY == 0
            dumps = self._trees if wants_dumps else ()
            trial = bench.attempt(sample, variants=draw.seed % VARIANTS_EVERY == 0, dumps=dumps)
        errors = [each.result for each in trial.failures if each.is_error]
        failures = self._worth_reporting(sample, trial)
        is_hidden = bool(trial.disregarded) or (len(trial.failures) > len(errors) and not failures)
        error = f"{errors[0].phase}: {errors[0].summary}" if errors else ""
        tried = replace(
            tried, kinds=self._new_kinds(trial), wasted=trial.unsupported or is_hidden, error=error
        )
        old = excused(self._plan.ledger, bool(failures) and failures[0].at_run_time)
        causes = leading(failures[0].result.causes) if failures else []
        new = [cause for cause in causes if cause.id not in old]
        # Any other failure is confirmed when it is reduced, before it can become a finding.
        can_wait = bool(new and known) and failures[0].is_shared
        if new and not can_wait and known.isdisjoint(cause.id for cause in new):
            confirmed = self._bench.confirm(sample, replace(failures[0], cause=new[0]))
            if confirmed is None:
                return replace(tried, unconfirmed=True)
            failures[0] = confirmed
            known.add(new[0].id)
            tried = replace(tried, confirmed=True)
        evidence = tuple(Evidence.of(sample, each, self._fingerprints) for each in failures)
        return replace(tried, failures=evidence)

    def _glance(self, sample: Sample, draw: Draw) -> Trial | None:
        """Two compilers that give the same last dump need not be asked for the others."""
        dumped = [phase for phase in self._phases if phase.format != "run"]
        is_worth_it = isinstance(sample.expected, Runs) and len(self._bench.sides) == 2 and len(dumped) > 1
        is_due = draw.seed % ALL_PHASES_EVERY == 0
        return self._bench.attempt(sample, phases=dumped[-1:]) if is_worth_it and not is_due else None

    def _worth_reporting(self, sample: Sample, trial: Trial) -> list[Failure]:
        """Disagreements first, then the faults that both compilers have."""
        failures = [each for each in trial.failures if not each.is_error]
        if sample.features & self._plan.all_hazards and not self._plan.shared_hazards:
            failures = [each for each in failures if not each.is_shared]
        return sorted(failures, key=lambda each: each.is_shared)

    def _new_kinds(self, trial: Trial) -> frozenset[Kind]:
        kinds: set[Kind] = set()
        for phase, dump in trial.dumps.items():
            if phase in self._trees:
                alone, pairs = node_kinds(dump, self._trees[phase], self._plan.config.language.dialect())
                kinds |= {(phase, "", kind) for kind in alone}
                kinds |= {(phase, parent, kind) for parent, kind in pairs}
        kinds -= self._reported
        self._reported |= kinds
        return frozenset(kinds)

    def _reduce(self, task: Reduce) -> Reduced:
        sample, failure = task.evidence.sample, task.evidence.failure
        rebuilt = rebuild(self._plan.config.language, sample.recipe) if sample.recipe else None
        if rebuilt and rebuilt.files == sample.files:
            sample = rebuilt
        again = self._bench.recheck(sample, failure.cause, failure.variant)
        if again is None:
            return Reduced(None)
        failure = replace(again, wrong=again.wrong or failure.wrong)
        # Cut as text, a program would lose its expected output, and the features that tell it from others.
        needs_tree = sample.smaller and (
            failure.at_run_time or failure.wrong == "both" or len(self._bench.sides) == 1
        )
        best = reduce_sample(self._bench, sample, failure, budget=Budget(task.seconds), text=not needs_tree)
        confirmed = self._bench.confirm(best.sample, best.failure)
        if confirmed is None:
            return Reduced(None)
        others = self._bench.attempt(best.sample).failures if best.finished else ()
        causes = tuple(cause for each in (confirmed, *others) for cause in each.result.causes)
        evidence = Evidence.of(best.sample, replace(confirmed, wrong=failure.wrong), self._fingerprints)
        return Reduced(evidence, causes, best.finished)

    def _require_sound(self, canary: Sample | None) -> None:
        if shutil.disk_usage(tempfile.gettempdir()).free < LEAST_FREE_BYTES:
            raise PhasediffError(f"the disk that holds {tempfile.gettempdir()} is full")
        if canary and self._bench.attempt(canary).failures:
            # Twice, since a flaky compiler is not a broken one.
            for failure in self._bench.attempt(canary, cold=True).failures:
                raise PhasediffError(f"a program that passed earlier now fails ({failure.result.summary})")
        for side, fingerprint in self._fingerprint().items():
            if fingerprint != self._fingerprints[side]:
                raise PhasediffError(f"the {side} compiler changed")

    def _fingerprint(self) -> dict[str, str]:
        self._fingerprinted_at = time.monotonic()
        return {side: self._bench.engine.compilers[side].fingerprint() for side in self._bench.sides}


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
