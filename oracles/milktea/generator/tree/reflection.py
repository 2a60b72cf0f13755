"""What a program can ask about its own types while it is compiled."""

from __future__ import annotations

from collections.abc import Iterable

from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Level, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Value, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import Type


class Measure(Expr):
    """`size_of`, `align_of` or `offset_of`."""

    folds = True
    keyword: str
    subject: Type
    member: str = ""

    def marks(self) -> Iterable[str]:
        return ("size-of" if self.keyword == "size_of" else "layout",)

    def check(self, scope: Scope) -> None:
        offsets = typing_rules.layout(self.subject)[2]
        require(self.type == types.PTR_UINT and (self.member in offsets or not self.member))

    def run(self, machine: Machine) -> Value:
        size, alignment, offsets = typing_rules.layout(self.subject)
        return offsets[self.member] if self.member else size if self.keyword == "size_of" else alignment

    def __str__(self) -> str:
        return f"{self.keyword}({listed(filter(None, (self.subject, self.member)))})"


class HasSize(Expr):
    """What can be said of the size of a type whose layout is the compiler's choice."""

    feature = "size-of-any"
    subject: Type

    def check(self, scope: Scope) -> None:
        require(self.type == types.BOOL and typing_rules.is_sized(self.subject))

    def run(self, machine: Machine) -> Value:
        return True

    @property
    def level(self) -> int:
        return Level.ORDER

    def __str__(self) -> str:
        return f"size_of({self.subject}) >= align_of({self.subject})"


class IsType(Stmt):
    """`inline if T == type:` in a generic function."""

    feature = "inline-branches"
    folds = False
    parameter: Type
    candidate: Type
    body: Block

    def check(self, scope: Scope) -> None:
        require(isinstance(self.parameter, types.Parameter) and isinstance(self.candidate, types.Scalar))
        scope.block(self.body, unscoped=True)

    def run(self, machine: Machine) -> None:
        if machine.resolve(self.parameter) == self.candidate:
            machine.block(self.body)

    def render(self) -> list[str]:
        return self.body.under(f"inline if {self.parameter} == {self.candidate}")


class InlineFor(Stmt):
    """A loop unrolled over a constant array."""

    feature = "inline-for"
    variable: Variable
    source: Expr
    body: Block

    def check(self, scope: Scope) -> None:
        source = self.source.type
        require(isinstance(source, types.Array) and source.element == self.variable.type)
        scope.folded(self.source)
        scope.block(self.body, [self.variable], in_loop=False)

    def run(self, machine: Machine) -> None:
        items = machine.fold(self.source)
        for position in range(len(items)):
            machine.block(self.body, {self.variable.name: items[position]})

    def render(self) -> list[str]:
        return self.body.under(f"inline for {self.variable.name} in {self.source.at(Level.OR)}")


HANDLE = types.Named("handle")


class Reflect(Stmt):
    """A loop unrolled over a struct's fields or an enum's members."""

    feature = "reflection"
    folds = False
    handle: str
    subject: Type
    body: Block

    def check(self, scope: Scope) -> None:
        require(isinstance(self.subject, types.Struct | types.Enum))
        scope.block(self.body, [Variable(self.handle, HANDLE)], in_loop=False)

    def run(self, machine: Machine) -> None:
        if isinstance(self.subject, types.Enum):
            names = [member.name for member in self.subject.enumerators]
        else:
            assert isinstance(self.subject, types.Struct)
            names = list(self.subject.members)
        for name in names:
            machine.block(self.body, {self.handle: name})

    def render(self) -> list[str]:
        source = "members_of" if isinstance(self.subject, types.Enum) else "fields_of"
        return self.body.under(f"inline for {self.handle} in {source}({self.subject})")


class Reflected(Expr):
    """A fact about the current field or member: its "size", "offset" or "value"."""

    handle: str
    subject: Type
    fact: str

    def check(self, scope: Scope) -> None:
        require(self.handle in scope.variables)
        if self.fact == "value":
            require(
                isinstance(self.subject, types.Enum) and self.subject.numbered and self.type == types.LONG
            )
        else:
            require(typing_rules.layout(self.subject)[2] and self.type == types.PTR_UINT)

    def run(self, machine: Machine) -> Value:
        name = machine.load(machine.locals[self.handle])
        if isinstance(self.subject, types.Enum):
            return next(member.value for member in self.subject.enumerators if member.name == name)
        assert isinstance(self.subject, types.Record)
        if self.fact == "size":
            return typing_rules.layout(self.subject.members[name])[0]
        return typing_rules.layout(self.subject)[2][name]

    @property
    def level(self) -> int:
        return Level.PREFIX if self.fact == "value" else Level.POSTFIX

    def __str__(self) -> str:
        return {
            "size": f"size_of({self.handle}.type)",
            "offset": f"offset_of({self.subject}, {self.handle})",
            "value": f"long<-{self.handle}.value",
        }[self.fact]
