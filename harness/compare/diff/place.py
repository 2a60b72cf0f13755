"""Where in two trees a difference is: its path, its line in the source, and what titles call it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.origins.tree import positions_near, tree_origin
from phasediff.compare.dumps.node import DrawnDump, Node, Value, text_of
from phasediff.model import Difference, DifferenceKind
from phasediff.text import joined

_LONGEST_PATH = 24  # steps
_LONGEST_NAME = 120


@dataclass(slots=True)
class Place:
    """A pair of values, and the way to them. A value is None on the side that lacks it."""

    parent: Place | None
    key: str | int | None  # a field's name, or an index in a list
    left: Value | None
    right: Value | None
    # Inside a named node, which is the scope of its temporaries.
    in_scope: bool = False

    def child(self, key: str | int, left: Value | None, right: Value | None) -> Place:
        return Place(self, key, left, right, self.in_scope)

    def lineage(self) -> Iterator[Place]:
        """This place, then each that encloses it."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    @property
    def value(self) -> Value | None:
        return self.right if self.left is None else self.left

    @property
    def holder(self) -> Node | None:
        """The reference's node in which this place lies."""
        return self.parent.left if self.parent and isinstance(self.parent.left, Node) else None

    @property
    def subject(self) -> str:
        """The enclosing kind and its field, as in `BinaryOp.operator`. A list's items share the list's."""
        place, key = self, ""
        for _ in range(4):
            if place.parent is None:
                break
            if isinstance(place.key, str):
                if key:
                    return f"{place.key}.{key}"  # a record without a kind goes by the field that holds it
                key = place.key
            if kind := titled_kind(place.parent.value):
                return f"{kind}.{key}" if key else kind
            place = place.parent
        return key

    def path(self) -> str:
        root, *places = reversed(list(self.lineage()))
        steps: list[str] = []
        is_named = False
        for holder, place in zip([root, *places], places, strict=False):
            if isinstance(place.key, str):
                steps.append(f".{place.key}")
            elif label := place._label(is_named):
                # The name stands for the list's field too: `FunctionDef[main]`, not `declarations[2]`.
                if isinstance(holder.key, str) and not _kind(holder.value):
                    steps.pop()
                steps.append(f".{label}")
                is_named = True
            elif _goes_by_kind(place.value, holder.value):
                steps.append(f"{'' if steps else _kind(root.value)}[{place.key}].{_kind(place.value)}")
            elif steps:
                steps.append(f"[{place.key}]")
            else:
                steps.append(f"{_kind(root.value) or _kind(place.value)}[{place.key}]")
        if len(steps) > _LONGEST_PATH:
            half = _LONGEST_PATH // 2
            steps[half:-half] = [f".…{len(steps) - 2 * half:,} more…"]
        if len(places) == 1 and isinstance(self.key, str):
            steps.insert(0, _kind(root.value))
        return "".join(steps).removeprefix(".") or _kind(root.value) or "(root)"

    def _label(self, inside_named: bool) -> str | None:
        node = self.value
        if not isinstance(node, Node) or node.kind in node.dump.dialect.tokens:
            return None
        if inside_named and not node.is_declaration:
            return None
        name = node.name
        return f"{node.kind or self.subject.rpartition('.')[2]}[{name[:_LONGEST_NAME]}]" if name else None

    def origin(self) -> tuple[int | None, str | None]:
        """The nearest line that the dump itself gives, and its file."""
        near = (found for nodes in self._nodes() if nodes for found in positions_near(nodes))
        return next(((found.line, found.file) for found in near if found.line), (None, None))

    def described(
        self,
        collector: Collector,
        kind: DifferenceKind,
        values: tuple[Value | None, Value | None],
        note: str = "",
    ) -> Difference:
        line, where = tree_origin(self._nodes(), collector)
        return collector.describe(kind, self.path(), values, line, joined(note, where))

    def _nodes(self) -> list[list[Node]]:
        """Each side's nodes from here outwards, first those of a side that has the value."""
        sides = zip(*((place.left, place.right) for place in self.lineage()), strict=True)
        ours, theirs = ([value for value in side if isinstance(value, Node)] for side in sides)
        return [theirs, ours] if self.left is None else [ours, theirs]


def place_of(root: Node, target: Node) -> Place:
    """The way to a node in one tree, or to its holder if the tree has it as an atom, as in `op: Add`."""
    place, node = Place(None, None, root, None), root
    while node.number != target.number:
        held: list[tuple[str | int, Value]] = [*node.fields.items(), *enumerate(node.items)]
        for key, value in held:
            if isinstance(value, Node) and value.start <= target.start < value.end:
                place, node = place.child(key, value, None), value
                break
        else:
            break
    return place


def titled_kind(value: Value | None) -> str:
    """A kind as titles spell it."""
    if not isinstance(value, Node):
        return ""
    head, kind, _, _ = value.parts
    return text_of(head) if head.startswith(value.dump.dialect.titled_namespaces) else kind


def _goes_by_kind(value: Value | None, holder: Value | None) -> bool:
    """Where children have no fields, indices alone would say little."""
    if not isinstance(value, Node) or not value.kind:
        return False
    return value.dump.is_tagged or (isinstance(value.dump, DrawnDump) and bool(_kind(holder)))


def _kind(value: Value | None) -> str:
    return value.kind if isinstance(value, Node) else ""
