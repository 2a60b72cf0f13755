"""The time that a run has taken."""

from __future__ import annotations

import time
from collections import deque
from contextlib import suppress

import psutil

_READINGS = 60  # of processor time, one each second, from which the pace is judged


class Clock:
    """Elapsed time or, given `jobs`, the processor time of this process and its descendants for each job."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs, self._start = jobs, time.monotonic()
        self._before = _processor_seconds() if jobs else 0
        self._readings = deque([(0.0, 0.0)], _READINGS)

    def __call__(self) -> float:
        elapsed, (then, used) = time.monotonic() - self._start, self._readings[-1]
        if not self._jobs:
            return elapsed
        if elapsed >= then + 1:
            # A child that ends during the count may be missed.
            used = max(used, (_processor_seconds() - self._before) / self._jobs)
            self._readings.append((elapsed, used))
        return used

    def pace(self) -> float:
        """Of late, its seconds for each elapsed second."""
        (then, before), (now, used) = self._readings[0], self._readings[-1]
        return min(max((used - before) / (now - then), 0.01), 1) if now > then else 1


def _processor_seconds() -> float:
    seconds = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])  # with those of its children that have ended
    return seconds
