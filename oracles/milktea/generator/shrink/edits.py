"""What the passes share: making an edit, and telling whether it helped."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from phasediff_oracles.milktea.generator.choices import Item
from phasediff_oracles.milktea.generator.repair import Valid
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, find
from phasediff_oracles.milktea.generator.tree.parts import AnyPart, Part, rewrite
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.types import Type

Edit = Callable[[], Program]
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|\S')


def size(valid: Valid, text: str) -> tuple[int, int, int, int, str]:
    """Every step of shrinking lowers this, so shrinking ends."""
    lines = sum(1 for line in text.split("\n") if line)
    weight = 4 * lines + len(_TOKEN.findall(text))
    return weight, len(valid.features), len(valid.program.spellings), len(text), text


def replacing(program: Program, replacements: Mapping[Part, Part | tuple[Part, ...]]) -> Program:
    return rewrite(program, lambda old, new: replacements.get(old, new), skip=Type)


def replacement(program: Program, old: Part, new: Part | tuple[Part, ...]) -> Edit:
    return partial(replacing, program, {old: new})


def removal(program: Program, parts: Iterable[Part]) -> Edit:
    return partial(replacing, program, dict.fromkeys(parts, ()))


def halves(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """The whole, then its halves, then its quarters and so on, from the end."""
    length = len(items)
    while length:
        yield from (items[max(0, stop - length) : stop] for stop in range(len(items), 0, -length))
        length = (length + 1) // 2 if length > 1 else 0


def from_main(program: Program, kind: type[AnyPart]) -> list[AnyPart]:
    return [part for declaration in program.declarations[::-1] for part in find(declaration, kind)]


def own_expressions(part: Part) -> Iterator[Expr]:
    """The expressions of a statement, outside any block in it."""
    for child in part.children:
        if isinstance(child, Expr):
            yield child
        if not isinstance(child, Block | Type):
            yield from own_expressions(child)
