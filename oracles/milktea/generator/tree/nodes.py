"""The three families of nodes: expressions, statements and declarations."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from phasediff_oracles.milktea.generator.tree.parts import NAME, AnyPart, Part, Undefined, Value, indented
from phasediff_oracles.milktea.generator.tree.types import Type

if TYPE_CHECKING:
    from phasediff_oracles.milktea.generator.tree.machine import Machine, Place
    from phasediff_oracles.milktea.generator.tree.scope import Scope

Level = IntEnum(
    "Level", "LOOSEST OR AND NOT IS BIT_OR BIT_XOR BIT_AND EQUALITY ORDER SHIFT SUM PRODUCT PREFIX POSTFIX"
)


class Node(Part):
    # Whether the compiler can run it while compiling.
    folds: ClassVar[bool] = False

    def check(self, scope: Scope) -> None:
        """Raise Undefined unless the node is well typed here."""

    @property
    def imports(self) -> Iterable[str]:
        """The modules that its file must import, besides those that hold generated code."""
        return ()

    def fallback(self) -> Node | None:
        """A harmless stand-in that keeps more of the node than a constant would."""
        return None


class Expr(Node):
    # Whether it may stand alone as a statement.
    has_effects: ClassVar[bool] = False
    type: Type

    def __str__(self) -> str:
        """Source text that has this type wherever it stands."""
        raise NotImplementedError

    def run(self, machine: Machine) -> Value:
        return machine.load(self.locate(machine))

    def locate(self, machine: Machine) -> Place:
        raise Undefined

    @property
    def level(self) -> int:
        return Level.POSTFIX

    def at(self, level: int) -> str:
        """Source text for an operand that must bind at least this tightly."""
        return str(self) if self.level >= level else f"({self})"

    @property
    def in_slot(self) -> str:
        """Source text for a position that supplies the type."""
        return str(self)

    @property
    def needs_slot(self) -> bool:
        return False

    @property
    def is_argument_only(self) -> bool:
        return False

    @property
    def as_receiver(self) -> str:
        """Source text to put before a dot."""
        return self.at(Level.POSTFIX)

    @property
    def spans_lines(self) -> bool:
        """Such an expression can only end a statement."""
        return False

    @property
    def is_place(self) -> bool:
        return False

    def is_writable(self, scope: Scope) -> bool:
        return False


class Stmt(Node):
    folds = True

    def render(self) -> list[str]:
        raise NotImplementedError

    @cached_property
    def lines(self) -> list[str]:
        return self.render()

    def run(self, machine: Machine) -> None:
        raise NotImplementedError

    @property
    def declares(self) -> list[Variable]:
        """The variables that it adds to its block."""
        return []

    @property
    def exits(self) -> bool:
        """Whether control never reaches the next statement."""
        return False


class Block(Part):
    statements: tuple[Stmt, ...]
    on_one_line: bool = False

    def marks(self) -> Iterable[str]:
        return ("one-line-blocks",) if self.on_one_line else ()

    @property
    def exits(self) -> bool:
        return bool(self.statements) and self.statements[-1].exits

    def under(self, header: str) -> list[str]:
        lines = [line for statement in self.statements for line in statement.lines] or ["pass"]
        if self.on_one_line and len(lines) == 1 and ":" not in lines[0]:
            return [f"{header}: {lines[0]}"]
        return [f"{header}:", *indented(lines)]


class Declaration(Node):
    name: str

    @property
    def key(self) -> str:
        """What calls and other uses look it up by."""
        return self.name

    def render(self) -> list[str]:
        raise NotImplementedError

    @cached_property
    def text(self) -> str:
        """Source text, with PUBLIC wherever `public` belongs if another module uses it."""
        return "\n".join(self.render())

    @property
    def generics(self) -> list[str]:
        """The names of the type parameters that it may use."""
        return []

    @property
    def files(self) -> dict[str, str]:
        """Modules of its own that it imports: path and text."""
        return {}

    @property
    def imports(self) -> Iterable[str]:
        return [path.removesuffix(".mt") for path in self.files]

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The names in it, its own included."""
        return frozenset(NAME.findall(self.text))


PUBLIC = "¶"


class Variable(Part):
    name: str
    type: Type
    mutable: bool = False
    # A type alias to write in place of the type.
    alias: str = ""

    def marks(self) -> Iterable[str]:
        return ("aliases",) if self.alias else ()

    @property
    def keyword(self) -> str:
        return "var" if self.mutable else "let"

    def __str__(self) -> str:
        return f"{self.name}: {self.alias or self.type}"


class Init(Part):
    """A value for a named field or parameter."""

    name: str
    value: Expr

    def __str__(self) -> str:
        return f"{self.name} = {self.value.in_slot}"


def walk(root: Part) -> list[Part]:
    """A part and everything in it but types, parents first."""
    parts: list[Part] | None = root.__dict__.get("walked")
    if parts is None:
        parts = root.__dict__["walked"] = [root]
        for child in root.children:
            if not isinstance(child, Type):
                parts += walk(child)
    return parts


def find(root: Part, kind: type[AnyPart]) -> list[AnyPart]:
    return [part for part in walk(root) if isinstance(part, kind)]


def contains(root: Part, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in walk(root))


def has_effects(root: Part) -> bool:
    return any(isinstance(part, Expr) and part.has_effects for part in walk(root))
