"""Shows a running campaign: a live panel on a terminal, and a plain line now and then in a log."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from phasediff.errors import PhasediffError
from phasediff.text import inert, one_line

SECONDS_BETWEEN_LINES = (10, 300)  # at first, and in the end
_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([dhms]) ?")


class Log:
    def __init__(self) -> None:
        self._next_line = float(SECONDS_BETWEEN_LINES[0])

    def note(self, text: str) -> None:
        with suppress(OSError):  # a terminal that was closed, or a full log, must not end the night
            print(time.strftime("%H:%M:%S"), inert(one_line(text, 400)), file=sys.stderr, flush=True)

    def tick(self, elapsed: float, seconds: float, figures: Callable[[], list[str]]) -> None:
        if elapsed >= self._next_line:
            self._next_line = elapsed + min(elapsed, SECONDS_BETWEEN_LINES[1])
            self.note("; ".join(figures()))

    def close(self) -> None:
        """A log leaves nothing to clear away."""


class Panel(Log):
    def __init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        super().__init__()
        self.live = Live(console=Console(stderr=True), transient=True, auto_refresh=False)
        self.live.start()
        self._next_frame = 0.0

    def close(self) -> None:
        self.live.stop()

    def tick(self, elapsed: float, seconds: float, figures: Callable[[], list[str]]) -> None:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.text import Text

        if elapsed >= self._next_frame:
            self._next_frame = elapsed + 0.25
            bar = ProgressBar(seconds, elapsed, width=60)
            with suppress(OSError):
                self.live.update(Group(bar, Text("\n" + "\n".join(figures()))), refresh=True)


def parse_duration(text: str) -> float:
    """In seconds. A bare number is refused: `--time 8` could mean three things."""
    words = text.strip().lower()
    seconds = sum(float(number) * _UNITS[unit] for number, unit in _PART.findall(words))
    if _PART.sub("", words) or not seconds:
        raise PhasediffError(f"--time: {text!r} is not a length of time such as 90s, 10m, 8h or 1h30m")
    return seconds


def show_duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h{minutes:02}m" if minutes else f"{hours}h"
    return (f"{minutes}m{seconds:02}s" if seconds else f"{minutes}m") if minutes else f"{seconds}s"
