"""Lengths of time as people write them."""

import re

from phasediff.errors import PhasediffError

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([dhms]) ?")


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
