"""The checker: what is visible and allowed at one point of a program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from phasediff_oracles.milktea.generator.tree.nodes import Block, Declaration, Expr, Node, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import NAME, Undefined, require
from phasediff_oracles.milktea.generator.tree.types import VOID, Type


@dataclass
class Scope:
    declarations: Mapping[str, Declaration]
    allowed: frozenset[str]
    # Shared by all the scopes of a program.
    faults: list[Node] = field(default_factory=list)
    used: set[str] = field(default_factory=set)
    always_run: list[Expr | Stmt] = field(default_factory=list)

    variables: dict[str, Variable] = field(default_factory=dict)
    declared_here: set[str] = field(default_factory=set)
    # None where `return` is not allowed.
    result: Type | None = None
    in_loop: bool = False
    unsafe: bool = False
    compile_time: bool = False
    # Whether mtc writes this block's statements into the enclosing C block.
    unscoped: bool = False

    def visit(self, node: Node) -> None:
        try:
            require(node.folds or not self.compile_time)
            node.check(self)
            if isinstance(node, Stmt):
                self._declare_for(node)
        except Undefined:
            self.faults.append(node)

    def _declare_for(self, statement: Stmt) -> None:
        for variable in statement.declares:
            if (
                variable.name in self.variables
                and NAME.findall(" ".join(statement.lines)).count(variable.name) > 1
            ):
                self.note("shadowed-initialiser")
            self.declare(variable)

    def note(self, name: str) -> None:
        """Record a feature or hazard that only the surroundings of a node reveal."""
        require(name in self.allowed)
        self.used.add(name)

    def slot(self, value: Expr, expected: Type, *, last: bool = False, argument: bool = False) -> None:
        """Check an expression whose position supplies its type; `last` if it ends the statement."""
        require(value.type == expected and (last or not value.spans_lines))
        require(argument or not value.is_argument_only)
        self.visit(value)

    def operand(self, value: Expr) -> Type:
        """Check an expression that must have its type by itself."""
        require(not value.needs_slot and value.type != VOID)
        self.slot(value, value.type)
        return value.type

    def folded(self, value: Expr, use: Stmt | None = None) -> None:
        """Check an expression that the compiler evaluates, whether or not the program gets to it."""
        self.constants_only().operand(value)
        self.always_run.append(use or value)

    def declare(self, variable: Variable) -> None:
        require(variable.name not in self.declared_here)
        if variable.name in self.variables:
            self.note("shadowing")
            if self.compile_time or self.unscoped:
                self.note("shadowing-without-scope" if self.unscoped else "const-shadowing")
        self.declared_here.add(variable.name)
        self.variables[variable.name] = variable

    def inner(self, **changes: Any) -> Scope:
        return replace(
            self, **{"variables": dict(self.variables), "declared_here": set(), "unscoped": False, **changes}
        )

    def constants_only(self) -> Scope:
        """The scope of code that runs while compiling."""
        constants = {name: variable for name, variable in self.variables.items() if name.startswith("§C")}
        return self.inner(variables=constants, compile_time=True)

    def block(self, block: Block, bound: Iterable[Variable] = (), **changes: Any) -> None:
        scope = self.inner(**changes)
        for variable in bound:
            scope.declare(variable)
        reachable = True
        for statement in block.statements:
            if reachable:
                scope.visit(statement)
            else:
                self.faults.append(statement)
            reachable = reachable and not statement.exits
