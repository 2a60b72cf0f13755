"""Rules for variables, assignment and control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from phasediff_oracles.milktea.generator.build.builder import Builder, ending, expression, statement
from phasediff_oracles.milktea.generator.build.observing import observe, observe_variables
from phasediff_oracles.milktea.generator.build.scalars import number, right_operand, text
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.arithmetic import operators_for
from phasediff_oracles.milktea.generator.tree.control import (
    Defer,
    ForEach,
    ForRange,
    If,
    IfPresent,
    LetElse,
    Propagate,
    While,
)
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Truth, is_constant
from phasediff_oracles.milktea.generator.tree.matching import (
    Arm,
    CasePattern,
    FieldPattern,
    Match,
    MatchExpr,
    Pattern,
    RangePattern,
    TuplePattern,
    ValuePattern,
    is_exhaustive,
)
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary
from phasediff_oracles.milktea.generator.tree.output import Show, is_printable
from phasediff_oracles.milktea.generator.tree.parts import Undefined, expect, require
from phasediff_oracles.milktea.generator.tree.statements import Assert, Assign, Do, Jump, Let, Return
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID, Type


def nested(builder: Builder, bound: Sequence[Variable] = (), **changes: Any) -> Block:
    """A short block that prints something of what it sees, and sometimes leaves early."""

    def finish() -> None:
        if builder.chance(70):
            observe_variables(builder, bound or builder.visible()[-1:])
        if builder.chance(20):
            with suppress(Undefined):
                builder.emit(leave(builder))

    return builder.block(builder.between(0, 2), bound, finish=finish, **changes)


def leave(builder: Builder) -> Stmt:
    """`break`, `continue` or `return`."""
    context = builder.context
    if context.in_loop and builder.chance(80):
        return Jump(builder.pick(("break", "continue")))
    # Leaving `main` early would waste the rest of the program.
    require(not context.in_main)
    return returning(builder)


def returning(builder: Builder) -> Stmt:
    result = builder.context.result
    if result is None:
        raise Undefined
    if builder.context.in_main:
        return Return(Number(INT, 0))
    return Return(None if result == VOID else builder.last_value(result))


@statement(14, folds=True)
def _let(builder: Builder) -> Stmt:
    variable = builder.variable("v", builder.type(), mutable=builder.chance(60))
    if builder.context.nesting > 1 and builder.maybe("shadowing", 40):
        here = {each.name for earlier in builder.context.statements or () for each in earlier.declares}
        variable = variable.but(
            name=builder.pick(
                [name for name in builder.context.variables if name not in here and name[1] in "vp"]
            )
        )
    if variable.mutable and variable.type.has_zero and builder.chance(15):
        return Let(variable, None)
    value = builder.last_value(variable.type, 3)
    return Let(variable, value, annotated=value.needs_slot or bool(variable.alias) or builder.chance(50))


@statement(5)
def _let_of_new_type(builder: Builder) -> Stmt:
    """Keeps the rarer kinds of type coming after the palette has filled."""
    builder.need_room()
    made = builder.local(builder.last_value(builder.fresh_type(2)), mutable=builder.chance(50))
    observe(builder, made)
    return Let(Variable(builder.name("v"), made.type, mutable=True), made.but(), annotated=False)


def assignment(builder: Builder, target: Expr) -> Stmt:
    """An assignment to this place or to a part of it."""
    while len(target.type.reachable) > 1 and not isinstance(target.type, types.Simd) and builder.chance(70):
        target = builder.step_into(target)
    require(not isinstance(target.type, types.Anonymous))
    if operators_for(target.type) and target.type != STR and builder.chance(50):
        symbol = builder.pick(operators_for(target.type))
        return Assign(target, right_operand(builder, symbol, target.type, 2), symbol)
    return Assign(target, builder.last_value(target.type))


@statement(14, folds=True)
def _assign(builder: Builder) -> Stmt:
    return assignment(builder, builder.pick(builder.roots(writable=True)))


@statement(5)
def _show(builder: Builder) -> Stmt:
    shown = [each for each in (*builder.palette, BOOL) if is_printable(each)]
    values = (builder.expression(builder.pick(shown), 3) for _ in range(builder.between(1, 2)))
    return Do(
        Show(
            VOID,
            tuple(builder.local(each) if each.type == STR and not each.is_place else each for each in values),
        )
    )


@statement(6, folds=True)
def _if(builder: Builder) -> Stmt:
    builder.need_room()
    condition, then = builder.expression(BOOL), nested(builder)
    otherwise = None
    if builder.chance(20):
        otherwise = Block(
            (If(builder.expression(BOOL), nested(builder), nested(builder) if builder.chance(50) else None),)
        )
    elif builder.chance(40):
        otherwise = nested(builder)
    return If(condition, then, otherwise)


@statement(3, "while", folds=True)
def _while(builder: Builder) -> Stmt:
    builder.need_room()
    counted = builder.integer_type()
    counter = builder.local(Number(counted, 0), mutable=True)
    # Nothing else may write the counter, so the loop ends.
    builder.context.variables[counter.name] = Variable(counter.name, counted)
    condition: Expr = Binary(BOOL, "<", counter, Number(counted, builder.between(1, 4)))
    if builder.chance(40):
        condition = Binary(BOOL, "and", condition, builder.expression(BOOL))
    count = Assign(counter, Number(counted, 1), "+")
    return While(condition, nested(builder, start=lambda: builder.emit(count), in_loop=True))


@statement(4, "for", folds=True)
def _for(builder: Builder) -> Stmt:
    builder.need_room()
    counter = Variable(builder.name("v"), counted := builder.integer_type())
    start = builder.between(0, 1)
    stop = (
        builder.small_number(counted, 4)
        if builder.chance(40)
        else Number(counted, start + builder.between(1, 3))
    )
    return ForRange(counter, Number(counted, start), stop, nested(builder, [counter], in_loop=True))


@statement(4, "for-each", folds=True)
def _for_each(builder: Builder) -> Stmt:
    builder.need_room()
    iterated: Type = builder.type_among(types.Array, types.Span)
    sources = [Init(builder.name("v"), builder.expression(iterated, 1))]
    if isinstance(iterated, types.Array) and builder.chance(25):
        sources.append(Init(builder.name("v"), builder.expression(iterated.but(element=builder.type(1)), 1)))
    loop = ForEach(tuple(sources), Block(()))
    return loop.but(body=nested(builder, list(loop.bound()), in_loop=True))


@statement(2, folds=True)
def _leave_if(builder: Builder) -> Stmt:
    require(builder.context.in_loop or not builder.context.in_main)
    return If(builder.expression(BOOL), builder.block(0, start=lambda: builder.emit(leave(builder))))


@statement(4, "defer")
def _defer(builder: Builder) -> Stmt:
    builder.need_room()
    return Defer(nested(builder, in_loop=False, result=None))


@statement(1, "assert")
def _assert(builder: Builder) -> Stmt:
    condition = builder.expression(BOOL)
    require(not is_constant(condition))
    return Assert(condition, static=False)


@statement(6, "let-else")
def _let_else(builder: Builder) -> Stmt:
    builder.need_room()
    require(builder.context.in_loop or not builder.context.in_main or builder.budget < 15)
    wrapper: Type = builder.type_among(types.Nullable, types.Variant)
    require(typing_rules.success_type(wrapper))
    return let_else(builder, builder.expression(wrapper))


def let_else(builder: Builder, value: Expr) -> Stmt:
    wrapper, success = value.type, expect(typing_rules.success_type(value.type), Type)
    error = None
    if isinstance(wrapper, types.Variant) and wrapper.name == "Result" and builder.chance(60):
        error = Variable(builder.name("v"), wrapper.arguments[1])
    bound = [error] if error else []

    def finish() -> None:
        observe_variables(builder, bound)
        builder.emit(leave(builder) if builder.context.in_loop else returning(builder))

    otherwise = builder.block(builder.between(0, 1), bound, finish=finish)
    return LetElse(Variable(builder.name("v"), success, builder.chance(30)), value, otherwise, error)


@statement(2)
def _if_present(builder: Builder) -> Stmt:
    builder.need_room()
    nullable = builder.type_among(types.Nullable)
    copy = builder.local(builder.value(nullable))
    return IfPresent(copy, nested(builder, [Variable(copy.name, nullable.base)]))


@expression(12, "propagation")
def _propagate(builder: Builder, wanted: Type, depth: int) -> Expr:
    result = builder.context.result
    if not (isinstance(result, types.Variant) and typing_rules.success_type(result)):
        raise Undefined
    return Propagate(wanted, builder.expression(result.but(arguments=(wanted, *result.arguments[1:])), depth))


def _literal_pattern(builder: Builder, subject: Type) -> ValuePattern:
    if isinstance(subject, types.Integer):
        value = builder.between(0, 3)
        return ValuePattern(
            Number(subject, value)
            if builder.chance(70)
            else (n := number(builder, subject, 0)).but(value=min(abs(n.value), subject.values[-1]))
        )
    return ValuePattern(text(builder, STR, 0) if subject == STR else Truth(BOOL, builder.chance(50)))


def _case_pattern(builder: Builder, subject: types.Variant, case: str) -> Pattern:
    payload = subject.payloads[case]
    if payload and builder.maybe("field-patterns", 40):
        fields = []
        for name, held in payload.items():
            if isinstance(held, types.Integer) and builder.chance(40):
                fields.append(
                    FieldPattern(
                        name, builder.pick((">", "=", "<=", "!=")), Number(held, builder.between(0, 4))
                    )
                )
            else:
                fields.append(FieldPattern(name))
        return CasePattern(subject, case, tuple(fields))
    return CasePattern(subject, case, binding=builder.name("v") if payload and builder.chance(80) else "")


def _patterns(builder: Builder, subject: Type) -> Iterator[Pattern]:
    match subject:
        case types.Enum():
            yield from (ValuePattern(EnumMember(subject, member.name)) for member in subject.enumerators)
        case types.Variant():
            yield from (_case_pattern(builder, subject, case) for case in subject.payloads)
        case types.Tuple():
            for _ in range(2):
                matchable = (
                    each if isinstance(each, types.Integer | types.Str | types.Bool) else None
                    for each in subject.items
                )
                yield TuplePattern(
                    tuple(
                        _literal_pattern(builder, each) if each and builder.chance(60) else None
                        for each in matchable
                    )
                )
        case _:
            yield from (_literal_pattern(builder, subject) for _ in range(builder.between(1, 3)))
            if subject != STR and builder.maybe("range-patterns", 40):
                yield RangePattern(4, builder.between(6, 120))


def arms(builder: Builder, subject: Type, body: Callable[[list[Variable]], Block | Expr]) -> tuple[Arm, ...]:
    """Arms that cover a type; `body` makes each one's body from the variables that it binds."""
    covered: set[object] = set()
    groups: list[list[Pattern]] = []
    bindings: list[list[Variable]] = []
    for pattern in builder.choices.shuffled(_patterns(builder, subject)):
        if not covered.isdisjoint(pattern.covers()) or (groups and builder.chance(15)):
            continue
        covered.update(pattern.covers())
        bound = pattern.bound() if isinstance(pattern, CasePattern) else []
        plain = not bound and not (isinstance(pattern, CasePattern) and pattern.fields)
        if plain and groups and not bindings[-1] and builder.maybe("alternative-patterns", 30):
            groups[-1].append(pattern)
        else:
            groups.append([pattern])
            bindings.append(bound)
    made = [Arm(tuple(group), body(bound)) for group, bound in zip(groups, bindings, strict=True)]
    return tuple(made if is_exhaustive(subject, len(covered)) else [*made, Arm((), body([]))])


