"""Making records and arrays, and reaching into them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.literals import Number, Var, is_constant
from phasediff_oracles.milktea.generator.tree.machine import Machine, Overlay, Place
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Init, Level, Node
from phasediff_oracles.milktea.generator.tree.parts import Undefined, Value, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import INT, STR, Type


def check_inits(scope: Scope, inits: tuple[Init, ...], members: Mapping[str, Type]) -> None:
    for init in inits:
        require(init.name in members)
        scope.slot(init.value, members[init.name])


def run_inits(machine: Machine, inits: tuple[Init, ...]) -> dict[str, Value]:
    values = machine.operands(init.value for init in inits)
    return {init.name: value for init, value in zip(inits, values, strict=True)}


class Construct(Expr):
    """A struct, union, vector or named tuple. Omitted fields are zero."""

    folds = True
    inits: tuple[Init, ...]

    def marks(self) -> Iterable[str]:
        return ("named-tuples",) if isinstance(self.type, types.Anonymous) else ()

    @property
    def omitted(self) -> dict[str, Type]:
        if not isinstance(self.type, types.Struct | types.Vector | types.Anonymous):
            return {}
        given = {init.name for init in self.inits}
        return {name: member for name, member in self.type.members.items() if name not in given}

    def check(self, scope: Scope) -> None:
        if not isinstance(self.type, types.Record) or isinstance(self.type, types.Tuple):
            raise Undefined
        check_inits(scope, self.inits, self.type.members)
        require(all(member.has_zero for member in self.omitted.values()))
        if isinstance(self.type, types.Union):
            require(len(self.inits) == 1)
        if isinstance(self.type, types.Anonymous):
            require(len(self.inits) > 1 and not self.omitted)
            require(not any(init.value.needs_slot for init in self.inits))

    def run(self, machine: Machine) -> Value:
        given = run_inits(machine, self.inits)
        if isinstance(self.type, types.Union):
            return Overlay(given)
        return given | {name: member.zero() for name, member in self.omitted.items()}

    def __str__(self) -> str:
        if isinstance(self.type, types.Anonymous):
            return f"({listed(f'{init.name} = {init.value}' for init in self.inits)})"
        return f"{self.type}({listed(self.inits)})"


class With(Expr):
    feature = "with"
    base: Expr
    inits: tuple[Init, ...]

    def check(self, scope: Scope) -> None:
        if not isinstance(self.type, types.Struct | types.Vector):
            raise Undefined
        require(scope.operand(self.base) == self.type and self.inits)
        check_inits(scope, self.inits, self.type.members)

    def run(self, machine: Machine) -> Value:
        steps = [partial(machine.evaluate, self.base), partial(run_inits, machine, self.inits)]
        base, changes = machine.in_any_order(steps)
        return base | changes

    def __str__(self) -> str:
        return f"{self.base.at(Level.POSTFIX)}.with({listed(self.inits)})"


class TupleLiteral(Expr):
    folds = True
    items: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        require(types.Tuple(tuple(scope.operand(item) for item in self.items)) == self.type)

    def run(self, machine: Machine) -> Value:
        return {f"_{position}": value for position, value in enumerate(machine.operands(self.items))}

    def fallback(self) -> Node | None:
        if isinstance(self.type, types.Tuple) and len(self.items) > len(self.type.items):
            return self.but(items=self.items[: len(self.type.items)])
        return None

    def __str__(self) -> str:
        return f"({listed(self.items)})"


class ArrayLiteral(Expr):
    """An array or a SIMD vector. An array's omitted elements are zero."""

    folds = True
    items: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        if not isinstance(self.type, types.Sequence):
            raise Undefined
        may_omit = isinstance(self.type, types.Array) and self.type.has_zero
        require(len(self.items) == self.type.length or (may_omit and len(self.items) < self.type.length))
        for item in self.items:
            scope.slot(item, self.type.element)

    def run(self, machine: Machine) -> Value:
        given = dict(enumerate(machine.operands(self.items)))
        return self.type.zero() | given if self.type.has_zero else given

    def fallback(self) -> Node | None:
        if isinstance(self.type, types.Array) and len(self.items) > self.type.length:
            return self.but(items=self.items[: self.type.length])
        return None

    def __str__(self) -> str:
        return f"{self.type}({listed(item.in_slot for item in self.items)})"


