"""Rules for types that hold any other type, or themselves."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import Builder, new_type, wrapper
from phasediff_oracles.milktea.generator.build.data import declare_variant, new_fields
from phasediff_oracles.milktea.generator.build.scalars import declare_type
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.parts import require
from phasediff_oracles.milktea.generator.tree.types import Type


@new_type(5, "recursive-variants", "variants")
def recursive_variant_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    itself = types.Itself(builder.name("V"))
    with builder.within(type_parameters=()):
        links = [_linking(builder, itself) for _ in range(builder.between(1, 3))]
        return declare_variant(builder, depth, itself.name, (), links)


def _linking(builder: Builder, inner: Type) -> tuple[types.Field, ...]:
    """Fields of which the last holds this type, directly or inside any other."""
    held = builder.apply(wrapper, inner) if builder.chance(75) else inner
    return *new_fields(builder, builder.between(0, 1), 1), types.Field(builder.name("x"), held)


@new_type(2, "linked-structs", "structs")
def _linked_struct_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    name = builder.name("S")
    link = types.Field(builder.name("x"), types.Nullable(types.Pointer("ptr", types.Itself(name))))
    with builder.within(type_parameters=()):
        return declare_type(builder, types.Struct(name, (), (), (*new_fields(builder, 1, 1), link)))


@new_type(8)
def nested_type(builder: Builder, depth: int) -> Type:
    """Any kind of type inside any other, all equally often."""
    require(depth > 1)
    with builder.within(type_parameters=()):
        nested: Type = builder.apply(wrapper, builder.fresh_type(1, evenly=True))
    return nested


@wrapper(2, "structs")
def _in_struct(builder: Builder, inner: Type) -> Type:
    fields = [*new_fields(builder, builder.between(0, 1), 1), types.Field(builder.name("x"), inner)]
    return declare_type(
        builder, types.Struct(builder.name("S"), (), (), tuple(builder.choices.shuffled(fields)))
    )


@wrapper(1, "variants")
def _in_variant(builder: Builder, inner: Type) -> Type:
    return declare_variant(builder, 1, builder.name("V"), (), [(types.Field(builder.name("x"), inner),)])


@wrapper(1, "generic-types")
def _in_generic(builder: Builder, inner: Type) -> Type:
    parameter = types.Parameter(builder.name("T"))
    fields = (types.Field(builder.name("x"), parameter),)
    declared = types.Struct(builder.name("S"), (parameter,), (parameter,), fields)
    return declare_type(builder, declared).but(arguments=(inner,))


@wrapper(1, "arrays")
def _in_array(builder: Builder, inner: Type) -> Type:
    return types.Array(inner, 2)


@wrapper(1, "tuples")
def _in_tuple(builder: Builder, inner: Type) -> Type:
    return types.Tuple((inner, builder.type(0)))


@wrapper(2, "nullables")
def _in_nullable(builder: Builder, inner: Type) -> Type:
    return types.Nullable(inner)


@wrapper(1, "option")
def _in_option(builder: Builder, inner: Type) -> Type:
    return types.option(inner)


@wrapper(1, "result")
def _in_result(builder: Builder, inner: Type) -> Type:
    return types.result(inner, builder.type(0))


@wrapper(1, "spans", "arrays")
def _in_span(builder: Builder, inner: Type) -> Type:
    return types.Span(inner)


@wrapper(1, "pointers")
def _behind_pointer(builder: Builder, inner: Type) -> Type:
    return types.Pointer("ptr", inner)
