"""Evaluates typed expressions at compile time, with the arithmetic that they have at run time."""

import operator

from phasediff_oracles.milktea.stage0 import ir, types
from phasediff_oracles.milktea.stage0.source import type_error
from phasediff_oracles.milktea.stage0.tree import Node


def divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "%": lambda left, right: left - divide(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "or": operator.or_,
}


def fold(node: Node, required: bool) -> Node | None:
    """The literal that an expression comes to, or None.

    Where a constant is `required`, faulty arithmetic is an error. Elsewhere a written cast hides the value,
    as it does in mtc, so that `long<-1` is not taken for a number that fits any type.
    """
    if node.tag in ("IntegerLiteral", "BooleanLiteral", "StringLiteral", "NullLiteral"):
        return node
    if node.tag == "ZeroInit":
        return zero(node.type, node)
    if node.tag == "Name":
        constant: Node | None = node.symbol.constant
        return constant
    if node.tag == "SizeofExpr":
        return ir.scalar(types.size_of(node.target_type, node.at), node.type, node.at)
    if node.tag == "Conditional":
        condition = fold_scalar(node.condition, required)
        return condition and fold(node.then_expression if condition.value else node.else_expression, required)
    if node.tag == "Cast":
        return fold_cast(node, required)
    if node.tag == "Unary":
        return fold_unary(node, required)
    if node.tag == "Binary":
        return fold_binary(node, required)
    return fold_compound(node) if required else None


def zero(type: Node, near: Node) -> Node:
    return ir.scalar(0, type, near.at) if types.is_scalar(type) else Node("ZeroInit", near.at, type=type)


def fold_scalar(node: Node, required: bool) -> Node | None:
    return fold(node, required) if types.is_scalar(node.type) else None


def fold_cast(node: Node, required: bool) -> Node | None:
    if node.written and not required:
        return None
    value = fold(node.expression, required)
    if value is None or not types.is_scalar(node.type):
        return value
    return ir.scalar(value.value, node.type, node.at)


def fold_unary(node: Node, required: bool) -> Node | None:
    operand = fold_scalar(node.operand, required)
    if operand is None:
        return None
    value = int(operand.value)
    return ir.scalar({"-": -value, "~": ~value, "not": 1 - value}[node.operator], node.type, node.at)


def fold_binary(node: Node, required: bool) -> Node | None:
    compares_text = node.left.type.form == "str"
    left = fold(node.left, required) if compares_text else fold_scalar(node.left, required)
    right = left and fold(node.right, required)
    if left is None or right is None or not types.is_scalar(node.type):
        return None
    if compares_text:
        return ir.scalar(OPERATIONS[node.operator](left.value or "", right.value or ""), node.type, node.at)
    if node.operator in ("/", "%") and right.value == 0:
        return fault("division by zero", node, required)
    if node.operator in ("<<", ">>") and not 0 <= right.value < 8 * node.type.size:
        return fault("shift count is out of range", node, required)
    value = int(OPERATIONS[node.operator](left.value, right.value))
    if node.type.size < 8 and not types.fits(value, node.type):
        return fault(f"constant does not fit in type {node.type.label}", node, required)
    return ir.scalar(value, node.type, node.at)


def fault(message: str, node: Node, required: bool) -> Node | None:
    if required:
        raise type_error(message, node.at)
    return None


def fold_compound(node: Node) -> Node | None:
    if node.tag == "ArrayLiteral":
        return Node(node.tag, node.at, type=node.type, elements=[require(item) for item in node.elements])
    if node.tag == "AggregateLiteral":
        fields = [Node(field.tag, name=field.name, value=require(field.value)) for field in node.fields]
        return Node(node.tag, node.at, type=node.type, fields=fields)
    if node.tag == "Member":
        whole = require(node.receiver)
        if whole.tag == "StringLiteral":
            return ir.scalar(len(whole.value), node.type, node.at) if node.member == "len" else None
        field = types.find_named(whole.fields or [], node.member)
        return field.value if field else zero(node.type, node)
    if node.tag == "CheckedIndex":
        elements: list[Node] = require(node.receiver).elements or []
        index: int = require(node.index).value
        if not 0 <= index < node.receiver.type.length:
            raise type_error("array index is out of bounds", node.at)
        return elements[index] if index < len(elements) else zero(node.type, node)
    return None


def require(node: Node) -> Node:
    value = fold(node, True)
    if value is None:
        raise type_error("expected a compile-time constant", node.at)
    return value
