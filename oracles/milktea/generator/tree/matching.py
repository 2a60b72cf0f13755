"""Variants, and `match` with its patterns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import check_inits, run_inits
from phasediff_oracles.milktea.generator.tree.arithmetic import COMPARISONS
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Truth
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Level, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, Value, indented, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, VOID, Type

Bindings = dict[str, Value]


def _payload(subject: Type, case: str) -> Mapping[str, Type]:
    if not isinstance(subject, types.Variant) or case not in subject.payloads:
        raise Undefined
    return subject.payloads[case]


class MakeVariant(Expr):
    folds = True
    case: str
    inits: tuple[Init, ...]

    def check(self, scope: Scope) -> None:
        payload = _payload(self.type, self.case)
        require(len(self.inits) == len(payload))
        check_inits(scope, self.inits, payload)

    def run(self, machine: Machine) -> Value:
        return self.case, run_inits(machine, self.inits)

    def __str__(self) -> str:
        return f"{self.type}.{self.case}" + (f"({listed(self.inits)})" if self.inits else "")


class Is(Expr):
    feature = "is"
    operand: Expr
    case: str

    def check(self, scope: Scope) -> None:
        _payload(scope.operand(self.operand), self.case)
        require(self.type == BOOL)

    def run(self, machine: Machine) -> Value:
        return machine.evaluate(self.operand)[0] == self.case

    @property
    def level(self) -> int:
        return Level.IS

    def __str__(self) -> str:
        return f"{self.operand.at(Level.PREFIX)} is {self.operand.type}.{self.case}"


class Pattern(Part):
    def check(self, scope: Scope, subject: Type) -> list[Variable]:
        """The variables that it binds."""
        raise NotImplementedError

    def match(self, machine: Machine, value: Value) -> Bindings | None:
        raise NotImplementedError

    def covers(self) -> Iterable[object]:
        """What it always matches. No two patterns of a `match` may cover the same thing."""
        return ()


class ValuePattern(Pattern):
    value: Expr

    def check(self, scope: Scope, subject: Type) -> list[Variable]:
        require(isinstance(self.value, Number | Text | Truth | EnumMember) and not str(self).startswith("-"))
        scope.slot(self.value, subject)
        return []

    def match(self, machine: Machine, value: Value) -> Bindings | None:
        return {} if self.value.run(machine) == value else None

    def covers(self) -> Iterable[object]:
        if isinstance(self.value, Number | Text | Truth):
            return (self.value.value,)
        return (self.value.member,) if isinstance(self.value, EnumMember) else ()

    def __str__(self) -> str:
        written = self.value.in_slot
        # A cast is no pattern.
        return written.rpartition("<-")[2] if isinstance(self.value, Number) else written


class RangePattern(Pattern):
    feature = "range-patterns"
    low: int
    high: int

    def check(self, scope: Scope, subject: Type) -> list[Variable]:
        require(isinstance(subject, types.Integer) and self.high in subject.values)
        return []

    def match(self, machine: Machine, value: Value) -> Bindings | None:
        # The manual does not say whether the upper bound belongs to the range.
        require(value != self.high)
        return {} if self.low <= value < self.high else None

    def covers(self) -> Iterable[object]:
        return range(self.low, self.high + 1)

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


class TuplePattern(Pattern):
    items: tuple[ValuePattern | None, ...]

    def check(self, scope: Scope, subject: Type) -> list[Variable]:
        if not isinstance(subject, types.Tuple) or len(subject.items) != len(self.items):
            raise Undefined
        for item, item_type in zip(self.items, subject.items, strict=True):
            if item:
                require(isinstance(item_type, types.Integer | types.Str | types.Bool))
                item.check(scope, item_type)
        return []

    def match(self, machine: Machine, value: Value) -> Bindings | None:
        found = (item.match(machine, value[f"_{at}"]) for at, item in enumerate(self.items) if item)
        return None if None in found else {}

    def covers(self) -> Iterable[object]:
        return (tuple(tuple(item.covers()) if item else None for item in self.items),)

    def __str__(self) -> str:
        return f"({listed(item or '_' for item in self.items)})"


class FieldPattern(Part):
    """Binds a payload's field to its own name or, given a comparison, tests it."""

    feature = "field-patterns"
    name: str
    symbol: str = ""
    value: Expr | None = None

    def __str__(self) -> str:
        return f"{self.name} {self.symbol} {self.value.in_slot}" if self.value else self.name


class CasePattern(Pattern):
    variant: Type
    case: str
    fields: tuple[FieldPattern, ...] = ()
    binding: str = ""

    def bound(self) -> list[Variable]:
        payload = _payload(self.variant, self.case)
        require(all(field.name in payload for field in self.fields) and (payload or not self.binding))
        whole = types.Anonymous(tuple(types.Field(*member) for member in payload.items()))
        bound = [Variable(field.name, payload[field.name]) for field in self.fields if not field.value]
        return [*bound, Variable(self.binding, whole)] if self.binding else bound

    def check(self, scope: Scope, subject: Type) -> list[Variable]:
        require(subject == self.variant)
        bound = self.bound()
        for field in self.fields:
            if field.value:
                require(isinstance(field.value, Number))
                scope.slot(field.value, _payload(subject, self.case)[field.name])
        return bound

    def match(self, machine: Machine, value: Value) -> Bindings | None:
        case, payload = value
        if case != self.case:
            return None
        for field in self.fields:
            compare = COMPARISONS.get(field.symbol, COMPARISONS["=="])
            if field.value and not compare(payload[field.name], field.value.run(machine)):
                return None
        bound = {field.name: payload[field.name] for field in self.fields if not field.value}
        return bound | {self.binding: payload} if self.binding else bound

    def covers(self) -> Iterable[object]:
        return () if any(field.value for field in self.fields) else (self.case,)

    def __str__(self) -> str:
        fields = f"({listed(self.fields)})" if self.fields else ""
        return f"{self.variant}.{self.case}{fields}" + (f" as {self.binding}" if self.binding else "")


