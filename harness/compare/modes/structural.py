"""Equal trees, with chosen fields ignored, chosen lists unordered, or a wildcard that matches anything."""

from __future__ import annotations

from collections.abc import Iterator

from phasediff.compare.diff.align import Gap, Paired, Step
from phasediff.compare.diff.collect import single
from phasediff.compare.diff.likeness import TreeLikeness
from phasediff.compare.diff.place import Place
from phasediff.compare.diff.raw import byte_difference
from phasediff.compare.diff.tree import Leniency, diff_trees
from phasediff.compare.dumps.node import Node, Value
from phasediff.compare.modes.equivalence import Equivalence, pair_by_key
from phasediff.compare.modes.outputs import Outputs
from phasediff.model import Explanation


def compare(outputs: Outputs) -> Explanation | None:
    """A plain test of equality decides; the diff, with all its heuristics, only explains."""
    equivalence = Equivalence(outputs.phase.comparison, is_json=outputs.phase.format == "json")
    if equivalence.holds(*outputs.trees):
        return None

    collector = outputs.collector()
    diff_trees(*outputs.trees, collector, _Overlooking(equivalence, outputs))
    if collector.count:
        return collector.explanation()
    return single(byte_difference(outputs.reference, outputs.candidate, "the trees differ"))


class _Overlooking(Leniency):
    def __init__(self, equivalence: Equivalence, outputs: Outputs) -> None:
        self._equivalence = equivalence
        self._likeness = TreeLikeness(outputs.language.dialect())

    def ignores(self, kind: str, key: str) -> bool:
        return self._equivalence.ignores(kind, key)

    def is_wildcard(self, value: Value) -> bool:
        return self._equivalence.is_wildcard(value)

    def as_compared(self, place: Place, left: Node, right: Node) -> tuple[Node, Node]:
        where = _holder(place), place.key
        return self._equivalence.as_compared(left, right, *where), self._equivalence.as_compared(
            right, left, *where
        )

    def unordered_steps(self, place: Place, left: Node, right: Node) -> Iterator[Step] | None:
        is_unordered = self._equivalence.is_unordered(left, _holder(place), place.key)
        return self._steps(left, right) if is_unordered else None

    def _steps(self, left: Node, right: Node) -> Iterator[Step]:
        """Items without an equal are paired by name or by kind, wherever they are."""
        ours, theirs = left.items, right.items
        unmatched, spare = self._equivalence.unmatched(ours, theirs)
        likeness = self._likeness.siblings
        for key in (likeness.identity, *likeness.weaker):
            pairs, unmatched, spare = pair_by_key(
                {index: key(ours[index]) for index in unmatched},
                {index: key(theirs[index]) for index in spare},
            )
            yield from (Paired(*pair) for pair in pairs)
        if unmatched or spare:
            yield Gap(unmatched, spare)


def _holder(place: Place) -> str:
    holder = place.parent.left if place.parent else None
    return holder.kind if isinstance(holder, Node) else ""
