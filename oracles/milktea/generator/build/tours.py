"""Takes a value of a new type through the places where values go.

A compiler has code for each pair of a kind of type and a place. Left to chance, a program meets few pairs.
"""

from __future__ import annotations

from contextlib import suppress

from phasediff_oracles.milktea.generator.build.builder import Builder, Rules
from phasediff_oracles.milktea.generator.build.compile_time import constant, module_variable
from phasediff_oracles.milktea.generator.build.nesting import nested_type, recursive_variant_type
from phasediff_oracles.milktea.generator.build.observing import observe
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.declarations import Global
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.parts import Undefined, require
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref, SpanOf
from phasediff_oracles.milktea.generator.tree.reflection import HasSize
from phasediff_oracles.milktea.generator.tree.statements import Assign, Do, Return
from phasediff_oracles.milktea.generator.tree.types import BOOL, VOID, Type

# (builder, value) -> an expression for the same value, after it has been somewhere
_stop = Rules()


def tour(builder: Builder) -> None:
    if builder.maybe("recursive-variants", 25):
        subject = recursive_variant_type(builder, 1)
    else:
        subject = nested_type(builder, 2) if builder.chance(60) else builder.fresh_type(2, evenly=True)
    # One value shows only one of a variant's cases.
    for _ in range(2 if subject.holds(types.Variant, types.Nullable) else 1):
        value = _first_value(builder, subject)
        for _ in range(builder.between(0, 2)):
            with suppress(Undefined):
                value = builder.apply(_stop, value)
        observe(builder, builder.local(value, mutable=builder.chance(50)))


def _first_value(builder: Builder, subject: Type) -> Expr:
    with suppress(Undefined):
        if builder.maybe("module-variables", 20):
            return module_variable(builder, subject, 0)
        if builder.maybe("const-aggregates", 15):
            return constant(builder, subject, 0)
    return builder.value(subject, 0)


@_stop(1)
def _local(builder: Builder, value: Expr) -> Expr:
    return builder.local(value, mutable=True)


@_stop(3, "functions")
def _argument_and_result(builder: Builder, value: Expr) -> Expr:
    generic = (types.Parameter(builder.name("T")),) if builder.maybe("generic-functions", 30) else ()
    taken = Variable(builder.name("p"), generic[0] if generic else value.type)
    is_measured = typing_rules.is_sized(value.type) and builder.maybe("size-of-any", 40)
    measures = (Do(Show(VOID, (HasSize(BOOL, taken.type),))),) if is_measured else ()
    body = Block((*measures, Return(Var(taken.type, taken.name))))
    builder.declare(Function(name := builder.name("f"), (taken,), taken.type, body, type_parameters=generic))
    return Call(value.type, name, (Init(taken.name, value),), type_arguments=(value.type,) * len(generic))


@_stop(1, "refs", "functions")
def _store_through_reference(builder: Builder, value: Expr) -> Expr:
    target = builder.local(builder.value(value.type, 0), mutable=True)
    borrowed = Variable(builder.name("p"), types.Pointer("ref", value.type))
    given = Variable(builder.name("p"), value.type)
    store = Assign(Deref(value.type, Var(borrowed.type, borrowed.name)), Var(given.type, given.name))
    builder.declare(Function(name := builder.name("f"), (borrowed, given), VOID, Block((store,))))
    arguments = Init(borrowed.name, AddressOf(borrowed.type, target, implicit=True)), Init(given.name, value)
    builder.emit(Do(Call(VOID, name, arguments)))
    return target.but()


@_stop(2, "refs", "functions")
def _read_through_reference(builder: Builder, value: Expr) -> Expr:
    kept = builder.local(value, mutable=True)
    borrowed = Variable(builder.name("p"), types.Pointer("ref", value.type))

    def look() -> None:
        seen: Expr = Deref(value.type, Var(borrowed.type, borrowed.name), "auto")
        if isinstance(value.type, types.Array) and builder.maybe("spans", 60):
            seen = builder.local(SpanOf(types.Span(value.type.element), seen))
        observe(builder, seen)

    with builder.top_level():
        body = builder.block(0, [borrowed], start=look)
    builder.declare(Function(name := builder.name("f"), (borrowed,), VOID, body))
    builder.emit(Do(Call(VOID, name, (Init(borrowed.name, AddressOf(borrowed.type, kept, implicit=True)),))))
    return kept.but()


@_stop(1, "module-variables")
def _store_in_module_variable(builder: Builder, value: Expr) -> Expr:
    require(value.type.has_zero)
    builder.declare(Global(name := builder.name("g"), value.type, None))
    builder.emit(Assign(Var(value.type, name), value))
    return Var(value.type, name)


@_stop(1, "closures")
def _capture(builder: Builder, value: Expr) -> Expr:
    body = Block((Return(builder.local(value)),))
    closure = Closure(types.Signature("proc", (), value.type), (), body, short=True)
    return Invoke(value.type, builder.local(closure), ())


@_stop(4)
def _compare(builder: Builder, value: Expr) -> Expr:
    require(typing_rules.is_comparable(value.type))
    kept = builder.local(value)
    other = builder.local(kept.but() if builder.chance(50) else builder.value(value.type, 0))
    observe(builder, Binary(BOOL, builder.pick(("==", "!=")), kept, other))
    return kept.but()
