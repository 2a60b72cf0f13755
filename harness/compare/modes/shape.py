"""Only the kinds of the nodes, in breadth-first order."""

from __future__ import annotations

from functools import partial

from phasediff.compare.diff.marks import mark
from phasediff.compare.diff.place import place_of
from phasediff.compare.dumps.kinds import detailed_kind, kinds_in_order
from phasediff.compare.dumps.node import Node
from phasediff.compare.modes.outputs import Outputs
from phasediff.errors import PhasediffError
from phasediff.model import DifferenceKind, Explanation
from phasediff.text import counted, first_mismatch


def compare(outputs: Outputs) -> Explanation | None:
    """Reports the first difference alone, since every later level is out of step after it."""
    (left, left_numbers), (right, right_numbers) = map(_breadth_first, outputs.trees)
    if not left and not right:
        raise PhasediffError("shape mode found no node with a kind in either dump")
    if left == right:
        return None
    index = first_mismatch(left, right)
    ours, theirs = (
        Node(root.dump, numbers[index]) if index < len(numbers) else None
        for root, numbers in zip(outputs.trees, (left_numbers, right_numbers), strict=True)
    )
    # The reading after which the kinds agree for longest.
    if_changed = first_mismatch(left[index + 1 :], right[index + 1 :])
    kind: DifferenceKind = "changed"
    if not theirs or first_mismatch(left[index + 1 :], right[index:]) > if_changed:
        kind, theirs = "missing", None
    elif not ours or first_mismatch(left[index:], right[index + 1 :]) > if_changed:
        kind, ours = "extra", None
    nodes = [node for node in (ours, theirs) if node]
    title = " became ".join(map(detailed_kind, nodes)) + ("" if kind == "changed" else f" is {kind}")
    place = place_of(outputs.trees[0 if ours else 1], nodes[0])
    note = f"node {index + 1:,} in breadth-first order; {counted(len(left), 'node')} against {len(right):,}"
    collector = outputs.collector()
    describe = partial(place.described, collector, kind, (ours, theirs), note)
    collector.add(title, describe, [mark(index, right[index:])])
    return collector.found()


def _breadth_first(root: Node) -> tuple[list[str], list[int]]:
    """The nodes' kinds, and their numbers."""
    nodes = sorted((depth, node.number, kind) for depth, _, kind, node in kinds_in_order(root))
    return [kind for _, _, kind in nodes], [number for _, number, _ in nodes]