class Arm(Part):
    """With no patterns it is the wildcard. Its body is a block, or one expression on the same line."""

    patterns: tuple[Pattern, ...]
    body: Block | Expr

    def marks(self) -> Iterable[str]:
        return ("alternative-patterns",) if len(self.patterns) > 1 else ()

    def render(self, wildcard: str = "_") -> list[str]:
        header = " | ".join(map(str, self.patterns)) or wildcard
        if isinstance(self.body, Block):
            return self.body.but(on_one_line=False).under(header)
        return f"{header}: {self.body}".split("\n")


def _check_arms(
    scope: Scope, subject: Expr, arms: tuple[Arm, ...], result: Type, *, inline: bool = False
) -> None:
    matched = scope.operand(subject)
    require(isinstance(matched, types.Integer | types.Str | types.Tuple | types.Enum | types.Variant))
    require(arms and all(arm.patterns for arm in arms[:-1]))
    covered: list[object] = []
    for arm in arms:
        bound = [variable for pattern in arm.patterns for variable in pattern.check(scope, matched)]
        require(len(arm.patterns) == 1 or not bound)
        for pattern in arm.patterns:
            require(not (isinstance(pattern, CasePattern) and pattern.case in covered))
            covered += pattern.covers()
        if isinstance(arm.body, Block):
            scope.block(arm.body, bound, unscoped=inline)
        else:
            inner = scope.inner()
            for variable in bound:
                inner.declare(variable)
            inner.slot(arm.body, result)
    require(len(set(covered)) == len(covered))
    require(not (isinstance(matched, types.Enum) and matched.is_flags))
    require(not arms[-1].patterns or is_exhaustive(matched, len(covered)))


def is_exhaustive(subject: Type, covered: int) -> bool:
    """Whether this many different members or cases are all that the type has."""
    if isinstance(subject, types.Enum):
        return covered == len(subject.enumerators)
    return isinstance(subject, types.Variant) and covered == len(subject.cases)


def _run_arms(machine: Machine, value: Value, arms: tuple[Arm, ...]) -> Value:
    for arm in arms:
        attempts = [pattern.match(machine, value) for pattern in arm.patterns] or [{}]
        bound = next((attempt for attempt in attempts if attempt is not None), None)
        if bound is None:
            continue
        if isinstance(arm.body, Block):
            return machine.block(arm.body, bound)
        with machine.scope(bound):
            return machine.evaluate(arm.body)
    raise Undefined


def _subject_marks(subject: Expr) -> Iterable[str]:
    return () if isinstance(subject.type, types.Enum | types.Variant) else ("literal-patterns",)


class Match(Stmt):
    feature = "match"
    subject: Expr
    arms: tuple[Arm, ...]
    # "match", or one of the forms that choose while compiling: "inline match" and "when".
    keyword: str = "match"

    @property
    def inline(self) -> bool:
        return self.keyword != "match"

    def marks(self) -> Iterable[str]:
        yield from _subject_marks(self.subject)
        if self.inline:
            yield "inline-branches"
        if any(isinstance(arm.body, Expr) for arm in self.arms):
            yield "match-expressions"
            if any(isinstance(arm.body, Block) for arm in self.arms):
                yield "mixed-arms"

    def check(self, scope: Scope) -> None:
        _check_arms(scope, self.subject, self.arms, VOID, inline=self.inline)
        if self.inline:
            require(isinstance(self.subject.type, types.Enum | types.Integer))
            require(all(len(arm.patterns) < 2 and isinstance(arm.body, Block) for arm in self.arms))
            require(
                not self.exits and not any(isinstance(p, RangePattern) for a in self.arms for p in a.patterns)
            )
            scope.folded(self.subject)

    def run(self, machine: Machine) -> None:
        evaluate = machine.fold if self.inline else machine.evaluate
        _run_arms(machine, evaluate(self.subject), self.arms)

    @property
    def exits(self) -> bool:
        return all(isinstance(arm.body, Block) and arm.body.exits for arm in self.arms)

    def render(self) -> list[str]:
        arms = (line for arm in self.arms for line in arm.render("else" if self.keyword == "when" else "_"))
        return [f"{self.keyword} {self.subject.at(Level.OR)}:", *indented(arms)]


class MatchExpr(Expr):
    feature = "match-expressions"
    folds = True
    subject: Expr
    arms: tuple[Arm, ...]

    def marks(self) -> Iterable[str]:
        return _subject_marks(self.subject)

    def check(self, scope: Scope) -> None:
        _check_arms(scope, self.subject, self.arms, self.type)

    def run(self, machine: Machine) -> Value:
        return _run_arms(machine, machine.evaluate(self.subject), self.arms)

    @property
    def needs_slot(self) -> bool:
        return any(isinstance(arm.body, Expr) and arm.body.needs_slot for arm in self.arms)

    @property
    def spans_lines(self) -> bool:
        return True

    def __str__(self) -> str:
        arms = (line for arm in self.arms for line in arm.render())
        return "\n".join([f"match {self.subject.at(Level.OR)}:", *indented(arms)])
