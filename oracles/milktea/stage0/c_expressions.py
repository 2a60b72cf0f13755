"""Writes IR expressions as C. Each result can stand as an operand without further parentheses."""

from phasediff_oracles.milktea.stage0 import c_names, types
from phasediff_oracles.milktea.stage0.c_types import CTypes
from phasediff_oracles.milktea.stage0.tree import Node

OPERATORS = {"and": "&&", "or": "||", "not": "!"}


def expression(c: CTypes, node: Node) -> str:
    match node.tag:
        case "Name":
            return str(node.name)
        case "IntegerLiteral":
            return integer(node.value, types.backing(node.type))
        case "BooleanLiteral":
            return "true" if node.value else "false"
        case "NullLiteral":
            return "NULL"
        case "StringLiteral" if node.cstring:
            return quote(node.value)
        case "ZeroInit" if types.is_scalar(node.type) or types.is_pointer(node.type):
            return f"(({c.spell(node.type)})0)"
        case "StringLiteral" | "ZeroInit" | "ArrayLiteral" | "AggregateLiteral":
            return f"(({c.spell(node.type)}){initializer(c, node)})"
        case "SizeofExpr":
            return f"sizeof({c.spell(node.target_type)})"
        case "Cast":
            return f"(({c.spell(node.type)}){expression(c, node.expression)})"
        case "AddressOf":
            return f"(&{expression(c, node.expression)})"
        case "Unary":
            text = f"({OPERATORS.get(node.operator, node.operator)}{expression(c, node.operand)})"
            return text if node.operator == "*" else narrow(c, text, node.type)
        case "Binary":
            return binary(c, node)
        case "Conditional":
            parts = [
                expression(c, part) for part in (node.condition, node.then_expression, node.else_expression)
            ]
            return f"({parts[0]} ? {parts[1]} : {parts[2]})"
        case "Member":
            if node.receiver.tag == "Unary":
                return f"{expression(c, node.receiver.operand)}->{c_names.escape(node.member)}"
            return f"{expression(c, node.receiver)}.{c_names.escape(node.member)}"
        case "Call":
            return f"{node.callee}({', '.join([expression(c, argument) for argument in node.arguments])})"
    return element(c, node)


def initializer(c: CTypes, node: Node) -> str:
    """Like `expression`, but with bare braces, which a static variable needs."""
    if node.tag == "StringLiteral" and not node.cstring:
        return f"{{{quote(node.value)}, {len(node.value)}}}"
    if node.tag == "ArrayLiteral" and node.elements:
        return "{{" + ", ".join([initializer(c, item) for item in node.elements]) + "}}"
    if node.tag == "AggregateLiteral" and node.fields:
        fields = [f".{c_names.escape(field.name)} = {initializer(c, field.value)}" for field in node.fields]
        return "{" + ", ".join(fields) + "}"
    if node.tag in ("ZeroInit", "ArrayLiteral", "AggregateLiteral"):
        return "{0}" if node.type.form in ("struct", "array", "span", "str") else "0"
    return expression(c, node)


def integer(value: int, type: Node) -> str:
    suffix = ("" if type.signed or type.size < 4 else "U") + ("L" if type.size == 8 else "")
    if value >= 0:
        return f"{value}{suffix}"
    if value == -(1 << (8 * type.size - 1)):
        return f"({value + 1}{suffix} - 1)"  # C has no literal for the least value of a type.
    return f"({value}{suffix})"


def quote(text: str) -> str:
    """Three octal digits cannot run into the next character, and an escaped "?" starts no trigraph."""
    escaped = (byte if " " <= byte <= "~" and byte not in '"\\?' else f"\\{ord(byte):03o}" for byte in text)
    return '"' + "".join(escaped) + '"'


def narrow(c: CTypes, text: str, type: Node) -> str:
    """C computes in int at least, so a narrower result is cut back to its type."""
    return f"(({c.spell(type)}){text})" if types.is_integer(type) and type.size < 4 else text


def binary(c: CTypes, node: Node) -> str:
    left, right = expression(c, node.left), expression(c, node.right)
    if node.left.type.form == "str":
        return f"({'!' if node.operator == '!=' else ''}mt_str_equal({left}, {right}))"
    return narrow(c, f"({left} {OPERATORS.get(node.operator, node.operator)} {right})", node.type)


def element(c: CTypes, node: Node) -> str:
    receiver, index = expression(c, node.receiver), expression(c, node.index)
    if node.tag == "Index":
        return f"{receiver}[{index}]"
    if node.tag == "CheckedSpanIndex":
        return f"(*{c.spell(node.receiver.type)}_at({receiver}, {index}))"
    return (
        f'{receiver}.items[mt_check_index({index}, {node.receiver.type.length}, "array index out of bounds")]'
    )
