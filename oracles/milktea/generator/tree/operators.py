"""Operators and conversions."""

from __future__ import annotations

import struct
from collections.abc import Iterable

from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.arithmetic import (
    BITWISE,
    COMPARISONS,
    SHIFTS,
    calculate,
    fit,
    operators_for,
    rounded,
)
from phasediff_oracles.milktea.generator.tree.literals import Number, is_constant
from phasediff_oracles.milktea.generator.tree.machine import Machine, Place
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Level, Node
from phasediff_oracles.milktea.generator.tree.parts import Value, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, STR, Type

LEVELS = {
    "or": Level.OR,
    "and": Level.AND,
    "|": Level.BIT_OR,
    "^": Level.BIT_XOR,
    "&": Level.BIT_AND,
    **dict.fromkeys(("==", "!="), Level.EQUALITY),
    **dict.fromkeys(("<", "<=", ">", ">="), Level.ORDER),
    **dict.fromkeys(SHIFTS, Level.SHIFT),
    **dict.fromkeys("+-", Level.SUM),
    **dict.fromkeys("*/%", Level.PRODUCT),
}


def check_divisor(symbol: str, divisor: Expr) -> None:
    """A constant zero may be refused even where the program never gets to it."""
    if symbol in ("/", "%") and is_constant(divisor):
        require(isinstance(divisor, Number) and divisor.value)


def adapts(operand: Expr) -> bool:
    """Whether its type may give way to that of the other operand."""
    if isinstance(operand, Conditional):
        return adapts(operand.then) or adapts(operand.otherwise)
    return not isinstance(operand, Cast) and is_constant(operand)


def _is_plain_literal(operand: Expr) -> bool:
    """With a minus sign it is an operation, which does not take the type of its neighbour."""
    return isinstance(operand, Number) and operand.value >= 0


class Binary(Expr):
    folds = True
    symbol: str
    left: Expr
    right: Expr

    def marks(self) -> Iterable[str]:
        if self.left.type != self.right.type and self.symbol not in SHIFTS:
            yield "mixed-arithmetic"
        if self.type == STR:
            yield "concatenation"
        if isinstance(self.left.type, types.Variant):
            yield "variant-equality"
        if self.symbol in COMPARISONS and self.left.type.holds(types.Struct):
            yield "struct-equality"

    def check(self, scope: Scope) -> None:
        left, right = scope.operand(self.left), scope.operand(self.right)
        common = typing_rules.promoted(left, right)
        check_divisor(self.symbol, self.right)
        if self.symbol in SHIFTS:
            require(
                isinstance(left, types.Integer) and isinstance(right, types.Integer) and left == self.type
            )
            require(left == right or not adapts(self.left))
            return
        if left != right:
            require(common and self.symbol not in BITWISE and not (adapts(self.left) or adapts(self.right)))
        if self.symbol in ("and", "or"):
            require(self.type == left == right == BOOL)
        elif self.symbol in COMPARISONS:
            ordered = isinstance(left, types.Integer | types.Float | types.Enum)
            require(self.type == BOOL and typing_rules.is_comparable(left))
            require(ordered or self.symbol in ("==", "!="))
        else:
            require(common == self.type and self.symbol in operators_for(self.type))

    def run(self, machine: Machine) -> Value:
        if self.symbol == "and":
            return machine.evaluate(self.left) and machine.evaluate(self.right)
        if self.symbol == "or":
            return machine.evaluate(self.left) or machine.evaluate(self.right)
        left, right = machine.operands((self.left, self.right))
        if self.symbol not in COMPARISONS:
            return calculate(machine, self.type, self.symbol, left, right)
        if isinstance(left, Place):
            require(left.cell.alive and right.cell.alive)
        return COMPARISONS[self.symbol](left, right)

    def fallback(self) -> Node | None:
        if isinstance(self.type, types.Integer) and self.symbol != "^" and self.left.type == self.right.type:
            return self.but(symbol="^")
        return self.left if self.left.type == self.type else None

    @property
    def level(self) -> int:
        return LEVELS[self.symbol]

    def __str__(self) -> str:
        chains = self.symbol not in COMPARISONS
        left, right = self.left.at(self.level + (not chains)), self.right.at(self.level + 1)
        if self.left.type == self.right.type and self.symbol not in SHIFTS:
            if _is_plain_literal(self.right) and not is_constant(self.left):
                right = self.right.in_slot
            elif _is_plain_literal(self.left) and not is_constant(self.right):
                left = self.left.in_slot
        return f"{left} {self.symbol} {right}"


