"""The list of hazards, and the tests that find them."""

from __future__ import annotations

from collections.abc import Callable
from types import UnionType
from typing import TypeVar

from phasediff_oracles.milktea.generator.features import FEATURES
from phasediff_oracles.milktea.generator.tree.parts import Part

Detector = TypeVar("Detector", bound=Callable[..., object])

# These are reported by the checker, the evaluator or the choice of names.
HAZARDS = {
    "narrow-arithmetic": "An 8- or 16-bit unsigned result that wraps keeps its high bits until it is stored.",
    "const-division": "`/` and `%` round down while compiling, and toward zero at run time.",
    "const-wraparound": "Unsigned arithmetic does not wrap while compiling.",
    "const-float-precision": "`float` arithmetic is done in double precision while compiling.",
    "const-shadowing": "While compiling, an inner local overwrites the outer one that it hides.",
    "shadowed-initialiser": "An inner `let x = x + 1` reads the new, unset `x`.",
    "shadowing-without-scope": "Under `defer` or `inline`, a local that hides another is declared twice.",
    "c-macro-names": "A name that C's headers define, such as `EOF` or `memcpy`, reaches C unchanged.",
    "colliding-names": "Two different names become one in C.",
}


class Detectors:
    """A decorator that names a hazard, found by a test on one kind of part. Its docstring describes it."""

    def __init__(self) -> None:
        self._all: list[tuple[str, type | UnionType, Callable[..., object]]] = []
        self._by_kind: dict[type, list[tuple[str, Callable[..., object]]]] = {}

    def __call__(self, name: str, kind: type | UnionType) -> Callable[[Detector], Detector]:
        def register(detector: Detector) -> Detector:
            if name not in FEATURES:
                HAZARDS.setdefault(name, " ".join((detector.__doc__ or "").split()))
            self._all.append((name, kind, detector))
            return detector

        return register

    def found_in(self, part: Part, *more: object) -> list[str]:
        kind = type(part)
        if kind not in self._by_kind:
            self._by_kind[kind] = [
                (name, test) for name, subject, test in self._all if issubclass(kind, subject)
            ]
        return [name for name, test in self._by_kind[kind] if test(part, *more)]


# (part) -> whether it is an instance
hazard = Detectors()
# (node, its value) -> the same, for each node that runs while compiling
folding_hazard = Detectors()
# (node) -> the same, for each node in an `async` function
async_hazard = Detectors()
# (node) -> the same, for each node in a parallel loop or block
parallel_hazard = Detectors()
