"""Top-level declarations other than functions."""

from __future__ import annotations

from collections.abc import Iterable

from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral
from phasediff_oracles.milktea.generator.tree.functions import FunctionPointer
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Null, Number, Text, Truth, Var, Zero
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import PUBLIC, Block, Declaration, Expr, Variable, find
from phasediff_oracles.milktea.generator.tree.parts import Value, indented, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import INT, Type


class TypeDeclaration(Declaration):
    declared: Type

    @property
    def generics(self) -> list[str]:
        return (
            [each.name for each in self.declared.parameters]
            if isinstance(self.declared, types.Generic)
            else []
        )

    def check(self, scope: Scope) -> None:
        match self.declared:
            case types.Struct(fields=parts) | types.Union(fields=parts):
                require(parts)
            case types.Enum(enumerators=members, backing=backing):
                require(members and all(member.value in backing.values for member in members))
                counted = backing == INT and [member.value for member in members] == list(range(len(members)))
                require(self.declared.numbered or counted)
            case types.Variant(cases=cases):
                require(cases and not cases[0].is_recursive)
            case types.Interface(methods=methods):
                require(methods)

    def render(self, interfaces: Iterable[str] = ()) -> list[str]:
        declared = self.declared
        name = f"{self.name}[{listed(self.generics)}]" if self.generics else self.name
        match declared:
            case types.Struct():
                attributes = ["@[packed]"] * declared.packed
                attributes += [f"@[align({declared.alignment})]"] * bool(declared.alignment)
                implements = f" implements {listed(interfaces)}" if interfaces else ""
                return [
                    *attributes,
                    f"{PUBLIC}struct {name}{implements}:",
                    *indented(map(str, declared.fields)),
                ]
            case types.Union():
                header, body = f"union {name}:", list(map(str, declared.fields))
            case types.Enum(numbered=False):
                header, body = f"enum {name}:", [member.name for member in declared.enumerators]
            case types.Enum():
                header = f"{'flags' if declared.is_flags else 'enum'} {name}: {declared.backing}"
                body = [f"{member.name} = {member.value}" for member in declared.enumerators]
            case types.Variant():
                header = f"variant {name}:"
                body = [
                    f"{case.name}({listed(case.fields)})" if case.fields else case.name
                    for case in declared.cases
                ]
            case types.Interface():
                header = f"interface {name}:"
                body = list(map(str, declared.methods))
        return [PUBLIC + header, *indented(body)]


class Alias(Declaration):
    feature = "aliases"
    target: Type

    def render(self) -> list[str]:
        return [f"{PUBLIC}type {self.name} = {self.target}"]


class Stored(Declaration):
    """A declaration that gives a name to a value."""

    type: Type

    @property
    def variable(self) -> Variable:
        return Variable(self.name, self.type, isinstance(self, Global))

    def initial_value(self, machine: Machine) -> Value:
        raise NotImplementedError


class Global(Stored):
    feature = "module-variables"
    value: Expr | None

    def check(self, scope: Scope) -> None:
        if self.value is None:
            require(self.type.has_zero)
        else:
            require(is_static(self.value))
            scope.slot(self.value, self.type, last=True)

    def initial_value(self, machine: Machine) -> Value:
        return machine.evaluate(self.value) if self.value else self.type.zero()

    def render(self) -> list[str]:
        value = f" = {self.value.in_slot}" if self.value else ""
        return f"{PUBLIC}var {self.variable}{value}".split("\n")


def is_static(value: Expr) -> bool:
    """Whether it may initialise a module variable."""
    if value.type.holds(types.Vector):
        return False
    literal = (
        Number
        | Truth
        | Text
        | EnumMember
        | Null
        | Zero
        | Construct
        | ArrayLiteral
        | TupleLiteral
        | FunctionPointer
    )
    return all(
        isinstance(part, literal) or (isinstance(part, Var) and part.is_constant)
        for part in find(value, Expr)
    )


class Const(Stored):
    feature = "consts"
    value: Expr

    def marks(self) -> Iterable[str]:
        return () if isinstance(self.type, types.Scalar | types.Enum) else ("const-aggregates",)

    def check(self, scope: Scope) -> None:
        require(typing_rules.is_plain_data(self.type))
        scope.constants_only().slot(self.value, self.type, last=True)

    def initial_value(self, machine: Machine) -> Value:
        return machine.fold(self.value)

    def render(self) -> list[str]:
        return f"{PUBLIC}const {self.variable} = {self.value.in_slot}".split("\n")


class ConstBlock(Stored):
    feature = "const-blocks"
    body: Block

    def check(self, scope: Scope) -> None:
        require(typing_rules.is_plain_data(self.type) and self.body.exits)
        scope.constants_only().block(self.body, result=self.type)

    def initial_value(self, machine: Machine) -> Value:
        with machine.compiling():
            return machine.call(self.body, {}, {})

    def render(self) -> list[str]:
        return self.body.but(on_one_line=False).under(f"{PUBLIC}const {self.name} -> {self.type}")
