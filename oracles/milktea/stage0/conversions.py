"""Implicit conversions and casts. Each conversion that changes a type is a Cast in the IR."""

from phasediff_oracles.milktea.stage0 import constants, ir, types
from phasediff_oracles.milktea.stage0.scope import Scope
from phasediff_oracles.milktea.stage0.source import Position, type_error
from phasediff_oracles.milktea.stage0.tree import Node


def try_convert(value: Node, target: Node) -> Node | None:
    source = value.type
    if types.same(source, target):
        return value
    if target.form == "nullable":
        if source.form == "null":
            return Node("NullLiteral", value.at, type=target)
        return ir.cast(value, target) if types.same(source, target.base) else None
    if target.form == "char" and types.is_integer(types.backing(source)):
        constant = constants.fold(value, False)
        return ir.cast(value, target) if constant is None or -128 <= constant.value <= 255 else None
    if not types.is_integer(source) or not types.is_integer(target):
        return None
    if types.widens(source, target):
        return ir.cast(value, target)
    constant = constants.fold(value, False)
    if constant is not None and types.fits(constant.value, target):
        return ir.scalar(constant.value, target, value.at)
    return None


def convert(value: Node, target: Node, what: str) -> Node:
    converted = try_convert(value, target)
    if converted is None:
        raise type_error(f"{what} expects {target.label}, got {value.type.label}", value.at)
    return converted


def convert_argument(value: Node, parameter: Node, function: Node) -> Node:
    """A call also borrows variables, views arrays as spans and, into C, forgets what a pointer points to."""
    source, target = value.type, parameter.type
    if target.form == "ref" and types.same(source, target.element) and ir.is_mutable(value):
        return ir.address_of(value, "ref")
    is_view = target.form == "span" and source.form == "array" and types.same(source.element, target.element)
    if is_view and ir.is_addressable(value):
        data = ir.cast(ir.address_of(value, "ptr"), types.generic("ptr", source.element))
        length = ir.scalar(source.length, types.SIZE, value.at)
        fields = [
            Node("AggregateField", name="data", value=data),
            Node("AggregateField", name="len", value=length),
        ]
        return Node("AggregateLiteral", value.at, type=target, fields=fields)
    if function.external:
        if source.form == "enum" and types.same(source.backing, target):
            return ir.cast(value, target)
        if source.form == "ptr" and target.label in ("ptr[void]", "ptr[void]?"):
            return ir.cast(value, target)
        if source.form == "nullable" and source.base.form == "ptr" and target.label == "ptr[void]?":
            return ir.cast(value, target)
    return convert(value, target, f"argument {parameter.name} to {function.name}")


def written_cast(scope: Scope, value: Node, target: Node, at: Position) -> Node:
    source = value.type
    if types.is_pointer(source) and types.is_pointer(target):
        if not types.same(source, target):
            scope.require_unsafe("pointer cast", at)
    elif not types.is_scalar(source) or not types.is_scalar(target):
        if types.same(source, target):
            return value
        raise type_error(f"cast requires compatible types, got {source.label} -> {target.label}", at)
    node = ir.cast(value, target)
    node.written = True
    return node


def common_type(first: Node, second: Node, expected: Node | None) -> Node | None:
    """The type to which both branches of an `if` expression convert."""
    candidates = [expected]
    if types.is_integer(first.type) and types.is_integer(second.type):
        candidates.append(types.common_integer(first.type, second.type))
    candidates += [first.type, second.type]
    candidates += [
        types.nullable(value.type) for value in (first, second) if value.type.form in ("ptr", "cstr")
    ]
    for candidate in candidates:
        if candidate and try_convert(first, candidate) and try_convert(second, candidate):
            return candidate
    return None
