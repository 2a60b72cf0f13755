"""Where in two trees a difference is: its path, its line in the source, and what titles call it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from phasediff.dumps.index import SHORT_SPAN
from phasediff.dumps.node import Node, Value, descendants, text_of

_LONGEST_PATH = 24  # steps
_LINE_NUMBER = re.compile(rb"[1-9]\d{0,8}")


@dataclass(slots=True)
class Place:
    """A pair of values, and the way to them. A value is None on the side that lacks it."""

    parent: Place | None
    key: str | int | None  # a field's name, or an index in a list
    left: Value | None
    right: Value | None
    # The nearest enclosing kind and its field, as in `BinaryOp.operator`.
    subject: str = ""
    # Inside an annotation such as a type, the subject stays that of the node that it describes.
    in_annotation: bool = False
    # Inside a named node, which is the scope of its temporaries.
    in_scope: bool = False

    def child(self, key: str | int, left: Value | None, right: Value | None) -> Place:
        holder = self.left
        assert isinstance(holder, Node)
        head, kind, _, _ = holder.parts
        in_annotation = self.in_annotation or head.startswith(holder.dump.dialect.annotation_heads)
        if in_annotation and self.subject:
            subject = self.subject
        elif isinstance(key, int):
            subject = kind or self.subject
        elif kind or not holder.dump.is_json or not isinstance(self.key, str):
            subject = f"{kind}.{key}" if kind else key
        else:
            subject = f"{self.key}.{key}"
        return Place(self, key, left, right, subject, in_annotation, self.in_scope)

    def lineage(self) -> Iterator[Place]:
        """This place, then each that encloses it."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    @property
    def value(self) -> Value | None:
        return self.right if self.left is None else self.left

    def path(self) -> str:
        places = list(self.lineage())[::-1]
        steps: list[str] = []
        is_named = False
        for place in places[1:]:
            if isinstance(place.key, str):
                steps.append(f".{place.key}")
            elif label := place._label(is_named):
                # The name stands for the list's field too: `FunctionDef[main]`, not `declarations[2]`.
                if (
                    steps
                    and place.parent
                    and isinstance(place.parent.key, str)
                    and not _kind(place.parent.value)
                ):
                    steps.pop()
                steps.append(f".{label}")
                is_named = True
            elif not steps:
                steps.append(
                    f"{_kind(place.value) if not _kind(places[0].value) else _kind(places[0].value)}[{place.key}]"
                )
            else:
                steps.append(f"[{place.key}]")
        if len(steps) > _LONGEST_PATH:
            half = _LONGEST_PATH // 2
            steps[half:-half] = [f".…{len(steps) - 2 * half:,} more…"]
        root = _kind(places[0].value)
        path = "".join(steps)
        if root and not is_named and path.startswith("."):
            return root + path
        return path.removeprefix(".") or root or "(root)"

    def _label(self, inside_named: bool) -> str | None:
        node = self.value
        if not isinstance(node, Node) or node.kind in node.dump.dialect.tokens:
            return None
        if inside_named and not node.dump.dialect.declarations.search(node.kind):
            return None
        name = node.name
        return f"{node.kind or self.subject.rpartition('.')[2]}[{name[:80]}]" if name else None

    def origin(self) -> tuple[int | None, str | None]:
        """The line and the file of the nearest node that has a line: this one, one around it, or one in it."""
        values = [side for place in self.lineage() for side in (place.left, place.right)]
        nodes = [value for value in values if isinstance(value, Node)]
        for node in nodes:
            if origin := _origin_of(node):
                return origin
        for enclosing in nodes[:8]:
            if enclosing.end - enclosing.start > SHORT_SPAN or enclosing.number <= 1:
                break
            for node in descendants(enclosing):
                if origin := _origin_of(node):
                    return origin
        return None, None


def _kind(value: Value | None) -> str:
    return value.kind if isinstance(value, Node) else ""


def _origin_of(node: Node) -> tuple[int, str | None] | None:
    dialect = node.dump.dialect
    holder = node
    # JSON trees often keep a position apart, as in "loc": {"start": {"line": 3}}.
    for key in ("loc", "span", "start"):
        if isinstance(inner := holder.fields.get(key), Node):
            holder = inner
    line = holder.first_atom(dialect.line_fields)
    if not line or not _LINE_NUMBER.fullmatch(line):
        return None
    file = holder.first_atom(dialect.file_fields)
    return int(line), text_of(file) if file else None
