"""Statements that hold no block."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Slice, elements
from phasediff_oracles.milktea.generator.tree.arithmetic import calculate, operators_for
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.machine import Break, Continue, Machine, Place, Returned
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Node, Stmt, Variable, find, has_effects, walk
from phasediff_oracles.milktea.generator.tree.operators import Unary, check_divisor
from phasediff_oracles.milktea.generator.tree.parts import Undefined, Value, listed, require
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, SpanOf
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, STR, VOID, Type


class Let(Stmt):
    """`let` or `var`. With no value the variable is zero."""

    variable: Variable
    value: Expr | None
    annotated: bool = True

    def marks(self) -> Iterable[str]:
        return ("ref-values",) if types.is_ref(self.variable.type) else ()

    @property
    def declares(self) -> list[Variable]:
        return [self.variable]

    def check(self, scope: Scope) -> None:
        declared = self.variable.type
        require(declared != VOID and not (types.is_ref(declared) and self.variable.mutable))
        require(not (isinstance(declared, types.Anonymous) and self.annotated))
        if self.value is None:
            require(declared.has_zero and self.annotated and self.variable.mutable)
        else:
            require(self.annotated or not self.value.needs_slot)
            scope.slot(self.value, declared, last=True)

    def run(self, machine: Machine) -> None:
        value = machine.evaluate(self.value) if self.value else self.variable.type.zero()
        machine.declare(self.variable.name, value)

    def render(self) -> list[str]:
        keyword = self.variable.keyword
        if self.value is None:
            return [f"{keyword} {self.variable}"]
        if self.annotated:
            return f"{keyword} {self.variable} = {self.value.in_slot}".split("\n")
        return f"{keyword} {self.variable.name} = {self.value}".split("\n")


class Destructure(Stmt):
    feature = "destructuring"
    # One for each member, in order: a struct's own field names, or for a tuple any name or "_".
    names: tuple[str, ...]
    value: Expr

    @property
    def members(self) -> dict[str, tuple[str, Type]]:
        record = self.value.type
        if not isinstance(record, types.Tuple | types.Struct) or len(record.members) != len(self.names):
            raise Undefined
        return {
            name: member
            for name, member in zip(self.names, record.members.items(), strict=True)
            if name != "_"
        }

    @property
    def declares(self) -> list[Variable]:
        return [Variable(name, member_type) for name, (_, member_type) in self.members.items()]

    def check(self, scope: Scope) -> None:
        record = scope.operand(self.value)
        require(not isinstance(record, types.Struct) or self.names == tuple(record.members))

    def run(self, machine: Machine) -> None:
        record = machine.evaluate(self.value)
        for name, (member, _) in self.members.items():
            machine.declare(name, record[member])

    def render(self) -> list[str]:
        head = self.value.type.name if isinstance(self.value.type, types.Struct) else ""
        return [f"let {head}({listed(self.names)}) = {self.value}"]


class Assign(Stmt):
    target: Expr
    value: Expr
    # The operator of a compound assignment.
    symbol: str = ""

    def check(self, scope: Scope) -> None:
        target = scope.operand(self.target)
        require(self.target.is_writable(scope) and not types.is_ref(target))
        scope.slot(self.value, target, last=True)
        if self.symbol:
            check_divisor(self.symbol, self.value)
            require(self.symbol in operators_for(target) and target != STR and not self.value.needs_slot)

    def run(self, machine: Machine) -> None:
        def target() -> tuple[Place, Value]:
            place = self.target.locate(machine)
            return place, machine.load(place) if self.symbol else None

        (place, old), value = machine.in_any_order([target, partial(machine.evaluate, self.value)])
        if self.symbol:
            value = calculate(machine, self.target.type, self.symbol, old, value, stored=True)
        machine.store(place, value)

    def fallback(self) -> Node | None:
        return self.but(symbol="") if self.symbol else None

    def render(self) -> list[str]:
        return f"{self.target} {self.symbol}= {self.value.in_slot}".split("\n")


class RangeAssign(Stmt):
    feature = "range-assignment"
    folds = False
    target: Expr
    start: int
    values: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        target = scope.operand(self.target)
        if not isinstance(target, types.Array):
            raise Undefined
        require(self.target.is_writable(scope) and 2 <= len(self.values) <= target.length - self.start)
        for value in self.values:
            require(not has_effects(value) and not has_effects(self.target))
            scope.slot(value, target.element)

    def run(self, machine: Machine) -> None:
        places, values = elements(machine, self.target), machine.operands(self.values)
        for place, value in zip(places[self.start :], values, strict=False):
            machine.store(place, value)
        # The manual does not say whether later values see the earlier stores, so they must not care.
        require(machine.operands(self.values) == values)

    def render(self) -> list[str]:
        values = listed(value.in_slot for value in self.values)
        return [f"{self.target}[{self.start}..{self.start + len(self.values)}] = ({values})"]


class Do(Stmt):
    """A call whose result, if any, is dropped."""

    call: Expr

    def check(self, scope: Scope) -> None:
        require(self.call.has_effects)
        scope.slot(self.call, self.call.type)

    def run(self, machine: Machine) -> None:
        machine.evaluate(self.call)

    def render(self) -> list[str]:
        return [str(self.call)]


def _borrows_local(value: Expr, scope: Scope) -> bool:
    """Returning such a value is refused, even if it is never used."""
    borrows = (part for part in walk(value) if isinstance(part, AddressOf | SpanOf | Slice))
    names = (variable.name for borrow in borrows for variable in find(borrow, Var))
    return value.type.holds(types.Pointer, types.Span) and any(
        name not in scope.declarations for name in names
    )


class Return(Stmt):
    value: Expr | None = None

    def check(self, scope: Scope) -> None:
        if self.value and scope.result:
            scope.slot(self.value, scope.result, last=True)
            require(not _borrows_local(self.value, scope))
        else:
            require(scope.result == VOID)

    def run(self, machine: Machine) -> None:
        raise Returned(machine.evaluate(self.value) if self.value else None)

    @property
    def exits(self) -> bool:
        return True

    def render(self) -> list[str]:
        return f"return {self.value.in_slot}".split("\n") if self.value else ["return"]


class Jump(Stmt):
    keyword: str

    def check(self, scope: Scope) -> None:
        require(scope.in_loop)

    def run(self, machine: Machine) -> None:
        raise Break if self.keyword == "break" else Continue

    @property
    def exits(self) -> bool:
        return True

    def render(self) -> list[str]:
        return [self.keyword]


class Assert(Stmt):
    """`assert` or `static_assert`, of a condition that holds."""

    folds = False
    condition: Expr
    static: bool

    def marks(self) -> Iterable[str]:
        return ("static-assert" if self.static else "assert",)

    def check(self, scope: Scope) -> None:
        if self.static:
            scope.folded(self.condition, self)
        scope.slot(self.condition, BOOL)

    def run(self, machine: Machine) -> None:
        require((machine.fold if self.static else machine.evaluate)(self.condition))

    def fallback(self) -> Node | None:
        return (
            None
            if isinstance(self.condition, Unary)
            else self.but(condition=Unary(BOOL, "not", self.condition))
        )

    def render(self) -> list[str]:
        return [f'{"static_assert" if self.static else "assert"}({self.condition}, "holds")']
