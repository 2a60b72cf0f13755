"""Mutations of a syntax tree, for a language that has a tree-sitter grammar. They keep the syntax valid."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from phasediff.fuzz.scene import Scene
from phasediff.reduce.nodes import without_children
from phasediff.reduce.syntax import Edit, Node, Text, apply

_LARGEST_PIECE = 2000  # bytes
_TRIES = 10


def _replace(scene: Scene) -> Edit:
    place = _place(scene)
    lender, piece = _alike(scene, place)
    return [(place.start, place.end, _adopted(scene, lender, piece, place))]


def _insert(scene: Scene) -> Edit:
    """One more item of a list, such as a statement or an argument."""
    pairs = [(a, b) for node in scene.text.nodes for a, b in pairwise(node.children) if a.slot == b.slot]
    before, place = scene.chance.choice(pairs)
    lender, piece = _alike(scene, place)
    separator = scene.text.data[before.end : place.start]
    return [(place.start, place.start, _adopted(scene, lender, piece, place) + separator)]


def _wrap(scene: Scene) -> Edit:
    """A node goes inside a borrowed one, as an operand does in an expression or a statement in a loop."""
    place = _place(scene)
    lender, outer = _alike(scene, place)
    hole = scene.chance.choice([inner for inner in outer.descendants() if inner.is_like(place)])
    filled = [(hole.start, hole.end, scene.text.indented_like(place, lender, hole))]
    return [(place.start, place.end, _adopted(scene, lender, outer, place, filled))]


def _unwrap(scene: Scene) -> Edit:
    place = _place(scene)
    inner = scene.chance.choice([inner for inner in place.descendants() if inner.is_like(place)])
    return [(place.start, place.end, scene.text.indented_like(inner, scene.text, place))]


def _drop(scene: Scene) -> Edit:
    parent = scene.chance.choice([node for node in scene.text.nodes if len(node.children) > 1])
    index = scene.chance.randrange(len(parent.children))
    return [without_children(parent, index, index + 1)]


def _place(scene: Scene) -> Node:
    """Each sort of place is as likely as any other, or names would get nearly all the edits."""
    nodes = scene.text.nodes[1:]
    slot = scene.chance.choice(sorted({node.slot for node in nodes}))
    return scene.chance.choice([node for node in nodes if node.slot == slot])


def _alike(scene: Scene, place: Node) -> tuple[Text, Node]:
    lender = scene.chance.choice((scene.text, scene.donor, scene.donor))
    fitting = [
        node for node in lender.nodes if node.is_like(place) and node.end - node.start <= _LARGEST_PIECE
    ]
    return lender, scene.chance.choice(fitting)


def _adopted(scene: Scene, lender: Text, piece: Node, place: Node, changes: Edit = ()) -> bytes:
    """Names that the program lacks become names that it has in such places."""
    text, new_names, renaming = scene.text, {}, list(changes)
    for leaf in piece.descendants():
        name = lender.data[leaf.start : leaf.end]
        if name in lender.names and name not in text.names and not leaf.children:
            if name not in new_names:
                own = [
                    text.data[n.start : n.end]
                    for n in text.nodes
                    if (n.kind, n.slot) == (leaf.kind, leaf.slot)
                ]
                new_names[name] = scene.chance.choice(own or [name])
            renaming.append((leaf.start, leaf.end, new_names[name]))
    return lender.indented_like(piece, text, place, renaming)


def _valid(make: Callable[[Scene], Edit]) -> Callable[[Scene], Edit]:
    def edit(scene: Scene) -> Edit:
        for _ in range(_TRIES):
            try:
                changes = make(scene)
            except IndexError:
                continue
            if scene.text.admits(apply(scene.text.data, changes)):
                return changes
        raise IndexError

    return edit


NODE_EDITS = {
    "replace node": _valid(_replace),
    "insert node": _valid(_insert),
    "wrap node": _valid(_wrap),
    "unwrap node": _valid(_unwrap),
    "drop node": _valid(_drop),
}
