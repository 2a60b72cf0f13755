"""Declarations that reach outside ordinary code: C functions and events."""

from __future__ import annotations

import math
from functools import partial

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.declarations import Stored
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import PUBLIC, Declaration, Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Value, expect, listed, require
from phasediff_oracles.milktea.generator.tree.pointers import is_borrowable
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import INT, VOID

_BINDINGS = """external

include "stdlib.h"
include "math.h"
link "m"
compiler_flag "-DGENERATED"

opaque FILE = c"FILE"

external function labs(value: long) -> long
external function frexp(value: double, exponent: ptr[int]) -> double
"""


class Foreign(Declaration):
    """A `foreign function` for C's `labs`, or with `out`, for `frexp`."""

    feature = "foreign-functions"
    mode: str = ""

    @property
    def files(self) -> dict[str, str]:
        return {"bindings.mt": _BINDINGS}

    def render(self) -> list[str]:
        header = f"{PUBLIC}foreign function {self.name}"
        if self.mode:
            return [f"{header}(value: double, {self.mode} exponent: int) -> double = bindings.frexp"]
        return [f"{header}(value: long) -> long = bindings.labs(value)"]


class ForeignCall(Expr):
    has_effects = True
    name: str
    value: Expr
    exponent: Expr | None = None

    def check(self, scope: Scope) -> None:
        require(bool(expect(scope.declarations.get(self.name), Foreign).mode) == bool(self.exponent))
        require(self.type == (types.DOUBLE if self.exponent else types.LONG))
        scope.slot(self.value, self.type)
        if self.exponent:
            require(scope.operand(self.exponent) == INT and is_borrowable(self.exponent, scope))

    def run(self, machine: Machine) -> Value:
        if not self.exponent:
            magnitude = abs(machine.evaluate(self.value))
            require(magnitude in types.LONG.values)
            return magnitude
        value, place = machine.in_any_order(
            [partial(machine.evaluate, self.value), partial(self.exponent.locate, machine)]
        )
        fraction, exponent = math.frexp(value)
        machine.store(place, exponent)
        return fraction

    def __str__(self) -> str:
        return f"{self.name}({listed(filter(None, (self.value.in_slot, self.exponent)))})"


class Event(Stored):
    """An event with room for one listener; `type` is that of its payload."""

    feature = "events"

    @property
    def variable(self) -> Variable:
        return Variable(self.name, HANDLE)

    def initial_value(self, machine: Machine) -> Value:
        return None

    def render(self) -> list[str]:
        return [f"{PUBLIC}event {self.name}[1]({self.type})"]


class Subscribe(Stmt):
    folds = False
    event: str
    listener: Expr

    def check(self, scope: Scope) -> None:
        payload = expect(scope.declarations.get(self.event), Event).type
        scope.slot(self.listener, types.Signature("fn", (payload,), VOID))

    def run(self, machine: Machine) -> None:
        listener, slot = machine.evaluate(self.listener), machine.globals[self.event]
        machine.store(slot, machine.load(slot) or listener)

    def render(self) -> list[str]:
        return [f"{self.event}.subscribe({self.listener})"]


class Signal(Stmt):
    folds = False
    event: str
    payload: Expr

    def check(self, scope: Scope) -> None:
        scope.slot(self.payload, expect(scope.declarations.get(self.event), Event).type)

    def run(self, machine: Machine) -> None:
        payload = machine.evaluate(self.payload)
        if listener := machine.load(machine.globals[self.event]):
            machine.call(listener.body, {listener.parameters[0].name: payload}, {})

    def render(self) -> list[str]:
        return [f"{self.event}.emit({self.payload.in_slot})"]
