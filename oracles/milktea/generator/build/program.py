"""Builds one whole program."""

from __future__ import annotations

from contextlib import suppress

# Importing these registers their rules.
from phasediff_oracles.milktea.generator.build import (  # noqa: F401
    bridges,
    calls,
    compile_time,
    containers,
    data,
    flow,
    indirect,
    memory,
    nesting,
    scalars,
)
from phasediff_oracles.milktea.generator.build.builder import Builder, statement
from phasediff_oracles.milktea.generator.build.names import spellings
from phasediff_oracles.milktea.generator.build.observing import observe_variables
from phasediff_oracles.milktea.generator.build.tours import tour
from phasediff_oracles.milktea.generator.choices import Choices
from phasediff_oracles.milktea.generator.repair import Valid, repaired
from phasediff_oracles.milktea.generator.tree.bridges import Event
from phasediff_oracles.milktea.generator.tree.functions import Function
from phasediff_oracles.milktea.generator.tree.idioms import Idiom
from phasediff_oracles.milktea.generator.tree.literals import Number
from phasediff_oracles.milktea.generator.tree.nodes import Block
from phasediff_oracles.milktea.generator.tree.parts import Undefined, require
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.statements import Return
from phasediff_oracles.milktea.generator.tree.types import INT

_SIZES = (0, *range(6, 20), *range(30, 80))
# The chance in a hundred that a turn in `main` goes to a tour.
_TOURING = (0, 10, 30, 70)
_ATTEMPTS = 5
_EMPTY_MAIN = Function("main", (), INT, Block((Return(Number(INT, 0)),)))
EMPTY = Valid(Program((_EMPTY_MAIN,)), b"", frozenset(), {})


def build(choices: Choices, enabled: frozenset[str], first_name: int = 0) -> Valid:
    """Its names are numbered from `first_name`."""
    for _ in range(_ATTEMPTS):
        if valid := repaired(_draft(Builder(choices, enabled, first_name)), enabled):
            return valid
    return EMPTY


def _draft(builder: Builder) -> Program:
    builder.budget = builder.pick(_SIZES)

    touring = builder.pick(_TOURING)

    def fill() -> None:
        while builder.budget > 0 and not builder.is_spent:
            builder.budget -= 1
            with suppress(Undefined):
                if builder.chance(touring):
                    tour(builder)
                    continue
                made = builder.apply(statement)
                require(not made.exits)
                builder.emit(made, *made.declares)
                builder.budget += 1
                if builder.chance(50):
                    observe_variables(builder, made.declares)

    def finish() -> None:
        changeable = [variable for variable in builder.visible() if variable.mutable]
        for first in range(0, len(changeable), 3):
            observe_variables(builder, changeable[first : first + 3])
        builder.emit(Return(Number(INT, 0)))

    statements = builder.block(0, start=fill, finish=finish, result=INT, in_main=True)
    main = _EMPTY_MAIN.but(body=statements.but(on_one_line=False))
    program = Program((*builder.declarations, main)).pruned()
    # An event is emitted only by its own module, and an idiom's helpers are not public.
    movable = [each.name for each in program.declarations[:-1] if each.key == each.name]
    if any(isinstance(each, Event | Idiom) for each in program.declarations):
        movable = []
    count = builder.between(1, 2) if movable and builder.maybe("modules", 40) else 0
    return program.but(
        spellings=spellings(builder, program),
        modules=tuple(builder.pick(movable) for _ in range(count)),
        main_first=builder.maybe("forward-references", 25),
        named_lengths=builder.maybe("named-lengths", 25),
    )
