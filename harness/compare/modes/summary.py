"""A projection of each tree, such as each function's name to its type, with a numeric tolerance."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.place import Place
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.dumps.kinds import kinds_in_order
from phasediff.compare.dumps.node import Node, Value, text_of, written
from phasediff.compare.modes.equivalence import Equivalence
from phasediff.compare.modes.outputs import Outputs
from phasediff.config.comparison import Comparison
from phasediff.errors import PhasediffError
from phasediff.model import Difference, DifferenceKind, Explanation

_NUMBER = re.compile(rb"[-+]?\d{1,400}(\.\d{0,400})?([eE][-+]?\d{1,4})?")

# A selected node's kind, its key, and how many before it have both.
_Key = tuple[str, str, int]


@dataclass(frozen=True)
class _Entry:
    node: Node
    values: dict[str, Value | None]  # by field path, or by "count of Kind"


def compare(outputs: Outputs) -> Explanation | None:
    comparison = outputs.phase.comparison
    (left, left_kinds), (right, right_kinds) = (_project(tree, comparison) for tree in outputs.trees)
    _refuse_empty([*left.values(), *right.values()], left_kinds | right_kinds, comparison)
    # Values that are subtrees, such as types, hold positions that say nothing about them.
    without_positions = Comparison(ignore=tuple(outputs.language.dialect().positions))
    equivalence = Equivalence(without_positions, is_json=outputs.phase.format == "json")
    collector = outputs.collector()
    for key, ours in left.items():
        if key not in right:
            _report(collector, "missing", key, ours, "", (ours.node, None))
            continue
        for name, value in ours.values.items():
            other = right[key].values[name]
            if not _close(value, other, comparison, equivalence):
                _report(collector, "changed", key, ours, name, (value or b"(absent)", other or b"(absent)"))
    for key, theirs in right.items():
        if key not in left:
            _report(collector, "extra", key, theirs, "", (None, theirs.node))
    return collector.explanation() if collector.count else None


def _project(root: Node, comparison: Comparison) -> tuple[dict[_Key, _Entry], set[str]]:
    """The selected nodes, and the kinds that were found for counting."""
    selected = []
    numbers: dict[str, list[int]] = defaultdict(list)
    for _, _, detailed, node in kinds_in_order(root):
        names = {detailed, detailed.partition("[")[0]}
        if not names.isdisjoint(comparison.select):
            selected.append(node)
        for name in names.intersection(comparison.count):
            numbers[name].append(node.number)
    found = set(numbers)
    entries: dict[_Key, _Entry] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for node in selected:
        values = {path: _follow(node, path) for path in comparison.value}
        for kind in comparison.count:
            inside = bisect_left(numbers[kind], node.number + node.size) - bisect_left(
                numbers[kind], node.number + 1
            )
            values[f"count of {kind}"] = b"%d" % inside
        label = node.kind, _key_of(node, comparison.key)
        entries[*label, seen[label]] = _Entry(node, values)
        seen[label] += 1
    return entries, found


def _follow(node: Node, path: str) -> Value | None:
    value: Value | None = node
    for step in path.split("."):
        if not isinstance(value, Node):
            return None
        is_index = step.isdecimal() and int(step) < len(value.items)
        value = value.items[int(step)] if is_index else value.fields.get(step)
    return value


def _key_of(node: Node, path: str) -> str:
    if not path:
        return node.name or ""
    value = _follow(node, path)
    return (
        ""
        if value is None
        else text_of(b" ".join(written(value).split()) if isinstance(value, Node) else value)
    )


def _refuse_empty(entries: list[_Entry], counted_kinds: set[str], comparison: Comparison) -> None:
    """A misspelt name would otherwise agree on every program."""
    if not entries:
        raise PhasediffError(
            f"summary mode selects nothing: neither dump has a {' or '.join(comparison.select)}"
        )
    for path in filter(None, (comparison.key, *comparison.value)):
        if all(_follow(entry.node, path) is None for entry in entries):
            raise PhasediffError(f"summary mode selects nothing: no selected node has the field {path}")
    if comparison.count and not comparison.value and not counted_kinds:
        raise PhasediffError(
            f"summary mode counts nothing: neither dump has a {' or '.join(comparison.count)}"
        )


def _close(left: Value | None, right: Value | None, comparison: Comparison, equivalence: Equivalence) -> bool:
    if left is None or right is None:
        return left is right
    if (
        isinstance(left, bytes)
        and isinstance(right, bytes)
        and _NUMBER.fullmatch(left)
        and _NUMBER.fullmatch(right)
    ):
        ours, theirs = Decimal(left.decode()), Decimal(right.decode())
        relative = abs(ours) * Decimal(str(comparison.tolerance_percent)) / 100
        return abs(ours - theirs) <= max(Decimal(str(comparison.tolerance)), relative)
    return equivalence.holds(left, right)


def _report(
    collector: Collector,
    kind: DifferenceKind,
    key: _Key,
    entry: _Entry,
    name: str,
    values: tuple[Value | None, Value | None],
) -> None:
    node_kind, label, earlier = key
    title = f"{node_kind}.{name} differs" if name else f"{node_kind} is {kind}"
    step = f"{node_kind}[{label or earlier}{f' #{earlier + 1}' if label and earlier else ''}]"
    describe = partial(_describe, collector, kind, f"{step}.{name}" if name else step, entry.node, values)
    # Of a node that one side lacks, only what the mode compares counts.
    compared = [values[1]] if name else [*entry.values.values()] if kind == "extra" else []
    ours = written(values[0] or b"") if name else b""
    theirs = b"\0".join(written(value or b"") for value in compared)
    place = (node_kind, collector.anonymous(label.encode(errors="surrogateescape")), earlier, name)
    collector.add(title, describe, [collector.mark(place, ours, theirs)])


def _describe(
    collector: Collector,
    kind: DifferenceKind,
    path: str,
    node: Node,
    values: tuple[Value | None, Value | None],
) -> Difference:
    line, note = collector.line_in_program(*Place(None, None, node, None).origin())
    return Difference(kind, path, *shown_values(*values), "", line, note=note)
