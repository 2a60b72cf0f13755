"""Compares the fields of two aligned nodes with DeepDiff."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from deepdiff import DeepDiff

from phasediff.compare.dumps.node import Value, same_bytes

Change = Literal["changed", "missing", "extra"]
_CHANGES: dict[str, Change] = {
    "values_changed": "changed",
    "dictionary_item_removed": "missing",
    "dictionary_item_added": "extra",
}


def field_changes(left: Mapping[str, Value], right: Mapping[str, Value]) -> tuple[tuple[str, Change], ...]:
    """The fields that differ, in the order of the reference's and then of the candidate's.

    DeepDiff is handed each value as a version number, 0 for the reference's. So it never recurses, and
    a bug that touches 100,000 nodes in one way costs one call.
    """
    versions = tuple([key in left and not same_bytes(left[key], value) for key, value in right.items()])
    return _changes(tuple(left), tuple(right), versions)


@lru_cache(maxsize=1024)
def _changes(
    left: tuple[str, ...], right: tuple[str, ...], versions: tuple[bool, ...]
) -> tuple[tuple[str, Change], ...]:
    report = DeepDiff(
        dict.fromkeys(left, 0),
        dict(zip(right, map(int, versions), strict=True)),
        view="tree",
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
    )
    found = {
        level.path(output_format="list")[0]: change
        for name, change in _CHANGES.items()
        for level in report.get(name, ())
    }
    return tuple((key, found[key]) for key in dict.fromkeys(left + right) if key in found)
