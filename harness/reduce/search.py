"""Tries smaller programs in order, several at a time, and keeps the first that still fails."""

from __future__ import annotations

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from phasediff.config.sample import Sample

# What a program must go on showing. Its test gives None for one that does not.
Shown = TypeVar("Shown")
# The programs one edit smaller than this one, from the given position in their order on.
Step = Callable[[Sample, int], Iterable[Sample]]


@dataclass(frozen=True)
class Budget:
    seconds: float = math.inf
    calls: float = math.inf  # of a compiler
    stop: Callable[[], bool] = lambda: False  # asked before every attempt


class OutOfBudget(Exception):
    pass


class Search(Generic[Shown]):
    """With a compiler that repeats itself, the result does not depend on the number of jobs."""

    def __init__(
        self,
        sample: Sample,
        failure: Shown,
        test: Callable[[Sample], Shown | None],
        *,
        jobs: int,
        spent: Callable[[], bool],
        watch: Callable[[Search[Shown]], None],
    ) -> None:
        self.sample, self.failure = sample, failure
        self._test = test
        self.activity = ""
        self._jobs, self._spent, self._watch = jobs, spent, watch
        self._seen = {_digest(sample)}
        self._pool = ThreadPoolExecutor(jobs) if jobs > 1 else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def run(self, activity: str, step: Step) -> bool:
        """One sweep; whether it gained anything. After a gain it goes on from the same position."""
        self.activity = activity
        before, position = self.sample, 0
        while (passed := self._first_gain(iter(step(self.sample, position)))) is not None:
            position += passed
        return self.sample is not before

    def _first_gain(self, candidates: Iterator[Sample]) -> int | None:
        """Adopt the first candidate that passes the test, and return how many came before it."""
        numbered = enumerate(candidates)
        waiting: deque[tuple[int, Sample, Callable[[], Shown | None]]] = deque()
        while True:
            while len(waiting) < self._jobs and (upcoming := next(numbered, None)):
                if self._spent():
                    raise OutOfBudget
                if _digest(upcoming[1]) not in self._seen:
                    test = partial(self._test, upcoming[1])
                    waiting.append((*upcoming, self._pool.submit(test).result if self._pool else test))
            if not waiting:
                return None
            passed, candidate, verdict = waiting.popleft()
            failure = verdict()
            self._seen.add(_digest(candidate))
            if failure:
                self.sample, self.failure = candidate, failure
            self._watch(self)
            if failure:
                return passed


def _digest(sample: Sample) -> bytes:
    return hashlib.blake2b(repr(sorted(sample.files.items())).encode(), digest_size=16).digest()
