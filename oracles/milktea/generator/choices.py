"""The source of every decision a builder makes. Zero is always the simplest answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from phasediff_oracles.milktea.generator.tree.parts import require

Item = TypeVar("Item")

# Past this limit every answer is zero, which ends the program.
MAX_DRAWS = 3500


class Choices:
    """Wraps a function that picks a number below its argument, and remembers the answers."""

    def __init__(self, draw: Callable[[int], int]) -> None:
        self._draw = draw
        self.made: list[int] = []

    def below(self, limit: int) -> int:
        if limit <= 1 or len(self.made) >= MAX_DRAWS:
            return 0
        self.made.append(self._draw(limit))
        return self.made[-1]

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def pick(self, items: Sequence[Item]) -> Item:
        """Raises Undefined if there is nothing to pick, which abandons the rule being tried."""
        require(items)
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        remaining = list(items)
        return [remaining.pop(self.below(len(remaining))) for _ in range(len(remaining))]
