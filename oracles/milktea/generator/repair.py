"""Turns a tree that is nearly right into a valid program with a known result.

The builders and the shrinker need not avoid overflow, dangling pointers or a use of a deleted variable.
Whatever the checker or the evaluator objects to is replaced by something harmless, until neither does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from phasediff_oracles.milktea.generator.hazards.invalid_c import types_without_locals
from phasediff_oracles.milktea.generator.hazards.registry import folding_hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral
from phasediff_oracles.milktea.generator.tree.literals import (
    EnumMember,
    Null,
    Number,
    Text,
    Truth,
    is_constant,
)
from phasediff_oracles.milktea.generator.tree.machine import Machine, TooLong
from phasediff_oracles.milktea.generator.tree.matching import MakeVariant
from phasediff_oracles.milktea.generator.tree.nodes import (
    Declaration,
    Expr,
    Init,
    Node,
    Stmt,
    Variable,
    walk,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Implicit, Unary
from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, Value, expect, require, rewrite
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let
from phasediff_oracles.milktea.generator.tree.types import Type
from phasediff_oracles.milktea.generator.usage import uses

_MAX_ROUNDS = 12
_PLAINER_LAYOUTS: tuple[dict[str, object], ...] = (
    {"modules": ()},
    {"main_first": False},
    {"spellings": ()},
    {"named_lengths": False},
    {"modules": (), "main_first": False, "spellings": (), "named_lengths": False},
)


@dataclass(frozen=True)
class Valid:
    """A program that is well typed, ends, and does nothing undefined."""

    program: Program
    output: bytes
    features: frozenset[str]
    # What each expression gave the first time it ran.
    values: Mapping[Expr, Value]


def repaired(
    program: Program, allowed: frozenset[str], values: Mapping[Expr, Value] | None = None
) -> Valid | None:
    """None if it cannot be mended. An expression that must go is replaced by its entry in `values`."""
    try:
        return _repaired(program, allowed, values or {})
    except (TooLong, Undefined):
        return None


def _repaired(program: Program, allowed: frozenset[str], values: Mapping[Expr, Value]) -> Valid:
    for _ in range(_MAX_ROUNDS):
        require("main" in program.by_key)
        program = program.pruned()
        scope = program.checked(allowed)
        faults = scope.faults or list(_forbidden(program, allowed))
        if not faults and not uses(program) <= allowed:
            program = _without_global_hazards(program, allowed)
            continue
        if not faults:
            machine = Machine(program.by_key, allowed, _stand_in, folding_hazard.found_in)
            status = program.run(machine, scope.always_run)
            faults = machine.faults or list(_untried_arithmetic(program, machine))
            if not faults:
                features = uses(program) | scope.used | machine.used
                require(status == 0 and features <= allowed and program.is_closed)
                return Valid(program, bytes(machine.output), features, machine.first_values)
        program = mended(program, set(faults), values)
    raise Undefined


def _without_global_hazards(program: Program, allowed: frozenset[str]) -> Program:
    """Mend what no single node is to blame for."""
    if "undeclared-c-type" in uses(program) - allowed:
        missing = enumerate(types_without_locals(program), program.unused_number)
        literals = (Let(Variable(f"§v{number}", each), constant(each)) for number, each in missing)
        return program.with_main((*literals, *program.main_body.statements))
    plainer = (program.but(**changes) for changes in _PLAINER_LAYOUTS)
    return expect(next((each for each in plainer if uses(each) <= allowed), None), Program)


def _forbidden(part: Part, allowed: frozenset[str]) -> Iterator[Node]:
    """The innermost nodes that use what is not allowed."""
    if not uses(part) <= allowed and not isinstance(part, Type):
        inner = [node for child in part.children for node in _forbidden(child, allowed)]
        yield from inner or ([part] if isinstance(part, Node) else [])


def _untried_arithmetic(program: Program, machine: Machine) -> Iterator[Node]:
    """A compiler may work out a zero divisor or an overflow, and refuse it, in code that never runs."""
    for node in walk(program):
        if isinstance(node, Binary | Assign) and node.symbol in ("/", "%"):
            divisor = node.right if isinstance(node, Binary) else node.value
            if not isinstance(divisor, Number) and divisor not in machine.first_values:
                yield node
        elif isinstance(node, Unary) and node.symbol == "-" and isinstance(node.type, types.Integer):
            is_tried = node in machine.first_values
            if not is_tried and is_constant(node.operand):
                yield node


def _stand_in(expression: Expr, value: Value = None) -> Expr:
    fallback = expression.fallback()
    if isinstance(fallback, Expr):
        return fallback
    plain = constant(expression.type, value)
    if str(plain) == str(expression):
        plain = constant(expression.type)
        require(str(plain) != str(expression))
    return plain


def mended(program: Program, faults: set[Node], values: Mapping[Expr, Value]) -> Program:
    """With something harmless in place of each fault. The result may need repair in turn."""
    # An expression that nothing can stand in for takes the node around it along.
    lost: set[int] = set()

    def mend(old: Part, new: Part) -> Part | tuple[Part, ...]:
        holds_lost = bool(lost) and any(id(child) in lost for child in old.children)
        if old not in faults and not holds_lost:
            return new
        if isinstance(new, Stmt | Declaration):
            return (not holds_lost and new.fallback()) or ()
        if isinstance(new, Expr) and isinstance(old, Expr):
            with suppress(Undefined):
                return constant(new.type) if holds_lost else _stand_in(new, values.get(old))
        lost.add(id(old))
        return new

    return rewrite(program, mend, skip=Type)


def constant(subject: Type, value: Value = None) -> Expr:
    """A literal of this type: for `value` if it is one of the type's, or else the plainest there is."""
    match subject:
        case types.Integer():
            return Number(subject, subject.wrap(value) if type(value) is int else 0)
        case types.Char():
            return Number(subject, value % 128 if type(value) is int else 0)
        case types.Float():
            return Number(subject, value if isinstance(value, float) else 0.0)
        case types.Bool():
            return Truth(subject, value is True)
        case types.Str():
            return Text(subject, value if isinstance(value, bytes) else b"")
        case types.Enum() if subject.enumerators:
            matching = [member for member in subject.enumerators if member.value == value]
            return EnumMember(subject, (matching or subject.enumerators)[0].name)
        case types.Nullable():
            return Null(subject) if value is None else Implicit(subject, constant(subject.base, value))
        case types.Variant() if subject.cases:
            known = type(value) is tuple and len(value) == 2 and value[0] in subject.payloads
            case, payload = value if known else (subject.cases[0].name, None)
            require(known or not subject.cases[0].is_recursive)
            return MakeVariant(subject, case, _inits(subject.payloads[case], payload))
        case types.Sequence():
            items = (constant(subject.element, _part(value, at)) for at in range(subject.length))
            return ArrayLiteral(subject, tuple(items))
        case types.Tuple():
            return TupleLiteral(subject, tuple(init.value for init in _inits(subject.members, value)))
        case types.Record():
            inits = _inits(subject.members, value)
            return Construct(subject, inits[:1] if isinstance(subject, types.Union) else inits)
    raise Undefined


def _part(value: Value, key: str | int) -> Value:
    return value.get(key) if isinstance(value, dict) else None


def _inits(members: Mapping[str, Type], value: Value) -> tuple[Init, ...]:
    return tuple(Init(name, constant(member, _part(value, name))) for name, member in members.items())
