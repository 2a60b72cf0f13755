"""Lays out any count that grows during a campaign, with a scale on each axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from phasediff.campaign.progress import show_duration

MOST_POINTS = 300
_MOST_STEPS = 4  # of a scale
_ROUND_COUNTS = [digit * 10**power for power in range(19) for digit in (1, 2, 5)]
_ROUND_SECONDS = [
    *(unit * count for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(3600 * hours for hours in (1, 2, 3, 6, 12)),
    *(86_400 * days for days in _ROUND_COUNTS),
]


@dataclass(frozen=True)
class Plot:
    """Places are percentages of the width from the left, and of the height from the top."""

    title: str
    last: int
    points: str
    times: list[tuple[float, str]]
    counts: list[tuple[float, int]]


def plot(title: str, series: Sequence[tuple[float, int]], in_steps: bool = True) -> Plot:
    """`series` holds seconds and counts, in order of time, and at least one of each."""
    end, last = series[-1]
    end = end or 1
    highest = max(1, *(count for _, count in series))
    step = _step(highest, _ROUND_COUNTS)
    top = math.ceil(highest / step) * step
    points, height = ["0,100"], 100.0
    for seconds, count in [*series[: -1 : math.ceil(len(series) / MOST_POINTS)], series[-1]]:
        across = 100 * seconds / end
        if in_steps:
            points.append(f"{across:.1f},{height:.1f}")
        height = 100 - 100 * count / top
        points.append(f"{across:.1f},{height:.1f}")
    times = range(0, int(end) + 1, _step(end, _ROUND_SECONDS))
    return Plot(
        title,
        last,
        " ".join(points),
        [(round(100 * time / end, 1), show_duration(time)) for time in times],
        [(round(100 - 100 * count / top, 1), count) for count in range(0, top + 1, step)],
    )


def _step(span: float, round_numbers: Sequence[int]) -> int:
    return next(step for step in round_numbers if step * _MOST_STEPS >= span)
