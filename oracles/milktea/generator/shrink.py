"""Edits that make a program smaller. They may change its meaning: each result is repaired and run again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from phasediff_oracles.milktea.generator.choices import Item
from phasediff_oracles.milktea.generator.repair import Valid, constant
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Index,
    Member,
    TupleLiteral,
)
from phasediff_oracles.milktea.generator.tree.control import If, LetElse
from phasediff_oracles.milktea.generator.tree.declarations import (
    Alias,
    Const,
    ConstBlock,
    Global,
    TypeDeclaration,
)
from phasediff_oracles.milktea.generator.tree.functions import (
    THIS,
    Call,
    Closure,
    Function,
    Invoke,
    method_key,
)
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Truth, Var
from phasediff_oracles.milktea.generator.tree.matching import (
    Arm,
    CasePattern,
    FieldPattern,
    MakeVariant,
    Match,
    Pattern,
    ValuePattern,
)
from phasediff_oracles.milktea.generator.tree.nodes import (
    Block,
    Declaration,
    Expr,
    Init,
    Node,
    Stmt,
    Variable,
    find,
    walk,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Implicit
from phasediff_oracles.milktea.generator.tree.output import Interpolation, Show, is_printable
from phasediff_oracles.milktea.generator.tree.parts import AnyPart, Part, Undefined, rewrite
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref, SpanOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Assign, Do, Let, Return
from phasediff_oracles.milktea.generator.tree.types import INT, VOID, Type

Edit = Callable[[], Program]
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|\S')


def size(valid: Valid, text: str) -> tuple[int, int, int, int, str]:
    """Every step of shrinking lowers this, so shrinking ends."""
    lines = sum(1 for line in text.split("\n") if line)
    weight = 4 * lines + len(_TOKEN.findall(text))
    return weight, len(valid.features), len(valid.program.spellings), len(text), text


def _replacing(program: Program, replacements: Mapping[Part, Part | tuple[Part, ...]]) -> Program:
    return rewrite(program, lambda old, new: replacements.get(old, new), skip=Type)


def _replace(program: Program, old: Part, new: Part | tuple[Part, ...]) -> Edit:
    return partial(_replacing, program, {old: new})


def _drop(program: Program, parts: Iterable[Part]) -> Edit:
    return partial(_replacing, program, dict.fromkeys(parts, ()))


def _halves(items: Sequence[Item], smallest: int = 1) -> Iterator[Sequence[Item]]:
    """The whole, then its halves, then its quarters and so on, from the end."""
    length = len(items)
    while length >= smallest:
        yield from (items[max(0, stop - length) : stop] for stop in range(len(items), 0, -length))
        length = (length + 1) // 2 if length > 1 else 0


def _from_main(program: Program, kind: type[AnyPart]) -> list[AnyPart]:
    return [part for declaration in program.declarations[::-1] for part in find(declaration, kind)]


def _plain_layout(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    yield partial(program.but, spellings=(), modules=(), main_first=False)
    yield partial(program.but, modules=())
    yield partial(program.but, main_first=False)
    for module in program.modules:
        yield partial(program.but, modules=(module,))
    for spellings in _halves(program.spellings):
        yield _drop(program, spellings)


def _drop_statements(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for block in _from_main(program, Block):
        droppable = block.statements[:-1] if block.exits else block.statements
        for statements in _halves(droppable):
            yield _drop(program, statements)
        if block.exits:
            yield _drop(program, block.statements[-1:])


def _drop_declarations(valid: Valid) -> Iterator[Edit]:
    for declaration in valid.program.declarations[-2::-1]:
        if not isinstance(declaration, TypeDeclaration | Alias):
            yield _drop(valid.program, [declaration])


def _inner_blocks(part: Part) -> Iterator[Block]:
    for child in part.children:
        if isinstance(child, Block):
            yield child
        elif not isinstance(child, Type):
            yield from _inner_blocks(child)


def _unwrap_blocks(valid: Valid) -> Iterator[Edit]:
    for statement in _from_main(valid.program, Stmt):
        for block in _inner_blocks(statement):
            yield _replace(valid.program, statement, block.statements)


def _own_expressions(part: Part) -> Iterator[Expr]:
    """The expressions of a statement, outside any block in it."""
    for child in part.children:
        if isinstance(child, Expr):
            yield child
        if not isinstance(child, Block | Type):
            yield from _own_expressions(child)


def _alone(program: Program, value: Expr) -> Iterator[Stmt]:
    """The plainest statements that hold this expression."""
    if value.type == VOID:
        yield Do(value)
        return
    yield Let(Variable(f"§v{program.unused_number}", value.type), value, annotated=value.needs_slot)
    if is_printable(value.type):
        yield Do(Show(VOID, (value,)))


def _isolate_expressions(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for statement in _from_main(program, Stmt):
        for value in _own_expressions(statement):
            if not isinstance(value, Number | Truth) and not statement.exits:
                yield from (_replace(program, statement, alone) for alone in _alone(program, value))


def _move_into_main(valid: Valid) -> Iterator[Edit]:
    """Make the body of a function or a closure the whole of `main`."""
    program = valid.program
    main = program.by_key["main"]
    for owner in [*_from_main(program, Function)[1:], *_from_main(program, Closure)]:
        assert isinstance(owner, Function | Closure)
        yield partial(_as_main, program, main, owner)


def _as_main(program: Program, main: Declaration, owner: Function | Closure) -> Program:
    def returns_to_lets(old: Part, new: Part) -> Part | tuple[Part, ...]:
        if isinstance(new, Return):
            return tuple(_alone(program, new.value))[-1:] if new.value else ()
        return new

    parameters = []
    for parameter in owner.parameters:
        with suppress(Undefined):
            parameters.append(Let(parameter, constant(parameter.type)))
    statements = rewrite(owner.body, returns_to_lets, skip=(Type, Closure)).statements
    return _replacing(
        program, {main: main.but(body=Block((*parameters, *statements, Return(Number(INT, 0)))))}
    )


def _inline_calls(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for statement in _from_main(program, Stmt):
        for call in _own_expressions(statement):
            if isinstance(call, Call):
                owner = call.receiver.type if call.receiver else call.owner
                callee = program.by_key.get(method_key(owner, call.name) if owner else call.name)
                if isinstance(callee, Function):
                    yield partial(_inlined, program, statement, call, callee)


def _inlined(program: Program, statement: Stmt, call: Call, callee: Function) -> Program:
    given = {init.name: init.value for init in (*callee.defaults, *call.arguments)}
    if call.receiver:
        given[THIS] = call.receiver
    bindings: dict[Type, Type] = dict(zip(callee.type_parameters, call.type_arguments, strict=True))

    def specialise(old: Part, new: Part) -> Part:
        if isinstance(new, Type):
            return types.substitute(new, bindings)
        if isinstance(new, Deref) and isinstance(new.pointer, AddressOf):
            return new.pointer.place
        return given.get(new.name, new) if isinstance(new, Var) else new

    body = rewrite(callee.body, specialise).statements
    match body:
        case (*before, Return(value=Expr() as result)):
            body = (*before, rewrite(statement, lambda old, new: result if old is call else new, skip=Type))
    return _replacing(program, {statement: body})


def _inline_variables(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for part in _from_main(program, Node):
        if isinstance(part, Let | Const | Global) and part.value:
            name = part.variable.name
            found = [use for use in _from_main(program, Var) if use.name == name]
            yield partial(_replacing, program, {part: (), **dict.fromkeys(found, part.value)})
        if isinstance(part, ConstBlock):
            match part.body.statements:
                case (Return(value=Expr() as value),):
                    yield _replace(program, part, Const(part.name, part.type, value))


def _simplify_expressions(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for value in _from_main(program, Expr):
        for known in (None, 1, valid.values.get(value)):
            with suppress(Undefined):
                yield _replace(program, value, constant(value.type, known))
        for inner in _own_expressions(value):
            if inner.type == value.type:
                yield _replace(program, value, inner)


def _drop_items(valid: Valid) -> Iterator[Edit]:
    """Drop one of a node's values, arms, patterns or initialisers."""
    for part in _from_main(valid.program, Part):
        for name in part.field_names:
            items = getattr(part, name)
            if isinstance(part, Block | Function) or type(items) is not tuple:
                continue
            for position, item in enumerate(items):
                if isinstance(item, Expr | Arm | Pattern | Init | Interpolation | FieldPattern):
                    rest = items[:position] + items[position + 1 :]
                    yield _replace(valid.program, part, part.but(**{name: rest}))
                    if isinstance(item, Arm) and rest:
                        yield _replace(
                            valid.program, part, part.but(arms=(*rest[:-1], rest[-1].but(patterns=())))
                        )


