"""The work of `pytest --fuzz`: the first new failure that Hypothesis finds is reduced and saved."""

from __future__ import annotations

import os
import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import hypothesis

from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.fuzz import saved
from phasediff.fuzz.hunt import Catch, Hunt, Test
from phasediff.fuzz.sources import Sources
from phasediff.reduce.holding import Held
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.search import Budget
from phasediff.suite.ledger import Ledger, excused
from phasediff.system.state import state_directory
from phasediff.text import counted
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure, Trial, describe_failure, headline

_SHRINKING_SHARE = 0.25  # of fuzz.reduce_seconds, for Hypothesis; the reducer gets the rest
_FEWEST_TO_TELL = 5  # that programs go unjudged because of the set-up, and not by chance


class Batches:
    def __init__(
        self,
        config: Config,
        phases: Sequence[Phase],
        ledger: Ledger | None,
        sources: Sequence[str],
        hazards: bool,
    ) -> None:
        self._sources = Sources(config, sources, hazards=hazards)
        self._bench = Bench(config, phases)
        self._seconds = self._bench.settings.reduce_seconds
        self._known = ledger.cause_ids if ledger else frozenset()
        self._saved = state_directory(config) / "fuzz"
        self._claims = state_directory(config) / "fuzz-claims"
        self.refused = 0  # of the last batch's programs from a grammar, which may be the wrong one

    def begin(self) -> list[str]:
        """Once for each run. Returns the names of the failures that earlier runs saved."""
        shutil.rmtree(self._claims, ignore_errors=True)
        return saved.saved_names(self._saved)

    def close(self) -> None:
        self._bench.close()

    def replay(self, name: str) -> str | None:
        """The complaint, if the saved program still fails. One that passes every phase is forgotten."""
        sample = saved.load(self._saved / name)
        trial = self._attempt(sample)
        failure = next((each for each in trial.failures if each.cause.id == name), trial.gravest)
        if failure is None:
            if self._bench.phases == self._bench.config.phases:
                saved.forget(self._saved / name)
            return None
        self._claim(failure)
        return self._complaint(sample, failure, self._saved / name / sample.entry)

    def run(
        self,
        seed: str,
        count: int,
        *,
        recall: bool = False,
        use_database: bool = False,
        decorate: Callable[[Test], Test] = lambda test: test,
    ) -> tuple[int, str | None]:
        """How many programs were judged, and the complaint if any failed. `recall` tries known ones first."""
        repeats: Counter[str] = Counter()
        tried = judged = self.refused = 0

        def judge(sample: Sample, *, recalled: bool = False) -> Catch | None:
            nonlocal tried, judged
            trial = self._attempt(sample)
            tried += 1
            self.refused += trial.refused and sample.origin == "grammar"
            failure = trial.gravest
            hypothesis.event("origin", sample.origin)
            if failure and sample.origin in ("mutation", "grammar") and failure.is_silence:
                return None
            judged += bool(trial.calls) and not trial.unsupported
            if failure is None:
                return None
            if failure.is_error:
                return Catch(sample, failure)
            if self._claim(failure):
                held = Held.of(failure, excused(self._known, failure.at_run_time))
                return Catch(sample, failure, partial(held.test, self._bench, like=failure))
            repeats[headline(failure)] += 1
            # Hypothesis would take a recalled program that passed out of its database.
            return Catch(sample, failure) if recalled else None

        hunt = Hunt(self._sources.strategy(), seed, self._seconds * _SHRINKING_SHARE, use_database, decorate)
        caught = hunt.recall(partial(judge, recalled=True)) if recall else None
        if not (caught and (caught.recheck or caught.failure.is_error)):
            caught = hunt.explore(judge, count)
        if caught and caught.failure.is_error:
            return judged, f"{headline(caught.failure)}\n\n{describe_failure(caught.sample, caught.failure)}"
        if caught:
            return judged, "\n".join([self._reduce(caught), *caught.notes])
        if not judged and tried >= _FEWEST_TO_TELL:
            raise PhasediffError(
                f"none of {counted(tried, 'program')} could be judged: each was refused as unsupported, "
                "gave no output or had no phase to run. Declare each compiler's `features`."
            )
        lines = [
            f"{counted(hits, 'program')} with {cause} (another item shows it)"
            for cause, hits in repeats.items()
        ]
        return judged, "\n".join(lines) or None

    def _attempt(self, sample: Sample) -> Trial:
        return self._bench.attempt(sample, known=self._known, variants=True)

    def _reduce(self, caught: Catch) -> str:
        sample, failure = caught.sample, caught.failure
        budget = Budget(seconds=self._seconds - min(caught.seconds, self._seconds * _SHRINKING_SHARE))
        known = excused(self._known, failure.at_run_time)
        reduction = reduce_sample(self._bench, sample, failure, budget=budget, disregard=known)
        program = saved.save(self._saved / failure.cause.id, reduction.sample)
        complaint = self._complaint(reduction.sample, reduction.failure, program)
        return complaint if reduction.finished else f"{complaint}\nnote: fuzz.reduce_seconds ran out"

    def _complaint(self, sample: Sample, failure: Failure, program: Path) -> str:
        config, path = self._bench.config, os.path.relpath(program)
        root = os.path.relpath(program.parents[sample.entry.count("/")])
        words = ["phasediff", "check", path, "--phase", failure.cause.phase, "--root", root, *config.flags]
        comparable = len(self._bench.sides) == 2 and not failure.needs_expectation
        result = replace(failure.result, file=path, reproduce=shlex.join(words) if comparable else "")
        story = describe_failure(sample, replace(failure, result=result))
        return f"{headline(failure)}\n\n{story}\nThe next `pytest --fuzz` replays it first."

    def _claim(self, failure: Failure) -> bool:
        """Whether this is the first worker of the run to meet the cause, and so the one to reduce it."""
        try:
            (self._claims / self._bench.config.run_id / failure.cause.id).mkdir(parents=True)
        except FileExistsError:
            return False
        return True
