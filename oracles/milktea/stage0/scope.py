"""What names mean at the place being checked.

A symbol is a node with a `role` (type, value or function), a `name`, a `linkage_name` and a `type`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from phasediff_oracles.milktea.stage0 import c_names
from phasediff_oracles.milktea.stage0.source import Position, type_error
from phasediff_oracles.milktea.stage0.tree import Node
from phasediff_oracles.milktea.stage0.vocabulary import CORE_TYPES


class Scope:
    def __init__(self, module: Node, global_names: set[str], function: Node | None = None) -> None:
        self.module = module
        self.function = function
        self.global_names = global_names
        self.local_names: set[str] = set()
        self.locals: list[Node] = []
        self.block_start = 0
        self.not_null: list[Node] = []
        self.unsafe = False
        self.in_loop = False
        self.in_defer = False

    @contextmanager
    def block(self) -> Iterator[None]:
        """Forgets, at its end, whatever was declared, learned or allowed inside."""
        outer = (self.block_start, self.unsafe, self.in_loop, self.in_defer)
        known = len(self.not_null)
        self.block_start = len(self.locals)
        yield
        del self.locals[self.block_start :]
        del self.not_null[known:]
        self.block_start, self.unsafe, self.in_loop, self.in_defer = outer

    def declare(self, name: str, type: Node, at: Position) -> Node:
        if name in CORE_TYPES:
            raise type_error(f"local {name} uses reserved built-in type name {name}", at)
        if any(local.name == name for local in self.locals[self.block_start :]):
            raise type_error(f"duplicate local {name}", at)
        symbol = Node("Symbol", at, role="value", name=name, type=type)
        symbol.linkage_name = c_names.claim(name, self.local_names, self.global_names)
        if name != "_":
            self.locals.append(symbol)
        return symbol

    def lookup(self, name: str) -> Node | None:
        for local in reversed(self.locals):
            if local.name == name:
                return local
        symbol: Node | None = self.module.symbols.get(name)
        return symbol

    def exported(self, alias: str, name: str, at: Position) -> Node:
        module = self.module.imports[alias]
        symbol: Node | None = module.symbols.get(name)
        if symbol is None:
            raise type_error(f"unknown member {alias}.{name}", at)
        if symbol.declaration.visibility == ":private":
            raise type_error(f"{alias}.{name} is private to module {module.name}", at)
        return symbol

    def symbol_of(self, node: Node) -> Node | None:
        """What `name` or `module.name` refers to; None for any other expression."""
        if node.tag == "Identifier":
            return self.lookup(node.name)
        if node.tag == "MemberAccess" and node.receiver.tag == "Identifier":
            alias = node.receiver.name
            shadow = self.lookup(alias)
            if alias in self.module.imports and (shadow is None or shadow.role == "function"):
                return self.exported(alias, node.member, node.at)
        return None

    def require_unsafe(self, action: str, at: Position) -> None:
        if not self.unsafe:
            raise type_error(f"{action} requires unsafe", at)

    def assume(self, condition: Node, holds: bool) -> None:
        """Notes the variables that cannot be null once a checked condition has this outcome."""
        if condition.tag == "Unary" and condition.operator == "not":
            self.assume(condition.operand, not holds)
        elif condition.tag == "Binary" and condition.operator == ("and" if holds else "or"):
            self.assume(condition.left, holds)
            self.assume(condition.right, holds)
        elif condition.tag == "Binary" and condition.operator == ("!=" if holds else "=="):
            left, right = condition.left, condition.right
            if left.tag == "Name" and right.tag == "NullLiteral":
                self.not_null.append(left.symbol)
            if right.tag == "Name" and left.tag == "NullLiteral":
                self.not_null.append(right.symbol)


def type_of(symbol: Node, at: Position) -> Node:
    """Declarations are checked after those that they mention, so only a cycle leaves a type unknown."""
    type: Node | None = symbol.type
    if type is None:
        raise type_error(f"cyclic dependency involving {symbol.name}", at)
    return type
