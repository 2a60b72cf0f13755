"""Passes over statements and expressions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from phasediff_oracles.milktea.generator.repair import Valid, constant
from phasediff_oracles.milktea.generator.shrink.edits import (
    Edit,
    from_main,
    halves,
    own_expressions,
    removal,
    replacement,
    replacing,
)
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.declarations import (
    Alias,
    Const,
    ConstBlock,
    Global,
    TypeDeclaration,
)
from phasediff_oracles.milktea.generator.tree.functions import THIS, Call, Closure, Function, method_key
from phasediff_oracles.milktea.generator.tree.literals import Number, Truth, Var
from phasediff_oracles.milktea.generator.tree.matching import Arm, FieldPattern, Pattern
from phasediff_oracles.milktea.generator.tree.nodes import (
    Block,
    Expr,
    Init,
    Node,
    Stmt,
    Variable,
)
from phasediff_oracles.milktea.generator.tree.output import Interpolation, Show, is_printable
from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, rewrite
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.statements import Do, Let, Return
from phasediff_oracles.milktea.generator.tree.types import INT, VOID, Type


def plain_layout(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    yield partial(program.but, spellings=(), modules=(), main_first=False, named_lengths=False)
    yield partial(program.but, named_lengths=False)
    yield partial(program.but, modules=())
    yield partial(program.but, main_first=False)
    for module in program.modules:
        yield partial(program.but, modules=(module,))
    for spellings in halves(program.spellings):
        yield removal(program, spellings)


def drop_statements(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for block in from_main(program, Block):
        droppable = block.statements[:-1] if block.exits else block.statements
        for statements in halves(droppable):
            yield removal(program, statements)
        if block.exits:
            yield removal(program, block.statements[-1:])


def drop_declarations(valid: Valid) -> Iterator[Edit]:
    for declaration in valid.program.declarations[-2::-1]:
        if not isinstance(declaration, TypeDeclaration | Alias):
            yield removal(valid.program, [declaration])


def _inner_blocks(part: Part) -> Iterator[Block]:
    for child in part.children:
        if isinstance(child, Block):
            yield child
        elif not isinstance(child, Type):
            yield from _inner_blocks(child)


def unwrap_blocks(valid: Valid) -> Iterator[Edit]:
    for statement in from_main(valid.program, Stmt):
        for block in _inner_blocks(statement):
            yield replacement(valid.program, statement, block.statements)


def _alone(program: Program, value: Expr) -> Iterator[Stmt]:
    """The plainest statements that hold this expression."""
    if value.type == VOID:
        yield Do(value)
        return
    yield Let(Variable(f"§v{program.unused_number}", value.type), value, annotated=value.needs_slot)
    if is_printable(value.type):
        yield Do(Show(VOID, (value,)))


def isolate_expressions(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for statement in from_main(program, Stmt):
        for value in own_expressions(statement):
            if not isinstance(value, Number | Truth) and not statement.exits:
                yield from (replacement(program, statement, alone) for alone in _alone(program, value))


def move_into_main(valid: Valid) -> Iterator[Edit]:
    """Make the body of a function or a closure the whole of `main`."""
    program = valid.program
    for owner in [*from_main(program, Function)[1:], *from_main(program, Closure)]:
        assert isinstance(owner, Function | Closure)
        yield partial(_as_main, program, owner)


def _as_main(program: Program, owner: Function | Closure) -> Program:
    def returns_to_lets(old: Part, new: Part) -> Part | tuple[Part, ...]:
        if isinstance(new, Return):
            return tuple(_alone(program, new.value))[-1:] if new.value else ()
        return new

    parameters = []
    for parameter in owner.parameters:
        with suppress(Undefined):
            parameters.append(Let(parameter, constant(parameter.type)))
    statements = rewrite(owner.body, returns_to_lets, skip=(Type, Closure)).statements
    return program.with_main((*parameters, *statements, Return(Number(INT, 0))))


def inline_calls(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for statement in from_main(program, Stmt):
        for call in own_expressions(statement):
            if isinstance(call, Call):
                callee = program.by_key.get(method_key(call.callee_owner, call.name))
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
    return replacing(program, {statement: body})


def inline_variables(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for part in from_main(program, Node):
        if isinstance(part, Let | Const | Global) and part.value:
            name = part.variable.name
            found = [use for use in from_main(program, Var) if use.name == name]
            yield partial(replacing, program, {part: (), **dict.fromkeys(found, part.value)})
        if isinstance(part, ConstBlock):
            match part.body.statements:
                case (Return(value=Expr() as value),):
                    yield replacement(program, part, Const(part.name, part.type, value))


def simplify_expressions(valid: Valid) -> Iterator[Edit]:
    program = valid.program
    for value in from_main(program, Expr):
        for known in (None, 1, valid.values.get(value)):
            with suppress(Undefined):
                yield replacement(program, value, constant(value.type, known))
        for inner in own_expressions(value):
            if inner.type == value.type:
                yield replacement(program, value, inner)


def drop_items(valid: Valid) -> Iterator[Edit]:
    """Drop one of a node's values, arms, patterns or initialisers."""
    for part in from_main(valid.program, Part):
        for name in part.field_names:
            items = getattr(part, name)
            if isinstance(part, Block | Function) or type(items) is not tuple:
                continue
            for position, item in enumerate(items):
                if isinstance(item, Expr | Arm | Pattern | Init | Interpolation | FieldPattern):
                    rest = items[:position] + items[position + 1 :]
                    yield replacement(valid.program, part, part.but(**{name: rest}))
                    if isinstance(item, Arm) and rest:
                        yield replacement(
                            valid.program, part, part.but(arms=(*rest[:-1], rest[-1].but(patterns=())))
                        )
