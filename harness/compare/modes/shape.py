"""Only the kinds of the nodes, in breadth-first order."""

from __future__ import annotations

from array import array
from collections import defaultdict
from dataclasses import dataclass

from phasediff.compare.diff.marks import mark
from phasediff.compare.diff.place import place_of
from phasediff.compare.diff.raw import shown_values
from phasediff.compare.dumps.kinds import detailed_kind, kinds_in_order
from phasediff.compare.dumps.node import Node
from phasediff.compare.modes.outputs import Outputs
from phasediff.errors import PhasediffError
from phasediff.model import Difference, DifferenceKind, Explanation
from phasediff.text import counted


@dataclass(frozen=True)
class _Shape:
    root: Node
    kinds: list[str]
    numbers: array[int]

    def node(self, index: int) -> Node | None:
        return Node(self.root.dump, self.numbers[index]) if index < len(self.numbers) else None


def compare(outputs: Outputs) -> Explanation | None:
    """Reports the first difference alone, since every later level is out of step after it."""
    left, right = map(_breadth_first, outputs.trees)
    if not left.kinds and not right.kinds:
        raise PhasediffError("shape mode found no node with a kind in either dump")
    if left.kinds == right.kinds:
        return None
    pairs = enumerate(zip(left.kinds, right.kinds, strict=False))
    index = next(
        (at for at, (ours, theirs) in pairs if ours != theirs), min(len(left.kinds), len(right.kinds))
    )
    ours, theirs = left.node(index), right.node(index)
    kind: DifferenceKind = "changed"
    if _agreeing(left, index + 1, right, index) > _agreeing(left, index + 1, right, index + 1) or not theirs:
        kind, theirs = "missing", None
    elif _agreeing(left, index, right, index + 1) > _agreeing(left, index + 1, right, index + 1) or not ours:
        kind, ours = "extra", None
    names = [detailed_kind(node) for node in (ours, theirs) if node]
    title = " became ".join(names) if kind == "changed" else f"{names[0]} is {kind}"
    node = ours or theirs
    assert node
    place = place_of(left.root if ours else right.root, node)
    collector = outputs.collector()
    line, elsewhere = collector.line_in_program(*place.origin())
    sizes = f"{counted(len(left.kinds), 'node')} against {len(right.kinds):,}"
    note = f"node {index + 1:,} in breadth-first order; {sizes}"
    note = "; ".join(filter(None, (note, elsewhere)))
    difference = Difference(kind, place.path(), *shown_values(ours, theirs), title, line, note=note)
    collector.add(title, lambda: difference, [mark(index, right.kinds[index:])])
    return collector.explanation()


def _breadth_first(root: Node) -> _Shape:
    levels: dict[int, tuple[list[str], array[int]]] = defaultdict(lambda: ([], array("I")))
    for depth, _, kind, node in kinds_in_order(root):
        levels[depth][0].append(kind)
        levels[depth][1].append(node.number)
    shape = _Shape(root, [], array("I"))
    for kinds, numbers in levels.values():
        shape.kinds.extend(kinds)
        shape.numbers.extend(numbers)
    return shape


def _agreeing(left: _Shape, left_start: int, right: _Shape, right_start: int) -> int:
    """For how many nodes the sequences agree from these places on."""
    pairs = zip(left.kinds[left_start:], right.kinds[right_start:], strict=False)
    count = 0
    for ours, theirs in pairs:
        if ours != theirs:
            break
        count += 1
    return count
