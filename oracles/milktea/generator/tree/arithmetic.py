"""What each operator computes, and when that is undefined."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.parts import Value, require
from phasediff_oracles.milktea.generator.tree.types import INT, Type

ARITHMETIC = ("+", "-", "*", "/", "%")
BITWISE = ("&", "|", "^")
SHIFTS = ("<<", ">>")
COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EXACT: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
# Concatenation borrows from a scratch buffer, which a program must not use up.
_MAX_TEXT_BUILT = 2000


def operators_for(subject: Type) -> tuple[str, ...]:
    """The operators that take two values of this type and give a third."""
    match subject:
        case types.Integer():
            return ARITHMETIC + BITWISE + SHIFTS
        case types.Simd(element=types.Integer()):
            return ("+", "-", "*", *BITWISE)
        case types.Float():
            return ("+", "-", "*", "/")
        case types.Matrix():
            return ("+", "-")
        case types.Vector() | types.Simd():
            return ("+", "-", "*")
        case types.Enum(is_flags=True):
            return BITWISE
        case types.Str():
            return ("+",)
    return ()


def calculate(
    machine: Machine, subject: Type, symbol: str, left: Value, right: Value, *, stored: bool = False
) -> Value:
    """The result of an operator; `stored` if it goes straight into a variable of its type."""
    match subject:
        case types.Integer():
            return fit(machine, subject, _integer_result(machine, subject, symbol, left, right), stored)
        case types.Float():
            require(symbol != "/" or right != 0)
            exact = left / right if symbol == "/" else _EXACT[symbol](left, right)
            result = rounded(machine, subject, exact)
            # C may fuse a product with the sum that follows it, and skip this rounding.
            require(symbol != "*" or Fraction(left) * Fraction(right) == result)
            return result
        case types.Vector() | types.Simd():
            return {key: calculate(machine, subject.element, symbol, left[key], right[key]) for key in left}
        case types.Str():
            machine.text_built += len(left + right) + 1
            require(machine.text_built < _MAX_TEXT_BUILT)
    return _EXACT[symbol](left, right)


def _integer_result(machine: Machine, subject: types.Integer, symbol: str, left: int, right: int) -> int:
    if symbol in SHIFTS:
        require(0 <= right < 8 * subject.size and (left >= 0 or symbol == ">>"))
    if symbol in _EXACT:
        return int(_EXACT[symbol](left, right))
    require(right != 0)
    quotient = int(Fraction(left, right))
    require(quotient in subject.values)
    if machine.compile_time and quotient != left // right:
        machine.note("const-division")
    return quotient if symbol == "/" else left - quotient * right


def rounded(machine: Machine, subject: types.Float, exact: float) -> float:
    result = subject.round(exact)
    if machine.compile_time and result != exact:
        machine.note("const-float-precision")
    return result


def fit(machine: Machine, subject: types.Integer, exact: int, stored: bool = False) -> int:
    if exact in subject.values:
        return exact
    require(not subject.signed)
    if machine.compile_time:
        machine.note("const-wraparound")
    elif subject.size < 4 and not (stored and exact in INT.values):
        machine.note("narrow-arithmetic")
    return subject.wrap(exact)
