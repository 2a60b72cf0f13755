"""Makes a finished program async or parallel.

mtc would download libuv to build the result. So it has `start` in place of `main`, and like any file with no
`main` it goes through every phase but `run`, wherever it is saved.
"""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from phasediff.config.sample import Runs, Sample
from phasediff_oracles.milktea.generator.hazards.registry import async_hazard, parallel_hazard
from phasediff_oracles.milktea.generator.printer import print_program
from phasediff_oracles.milktea.generator.repair import Valid, mended, repaired
from phasediff_oracles.milktea.generator.samples import tree_of
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Index
from phasediff_oracles.milktea.generator.tree.concurrency import (
    AsyncFunction,
    Await,
    Detached,
    ParallelBlock,
    ParallelFor,
)
from phasediff_oracles.milktea.generator.tree.containers import Open
from phasediff_oracles.milktea.generator.tree.control import Defer, ForRange, If, LetElse, Propagate, While
from phasediff_oracles.milktea.generator.tree.functions import THIS, Call, Closure, Function
from phasediff_oracles.milktea.generator.tree.literals import Number, Var
from phasediff_oracles.milktea.generator.tree.matching import Match, MatchExpr
from phasediff_oracles.milktea.generator.tree.nodes import (
    Block,
    Expr,
    Init,
    Node,
    Stmt,
    Variable,
    contains,
    find,
    walk,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Conditional, Unary
from phasediff_oracles.milktea.generator.tree.output import Interpolation
from phasediff_oracles.milktea.generator.tree.parts import NAME, Part, rewrite
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor
from phasediff_oracles.milktea.generator.tree.statements import Assert, Assign, Do, Jump, Let, Return
from phasediff_oracles.milktea.generator.tree.types import INT, Type

_ENTRY = "start"
# The operands that may be passed through an async function and awaited.
_AWAITABLE: dict[type, str] = {
    Let: "value",
    LetElse: "value",
    Assign: "value",
    Return: "value",
    Init: "value",
    If: "condition",
    While: "condition",
    ForRange: "stop",
    Match: "subject",
    MatchExpr: "subject",
    Binary: "right",
    Unary: "operand",
    Cast: "operand",
    Conditional: "then",
    Index: "index",
    Interpolation: "value",
}
_STAYING = Jump, Return, Propagate, Defer, Open


def concurrent(sample: Sample, seed: int, enabled: frozenset[str]) -> Sample | None:
    valid, styles = tree_of(sample), sorted(enabled & {"async", "parallel"})
    if not (valid and styles):
        return None
    chance = random.Random(seed)
    style = chance.choice(styles)
    # Threads may print in any order, so nothing is known of a parallel program's output.
    expected = None
    if style == "parallel":
        program = _parallel(valid.program.but(modules=()), enabled, chance)
    elif valid := _without_hazards(valid, enabled):
        program, expected = _asynchronous(valid.program.but(modules=()), enabled, chance), Runs(valid.output)
    else:
        return None
    renamed = (each.but(name=_ENTRY) if each.name == "main" else each for each in program.declarations)
    files = print_program(program.but(declarations=tuple(renamed)))
    return replace(
        sample, files=files, expected=expected, features=valid.features | {style}, safe_to_run=False
    )


def _plain_functions(program: Program) -> list[Function]:
    """Those that nothing calls while compiling or through an interface."""
    functions = (each for each in program.declarations if isinstance(each, Function))
    return [each for each in functions if not (each.const or each.interface)]


def _without_hazards(valid: Valid, enabled: frozenset[str]) -> Valid | None:
    """Mending one hazard can bring in another, but each round leaves less."""
    nodes = (node for function in _plain_functions(valid.program) for node in find(function.body, Node))
    faults = {node for node in nodes if not enabled.issuperset(async_hazard.found_in(node))}
    if not faults:
        return valid
    rest = repaired(mended(valid.program, faults, valid.values), enabled | valid.features)
    is_smaller = rest and len(walk(rest.program)) < len(walk(valid.program))
    return _without_hazards(rest, enabled) if rest and is_smaller else None


def _asynchronous(program: Program, enabled: frozenset[str], chance: random.Random) -> Program:
    """Functions get async twins. Each task is awaited as soon as it is made, so the meaning stays."""
    # Chosen by kind and not by place, so that a smaller program is changed in the same way.
    share = chance.uniform(0.05, 0.6)
    operands = {kind: name for kind, name in _AWAITABLE.items() if chance.random() < share}
    numbers, plain = count(program.unused_number), _plain_functions(program)
    twins = {each.name: f"{each.name[:2]}{next(numbers)}" for each in plain if each.name != "main"}
    echoes: dict[Type, AsyncFunction] = {}

    def echoed(value: Expr) -> Expr:
        if value.type not in echoes:
            taken = Variable(f"§p{next(numbers)}", value.type)
            body = Block((Return(Var(taken.type, taken.name)),))
            echoes[value.type] = AsyncFunction(f"§f{next(numbers)}", (taken,), taken.type, body)
        return Await(value.type, Call(value.type, echoes[value.type].name, (Init("", value),)))

    def awaiting(old: Part, new: Part) -> Part:
        if (name := operands.get(type(new))) and _can_be_echoed(new, getattr(new, name)):
            new = new.but(**{name: echoed(getattr(new, name))})
        if isinstance(new, Call) and new.name in twins:
            new = Await(new.type, new.but(name=twins[new.name]))
        return new if enabled.issuperset(async_hazard.found_in(new)) and _may_await(old) else old

    def twin(function: Function) -> AsyncFunction:
        fields = {name: getattr(function, name) for name in function.field_names}
        body = rewrite(function.body, awaiting, skip=(Type, Closure))
        return AsyncFunction(**fields).but(name=twins.get(function.name, "main"), body=body)

    made = [twin(each) for each in plain]
    return program.but(declarations=(*program.declarations[:-1], *echoes.values(), *made)).pruned()


def _may_await(part: Part) -> bool:
    """What the compiler works out may not."""
    match part:
        case If(inline=True) | Match(inline=True) | Assert(static=True) | InlineFor():
            return False
    return True


def _can_be_echoed(holder: Part, operand: Expr | None) -> bool:
    if operand is None or operand.spans_lines or operand.is_argument_only:
        return False
    is_lane = isinstance(holder, Index) and isinstance(holder.base.type, types.Simd)
    storable = types.Scalar | types.Enum | types.Struct | types.Variant | types.Nullable
    return isinstance(operand.type, storable) and not operand.type.is_generic and not is_lane


def _parallel(program: Program, enabled: frozenset[str], chance: random.Random) -> Program:
    """Loops, calls and neighbours that share no variable go to other threads."""
    numbers = count(program.unused_number)
    wraps_in_loops = chance.random() < 0.5

    def can_move(statement: Stmt) -> bool:
        borrows = any(types.is_ref(each.type) or each.name == THIS for each in find(statement, Var))
        hazards = {name for part in walk(statement) for name in parallel_hazard.found_in(part)}
        return not (statement.declares or contains(statement, *_STAYING) or borrows) and hazards <= enabled

    def moved(group: list[Stmt]) -> Stmt:
        match group:
            case [_, _, *_]:
                return ParallelBlock(Block(tuple(group)))
            case [ForRange() as loop]:
                return ParallelFor(loop)
            case [Do(call=Call(receiver=None, owner=None) as call)] if not contains(call, Var):
                return Detached(f"§v{next(numbers)}", call)
        counter = Variable(f"§v{next(numbers)}", INT)
        once = ForRange(counter, Number(INT, 0), Number(INT, 1), Block(tuple(group)))
        return ParallelFor(once) if wraps_in_loops else group[0]

    def spread(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(spread, value))
        if not isinstance(value, Part) or isinstance(value, Expr | Type):
            return value
        if not isinstance(value, Block):
            return value.but(**{name: spread(getattr(value, name)) for name in value.field_names})
        made: list[Stmt] = []
        for is_movable, run in groupby(value.statements, can_move):
            neighbours = list(run)
            made += map(moved, _independent(neighbours)) if is_movable else map(spread, neighbours)
        return Block(tuple(made))

    plain = _plain_functions(program)
    return program.but(
        declarations=tuple(spread(each) if each in plain else each for each in program.declarations)
    )


def _independent(statements: Iterable[Stmt]) -> list[list[Stmt]]:
    """Splits them into runs of simple statements in which no two name the same variable."""
    groups: list[list[Stmt]] = []
    taken: set[str] | None = None
    for statement in statements:
        names = {name for name in NAME.findall(statement.lines[0]) if name[1] in "bgpv"}
        is_simple = isinstance(statement, Assign | Do) and len(statement.lines) == 1 and bool(names)
        if is_simple and taken is not None and taken.isdisjoint(names):
            groups[-1].append(statement)
            taken |= names
        else:
            groups.append([statement])
            taken = names if is_simple else None
    return groups
