"""Fields, elements and addresses, given their checked operands."""

from phasediff_oracles.milktea.stage0 import ir, types
from phasediff_oracles.milktea.stage0.check_types import require_value
from phasediff_oracles.milktea.stage0.scope import Scope
from phasediff_oracles.milktea.stage0.source import Position, type_error
from phasediff_oracles.milktea.stage0.tree import Node


def read(scope: Scope, pointer: Node) -> Node:
    if pointer.type.form not in ("ptr", "ref"):
        raise type_error(f"read expects ref[...] or ptr[...], got {pointer.type.label}", pointer.at)
    if pointer.type.form == "ptr":
        scope.require_unsafe("raw pointer dereference", pointer.at)
    require_value(pointer.type.element, pointer.at)
    return ir.dereference(pointer)


def member(scope: Scope, receiver: Node, name: str, at: Position) -> Node:
    if receiver.type.form in ("ptr", "ref"):
        receiver = read(scope, receiver)
    field = types.find_named(types.fields_of(receiver.type), name)
    if field is None:
        raise type_error(f"cannot access member {name} of {receiver.type.label}", at)
    return Node("Member", at, receiver=receiver, member=name, type=field.type)


def element(scope: Scope, receiver: Node, index: Node, at: Position) -> Node:
    type = receiver.type
    if not types.is_integer(index.type):
        raise type_error(f"index must be an integer type, got {index.type.label}", index.at)
    if type.form == "ptr":
        scope.require_unsafe("pointer indexing", at)
        return Node("Index", at, receiver=receiver, index=index, type=require_value(type.element, at))
    if type.form == "span":
        return Node("CheckedSpanIndex", at, receiver=receiver, index=index, type=type.element)
    if type.form != "array":
        raise type_error(f"cannot index {type.label}", at)
    if not ir.is_addressable(receiver):
        raise type_error("safe array indexing requires an addressable array value", at)
    if index.tag == "IntegerLiteral" and not 0 <= index.value < type.length:
        raise type_error(f"array index {index.value} is out of bounds for {type.label}", index.at)
    return Node("CheckedIndex", at, receiver=receiver, index=index, type=type.element)


def writable(place: Node) -> Node:
    """The place as the target of a store, where a variable known not to be null may be set to null."""
    if not ir.is_mutable(place):
        storage = ir.storage_of(place)
        what = f"immutable {storage.symbol.name}" if storage.tag == "Name" else "a temporary value"
        raise type_error(f"cannot assign to {what}", place.at)
    return ir.name(place.symbol, place.at) if place.tag == "Name" else place


def address(place: Node, form: str) -> Node:
    if place.type.form == "ref":
        place = ir.dereference(place)
    return ir.address_of(writable(place), form)
