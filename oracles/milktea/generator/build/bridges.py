"""Rules for foreign functions, events and idioms."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import Builder, conversion, expression, statement
from phasediff_oracles.milktea.generator.build.scalars import converted
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.bridges import (
    Event,
    Foreign,
    ForeignCall,
    Signal,
    Subscribe,
)
from phasediff_oracles.milktea.generator.tree.idioms import Idiom, IdiomCall, idioms
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.statements import Do, Let
from phasediff_oracles.milktea.generator.tree.types import INT, VOID, Type


@expression(1, "foreign-functions", "sized-integers", kind=types.Integer)
def _magnitude(builder: Builder, wanted: Type, depth: int) -> Expr:
    builder.need_room()
    builder.declare(Foreign(name := builder.name("f")))
    return converted(ForeignCall(types.LONG, name, builder.value(types.LONG, depth)), wanted)


@statement(1, "foreign-functions", "floats")
def _output_parameter(builder: Builder) -> Stmt:
    builder.declare(Foreign(name := builder.name("f"), builder.pick(("out", "inout"))))
    call = ForeignCall(types.DOUBLE, name, builder.value(types.DOUBLE, 1), builder.place(INT))
    return Let(Variable(builder.name("v"), types.DOUBLE), call, annotated=False)


@statement(1, "events", "function-pointers", "functions")
def _event(builder: Builder) -> Stmt:
    builder.need_room()
    events = builder.declared(Event) or [Event(builder.name("n"), builder.concrete_type())]
    if events[0] not in builder.declarations:
        builder.declare(events[0])
    name, payload = events[0].name, events[0].type
    builder.emit(Subscribe(name, builder.apply(conversion, types.Signature("fn", (payload,), VOID), 0)))
    return Signal(name, builder.value(payload, 1))


@statement(10)
def _idiom(builder: Builder) -> Stmt:
    # One that needs many features can seldom be had, so it gets more turns when it can.
    usable = {title: each.needs for title, each in idioms().items() if each.needs <= builder.enabled}
    title = builder.pick([title for title, needs in usable.items() for _ in range(4 + len(needs) ** 2 // 4)])
    whole = builder.pick(types.INTEGERS) if "sized-integers" in builder.enabled else INT
    real = builder.pick(("float", "double"))
    builder.declare(Idiom(name := builder.name("o"), title, whole, real, builder.between(2, 5)))
    call = IdiomCall(INT, name, builder.small_number(INT, 8), builder.small_number(INT, 8))
    return Do(Show(VOID, (call,)))
