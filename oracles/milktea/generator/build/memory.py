"""Rules for references, pointers and spans."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import (
    Builder,
    constructor,
    expression,
    new_type,
    statement,
)
from phasediff_oracles.milktea.generator.build.flow import assignment
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Index, Slice
from phasediff_oracles.milktea.generator.tree.literals import Number
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Undefined, require
from phasediff_oracles.milktea.generator.tree.pointers import (
    AddressOf,
    Deref,
    Get,
    Offset,
    SpanOf,
    Unsafe,
    UnsafeExpr,
)
from phasediff_oracles.milktea.generator.tree.statements import Let
from phasediff_oracles.milktea.generator.tree.types import INT, Type


@new_type(4, "pointers")
def _pointer_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    pointer = types.Pointer(
        "const_ptr" if builder.maybe("const-pointers", 20) else "ptr", builder.type(depth - 1)
    )
    return types.Nullable(pointer) if builder.maybe("nullable-pointers", 35) else pointer


@new_type(4, "spans", "arrays")
def _span_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    arrays = [each.element for each in builder.palette if isinstance(each, types.Array)]
    return types.Span(builder.pick(arrays) if arrays else builder.type(depth - 1))


@constructor(8, kind=types.Pointer)
def _address(builder: Builder, wanted: types.Pointer, depth: int) -> Expr:
    return AddressOf(wanted, builder.place(wanted.target))


def _array_of(builder: Builder, element: Type) -> types.Array:
    arrays = [each for each in builder.palette if isinstance(each, types.Array) and each.element == element]
    return builder.pick(arrays or [types.Array(element, 2)])


@constructor(8, kind=types.Span)
def _span(builder: Builder, wanted: types.Span, depth: int) -> Expr:
    notation = "fields" if builder.maybe("pointers", 30) else "method"
    return SpanOf(wanted, builder.place(_array_of(builder, wanted.element)), notation)


@constructor(5, "slices", kind=types.Span)
@expression(5, "slices", kind=types.Span)
def _slice(builder: Builder, wanted: types.Span, depth: int) -> Expr:
    array = _array_of(builder, wanted.element)
    whole = builder.expression(wanted, depth) if depth >= 0 and builder.chance(40) else builder.place(array)
    start = builder.choices.below(array.length)
    return Slice(
        wanted,
        whole,
        Number(INT, start),
        Number(builder.integer_type(), builder.between(start + 1, array.length)),
    )


@constructor(3, "get", kind=types.Nullable)
def _get(builder: Builder, wanted: types.Nullable, depth: int) -> Expr:
    if not (isinstance(wanted.base, types.Pointer) and wanted.base.kind == "ptr"):
        raise Undefined
    array = _array_of(builder, wanted.base.target)
    whole = (
        builder.expression(types.Span(array.element), 0)
        if builder.maybe("spans", 40)
        else builder.place(array)
    )
    return Get(wanted, whole, builder.small_number(builder.integer_type(), array.length + 1))


def _pointee(builder: Builder, pointer: types.Pointer, depth: int) -> Expr:
    """What a raw pointer leads to; for an unsafe context."""
    address = builder.expression(pointer, depth)
    if isinstance(address, AddressOf) and isinstance(address.place, Index):
        address = Offset(pointer, address, builder.pick((1, -1, 0)))
    return Deref(pointer.target, address, builder.pick(("read", "auto", "index")))


@expression(4, "pointers")
def _through_pointer(builder: Builder, wanted: Type, depth: int) -> Expr:
    pointers = [each for each in builder.palette if isinstance(each, types.Pointer)]
    pointer = builder.pick([each for each in pointers if wanted in each.target.reachable])
    require(builder.context.unsafe or "unsafe-expressions" in builder.enabled)
    value = builder.descend(_pointee(builder, pointer, depth), wanted)
    return value if builder.context.unsafe else UnsafeExpr(wanted, value)


def _span_element(builder: Builder, span: types.Span, depth: int) -> Expr:
    return Index(
        span.element, builder.expression(span, depth), builder.small_number(builder.integer_type(), 2)
    )


@expression(3, "spans")
def _through_span(builder: Builder, wanted: Type, depth: int) -> Expr:
    spans = [
        each for each in builder.palette if isinstance(each, types.Span) and wanted in each.element.reachable
    ]
    return builder.descend(_span_element(builder, builder.pick(spans), depth), wanted)


@statement(2, "ref-values", "refs")
def _reference(builder: Builder) -> Stmt:
    reference = types.Pointer("ref", target := builder.type())
    return Let(
        Variable(builder.name("v"), reference),
        AddressOf(reference, builder.place(target)),
        builder.chance(30),
    )


@statement(3, "spans")
def _store_through_span(builder: Builder) -> Stmt:
    return assignment(builder, _span_element(builder, builder.type_among(types.Span), 1))


@statement(4, "unsafe", "pointers")
def _unsafe(builder: Builder) -> Stmt:
    builder.need_room()
    pointer = (
        types.Pointer("ptr", builder.type()) if builder.chance(30) else builder.type_among(types.Pointer)
    )
    require(pointer.kind == "ptr")

    def store() -> None:
        builder.emit(assignment(builder, _pointee(builder, pointer, 1)))

    return Unsafe(builder.block(builder.between(0, 2), start=store, unsafe=True))


@statement(1, "get", "nullable-pointers", "arrays")
def _let_element_pointer(builder: Builder) -> Stmt:
    wanted = types.Nullable(types.Pointer("ptr", builder.type(1)))
    return Let(Variable(builder.name("v"), wanted), _get(builder, wanted, 1), annotated=False)
