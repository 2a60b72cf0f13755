"""The ways in which two subtrees can be alike without being equal."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from string import whitespace

from phasediff.compare.diff.align import Likeness
from phasediff.compare.diff.renaming import unnumbered
from phasediff.compare.diff.sketch import operands
from phasediff.compare.dumps.kinds import detailed_kind
from phasediff.compare.dumps.node import Node, Value, fingerprint, same_bytes, written
from phasediff.config.dialect import Dialect

_WHITESPACE = whitespace.encode()
_LARGEST_EXPRESSION = 2_000  # operators and operands
_MOST_WRAPPED = 8
# Each level of a deep nest may be blurred, so the work for one is bounded.
_LONGEST_BLURRED = 4_000  # bytes
_LONGEST_SHIFTED = 2_000  # bytes

# The number of a node in the reference, its field, and both sides' positions.
Shift = tuple[int, str, int, int]


def _innermost(node: Node, offset: int) -> int:
    number = bisect_right(node.dump.starts, offset, node.number, node.number + node.size) - 1
    while node.dump.ends[number] <= offset:
        number -= 1
    return number


@dataclass
class _Expression:
    """A nest of operators, flattened."""

    operators: Counter[Hashable] = field(default_factory=Counter)
    operands: list[Node] = field(default_factory=list)
    nesting: list[str] = field(default_factory=list)  # the kinds in prefix order, with "" for an operand


class TreeLikeness:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        names = b"|".join(re.escape(name.encode()) for name in dialect.positions)
        self._positions = re.compile(rb":(?:%b)\s+\w+" % names)
        self._json_positions = re.compile(rb'"(?:%b)"\s*:\s*\w+' % names)
        self._numbered_positions = re.compile(rb":(%b) (0|[1-9]\d{0,17})\b" % names)
        self.siblings: Likeness[Value] = Likeness(
            same_bytes,
            fingerprint,
            self.blurred,
            (self.signature, self._detailed_kind),
            self._identity,
        )

    def blurred(self, value: Value) -> Hashable:
        if isinstance(value, Node) and value.end - value.start > _LONGEST_BLURRED:
            return self.signature(value)
        text = written(value, _LONGEST_BLURRED)
        if isinstance(value, Node):
            text = (self._json_positions if value.dump.is_json else self._positions).sub(b"", text)
        return hash(unnumbered(text, self._dialect.temporaries).translate(None, _WHITESPACE))

    def shifts(self, left: Node, right: Node) -> list[Shift] | None:
        """Each position that moved, if two small S-expressions differ in nothing else."""
        size = left.size
        if size != right.size or left.end - left.start > _LONGEST_SHIFTED or left.dump.is_json:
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
                    holder = _innermost(left, left.start + sum(map(len, ours[:at])) + at // 3 * 2)
                shifts.append((holder, ours[at - 1].decode(), int(ours[at]), int(theirs[at])))
        return shifts

    def signature(self, value: Value) -> Hashable:
        """A node's kind and its own atoms, without positions."""
        if not isinstance(value, Node):
            return None
        head, _, fields, _ = value.parts
        positions = self._dialect.positions
        atoms = [held for key, held in fields.items() if isinstance(held, bytes) and key not in positions]
        if not fields:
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
            if child.size == other.size and self._same_but_for_shifts(child, other):
                return child
        if outer.kind == other.kind:
            return None
        return next((child for child in children if self.signature(child) == self.signature(other)), None)

    def _same_but_for_shifts(self, left: Node, right: Node) -> bool:
        is_short = left.end - left.start <= _LONGEST_BLURRED
        return self.blurred(left) == self.blurred(right) if is_short else same_bytes(left, right)

    def regrouped_operands(self, left: Node, right: Node) -> list[tuple[Node, Node]] | None:
        """The pairs of operands, if both nodes hold the same operators and operands, nested otherwise."""
        if left.size != right.size or left.size < 3 or not left.kind or not right.kind:
            return None
        if not any(self._dialect.operators.search(node.kind) for node in (left, right)):
            return None
        if left.kind == right.kind and _sizes(left) == _sizes(right):
            return None
        kinds = {left.kind, right.kind}
        ours, theirs = self._flatten(left, kinds), self._flatten(right, kinds)
        if not ours or not theirs or ours.nesting == theirs.nesting or ours.operators != theirs.operators:
            return None
        if list(map(self.signature, ours.operands)) != list(map(self.signature, theirs.operands)):
            return None
        return list(zip(ours.operands, theirs.operands, strict=True))

    def _flatten(self, root: Node, kinds: set[str]) -> _Expression | None:
        expression = _Expression()
        pending = [root]
        while pending:
            node = pending.pop()
            if len(expression.nesting) > _LARGEST_EXPRESSION:
                return None
            if node.kind in kinds or self._dialect.operators.search(node.kind):
                expression.operators[self.signature(node)] += 1
                expression.nesting.append(node.kind)
                pending += reversed(operands(node))
            else:
                expression.operands.append(node)
                expression.nesting.append("")
        return expression


def _sizes(node: Node) -> list[int]:
    return [child.size for child in node.children()]
