"""Passes over members, types and notation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from phasediff_oracles.milktea.generator.repair import Valid
from phasediff_oracles.milktea.generator.shrink.edits import Edit, from_main, own_expressions, replacement
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Index,
    Member,
    TupleLiteral,
)
from phasediff_oracles.milktea.generator.tree.control import If, LetElse
from phasediff_oracles.milktea.generator.tree.declarations import Global, TypeDeclaration
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text
from phasediff_oracles.milktea.generator.tree.matching import (
    Arm,
    CasePattern,
    FieldPattern,
    MakeVariant,
    Match,
    ValuePattern,
)
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Variable, walk
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Implicit
from phasediff_oracles.milktea.generator.tree.output import Interpolation
from phasediff_oracles.milktea.generator.tree.parts import Part, rewrite
from phasediff_oracles.milktea.generator.tree.pointers import Deref, SpanOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let
from phasediff_oracles.milktea.generator.tree.types import INT, VOID, Type

_MEMBERS = types.Field | types.Case | types.Enumerator | types.Requirement | Init | FieldPattern


def drop_members(valid: Valid) -> Iterator[Edit]:
    """Drop a field, case, member, method or parameter, wherever it is named."""
    for name in member_names(valid.program):
        yield partial(rewrite, valid.program, partial(without_members, {name}))


def member_names(program: Program) -> list[str]:
    return sorted({name for each in program.declarations for name in each.mentions if name[1] in "xcemp"})


def without_members(names: set[str], old: Part, new: Part) -> Part | tuple[Part, ...]:
    match new:
        case Arm(patterns=(CasePattern(case=case),) | (ValuePattern(value=EnumMember(member=case)),)) if (
            case in names
        ):
            return ()
        case Function():
            kept = tuple(parameter for parameter in new.parameters if parameter.name not in names)
            return () if new.name in names else new.but(parameters=kept)
    return () if isinstance(new, _MEMBERS) and new.name in names else new


def simplify_types(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    used = dict.fromkeys(
        child for part in walk(program) for child in part.children if isinstance(child, Type)
    )
    inner = dict.fromkeys(
        each for outer in used for each in (outer, *outer.contents, *outer.children) if isinstance(each, Type)
    )
    for old in sorted(inner, key=lambda each: -len(each.contents)):
        if old not in (INT, VOID, HANDLE) and not isinstance(
            old, types.Interface | types.Itself | types.Parameter
        ):
            for new in dict.fromkeys(_simpler_types(old)):
                yield partial(rewrite, program, partial(_retyped, old, new))


def _simpler_types(subject: Type) -> Iterator[Type]:
    yield INT
    yield from (held for held in subject.stored() if not held.holds(types.Itself))
    match subject:
        case types.Integer():
            yield from (types.LONG, types.UINT, types.UBYTE, types.ULONG)
        case types.Float():
            yield types.FLOAT
        case types.Array(length=length) if length > 1:
            yield from (subject.but(length=1), subject.but(length=length - 1))
        case types.Tuple(items=(_, _, _)):
            yield subject.but(items=subject.items[:2])
        case types.Vector():
            yield types.Vector(INT, 2)
        case types.Struct() if subject.packed or subject.alignment:
            yield subject.but(packed=False, alignment=0)
        case types.Enum():
            members = tuple(member.but(value=value) for value, member in enumerate(subject.enumerators))
            yield subject.but(enumerators=members, backing=INT, is_flags=False)
        case types.Signature():
            yield from (subject.but(parameters=()), subject.but(result=VOID))


def _retyped(old_type: Type, new_type: Type, old: Part, new: Part) -> Part | tuple[Part, ...]:
    if isinstance(old, Type):
        return new_type if old == old_type and type(old) is type(old_type) else new
    match new:
        case TypeDeclaration() if not (
            isinstance(new.declared, types.Named) and new.declared.name == new.name
        ):
            return ()
        case Cast() | Implicit() if new.operand.type == new.type:
            return new.operand
        # Where a type gave way to the one inside it, so do its values and the paths into them.
        case Member() | Index() if new.base.type == new.type:
            return new.base
        case Construct() | ArrayLiteral() | TupleLiteral() | MakeVariant() if (
            isinstance(old, Expr) and old.type == old_type and type(new_type) is not type(old_type)
        ):
            return next((each for each in own_expressions(new) if each.type == new_type), new)
        case Closure(type=types.Signature(parameters=())):
            return new.but(parameters=())
        case Invoke(callee=Expr(type=types.Signature(parameters=()))):
            return new.but(arguments=())
    return new


# For each way of writing the same thing, the plainest.
_PLAIN: dict[type, list[dict[str, object]]] = {
    Block: [{"on_one_line": False}],
    Variable: [{"alias": ""}, {"mutable": False}],
    Let: [{"annotated": False}, {"value": None, "annotated": True}],
    LetElse: [{"error": None}],
    Assign: [{"symbol": ""}, {"symbol": "+"}],
    Binary: [{"symbol": "+"}, {"symbol": "<"}, {"symbol": "=="}],
    Number: [{"notation": "decimal"}, {"suffixed": False}, {"bare": False}],
    Text: [{"notation": "quoted"}],
    If: [{"otherwise": None}, {"inline": False}],
    Match: [{"keyword": "match"}],
    CasePattern: [{"binding": ""}],
    Call: [{"by_name": False}, {"infers_types": True}],
    Function: [{"const": False}, {"nested": False}, {"defaults": ()}, {"kind": ""}, {"result": VOID}],
    Global: [{"value": None}],
    Deref: [{"notation": "read"}],
    SpanOf: [{"notation": "method"}],
    Interpolation: [{"before": b""}, {"specifier": ""}],
}


def plain_forms(valid: Valid) -> Iterator[Edit]:
    for part in from_main(valid.program, Part):
        for changes in _PLAIN.get(type(part), ()):
            if any(getattr(part, name) != plain for name, plain in changes.items()):
                yield replacement(valid.program, part, part.but(**changes))
        if isinstance(part, Text):
            letters = part.value.decode()
            for at in range(len(letters)):
                yield replacement(
                    valid.program, part, part.but(value=(letters[:at] + letters[at + 1 :]).encode())
                )
        if isinstance(part, Number) and isinstance(part.value, int):
            for value in (2, -1, abs(part.value), part.value // 2):
                yield replacement(valid.program, part, part.but(value=value))
