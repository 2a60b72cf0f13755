"""What a tree is made of, in enough detail to tell `a % b` from `a + b`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from phasediff.compare.dumps.kinds import detailed_kind
from phasediff.compare.dumps.node import Node, Value, text_of
from phasediff.text import one_line

# A trait is `Kind`, `Kind.field` (it is set), `Kind.field = atom` or `Kind.field: Kind`.
IS, HOLDS = " = ", ": "
_UNSET = (b"nil", b"null", b"false")
_LONGEST_ATOM = 40
_NUMBERED_ITEMS = 2  # of a node without fields; later ones are more likely a list


def traits_by_line(root: Node) -> dict[str, set[int]]:
    """Each trait with its lines. A node with no line takes the next one, unless it would leave its place.

    That place is a field of the nearest node above it that has a line.
    """
    dialect = root.dump.dialect
    found: dict[str, set[int]] = defaultdict(set)
    waiting: list[str] = []
    line = 0
    # Each node with the place that holds it. None marks the end of a child of a node that has a line.
    pending: list[tuple[Value | None, str]] = [(root, "")]
    while pending:
        value, place = pending.pop()
        if isinstance(value, Node):
            kind = detailed_kind(value)
            own = value.first_atom(dialect.line_fields) or b""
            if own.isdigit():
                line = int(own[:9])
            if kind:
                waiting += [kind, f"{place}{HOLDS}{kind}"] if place else [kind]
            for held, inner in reversed(list(_contents(value, kind, place))):
                if isinstance(held, Node):
                    pending += [(None, "")] if own.isdigit() else []
                    pending.append((held, inner))
                    is_empty = not (held.kind or held.fields or held.items)
                    waiting.append(f"{inner}{IS}()" if is_empty else inner)
                else:
                    waiting += _of_atom(held, inner)
            if not own.isdigit():
                continue
        for trait in waiting:
            found[trait].add(line)
        waiting.clear()
    for trait in waiting:
        found[trait].add(line)
    found.pop("", None)
    return found


def _contents(node: Node, kind: str, place: str) -> Iterator[tuple[Value, str]]:
    dialect = node.dump.dialect
    ignored = {*dialect.positions, *dialect.file_fields} if node.fields else ()
    return chain(
        (
            (value, f"{kind or place}.{field}")
            for field, value in node.fields.items()
            if field not in ignored or (isinstance(value, Node) and field in dialect.file_fields)
        ),
        (
            (item, f"{kind}.{min(index, _NUMBERED_ITEMS) + 1}" if kind else place)
            for index, item in enumerate(node.items)
        ),
    )


def _of_atom(atom: bytes, place: str) -> list[str]:
    traits = [] if atom in _UNSET else [place]
    if len(atom) <= _LONGEST_ATOM and not atom.lstrip(b"-")[:1].isdigit():
        traits.append(f"{place}{IS}{one_line(text_of(atom))}")
    return traits
