"""Branches, loops, `defer`, and the ways to take a value out of one that may be absent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import repeat, takewhile

from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import elements
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.machine import Machine, Returned
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Level, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Undefined, Value, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, Type


class If(Stmt):
    condition: Expr
    then: Block
    otherwise: Block | None = None
    # `inline if`, which chooses while compiling.
    inline: bool = False

    def marks(self) -> Iterable[str]:
        return ("inline-branches",) if self.inline else ()

    def check(self, scope: Scope) -> None:
        scope.slot(self.condition, BOOL)
        if self.inline:
            require(not self.exits)
            scope.folded(self.condition)
        for branch in filter(None, (self.then, self.otherwise)):
            scope.block(branch, unscoped=self.inline)

    def run(self, machine: Machine) -> None:
        holds = (machine.fold if self.inline else machine.evaluate)(self.condition)
        if branch := self.then if holds else self.otherwise:
            machine.block(branch)

    @property
    def exits(self) -> bool:
        return self.then.exits and self.otherwise is not None and self.otherwise.exits

    def render(self) -> list[str]:
        header = f"{'inline ' if self.inline else ''}if {self.condition.at(Level.OR)}"
        if not self.otherwise:
            return self.then.under(header)
        match self.otherwise.statements:
            case (If(inline=False) as chained,) if not self.inline:
                rest = ["else " + chained.lines[0], *chained.lines[1:]]
            case _:
                rest = self.otherwise.under("else")
        # On the same line, `else` would be that of `let ... else`, or be taken for what `return` gives.
        is_open = any(each.declares or each.lines == ["return"] for each in self.then.statements)
        lines = (self.then.but(on_one_line=False) if is_open else self.then).under(header)
        return [f"{lines[0]} {rest[0]}", *rest[1:]] if len(lines) == 1 else lines + rest


class While(Stmt):
    feature = "while"
    condition: Expr
    body: Block

    def check(self, scope: Scope) -> None:
        scope.slot(self.condition, BOOL)
        scope.block(self.body, in_loop=True)

    def run(self, machine: Machine) -> None:
        machine.loop(self.body, takewhile(lambda _: machine.evaluate(self.condition), repeat({})))

    def render(self) -> list[str]:
        return self.body.under(f"while {self.condition.at(Level.OR)}")


class ForRange(Stmt):
    feature = "for"
    variable: Variable
    start: Expr
    stop: Expr
    body: Block

    def check(self, scope: Scope) -> None:
        require(scope.operand(self.start) == scope.operand(self.stop) == self.variable.type)
        require(isinstance(self.variable.type, types.Integer))
        scope.block(self.body, [self.variable], in_loop=True)

    def run(self, machine: Machine) -> None:
        start, stop = machine.operands((self.start, self.stop))
        machine.loop(self.body, ({self.variable.name: count} for count in range(start, stop)))

    def render(self) -> list[str]:
        bounds = f"{self.start.at(Level.PREFIX)}..{self.stop.at(Level.PREFIX)}"
        return self.body.under(f"for {self.variable.name} in {bounds}")


class ForEach(Stmt):
    """A loop over one array or span, or over several in step."""

    feature = "for-each"
    sources: tuple[Init, ...]
    body: Block

    def bound(self) -> Iterator[Variable]:
        for source in self.sources:
            if not isinstance(source.value.type, types.Array | types.Span):
                raise Undefined
            yield Variable(source.name, source.value.type.element)

    def check(self, scope: Scope) -> None:
        iterated = [scope.operand(source.value) for source in self.sources]
        require(iterated and len({each.length for each in iterated if isinstance(each, types.Array)}) < 2)
        scope.block(self.body, self.bound(), in_loop=True)

    def run(self, machine: Machine) -> None:
        columns = machine.in_any_order([partial(elements, machine, source.value) for source in self.sources])
        require(len({len(column) for column in columns}) == 1)
        at_start = [[machine.load(place) for place in row] for row in zip(*columns, strict=True)]

        def rounds() -> Iterator[Mapping[str, Value]]:
            for row, values in zip(zip(*columns, strict=True), at_start, strict=True):
                # The manual does not say whether the loop runs over a copy.
                require([machine.load(place) for place in row] == values)
                yield {source.name: value for source, value in zip(self.sources, values, strict=True)}

        machine.loop(self.body, rounds())

    def render(self) -> list[str]:
        names = listed(source.name for source in self.sources)
        return self.body.under(
            f"for {names} in {listed(source.value.at(Level.OR) for source in self.sources)}"
        )


class Defer(Stmt):
    feature = "defer"
    folds = False
    body: Block

    def check(self, scope: Scope) -> None:
        scope.block(self.body, in_loop=False, result=None, unscoped=True)

    def run(self, machine: Machine) -> None:
        machine.defer(self.body)

    def render(self) -> list[str]:
        return self.body.under("defer")


def _unwrapped(subject: Type, value: Value) -> tuple[bool, Value]:
    """Whether a nullable, Option or Result holds a value; then that value, or else the error."""
    if isinstance(subject, types.Nullable):
        return value is not None, value
    _, payload = value
    return "value" in payload, payload.get("value", payload.get("error"))


class LetElse(Stmt):
    feature = "let-else"
    variable: Variable
    value: Expr
    otherwise: Block
    error: Variable | None = None

    def check(self, scope: Scope) -> None:
        wrapper = scope.operand(self.value)
        require(typing_rules.success_type(wrapper) == self.variable.type and self.otherwise.exits)
        if self.error:
            require(wrapper == types.result(self.variable.type, self.error.type))
        scope.block(self.otherwise, [self.error] if self.error else [])

    @property
    def declares(self) -> list[Variable]:
        return [self.variable]

    def run(self, machine: Machine) -> None:
        present, value = _unwrapped(self.value.type, machine.evaluate(self.value))
        if present:
            machine.declare(self.variable.name, value)
        else:
            machine.block(self.otherwise, {self.error.name: value} if self.error else {})

    def render(self) -> list[str]:
        header = f"{self.variable.keyword} {self.variable.name} = {self.value.at(Level.OR)} else"
        return self.otherwise.but(on_one_line=False).under(
            f"{header} as {self.error.name}" if self.error else header
        )


class IfPresent(Stmt):
    """`if v != null:`, inside which the local has its base type."""

    folds = False
    subject: Expr
    body: Block

    def check(self, scope: Scope) -> None:
        tested = scope.operand(self.subject)
        if not (isinstance(self.subject, Var) and isinstance(tested, types.Nullable)):
            raise Undefined
        # After a body that exits, the local's type would be that of `null`.
        require(not self.subject.is_writable(scope) and not self.body.exits)
        narrowed = Variable(self.subject.name, tested.base)
        scope.block(self.body, variables=scope.variables | {narrowed.name: narrowed})

    def run(self, machine: Machine) -> None:
        if machine.evaluate(self.subject) is not None:
            machine.block(self.body)

    def render(self) -> list[str]:
        return self.body.under(f"if {self.subject} != null")


class IsNull(Expr):
    operand: Expr

    def check(self, scope: Scope) -> None:
        require(isinstance(scope.operand(self.operand), types.Nullable) and self.type == BOOL)
        # Testing a plain local would change its type in the code that follows; IfPresent does that.
        require(not isinstance(self.operand, Var))

    def run(self, machine: Machine) -> Value:
        return machine.evaluate(self.operand) is None

    @property
    def level(self) -> int:
        return Level.EQUALITY

    def __str__(self) -> str:
        return f"{self.operand.at(Level.PREFIX)} == null"


class Propagate(Expr):
    """`value?`"""

    feature = "propagation"
    has_effects = True
    operand: Expr

    def check(self, scope: Scope) -> None:
        wrapper, result = scope.operand(self.operand), scope.result
        if not (isinstance(wrapper, types.Variant) and isinstance(result, types.Variant)):
            raise Undefined
        require(typing_rules.success_type(wrapper) == self.type)
        require((wrapper.name, wrapper.arguments[1:]) == (result.name, result.arguments[1:]))

    def run(self, machine: Machine) -> Value:
        wrapped = machine.evaluate(self.operand)
        present, value = _unwrapped(self.operand.type, wrapped)
        if not present:
            raise Returned(wrapped)
        return value

    def __str__(self) -> str:
        return f"{self.operand.at(Level.POSTFIX)}?"
