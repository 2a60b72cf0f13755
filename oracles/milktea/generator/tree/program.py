"""A whole program, and checking and running it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.declarations import Stored
from phasediff_oracles.milktea.generator.tree.functions import Function
from phasediff_oracles.milktea.generator.tree.machine import Cell, Machine, Place
from phasediff_oracles.milktea.generator.tree.nodes import Block, Declaration, Expr, Stmt
from phasediff_oracles.milktea.generator.tree.parts import NAME, Part, Undefined, Value, expect
from phasediff_oracles.milktea.generator.tree.scope import Scope


class Spelling(Part):
    """An awkward name in place of a plain one. Its text may be made of other names."""

    name: str
    text: str
    needs: str

    def marks(self) -> Iterable[str]:
        return (self.needs,)


class Program(Part):
    # Each comes after the constants that it uses, and `main` is last.
    declarations: tuple[Declaration, ...]
    spellings: tuple[Spelling, ...] = ()
    # For each extra module, a declaration that moves there with all it needs.
    modules: tuple[str, ...] = ()
    main_first: bool = False
    # Whether the lengths of arrays are written as constants.
    named_lengths: bool = False

    def marks(self) -> Iterable[str]:
        if self.modules:
            yield "modules"
        if self.main_first:
            yield "forward-references"
        if self.named_lengths:
            yield "named-lengths"

    @cached_property
    def by_key(self) -> dict[str, Declaration]:
        return {declaration.key: declaration for declaration in self.declarations}

    @cached_property
    def homes(self) -> dict[Declaration, int]:
        """The number of the module that holds each declaration outside the entry file."""
        found: dict[Declaration, int] = {}
        for module, root in enumerate(self.modules):
            for declaration in self.needed_by(root, every_method=True):
                found.setdefault(declaration, module)
        return found

    @cached_property
    def imported(self) -> set[str]:
        return {declaration.key for declaration in self.homes}

    @cached_property
    def unused_number(self) -> int:
        """No name has this serial number or a higher one."""
        return 1 + max((int(name[2:]) for each in self.declarations for name in each.mentions), default=0)

    @property
    def main_body(self) -> Block:
        return expect(self.by_key["main"], Function).body

    def with_main(self, statements: Iterable[Stmt]) -> Program:
        *others, main = self.declarations
        return self.but(declarations=(*others, main.but(body=Block(tuple(statements)))))

    def needed_by(self, name: str, *, every_method: bool = False) -> list[Declaration]:
        """A declaration and all that it names, directly or not."""
        names, waiting = {name}, self.declarations
        while True:
            ready = [each for each in waiting if _is_wanted(each, names, every_method)]
            if not ready:
                return [each for each in self.declarations if each not in waiting]
            waiting = tuple(each for each in waiting if each not in ready)
            names.update(*(each.mentions for each in ready))

    def pruned(self) -> Program:
        """Without anything that `main` does not need."""
        kept = self.needed_by("main")
        names = set[str]().union(*(declaration.mentions for declaration in kept))
        return self.but(
            declarations=tuple(kept),
            spellings=tuple(
                each for each in self.spellings if names >= {each.name, *NAME.findall(each.text)}
            ),
            modules=tuple(name for name in self.modules if name in names),
            main_first=self.main_first and len(kept) > 1,
            named_lengths=self.named_lengths and any(types.LENGTH in each.text for each in kept),
        )

    @property
    def is_closed(self) -> bool:
        """Whether every type that it names is declared."""
        return all(
            name in self.by_key or name in each.generics
            for each in self.declarations
            for name in each.mentions
            if name[1] in "AEISTUV"
        )

    def checked(self, allowed: frozenset[str]) -> Scope:
        scope = Scope(self.by_key, allowed)
        scope.variables = {each.name: each.variable for each in self.declarations if isinstance(each, Stored)}
        for declaration in self.declarations:
            if self.by_key[declaration.key] is declaration:
                scope.visit(declaration)
            else:
                scope.faults.append(declaration)
        return scope

    def run(self, machine: Machine, always_run: Iterable[Expr | Stmt]) -> Value:
        """The result of `main`."""
        for declaration in self.declarations:
            if isinstance(declaration, Stored):
                try:
                    machine.globals[declaration.name] = Place(Cell(declaration.initial_value(machine)))
                except Undefined:
                    machine.faults.append(declaration)
        for node in always_run:
            if isinstance(node, Expr):
                machine.fold(node)
            else:
                machine.block(Block((node,)))
        return machine.call(self.main_body, {}, {})


def _is_wanted(declaration: Declaration, names: set[str], every_method: bool) -> bool:
    if isinstance(declaration, Function) and isinstance(declaration.owner, types.Named):
        return declaration.owner.name in names and (every_method or declaration.name in names)
    return declaration.name in names
