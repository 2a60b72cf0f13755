"""Printing, which is how a program shows what it computed, and format strings."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.literals import Text, quoted
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Level, contains, has_effects
from phasediff_oracles.milktea.generator.tree.parts import Part, Value, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import STR, VOID, Type

PRINTF = "external function printf(format: cstr, ...) -> int"


def is_printable(subject: Type) -> bool:
    return isinstance(subject, types.Scalar | types.Enum)


def _conversion(subject: Type) -> str:
    match subject:
        case types.Enum():
            return _conversion(subject.backing)
        case types.Integer() if subject.size >= 4:
            return f"%{'l' if subject.size == 8 else ''}{'d' if subject.signed else 'u'}"
        case types.Float():
            return "%.9g" if subject.size == 4 else "%.17g"
        case types.Str():
            return "%.*s"
    return "%d"


class Show(Expr):
    """A call of `printf` that writes some values on one line."""

    has_effects = True
    values: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        require(self.values and self.type == VOID)
        for value in self.values:
            require(is_printable(scope.operand(value)))
            # A string is written twice, for its length and for its data.
            require(value.type != STR or not has_effects(value))

    def run(self, machine: Machine) -> Value:
        words = []
        for shown, value in zip(self.values, machine.operands(self.values), strict=True):
            if isinstance(value, bytes):
                words.append(value.partition(b"\0")[0])
            else:
                words.append((_conversion(shown.type) % value).encode())
        machine.print(b" ".join(words) + b"\n")

    def __str__(self) -> str:
        template = " ".join(_conversion(value.type) for value in self.values)
        arguments = (
            f"int<-{value.as_receiver}.len, {value.as_receiver}.data" if value.type == STR else value
            for value in self.values
        )
        return f'printf(c"{template}\\n", {listed(arguments)})'


class Interpolation(Part):
    before: bytes
    value: Expr
    # A base (x, X, o or b) for an integer, or a precision such as .2 for a float.
    specifier: str = ""

    def __str__(self) -> str:
        specifier = f":{self.specifier}" if self.specifier else ""
        return f"{quoted(self.before)}#{{{self.value.at(Level.OR)}{specifier}}}"


class Format(Expr):
    feature = "format-strings"
    parts: tuple[Interpolation, ...]

    def check(self, scope: Scope) -> None:
        require(self.type == STR)
        for part in self.parts:
            shown = scope.operand(part.value)
            require(is_printable(shown) and shown != types.CHAR)
            # How many digits a float gets by default is not said.
            require(isinstance(shown, types.Float) == part.specifier.startswith("."))
            require(not part.specifier or isinstance(shown, types.Integer | types.Float))
            require(not contains(part.value, Format, Text))

    def run(self, machine: Machine) -> Value:
        text = b""
        for part, value in zip(self.parts, machine.operands(part.value for part in self.parts), strict=True):
            if isinstance(value, bool):
                value = str(value).lower().encode()
            elif not isinstance(value, bytes):
                require(isinstance(value, float) or value >= 0 or not part.specifier)
                value = format(value, part.specifier + "f" * isinstance(value, float)).encode()
            text += part.before + value
        require(len(text) < 200)
        return text

    def __str__(self) -> str:
        return f'f"{"".join(map(str, self.parts))}"'
