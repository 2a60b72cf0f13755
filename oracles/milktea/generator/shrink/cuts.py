"""Cuts any set of parts out of a program at once. What is kept inside a part that goes takes its place.

So one cut unwraps a block or an operand, or moves a function's body into `main`, and the cuts of a whole
subtree delete it. No cut changes what another means.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count

from phasediff_oracles.milktea.generator.repair import Valid, constant
from phasediff_oracles.milktea.generator.shrink.details import member_names, without_members
from phasediff_oracles.milktea.generator.tree.declarations import Alias, TypeDeclaration
from phasediff_oracles.milktea.generator.tree.matching import Arm
from phasediff_oracles.milktea.generator.tree.nodes import Declaration, Expr, Stmt, Variable, walk
from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, rewrite
from phasediff_oracles.milktea.generator.tree.program import Program, Spelling
from phasediff_oracles.milktea.generator.tree.statements import Do, Jump, Let, Return
from phasediff_oracles.milktea.generator.tree.types import VOID, Type

# A part of the tree, a member's name, or a key of _PLAIN_LAYOUT.
Cut = Part | str
_PLAIN_LAYOUT: dict[str, object] = {"modules": (), "main_first": False, "named_lengths": False}


def possible_cuts(program: Program) -> list[Cut]:
    """Those of one subtree are next to each other."""
    parts = (part for part in dict.fromkeys(walk(program)) if _can_go(part))
    return [*member_names(program), *parts, *(key for key in _PLAIN_LAYOUT if getattr(program, key))]


def _can_go(part: Part) -> bool:
    """The others go with what holds them, or when nothing names them."""
    if isinstance(part, Expr):
        return len(walk(part)) > 1 or part.has_effects
    if isinstance(part, Declaration):
        return not isinstance(part, TypeDeclaration | Alias) and part.name != "main"
    return isinstance(part, Stmt | Arm | Spelling) and not isinstance(part, Return | Jump)


def without(valid: Valid, cuts: Collection[Cut]) -> Program:
    """The result needs repair: it may use what is gone."""
    cutter = _Cutter(valid, cuts)
    program = rewrite(valid.program, cutter.change, skip=Type)
    homeless = cutter.statements(cutter.homeless[valid.program])
    program = program.with_main((*homeless, *program.main_body.statements))
    program = program.but(**{key: plain for key, plain in _PLAIN_LAYOUT.items() if key in cuts}).pruned()
    members = {name for name in member_names(program) if name in cuts}
    return rewrite(program, partial(without_members, members)) if members else program


class _Cutter:
    def __init__(self, valid: Valid, cuts: Collection[Cut]) -> None:
        self._values, self._cuts = valid.values, cuts
        self._numbers = count(valid.program.unused_number)
        # For each part, the outermost of what is kept in it; and those of them that it has no place for.
        self._kept: dict[Part, list[Part]] = {}
        self.homeless: dict[Part, list[Part]] = {}

    def change(self, old: Part, new: Part) -> Part | tuple[Part, ...]:
        kept = [each for child in old.children for each in self._kept.get(child, ())]
        homeless = [each for child in old.children for each in self.homeless.get(child, ())]
        result: Part | tuple[Part, ...] = new
        if isinstance(new, Stmt):
            result = (*self.statements(kept),) if old in self._cuts else (*self.statements(homeless), new)
            kept, homeless = [*result] if _can_go(old) else kept, []
        elif old not in self._cuts:
            kept = [*homeless, new] if isinstance(old, Expr) and _can_go(old) else kept
        elif isinstance(old, Expr):
            with suppress(Undefined):
                heirs = [each for each in kept if isinstance(each, Expr) and each.type == old.type]
                result = heirs[0] if heirs else constant(old.type, self._values.get(old))
                homeless = [each for each in kept if each is not result]
        else:
            result, homeless = (), kept
        self._kept[old], self.homeless[old] = kept, homeless
        return result

    def statements(self, parts: Iterable[Part]) -> Iterator[Stmt]:
        for part in parts:
            if isinstance(part, Stmt):
                yield part
            elif isinstance(part, Expr) and part.type == VOID:
                yield Do(part)
            elif isinstance(part, Expr):
                yield Let(Variable(f"§v{next(self._numbers)}", part.type), part, annotated=part.needs_slot)