class Member(Expr):
    folds = True
    base: Expr
    member: str

    def check(self, scope: Scope) -> None:
        base = scope.operand(self.base)
        require(isinstance(base, types.Record) and base.members.get(self.member) == self.type)

    def run(self, machine: Machine) -> Value:
        if self.is_place:
            return machine.load(self.locate(machine))
        record = machine.evaluate(self.base)
        require(self.member in record)
        return record[self.member]

    def locate(self, machine: Machine) -> Place:
        return self.base.locate(machine).inside(self.member)

    @property
    def is_place(self) -> bool:
        return self.base.is_place

    def is_writable(self, scope: Scope) -> bool:
        return self.base.is_writable(scope)

    def __str__(self) -> str:
        return f"{self.base.as_receiver}.{self.member}"


def element_type(subject: Type) -> Type | None:
    if isinstance(subject, types.Sequence | types.Span):
        return subject.element
    return types.UBYTE if subject == STR else None


def elements(machine: Machine, subject: Expr) -> tuple[Place, ...]:
    """Where the elements of an array or a span are; a span's value is just this."""
    if isinstance(subject.type, types.Sequence):
        array = subject.locate(machine) if subject.is_place else machine.temporary(machine.evaluate(subject))
        return tuple(array.inside(position) for position in range(subject.type.length))
    span: tuple[Place, ...] = machine.evaluate(subject)
    return span


def _is_in_unnamed_span(place: Expr) -> bool:
    """The manual does not say whether `f()[0]` is addressable, which an array must be to be indexed."""
    while isinstance(place, Member | Index):
        place = place.base
    return not place.is_place


class Index(Expr):
    folds = True
    base: Expr
    index: Expr

    def marks(self) -> Iterable[str]:
        return ("slices",) if self.base.type == STR else ()

    def check(self, scope: Scope) -> None:
        base = scope.operand(self.base)
        require(element_type(base) == self.type and isinstance(scope.operand(self.index), types.Integer))
        if isinstance(base, types.Sequence):
            require(self.base.is_place and not _is_in_unnamed_span(self.base))
            if is_constant(self.index) or isinstance(base, types.Simd):
                require(isinstance(self.index, Number) and 0 <= self.index.value < base.length)

    def run(self, machine: Machine) -> Value:
        if self.base.type != STR:
            return machine.load(self.locate(machine))
        text, position = machine.operands((self.base, self.index))
        require(0 <= position < len(text))
        return text[position]

    def locate(self, machine: Machine) -> Place:
        steps = [partial(elements, machine, self.base), partial(machine.evaluate, self.index)]
        places, position = machine.in_any_order(steps)
        require(0 <= position < len(places))
        place: Place = places[position]
        return place

    def fallback(self) -> Node | None:
        first = isinstance(self.index, Number) and self.index.value == 0
        return None if first else self.but(index=Number(INT, 0))

    @property
    def is_place(self) -> bool:
        return self.base.type != STR

    def is_writable(self, scope: Scope) -> bool:
        # A parameter cannot change, but the elements of one that is a span can.
        passed = isinstance(self.base, Var) and self.base.name.startswith("§p")
        if isinstance(self.base.type, types.Span) and (passed or not self.base.is_place):
            return True
        return isinstance(self.base.type, types.Array | types.Span) and self.base.is_writable(scope)

    def __str__(self) -> str:
        return f"{self.base.at(Level.POSTFIX)}[{self.index}]"


class Slice(Expr):
    feature = "slices"
    folds = True
    base: Expr
    start: Expr
    stop: Expr

    def check(self, scope: Scope) -> None:
        base = scope.operand(self.base)
        require(all(isinstance(scope.operand(bound), types.Integer) for bound in (self.start, self.stop)))
        if base == STR:
            require(self.type == STR)
            return
        require(isinstance(base, types.Array | types.Span) and self.type == types.Span(base.element))
        if isinstance(base, types.Array):
            require(self.base.is_writable(scope))
            for bound in filter(is_constant, (self.start, self.stop)):
                require(isinstance(bound, Number) and 0 <= bound.value <= base.length)

    def run(self, machine: Machine) -> Value:
        whole = (
            partial(machine.evaluate, self.base)
            if self.type == STR
            else partial(elements, machine, self.base)
        )
        items, (start, stop) = machine.in_any_order(
            [whole, partial(machine.operands, (self.start, self.stop))]
        )
        require(0 <= start <= stop <= len(items) and (self.type != STR or items.isascii()))
        return items[start:stop]

    def __str__(self) -> str:
        return f"{self.base.at(Level.POSTFIX)}[{self.start.at(Level.PREFIX)}..{self.stop.at(Level.PREFIX)}]"


class Length(Expr):
    base: Expr

    def check(self, scope: Scope) -> None:
        require(isinstance(scope.operand(self.base), types.Str | types.Span) and self.type == types.PTR_UINT)

    def run(self, machine: Machine) -> Value:
        return len(machine.evaluate(self.base))

    def __str__(self) -> str:
        return f"{self.base.at(Level.POSTFIX)}.len"
