"""The typing of operators, given their checked operands."""

from phasediff_oracles.milktea.stage0 import ir, types
from phasediff_oracles.milktea.stage0.conversions import convert, try_convert
from phasediff_oracles.milktea.stage0.scope import Scope
from phasediff_oracles.milktea.stage0.source import CompileError, Position, type_error
from phasediff_oracles.milktea.stage0.tree import Node

ARITHMETIC = ("+", "-", "*", "/", "%")
BITWISE = ("&", "|", "^")
SHIFTS = ("<<", ">>")
EQUALITY = ("==", "!=")
ORDERING = ("<", "<=", ">", ">=")


def unary(operator: str, operand: Node, at: Position) -> Node:
    if operand.type.form != ("bool" if operator == "not" else "integer"):
        raise type_error(f"operator {operator} cannot be applied to {operand.type.label}", at)
    if operator == "+":
        return ir.cast(operand, operand.type)
    return Node("Unary", at, operator=operator, operand=operand, type=operand.type)


def mismatch(operator: str, left: Node, right: Node, at: Position) -> CompileError:
    return type_error(
        f"operator {operator} cannot be applied to {left.type.label} and {right.type.label}", at
    )


def binary(scope: Scope, operator: str, left: Node, right: Node, at: Position) -> Node:
    integers = types.is_integer(left.type) and types.is_integer(right.type)
    if operator in ("and", "or"):
        valid = left.type.form == "bool" and right.type.form == "bool"
    elif operator in SHIFTS:
        valid = integers
    elif operator in BITWISE:
        valid = integers and types.same(left.type, right.type)
    elif operator in EQUALITY and (compared := equality(operator, left, right, at)):
        return compared
    elif operator in ("+", "-") and left.type.form == "ptr" and types.is_integer(right.type):
        return pointer_arithmetic(scope, ir.binary(operator, left, right, left.type, at))
    elif operator == "+" and types.is_integer(left.type) and right.type.form == "ptr":
        return pointer_arithmetic(scope, ir.binary(operator, left, right, right.type, at))
    else:
        return numeric(operator, left, right, at)
    if not valid:
        raise mismatch(operator, left, right, at)
    return ir.binary(operator, left, right, left.type, at)


def pointer_arithmetic(scope: Scope, node: Node) -> Node:
    scope.require_unsafe("pointer arithmetic", node.at)
    if node.type.element.form in ("void", "opaque"):
        raise type_error(f"pointer arithmetic needs a sized element, got {node.type.label}", node.at)
    return node


def numeric(operator: str, left: Node, right: Node, at: Position) -> Node:
    """Both operands, enums included, are widened to a type that holds either."""
    first, second = types.backing(left.type), types.backing(right.type)
    common = (
        types.common_integer(first, second) if types.is_integer(first) and types.is_integer(second) else None
    )
    different_enums = left.type.form == right.type.form == "enum" and not types.same(left.type, right.type)
    if common is None or different_enums:
        raise mismatch(operator, left, right, at)
    result = common if operator in ARITHMETIC else types.BOOL
    return ir.binary(operator, widen(left, common), widen(right, common), result, at)


def widen(value: Node, type: Node) -> Node:
    return value if types.same(value.type, type) else ir.cast(value, type)


def equality(operator: str, left: Node, right: Node, at: Position) -> Node | None:
    """`==` or `!=` on anything but two numbers."""
    forms = (left.type.form, right.type.form)
    if "char" in forms and all(form in ("char", "integer") for form in forms):
        wide = types.PRIMITIVES["long"]
        return ir.binary(operator, widen(left, wide), widen(right, wide), types.BOOL, at)
    if any(form in ("integer", "enum", "struct", "array", "span", "void") for form in forms):
        return None
    type = right.type if right.type.form == "nullable" else left.type
    first, second = try_convert(left, type), try_convert(right, type)
    return first and second and ir.binary(operator, first, second, types.BOOL, at)


def assigned_value(operator: str, target: Node, value: Node, at: Position) -> Node:
    if operator == "=":
        return convert(value, target.type, "assignment")
    converted = None
    if types.is_integer(target.type) and types.is_integer(value.type):
        if operator[:-1] in ARITHMETIC:
            converted = try_convert(value, target.type)
        elif operator[:-1] in SHIFTS or types.same(target.type, value.type):
            converted = value
    if converted is None:
        raise mismatch(operator, target, value, at)
    return converted
