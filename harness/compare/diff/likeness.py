"""The ways in which two subtrees can be alike without being equal."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable
from string import whitespace

from phasediff.compare.diff.align import Likeness
from phasediff.compare.diff.renaming import unnumbered
from phasediff.compare.dumps.kinds import detailed_kind
from phasediff.compare.dumps.node import DrawnDump, Node, Value, fingerprint, same_bytes, written
from phasediff.compare.dumps.positions import WRITTEN_POSITION, is_bare_pair
from phasediff.config.dialect import Dialect

_WHITESPACE = whitespace.encode()
_BRANCHES = re.compile(rb"\n[ |`+\\\x80-\xff]*+-*")
_PAIR = re.compile(rb"\[\s*\d+,\s*\d+\s*\]")
_LARGEST_EXPRESSION = 2_000  # operators and operands
_MOST_WRAPPED = 8
# Each level of a deep nest may be blurred, so the work for one is bounded.
_LONGEST_BLURRED = 4_000  # bytes
_LONGEST_SHIFTED = 2_000  # bytes

# The number of a node in the reference, its field, and both sides' positions.
Shift = tuple[int, str, int, int]


class TreeLikeness:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        names = b"|".join(re.escape(name.encode()) for name in dialect.positions)
        self._positions = re.compile(rb":(?:%b)\s+\w+" % names)
        self._json_positions = re.compile(rb'"(?:%b)"\s*:\s*\w+' % names)
        self._drawn_positions = re.compile(
            rb"\b(?:%b)(?:=|: )\w+|(?<= )(?:%b)|@\d+\.\.\d+" % (names, WRITTEN_POSITION)
        )
        self._numbered_positions = re.compile(rb":(%b) (0|[1-9]\d{0,17})\b" % names)
        weaker = self.signature, self._detailed_kind
        self.siblings: Likeness[Value] = Likeness(
            fingerprint, self.blurred, weaker, self._identity, same_bytes
        )

    def blurred(self, value: Value) -> Hashable:
        if isinstance(value, Node) and value.end - value.start > _LONGEST_BLURRED:
            return self.signature(value)
        text = written(value, _LONGEST_BLURRED)
        if isinstance(value, Node):
            if isinstance(value.dump, DrawnDump):
                text = _BRANCHES.sub(b"", self._drawn_positions.sub(b"", text))
            else:
                text = (self._json_positions if value.dump.is_json else self._positions).sub(b"", text)
            text = _PAIR.sub(b"", text) if value.dump.is_tagged and not is_bare_pair(value) else text
        return hash(unnumbered(text, self._dialect.temporaries).translate(None, _WHITESPACE))

    def shifts(self, left: Node, right: Node) -> list[Shift] | None:
        """Each position that moved, if two small S-expressions differ in nothing else."""
        size = left.size
        if (
            size != right.size
            or left.end - left.start > _LONGEST_SHIFTED
            or left.dump.is_json
            or isinstance(left.dump, DrawnDump)
        ):
            return None
        ours = self._numbered_positions.split(written(left))
        theirs = self._numbered_positions.split(written(right, 2 * _LONGEST_SHIFTED))
        if ours[::3] != theirs[::3] or ours[1::3] != theirs[1::3]:
            return None
        strings = b"".join(left.dump.masked[left.start : left.end].split(b'"')[1::2])
        if b":" in strings and self._numbered_positions.search(strings):
            return None  # a string only looks as if it held a position
        shifts = []
        for at in range(2, len(ours), 3):
            if ours[at] != theirs[at]:
                holder = left.number
                if size > 1:  # each position before this one lost a colon and a space to the split
                    holder = left.dump.innermost(left.start + sum(map(len, ours[:at])) + at // 3 * 2)
                shifts.append((holder, ours[at - 1].decode(), int(ours[at]), int(theirs[at])))
        return shifts

    def signature(self, value: Value) -> Hashable:
        """A node's kind and its own atoms, without positions."""
        if not isinstance(value, Node):
            return None
        head, _, fields, _ = value.parts
        positions = self._dialect.positions
        atoms = [held for key, held in fields.items() if isinstance(held, bytes) and key not in positions]
        if isinstance(value.dump, DrawnDump):
            atoms = [atom for atom in (*atoms, *value.items[:20]) if isinstance(atom, bytes)]
            atoms = [self._drawn_positions.sub(b"", b" " + b" ".join(atoms))]
        elif not fields:
            atoms = [(value.name or "").encode(errors="replace")]
        return head, unnumbered(b" ".join(atoms)[:_LONGEST_BLURRED], self._dialect.temporaries)

    def _identity(self, value: Value) -> Hashable:
        if not isinstance(value, Node):
            return None
        if value.kind in self._dialect.tokens:
            return value.first_atom(("lexeme", "text"))
        name = value.name
        return (value.kind, name) if name and not self._dialect.is_temporary(name) else None

    def _detailed_kind(self, value: Value) -> Hashable:
        return (detailed_kind(value), self._declared_size(value)) if isinstance(value, Node) else None

    def _declared_size(self, node: Node) -> int:
        return node.size if self._dialect.declarations.search(node.kind) and self._identity(node) else 0

    def are_unrelated(self, left: Value, right: Value) -> bool:
        """Two declarations with other names and other contents are not one that changed."""
        if not isinstance(left, Node) or not isinstance(right, Node) or left.size == right.size:
            return False
        return bool(self._declared_size(left) and self._declared_size(right) and left.name != right.name)

    def wrapped(self, outer: Node, other: Node) -> Node | None:
        """The child of `outer` that is the other side's whole value, as a cast's operand is."""
        if outer.size <= other.size or not outer.kind or not other.kind:
            return None
        children = [child for child in outer.children() if child.kind == other.kind][:_MOST_WRAPPED]
        for child in children:
            key = self.blurred if child.end - child.start <= _LONGEST_BLURRED else fingerprint
            if child.size == other.size and key(child) == key(other):
                return child
        if outer.kind == other.kind:
            return None
        return next((child for child in children if self.signature(child) == self.signature(other)), None)

    def regrouped_operands(self, left: Node, right: Node) -> list[tuple[Node, Node]] | None:
        """The pairs of operands, if both nodes hold the same operators and operands, nested otherwise."""
        if left.size != right.size or left.size < 3 or not left.kind or not right.kind:
            return None
        if not any(self._dialect.operators.search(node.kind) for node in (left, right)):
            return None
        if left.kind == right.kind and _sizes(left) == _sizes(right):
            return None
        ours, theirs = (self._flatten(node, {left.kind, right.kind}) for node in (left, right))
        if not ours or not theirs or [kind for kind, _ in ours] == [kind for kind, _ in theirs]:
            return None
        operators = [Counter(self.signature(node) for kind, node in side if kind) for side in (ours, theirs)]
        old, new = ([node for kind, node in side if not kind] for side in (ours, theirs))
        if operators[0] != operators[1] or list(map(self.signature, old)) != list(map(self.signature, new)):
            return None
        return list(zip(old, new, strict=True))

    def _flatten(self, root: Node, kinds: set[str]) -> list[tuple[str, Node]]:
        """A nest of operators in prefix order, each after its kind, or after "" if it is an operand."""
        found: list[tuple[str, Node]] = []
        pending = [root]
        while pending and len(found) <= _LARGEST_EXPRESSION:
            node = pending.pop()
            is_operator = node.kind in kinds or self._dialect.operators.search(node.kind)
            found.append((node.kind if is_operator else "", node))
            pending += reversed(operands(node) if is_operator else ())
        return [] if pending else found


def operands(node: Node) -> list[Node]:
    aside = [node.fields.get(key) for key in node.dump.dialect.operator_details]
    numbers = {value.number for value in aside if isinstance(value, Node)}
    return [child for child in node.children() if child.number not in numbers]


def _sizes(node: Node) -> list[int]:
    return [child.size for child in node.children()]
