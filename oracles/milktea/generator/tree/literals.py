"""Literals, and the other expressions that have no operands."""

from __future__ import annotations

from collections.abc import Iterable

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.arithmetic import rounded
from phasediff_oracles.milktea.generator.tree.machine import Machine, Place
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Level, find
from phasediff_oracles.milktea.generator.tree.parts import Value, expect, indented, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR

_ESCAPES = {0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 92: "\\\\"}


def quoted(text: bytes) -> str:
    return text.decode().translate(_ESCAPES | {34: '\\"'})


class Number(Expr):
    """An integer or a float. Where nothing supplies its type, a suffix or a cast does."""

    folds = True
    value: Value
    notation: str = "decimal"
    suffixed: bool = False
    # Whether it is left to its magnitude to give it its type, where that is enough.
    bare: bool = False

    def marks(self) -> Iterable[str]:
        if self.notation != "decimal":
            yield "chars" if self.notation == "character" else "number-notations"
        if self.bare:
            yield "bare-wide-literals"
        if self.suffixed:
            yield "suffixes"
        if isinstance(self.value, int) and abs(self.value) >= 2**31:
            yield "wide-literals"

    def check(self, scope: Scope) -> None:
        if isinstance(self.type, types.Float):
            require(isinstance(self.value, float) and self.notation in ("decimal", "exponent"))
        else:
            limits = self.type.values if isinstance(self.type, types.Integer) else range(128)
            require(isinstance(self.type, types.Integer | types.Char) and isinstance(self.value, int))
            require(self.notation != "exponent")
            require(self.value in limits and (self.notation != "character" or self.type == types.UBYTE))

    def run(self, machine: Machine) -> Value:
        return rounded(machine, self.type, self.value) if isinstance(self.type, types.Float) else self.value

    @property
    def digits(self) -> str:
        if isinstance(self.value, float):
            text = f"{self.value:.16e}" if self.notation == "exponent" else repr(self.value)
            return text if "." in text else text.replace("e", ".0e")
        if self.notation == "character":
            plain = chr(self.value) if 32 <= self.value < 127 else f"\\x{self.value:02x}"
            return "'" + (_ESCAPES | {39: "\\'"}).get(self.value, plain) + "'"
        return format(
            self.value, {"decimal": "d", "hex": "#x", "binary": "#b", "grouped": "_d"}[self.notation]
        )

    @property
    def suffix(self) -> str:
        if isinstance(self.type, types.Float):
            by_magnitude = self.bare and abs(self.value) > types.LARGEST_FLOAT
            needed = self.type == types.DOUBLE and not by_magnitude
            return self.type.name[0] if self.suffixed or needed else ""
        if not (self.suffixed and isinstance(self.type, types.Integer)) or self.notation == "character":
            return ""
        # After hexadecimal digits `b` would be one more digit, and a minus sign is not part of the literal.
        if (self.notation, self.type.suffix) == ("hex", "b") or abs(self.value) not in self.type.values:
            return ""
        return self.type.suffix

    @property
    def is_cast(self) -> bool:
        # Without its sign, the most negative `int` is a `long`.
        is_int = self.type == INT and self.value != INT.values.start
        natural = is_int or isinstance(self.type, types.Float) or self.notation == "character"
        by_magnitude = types.LONG if abs(self.value) < 2**63 else types.ULONG
        return not (
            natural or self.suffix or (self.bare and abs(self.value) > 2**31 and self.type == by_magnitude)
        )

    @property
    def level(self) -> int:
        return Level.PREFIX if self.is_cast or self.digits.startswith("-") else Level.POSTFIX

    def __str__(self) -> str:
        return f"{self.type}<-{self.digits}" if self.is_cast else self.digits + self.suffix

    @property
    def in_slot(self) -> str:
        return str(self) if self.suffixed or self.type == types.CHAR else self.digits


class Truth(Expr):
    folds = True
    value: bool

    def check(self, scope: Scope) -> None:
        require(self.type == BOOL)

    def run(self, machine: Machine) -> Value:
        return self.value

    def __str__(self) -> str:
        return str(self.value).lower()


class Text(Expr):
    folds = True
    value: bytes
    # "quoted", "continued" on a second line, or "heredoc".
    notation: str = "quoted"

    def marks(self) -> Iterable[str]:
        if self.spans_lines:
            yield "multiline-strings"
        if self.value and not self.value.replace(b" ", b"a").isalnum():
            yield "awkward-strings"

    def check(self, scope: Scope) -> None:
        require(self.type == STR)
        if self.notation == "heredoc":
            lines = self.value.decode().split("\n")
            require(not lines.pop() and lines and all(line.isprintable() and line.strip() for line in lines))
            require(not lines[0].startswith(" "))

    def run(self, machine: Machine) -> Value:
        return self.value

    @property
    def spans_lines(self) -> bool:
        return self.notation != "quoted"

    def __str__(self) -> str:
        text = self.value.decode()
        if self.notation == "heredoc":
            return "\n".join(["<<-END", *indented(text.splitlines()), "END"])
        if self.notation == "continued":
            return f'"{quoted(text[:2].encode())}"\n    "{quoted(text[2:].encode())}"'
        return f'"{quoted(self.value)}"'


class EnumMember(Expr):
    folds = True
    member: str

    def check(self, scope: Scope) -> None:
        require(self.member in self._values)

    @property
    def _values(self) -> dict[str, int]:
        members = self.type.enumerators if isinstance(self.type, types.Enum) else ()
        return {member.name: member.value for member in members}

    def run(self, machine: Machine) -> Value:
        return self._values[self.member]

    def __str__(self) -> str:
        return f"{self.type}.{self.member}"


class Null(Expr):
    def check(self, scope: Scope) -> None:
        require(isinstance(self.type, types.Nullable))

    def run(self, machine: Machine) -> Value:
        return None

    @property
    def needs_slot(self) -> bool:
        return True

    def __str__(self) -> str:
        return "null"


class Zero(Expr):
    feature = "zero"

    def check(self, scope: Scope) -> None:
        require(self.type.has_zero and not isinstance(self.type, types.Nullable))

    def run(self, machine: Machine) -> Value:
        return self.type.zero()

    def __str__(self) -> str:
        return f"zero[{self.type}]"


class Var(Expr):
    """A local, a parameter, a module variable or a constant."""

    folds = True
    name: str

    def check(self, scope: Scope) -> None:
        variable = scope.variables.get(self.name)
        require(variable and variable.type == self.type)

    def locate(self, machine: Machine) -> Place:
        return expect(machine.locals.get(self.name) or machine.globals.get(self.name), Place)

    @property
    def is_place(self) -> bool:
        return True

    @property
    def is_constant(self) -> bool:
        return self.name.startswith("§C")

    def is_writable(self, scope: Scope) -> bool:
        return self.name in scope.variables and scope.variables[self.name].mutable

    def __str__(self) -> str:
        return self.name


def is_constant(expression: Expr) -> bool:
    """Whether the compiler knows the value, and may therefore adapt its type or fold it."""
    parts = find(expression, Expr)
    return all(part.is_constant if isinstance(part, Var) else part.folds for part in parts)
