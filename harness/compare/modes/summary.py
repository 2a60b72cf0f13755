"""A projection of each tree, such as each function's name to its type, with a numeric tolerance."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.fields import Tolerance, field_changes
from phasediff.compare.diff.marks import numbered
from phasediff.compare.diff.place import Place
from phasediff.compare.dumps.kinds import kinds_in_order
from phasediff.compare.dumps.node import Node, Value, text_of, written
from phasediff.compare.modes.equivalence import Equivalence
from phasediff.compare.modes.outputs import Outputs
from phasediff.config.comparison import Comparison
from phasediff.errors import PhasediffError
from phasediff.model import DifferenceKind, Explanation

# A selected node's kind and key, and how many before it have both.
_Key = tuple[tuple[str, str], int]
# Each selected node, with its values by field path or by "count of Kind".
_Projection = dict[_Key, tuple[Node, dict[str, Value]]]


def compare(outputs: Outputs) -> Explanation | None:
    comparison = outputs.phase.comparison
    (left, left_kinds), (right, right_kinds) = (_project(tree, comparison) for tree in outputs.trees)
    _refuse_empty(
        [node for node, _ in (*left.values(), *right.values())], left_kinds | right_kinds, comparison
    )
    # Values that are subtrees, such as types, hold positions that say nothing about them.
    without_positions = Comparison(ignore=tuple(outputs.language.dialect().positions))
    equivalence = Equivalence(without_positions, is_json=outputs.phase.format == "json")
    tolerance = Tolerance(comparison.tolerance, comparison.tolerance_percent)
    names = dict.fromkeys([*comparison.value, *(f"count of {kind}" for kind in comparison.count)])
    collector = outputs.collector()
    for key in left | right:
        if key not in right:
            _report(collector, key, left[key][0], "", (left[key][0], None), (b"", b""))
        elif key not in left:
            # Of a node that one side lacks, only what the mode compares counts.
            node, theirs = right[key]
            compared = b"\0".join(written(theirs.get(name, b"")) for name in names)
            _report(collector, key, node, "", (None, node), (b"", compared))
        else:
            (node, ours), (_, theirs) = left[key], right[key]
            changes = dict(field_changes(ours, theirs, tolerance=tolerance))
            for name in filter(changes.__contains__, names):
                old, new = ours.get(name, b"(absent)"), theirs.get(name, b"(absent)")
                if not equivalence.holds(old, new):
                    _report(collector, key, node, name, (old, new), (written(old), written(new)))
    return collector.found()


def _project(root: Node, comparison: Comparison) -> tuple[_Projection, set[str]]:
    """The selected nodes, and the kinds that were found for counting."""
    selected = []
    numbers: dict[str, list[int]] = {kind: [] for kind in comparison.count}
    for _, _, detailed, node in kinds_in_order(root):
        names = {detailed, detailed.partition("[")[0]}
        if not names.isdisjoint(comparison.select):
            selected.append(node)
        for name in names.intersection(numbers):
            numbers[name].append(node.number)
    projection: _Projection = {}
    keys = numbered((node.kind, _key_of(node, comparison.key)) for node in selected)
    for key, node in zip(keys, selected, strict=True):
        values = {path: value for path in comparison.value if (value := _follow(node, path))}
        for kind, found in numbers.items():
            inside = bisect_left(found, node.number + node.size) - bisect_left(found, node.number + 1)
            values[f"count of {kind}"] = b"%d" % inside
        projection[key] = node, values
    return projection, {kind for kind, found in numbers.items() if found}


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
    value = _follow(node, path) or b""
    return text_of(b" ".join(written(value).split()) if isinstance(value, Node) else value)


def _refuse_empty(nodes: list[Node], counted_kinds: set[str], comparison: Comparison) -> None:
    """A misspelt name would otherwise agree on every program."""
    if not nodes:
        raise PhasediffError(
            f"summary mode selects nothing: neither dump has a {' or '.join(comparison.select)}"
        )
    for path in filter(None, (comparison.key, *comparison.value)):
        if all(_follow(node, path) is None for node in nodes):
            raise PhasediffError(f"summary mode selects nothing: no selected node has the field {path}")
    if comparison.count and not comparison.value and not counted_kinds:
        raise PhasediffError(
            f"summary mode counts nothing: neither dump has a {' or '.join(comparison.count)}"
        )


def _report(
    collector: Collector,
    key: _Key,
    node: Node,
    name: str,
    values: tuple[Value | None, Value | None],
    marked: tuple[bytes, bytes],
) -> None:
    (node_kind, label), earlier = key
    kind: DifferenceKind = "changed" if name else "missing" if values[0] else "extra"
    title = f"{node_kind}.{name} differs" if name else f"{node_kind} is {kind}"
    step = f"{node_kind}[{label or earlier}{f' #{earlier + 1}' if label and earlier else ''}]"
    path, at = f"{step}.{name}" if name else step, Place(None, None, node, None)
    place = (node_kind, collector.anonymous(label.encode(errors="surrogateescape")), earlier, name)
    collector.add(
        title,
        lambda: replace(at.described(collector, kind, values), path=path),
        [collector.mark(place, *marked)],
    )