def _subject(builder: Builder, depth: int) -> Expr:
    kinds = (
        (types.Integer, types.Str, types.Tuple)
        if builder.maybe("literal-patterns", 40)
        else (types.Enum, types.Variant)
    )
    matched: Type = builder.type_among(*kinds)
    require(not (isinstance(matched, types.Enum) and matched.is_flags))
    return builder.expression(matched, depth)


@statement(6, "match", folds=True)
def _match(builder: Builder) -> Stmt:
    builder.need_room()
    subject = _subject(builder, 1)
    return Match(subject, arms(builder, subject.type, lambda bound: nested(builder, bound)))


def _arm_value(builder: Builder, wanted: Type, bound: list[Variable]) -> Expr:
    with builder.within(bound, statements=None):
        if wanted == VOID:
            return Show(VOID, (builder.expression(INT, 1),))
        return builder.value(wanted, 1)


@statement(2, "match", "match-expressions")
def _match_with_calls(builder: Builder) -> Stmt:
    def body(bound: list[Variable]) -> Block | Expr:
        return nested(builder, bound) if builder.maybe("mixed-arms", 40) else _arm_value(builder, VOID, bound)

    builder.need_room()
    subject = _subject(builder, 1)
    return Match(subject, arms(builder, subject.type, body))


@ending(4, "match-expressions", folds=True)
def _match_expression(builder: Builder, wanted: Type, depth: int) -> Expr:
    subject = _subject(builder, depth)
    builder.budget -= 2
    return MatchExpr(wanted, subject, arms(builder, subject.type, partial(_arm_value, builder, wanted)))
