"""Valid constructs that mtc 0.4.23 gets wrong, and how to recognise each.

A hazard that is off is kept out of programs by these same tests, so no builder needs to know of it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any

Detector = Callable[[Any], object]

# These are found by the checker, the evaluator or the choice of names.
HAZARDS = {
    "narrow-arithmetic": "An 8- or 16-bit unsigned result that wraps keeps its high bits until it is stored.",
    "const-division": "`/` and `%` round down while compiling, and toward zero at run time.",
    "const-wraparound": "Unsigned arithmetic does not wrap while compiling.",
    "const-float-precision": "`float` arithmetic is done in double precision while compiling.",
    "shadowed-initialiser": "An inner `let x = x + 1` reads the new, unset `x`.",
    "c-macro-names": "A name that C's headers define, such as `EOF`, reaches C unchanged.",
    "colliding-names": "Two different names become one in C.",
}
_DETECTORS: list[tuple[str, type | UnionType, Detector]] = []


def hazard(name: str, kind: type | UnionType) -> Callable[[Detector], Detector]:
    """Name a hazard that a test on one part of the tree finds. The test's docstring describes it."""

    def register(detector: Detector) -> Detector:
        HAZARDS.setdefault(name, " ".join((detector.__doc__ or "").split()))
        _DETECTORS.append((name, kind, detector))
        return detector

    return register


@cache
def detectors(kind: type) -> list[tuple[str, Detector]]:
    return [(name, detector) for name, subject, detector in _DETECTORS if issubclass(kind, subject)]
