"""Turns the types that a program writes into types."""

from phasediff_oracles.milktea.stage0 import types
from phasediff_oracles.milktea.stage0.scope import Scope, type_of
from phasediff_oracles.milktea.stage0.source import Position, type_error, unsupported
from phasediff_oracles.milktea.stage0.tree import Node
from phasediff_oracles.milktea.stage0.vocabulary import CORE_GENERICS, OTHER_TYPES

MAX_ARRAY_LENGTH = 2**31 - 1


def named_symbol(scope: Scope, reference: Node) -> Node | None:
    parts = reference.name.parts
    if len(parts) == 2 and parts[0] in scope.module.imports:
        return scope.exported(parts[0], parts[1], reference.at)
    symbol: Node | None = scope.module.symbols.get(".".join(parts))
    return symbol


def any_type(scope: Scope, reference: Node) -> Node:
    if reference.tag != "TypeRef":
        raise type_error("expected a type", reference.at)
    name = ".".join(reference.name.parts)
    symbol = named_symbol(scope, reference)
    if name in CORE_GENERICS and reference.arguments:
        type = generic_type(scope, name, reference.arguments, reference.at)
    elif name in types.PRIMITIVES:
        type = types.PRIMITIVES[name]
    elif symbol is not None and symbol.role == "type":
        type = type_of(symbol, reference.at)
    elif name in OTHER_TYPES:
        raise unsupported(f"{name} type", reference.at)
    else:
        raise type_error(f"unknown type {name}", reference.at)
    if reference.arguments and name not in CORE_GENERICS:
        raise type_error(f"type {name} takes no arguments", reference.at)
    if not reference.nullable:
        return type
    if type.form == "ref":
        raise type_error("ref types are non-null and cannot be nullable", reference.at)
    if type.form not in ("ptr", "cstr"):
        raise unsupported("nullable value", reference.at)
    return types.nullable(type)


def generic_type(scope: Scope, name: str, arguments: list[Node], at: Position) -> Node:
    if len(arguments) != (2 if name == "array" else 1):
        raise type_error(f"wrong number of type arguments for {name}", at)
    if name == "ptr":
        element = any_type(scope, arguments[0].value)
        if element.form == "ref":
            raise type_error(f"{element.label} cannot be stored", at)
        return types.generic(name, element)
    element = stored_type(scope, arguments[0].value)
    if name == "array":
        return types.array(element, array_length(scope, arguments[1].value))
    return types.generic(name, element)


def array_length(scope: Scope, argument: Node) -> int:
    literal = argument
    if argument.tag == "TypeRef":
        symbol = named_symbol(scope, argument)
        if symbol is None or symbol.constant is None or not types.is_integer(symbol.type):
            raise type_error("array length must be an integer constant", argument.at)
        literal = symbol.constant
    if not 0 < literal.value <= MAX_ARRAY_LENGTH:
        raise type_error(f"array length must be between 1 and {MAX_ARRAY_LENGTH}", argument.at)
    return int(literal.value)


def require_value(type: Node, at: Position) -> Node:
    if type.form == "opaque":
        raise unsupported("opaque value", at)
    if type.form in ("void", "null"):
        raise type_error(f"{type.label} is not the type of a value", at)
    return type


def value_type(scope: Scope, reference: Node) -> Node:
    """The type of a parameter or a local."""
    return require_value(any_type(scope, reference), reference.at)


def stored_type(scope: Scope, reference: Node) -> Node:
    """The type of something that may outlive a call."""
    type = value_type(scope, reference)
    if type.form == "ref":
        raise type_error(f"{type.label} cannot be stored", reference.at)
    return type
