"""Makes and inspects the typed expressions and statements of the IR."""

from typing import Any

from phasediff_oracles.milktea.stage0 import types
from phasediff_oracles.milktea.stage0.source import Position
from phasediff_oracles.milktea.stage0.tree import Node


def scalar(value: int, type: Node, at: Position) -> Node:
    if type.form == "bool":
        return Node("BooleanLiteral", at, value=value != 0, type=type)
    return Node("IntegerLiteral", at, value=types.wrap(value, type), type=type)


def name(symbol: Node, at: Position) -> Node:
    return Node("Name", at, name=symbol.linkage_name, type=symbol.type, symbol=symbol)


def cast(value: Node, type: Node) -> Node:
    return Node("Cast", value.at, target_type=type, expression=value, type=type)


def binary(operator: str, left: Node, right: Node, type: Node, at: Position) -> Node:
    return Node("Binary", at, operator=operator, left=left, right=right, type=type)


def dereference(pointer: Node) -> Node:
    return Node("Unary", pointer.at, operator="*", operand=pointer, type=pointer.type.element)


def address_of(place: Node, form: str) -> Node:
    return Node("AddressOf", place.at, expression=place, type=types.generic(form, place.type))


def statement(tag: str, at: Position, **fields: Any) -> Node:
    return Node(tag, at, line=at.line, path=at.source.path, **fields)


def local_declaration(symbol: Node, value: Node, at: Position) -> Node:
    node = statement("LocalDecl", at, name=symbol.name, linkage_name=symbol.linkage_name)
    node.type, node.value = symbol.type, value
    return node


def storage_of(place: Node) -> Node:
    """The variable, dereference or temporary value of which a field or an element is a part."""
    while place.tag in ("Member", "CheckedIndex"):
        place = place.receiver
    return place


def is_addressable(place: Node) -> bool:
    storage = storage_of(place)
    return storage.tag in ("Name", "Index", "CheckedSpanIndex") or (
        storage.tag == "Unary" and storage.operator == "*"
    )


def is_mutable(place: Node) -> bool:
    storage = storage_of(place)
    return bool(storage.symbol.mutable) if storage.tag == "Name" else is_addressable(place)
