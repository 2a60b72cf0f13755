"""How types relate: conversions, promotion, equality and layout."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.parts import Undefined
from phasediff_oracles.milktea.generator.tree.types import Integer, Type


def widens(source: Type, target: Type) -> bool:
    """Whether every value of one number type is a value of the other, on every platform."""
    if isinstance(source, Integer) and isinstance(target, Integer):
        portable = not source.name.startswith("ptr") and not target.name.startswith("ptr")
        return portable and source.size < target.size and (target.signed or not source.signed)
    return False


def promoted(left: Type, right: Type) -> Type | None:
    """The type in which arithmetic on these operands is done."""
    if left == right or widens(right, left):
        return left
    if widens(left, right):
        return right
    if {left, right} == {types.FLOAT, types.DOUBLE}:
        return types.DOUBLE
    signed = (types.SHORT, types.INT, types.LONG)
    return next((both for both in signed if widens(left, both) and widens(right, both)), None)


def is_comparable(subject: Type) -> bool:
    if not isinstance(subject, types.Scalar | types.Enum | types.Struct | types.Variant | types.Pointer):
        return False
    inside = types.Scalar | types.Enum | types.Struct | types.Variant | types.Array | types.Nullable
    if isinstance(subject, types.Pointer):
        return subject.kind != "ref"
    return all(isinstance(inner, inside) for inner in subject.contents)


def is_plain_data(subject: Type) -> bool:
    """Whether the compiler can hold its values, so that it may be the type of a constant."""
    plain = types.Scalar | types.Enum | types.Struct | types.Array | types.Tuple | types.Variant
    return all(isinstance(inner, plain) for inner in subject.contents)


def success_type(subject: Type) -> Type | None:
    """What `let ... else` takes out of a value of this type."""
    if isinstance(subject, types.Nullable):
        return subject.base
    if isinstance(subject, types.Variant) and subject.name in ("Option", "Result"):
        return subject.arguments[0]
    return None


def layout(subject: Type) -> tuple[int, int, dict[str, int]]:
    """Size, alignment and members' offsets, as C lays them out on 64-bit targets."""
    match subject:
        case types.Scalar():
            return subject.size, min(subject.size, 8), {}
        case types.Enum():
            return layout(subject.backing)
        case types.Pointer() | types.Nullable(base=types.Pointer()):
            return 8, 8, {}
        case types.Span():
            return 16, 8, {}
        case types.Array():
            size, alignment, _ = layout(subject.element)
            return size * subject.length, alignment, {}
        case types.Struct() | types.Union():
            return _record_layout(subject)
    raise Undefined


def _record_layout(subject: types.Struct | types.Union) -> tuple[int, int, dict[str, int]]:
    is_struct = isinstance(subject, types.Struct)
    packed = isinstance(subject, types.Struct) and subject.packed
    widest = max(subject.alignment, 1) if isinstance(subject, types.Struct) else 1
    end, offsets = 0, {}
    for name, member in subject.members.items():
        size, alignment, _ = layout(member)
        alignment = 1 if packed else alignment
        offsets[name] = end + -end % alignment if is_struct else 0
        end, widest = max(end, offsets[name] + size), max(widest, alignment)
    return end + -end % widest, widest, offsets


def is_sized(subject: Type) -> bool:
    """The manual does not promise `size_of` for the others."""
    return not isinstance(subject, types.Signature | types.Dyn | types.Simd | types.Vector)


def has_layout(subject: Type) -> bool:
    try:
        layout(subject)
    except Undefined:
        return False
    return True
