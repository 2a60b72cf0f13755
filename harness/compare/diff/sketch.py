"""Writes a tree of operators with brackets, which shows a wrong precedence at a glance."""

from __future__ import annotations

from phasediff.compare.dumps.node import Node, text_of
from phasediff.text import one_line

_DEEPEST = 4
_OPERATOR_FIELDS = ("operator", "op")
_OPERAND_FIELDS = ("name", "id", "lexeme", "value")


def sketch(node: Node) -> str:
    return one_line(_sketch(node, 0), 70)


def operands(node: Node) -> list[Node]:
    aside = [node.fields.get(key) for key in node.dump.dialect.operator_details]
    numbers = {value.number for value in aside if isinstance(value, Node)}
    return [child for child in node.children() if child.number not in numbers]


def _sketch(node: Node, depth: int) -> str:
    if not node.dump.dialect.operators.search(node.kind):
        atom = node.first_atom(_OPERAND_FIELDS)
        return text_of(atom) if atom else node.kind or "…"
    if depth == _DEEPEST:
        return "(…)"
    atom = node.first_atom(_OPERATOR_FIELDS)
    operator = text_of(atom) if atom else node.kind
    parts = [_sketch(operand, depth + 1) for operand in operands(node)[:3]]
    text = f" {operator} ".join(parts) if len(parts) == 2 else " ".join([operator, *parts])
    return f"({text})" if depth else text
