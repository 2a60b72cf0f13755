"""Rules for foreign functions, events and the rarer declarations."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import Builder, conversion, expression, statement
from phasediff_oracles.milktea.generator.build.scalars import converted
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.bridges import (
    ROUTES,
    Event,
    Foreign,
    ForeignCall,
    Oddity,
    OddValue,
    Signal,
    Subscribe,
)
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.statements import Let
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


@statement(2)
def _oddity(builder: Builder) -> Stmt:
    route = builder.pick(
        [route for route, details in ROUTES.items() if builder.enabled.issuperset(details.needs)]
    )
    builder.declare(Oddity(name := builder.name("o"), route, builder.between(1, 99)))
    return Let(Variable(builder.name("v"), INT), OddValue(INT, name, route), annotated=False)
