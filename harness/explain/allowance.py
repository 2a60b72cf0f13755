"""Shares out the time in which an answer is due."""

from __future__ import annotations

import time
from collections.abc import Callable

Spent = Callable[[], bool]


class TimeAllowed:
    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seconds, self._end = seconds, clock() + seconds

    def share(self, part: float) -> Spent:
        """Tells when this part of what is now left has gone. What a step does not use goes to the next."""
        now = self._clock()
        end = now + part * (self._end - now)
        return lambda: self._clock() >= end

    def extra(self, part: float) -> Spent:
        """For a short step that is worth being late for: this part of the whole, from now."""
        return TimeAllowed(part * self._seconds, self._clock).share(1)