_MEMBERS = types.Field | types.Case | types.Enumerator | types.Requirement | Init | FieldPattern


def _drop_members(valid: Valid) -> Iterator[Edit]:
    """Drop a field, case, member, method or parameter, wherever it is named."""
    program = valid.program
    names = sorted({name for each in program.declarations for name in each.mentions if name[1] in "xcemp"})
    for name in names:
        yield partial(rewrite, program, partial(_without_member, name))


def _without_member(name: str, old: Part, new: Part) -> Part | tuple[Part, ...]:
    match new:
        case Arm(patterns=(CasePattern(case=case),) | (ValuePattern(value=EnumMember(member=case)),)) if (
            case == name
        ):
            return ()
        case Function():
            kept = tuple(parameter for parameter in new.parameters if parameter.name != name)
            return () if new.name == name else new.but(parameters=kept)
    return () if isinstance(new, _MEMBERS) and new.name == name else new


def _simplify_types(valid: Valid) -> Iterator[Edit]:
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
            return next((each for each in _own_expressions(new) if each.type == new_type), new)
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


def _plain_forms(valid: Valid) -> Iterator[Edit]:
    for part in _from_main(valid.program, Part):
        for changes in _PLAIN.get(type(part), ()):
            if any(getattr(part, name) != plain for name, plain in changes.items()):
                yield _replace(valid.program, part, part.but(**changes))
        if isinstance(part, Text):
            letters = part.value.decode()
            for at in range(len(letters)):
                yield _replace(
                    valid.program, part, part.but(value=(letters[:at] + letters[at + 1 :]).encode())
                )
        if isinstance(part, Number) and isinstance(part.value, int):
            for value in (2, -1, abs(part.value), part.value // 2):
                yield _replace(valid.program, part, part.but(value=value))


PASSES = (
    _plain_layout,
    _drop_statements,
    _move_into_main,
    _unwrap_blocks,
    _drop_declarations,
    _drop_items,
    _isolate_expressions,
    _inline_calls,
    _inline_variables,
    _simplify_expressions,
    _drop_members,
    _simplify_types,
    _plain_forms,
)
