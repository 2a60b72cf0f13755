"""Finds with DeepDiff how the fields of two aligned nodes differ."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from deepdiff import DeepDiff
from deepdiff.operator import BaseOperatorPlus

from phasediff.compare.dumps.node import Value, same_bytes
from phasediff.model import DifferenceKind

_NUMBER = re.compile(r"'[-+]?\d{1,400}(\.\d{0,400})?([eE][-+]?\d{1,4})?'")
_KINDS: dict[str, DifferenceKind] = {"dictionary_item_removed": "missing", "dictionary_item_added": "extra"}
_Leaves = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Tolerance(BaseOperatorPlus):
    """For numbers. DeepDiff's own `math_epsilon` compares floats, in which 2**63 equals 2**63 + 1."""

    absolute: float
    percent: float

    def match(self, level: Any) -> bool:
        return all(isinstance(leaf, str) and _NUMBER.fullmatch(leaf) for leaf in (level.t1, level.t2))

    def give_up_diffing(self, level: Any, diff_instance: Any) -> bool:
        ours, theirs = Decimal(level.t1[1:-1]), Decimal(level.t2[1:-1])
        relative = abs(ours) * Decimal(str(self.percent)) / 100
        return abs(ours - theirs) <= max(Decimal(str(self.absolute)), relative)

    def normalize_value_for_hashing(self, parent: Any, obj: Any) -> Any:
        return obj


def field_changes(
    left: Mapping[str, Value],
    right: Mapping[str, Value],
    ignored: tuple[str, ...] = (),
    tolerance: Tolerance | None = None,
    *,
    is_brief: bool = False,
) -> tuple[tuple[str, DifferenceKind], ...]:
    """The fields that differ, in the order of the reference's and then of the candidate's.

    DeepDiff gets only those whose bytes differ, and no subtrees, since it overflows near depth 250.
    A call takes about 0.1 ms. `is_brief` withholds the atoms too, so that like nodes share one call.
    """
    ours, theirs = dict.fromkeys(left, "(reference)"), dict.fromkeys(right, "(candidate)")
    for key in left.keys() & right.keys():
        old, new = left[key], right[key]
        if same_bytes(old, new):
            del ours[key], theirs[key]
        elif not is_brief and isinstance(old, bytes) and isinstance(new, bytes):
            # On one line, because DeepDiff runs difflib on a string of several.
            ours[key], theirs[key] = ascii(old)[1:], ascii(new)[1:]
    return _changes(tuple(ours.items()), tuple(theirs.items()), ignored, tolerance)


@lru_cache(maxsize=1024)
def _changes(
    left: _Leaves, right: _Leaves, ignored: tuple[str, ...], tolerance: Tolerance | None
) -> tuple[tuple[str, DifferenceKind], ...]:
    # DeepDiff reads quotes and stars in a path as syntax, so each field goes by its number.
    numbers = {key: number for number, key in enumerate(dict(left + right))}
    report = DeepDiff(
        {numbers[key]: leaf for key, leaf in left},
        {numbers[key]: leaf for key, leaf in right},
        exclude_paths=[f"root[{numbers[key]}]" for key in ignored if key in numbers],
        custom_operators=[tolerance] if tolerance else None,
        threshold_to_diff_deeper=0,
        view="tree",
    )
    found = {level.path(output_format="list")[0]: name for name in report for level in report[name]}
    return tuple((key, _KINDS.get(found[at], "changed")) for key, at in numbers.items() if at in found)
