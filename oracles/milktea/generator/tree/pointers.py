"""References, raw pointers, spans and the unsafe contexts they need."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import elements
from phasediff_oracles.milktea.generator.tree.machine import Machine, Place
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Level, Node, Stmt, find
from phasediff_oracles.milktea.generator.tree.parts import Undefined, Value, expect, require
from phasediff_oracles.milktea.generator.tree.scope import Scope


def is_borrowable(place: Expr, scope: Scope) -> bool:
    """Whether its address may be taken; that of a packed field might be misaligned."""
    packed = any(isinstance(part.type, types.Struct) and part.type.packed for part in find(place, Expr)[1:])
    return place.is_writable(scope) and not packed


class AddressOf(Expr):
    place: Expr
    # An argument for a `ref` parameter is borrowed without being told.
    implicit: bool = False

    def marks(self) -> Iterable[str]:
        return ("ref-values",) if types.is_ref(self.type) and not self.implicit else ()

    def check(self, scope: Scope) -> None:
        require(isinstance(self.type, types.Pointer) and self.type.target == scope.operand(self.place))
        require(is_borrowable(self.place, scope) and (types.is_ref(self.type) or not self.implicit))

    def run(self, machine: Machine) -> Value:
        place = self.place.locate(machine)
        require(place.cell.alive)
        return place

    @property
    def needs_slot(self) -> bool:
        return self.implicit

    @property
    def is_argument_only(self) -> bool:
        return self.implicit

    def __str__(self) -> str:
        kind = expect(self.type, types.Pointer).kind
        return str(self.place) if self.implicit else f"{kind}_of({self.place})"


class Deref(Expr):
    pointer: Expr
    # "read" is read(p); "index" is p[0]; "auto" is read(p) too, but plain p before a member.
    notation: str = "read"

    def check(self, scope: Scope) -> None:
        pointer = scope.operand(self.pointer)
        require(isinstance(pointer, types.Pointer) and pointer.target == self.type)
        require(self.notation != "index" if types.is_ref(pointer) else scope.unsafe)

    def locate(self, machine: Machine) -> Place:
        place: Place = machine.evaluate(self.pointer)
        return place

    @property
    def is_place(self) -> bool:
        return True

    def is_writable(self, scope: Scope) -> bool:
        return isinstance(self.pointer.type, types.Pointer) and self.pointer.type.kind != "const_ptr"

    @property
    def as_receiver(self) -> str:
        return self.pointer.at(Level.POSTFIX) if self.notation == "auto" else str(self)

    def __str__(self) -> str:
        return f"{self.pointer.at(Level.POSTFIX)}[0]" if self.notation == "index" else f"read({self.pointer})"


class Offset(Expr):
    """A pointer to an array's element, moved to another element of that array."""

    pointer: Expr
    distance: int

    def check(self, scope: Scope) -> None:
        require(scope.unsafe and scope.operand(self.pointer) == self.type)
        require(isinstance(self.type, types.Pointer) and not types.is_ref(self.type))

    def run(self, machine: Machine) -> Value:
        cell, path = machine.evaluate(self.pointer)
        require(path and isinstance(path[-1], int))
        moved = Place(cell, (*path[:-1], path[-1] + self.distance))
        machine.load(moved)
        return moved

    def fallback(self) -> Node | None:
        return self.pointer if self.pointer.type == self.type else None

    @property
    def level(self) -> int:
        return Level.SUM

    def __str__(self) -> str:
        return f"{self.pointer.at(Level.SUM)} {'-' if self.distance < 0 else '+'} {abs(self.distance)}"


class SpanOf(Expr):
    array: Expr
    # "method" is a.as_span(); "fields" names data and len; "argument" passes the array as it is.
    notation: str = "method"

    def check(self, scope: Scope) -> None:
        array = scope.operand(self.array)
        require(isinstance(array, types.Array) and self.type == types.Span(array.element))
        require(is_borrowable(self.array, scope))

    def run(self, machine: Machine) -> Value:
        return elements(machine, self.array)

    @property
    def needs_slot(self) -> bool:
        return self.is_argument_only

    @property
    def is_argument_only(self) -> bool:
        return self.notation == "argument"

    def __str__(self) -> str:
        if self.notation == "fields":
            length = expect(self.array.type, types.Array).length
            return f"{self.type}(data = ptr_of({self.array}[0]), len = {length})"
        return f"{self.array.as_receiver}.as_span()" if self.notation == "method" else str(self.array)


class Get(Expr):
    """`get(a, i)`: a pointer to the element, or null when the index is out of range."""

    feature = "get"
    base: Expr
    index: Expr

    def check(self, scope: Scope) -> None:
        base = scope.operand(self.base)
        if not isinstance(base, types.Array | types.Span):
            raise Undefined
        require(self.type == types.Nullable(types.Pointer("ptr", base.element)))
        require(isinstance(base, types.Span) or is_borrowable(self.base, scope))
        require(isinstance(scope.operand(self.index), types.Integer))

    def run(self, machine: Machine) -> Value:
        steps = [partial(elements, machine, self.base), partial(machine.evaluate, self.index)]
        places, position = machine.in_any_order(steps)
        return places[position] if 0 <= position < len(places) else None

    def __str__(self) -> str:
        return f"get({self.base}, {self.index})"


class UnsafeExpr(Expr):
    feature = "unsafe-expressions"
    operand: Expr

    def check(self, scope: Scope) -> None:
        require(scope.inner(unsafe=True).operand(self.operand) == self.type)

    def run(self, machine: Machine) -> Value:
        return machine.evaluate(self.operand)

    @property
    def level(self) -> int:
        return Level.LOOSEST

    def __str__(self) -> str:
        return f"unsafe: {self.operand}"


class Unsafe(Stmt):
    feature = "unsafe"
    folds = False
    body: Block

    def check(self, scope: Scope) -> None:
        scope.block(self.body, unsafe=True)

    def run(self, machine: Machine) -> None:
        machine.block(self.body)

    @property
    def exits(self) -> bool:
        return self.body.exits

    def render(self) -> list[str]:
        # On one line, a declaration must put `unsafe:` before its value.
        declares = any(each.declares for each in self.body.statements)
        return (self.body.but(on_one_line=False) if declares else self.body).under("unsafe")