class Unary(Expr):
    folds = True
    symbol: str
    operand: Expr

    @staticmethod
    def symbols_for(subject: Type) -> tuple[str, ...]:
        match subject:
            case types.Integer():
                return ("~", "-", "+") if subject.signed else ("~",)
            case types.Float() | types.Vector(element=types.Scalar()):
                return ("-",)
            case types.Bool():
                return ("not",)
        return ()

    def check(self, scope: Scope) -> None:
        require(scope.operand(self.operand) == self.type and self.symbol in self.symbols_for(self.type))

    def run(self, machine: Machine) -> Value:
        value = machine.evaluate(self.operand)
        if isinstance(self.type, types.Vector):
            require(-(2**31) not in value.values())
            return {key: -component for key, component in value.items()}
        if isinstance(self.type, types.Integer):
            return fit(machine, self.type, {"~": ~value, "-": -value, "+": value}[self.symbol])
        return not value if self.symbol == "not" else -value

    def fallback(self) -> Node | None:
        return self.operand if self.operand.type == self.type else None

    @property
    def level(self) -> int:
        return Level.NOT if self.symbol == "not" else Level.PREFIX

    def __str__(self) -> str:
        if self.symbol == "not":
            return f"not {self.operand.at(Level.IS)}"
        return self.symbol + self.operand.at(Level.POSTFIX)


class Cast(Expr):
    folds = True
    operand: Expr

    @staticmethod
    def exists(source: Type, target: Type) -> bool:
        if isinstance(target, types.Integer):
            return isinstance(source, types.Integer | types.Float | types.Bool | types.Char | types.Enum)
        if isinstance(target, types.Float):
            return isinstance(source, types.Integer | types.Float)
        return isinstance(target, types.Char | types.Enum) and isinstance(source, types.Integer)

    def check(self, scope: Scope) -> None:
        require(self.exists(scope.operand(self.operand), self.type))
        # Only casts to numbers are promised while compiling.
        require(not (scope.compile_time and isinstance(self.type, types.Enum)))

    def run(self, machine: Machine) -> Value:
        value = machine.evaluate(self.operand)
        match self.type:
            case types.Integer():
                require(not isinstance(value, float) or int(value) in self.type.values)
                return self.type.wrap(int(value))
            case types.Float():
                # Python would round a larger integer twice.
                require(isinstance(value, float) or abs(value) < 2**53)
                return rounded(machine, self.type, float(value))
            case types.Enum():
                require(any(member.value == value for member in self.type.enumerators))
            case _:
                require(0 <= value < 128)
        return value

    @property
    def level(self) -> int:
        return Level.PREFIX

    def __str__(self) -> str:
        return f"{self.type}<-{self.operand.at(Level.POSTFIX)}"


class Implicit(Expr):
    """A conversion that is not written: to a wider integer, or to a nullable."""

    folds = True
    operand: Expr

    def marks(self) -> Iterable[str]:
        return ("widening",) if isinstance(self.type, types.Integer) else ()

    def check(self, scope: Scope) -> None:
        source = scope.operand(self.operand)
        if isinstance(self.type, types.Nullable):
            require(source == self.type.base and not scope.compile_time)
        else:
            # Whether a wider destination widens an operation is not said, so only its result is converted.
            require(typing_rules.widens(source, self.type) and not isinstance(self.operand, Binary | Unary))

    def run(self, machine: Machine) -> Value:
        return machine.evaluate(self.operand)

    @property
    def needs_slot(self) -> bool:
        return True

    @property
    def level(self) -> int:
        return self.operand.level

    def __str__(self) -> str:
        return str(self.operand)


class Reinterpret(Expr):
    feature = "reinterpret"
    operand: Expr

    def check(self, scope: Scope) -> None:
        source = scope.operand(self.operand)
        require(scope.unsafe and isinstance(source, types.Integer | types.Float))
        require(isinstance(self.type, types.Integer) and self.type.size == typing_rules.layout(source)[0])

    def run(self, machine: Machine) -> Value:
        assert isinstance(self.type, types.Integer)
        value = machine.evaluate(self.operand)
        if isinstance(value, float):
            value = int.from_bytes(struct.pack(">f" if self.type.size == 4 else ">d", value))
        return self.type.wrap(value)

    def __str__(self) -> str:
        return f"reinterpret[{self.type}]({self.operand})"


class Conditional(Expr):
    feature = "if-expressions"
    folds = True
    condition: Expr
    then: Expr
    otherwise: Expr

    def check(self, scope: Scope) -> None:
        scope.slot(self.condition, BOOL)
        scope.slot(self.then, self.type)
        scope.slot(self.otherwise, self.type)

    def run(self, machine: Machine) -> Value:
        return machine.evaluate(self.then if machine.evaluate(self.condition) else self.otherwise)

    @property
    def needs_slot(self) -> bool:
        return self.then.needs_slot or self.otherwise.needs_slot

    @property
    def level(self) -> int:
        return Level.LOOSEST

    def __str__(self) -> str:
        return f"if {self.condition.at(Level.OR)}: {self.then.at(Level.OR)} else: {self.otherwise}"
