"""Rules for module variables, constants, and code that runs or is chosen while compiling."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import (
    Builder,
    constructor,
    conversion,
    expression,
    statement,
)
from phasediff_oracles.milktea.generator.build.calls import body, call, new_function
from phasediff_oracles.milktea.generator.build.flow import arms, nested
from phasediff_oracles.milktea.generator.build.observing import observe
from phasediff_oracles.milktea.generator.build.scalars import converted
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.control import If
from phasediff_oracles.milktea.generator.tree.declarations import Const, ConstBlock, Global, is_static
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.matching import Match, RangePattern
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, Variable, contains
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.parts import require, rewrite
from phasediff_oracles.milktea.generator.tree.reflection import (
    HANDLE,
    HasSize,
    InlineFor,
    IsType,
    Measure,
    Reflect,
    Reflected,
)
from phasediff_oracles.milktea.generator.tree.statements import Assert, Do, Let
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, VOID, Type


def _literal(builder: Builder, wanted: Type) -> Expr:
    rules = conversion if isinstance(wanted, types.Signature | types.Nullable) else constructor
    with builder.within(literals_only=True):
        made: Expr = builder.apply(rules, wanted, -1)
    return made


@expression(3, "module-variables")
def module_variable(builder: Builder, wanted: Type, depth: int) -> Expr:
    builder.need_declaration()
    require(not wanted.is_generic)
    value = None
    if not wanted.has_zero or builder.chance(70):
        with builder.top_level():
            value = _literal(builder, wanted)
        require(is_static(value))
    builder.declare(Global(name := builder.name("g"), wanted, value))
    return Var(wanted, name)


@expression(3, "consts", folds=True)
def constant(builder: Builder, wanted: Type, depth: int) -> Expr:
    builder.need_declaration()
    require(typing_rules.is_plain_data(wanted))
    with builder.top_level(compile_time=True):
        value = (
            builder.last_value(wanted) if builder.can_fold(wanted, passed=True) else _literal(builder, wanted)
        )
    builder.declare(Const(name := builder.name("C"), wanted, value))
    return Var(wanted, name)


@expression(2, "const-blocks", folds=True)
def _constant_block(builder: Builder, wanted: Type, depth: int) -> Expr:
    builder.need_declaration()
    return _block_of(builder, wanted)


@statement(3, "const-blocks")
def _computed_integer(builder: Builder) -> Stmt:
    """Only an integer result carries the tally of all that a block did."""
    builder.need_room()
    return Do(Show(VOID, (_block_of(builder, builder.integer_type()),)))


def _block_of(builder: Builder, wanted: Type) -> Expr:
    require(builder.can_fold(wanted, passed=True))
    with builder.top_level(compile_time=True):
        statements = body(builder, (), wanted)
    builder.declare(ConstBlock(name := builder.name("C"), wanted, statements))
    return Var(wanted, name)


@statement(3, "const-functions", "consts", "functions")
def _same_call_twice(builder: Builder) -> Stmt:
    """One computation, done while compiling and again at run time."""
    builder.need_room()
    with builder.top_level(compile_time=True):
        result = builder.pick([each for each in builder.palette if builder.can_fold(each, passed=True)])
        computation = call(builder, new_function(builder, result, const=True), 1)
    builder.declare(Const(name := builder.name("C"), result, computation))
    observe(builder, Var(result, name))
    copy = rewrite(computation, lambda old, new: new.but(), skip=Type)
    return Let(Variable(builder.name("v"), result), copy, annotated=False)


def _known(builder: Builder, wanted: Type) -> Expr:
    """An expression that the compiler can evaluate."""
    with builder.top_level(compile_time=True):
        return builder.expression(wanted)


@statement(2, "inline-branches")
def _inline_if(builder: Builder) -> Stmt:
    builder.need_room()
    if builder.context.type_parameters:
        candidate = builder.type_among(types.Scalar)
        return IsType(builder.pick(builder.context.type_parameters), candidate, nested(builder))
    return If(
        _known(builder, BOOL), nested(builder), nested(builder) if builder.chance(60) else None, inline=True
    )


@statement(2, "inline-branches", "match")
def _inline_match(builder: Builder) -> Stmt:
    builder.need_room()
    matched: Type = builder.type_among(types.Enum, types.Integer)
    require(not (isinstance(matched, types.Enum) and matched.is_flags))
    made = arms(builder, matched, lambda bound: nested(builder))
    require(all(len(arm.patterns) < 2 and not contains(arm, RangePattern) for arm in made))
    return Match(_known(builder, matched), made, builder.pick(("inline match", "when")))


@statement(2, "inline-for", "arrays", folds=True)
def _inline_for(builder: Builder) -> Stmt:
    builder.need_room()
    item = Variable(builder.name("v"), builder.type_among(types.Scalar) if builder.chance(40) else INT)
    array = types.Array(item.type, builder.between(1, 3))
    source = _known(builder, array) if builder.can_fold(array, passed=True) else _literal(builder, array)
    return InlineFor(item, source, nested(builder, [item], in_loop=False))


@statement(2, "reflection", "sized-integers")
def _reflect(builder: Builder) -> Stmt:
    builder.need_room()
    subject: Type = builder.type_among(types.Struct, types.Enum)
    handle = builder.name("h")
    if isinstance(subject, types.Enum):
        require(subject.numbered and all(member.value in types.LONG.values for member in subject.enumerators))
        fact = Reflected(types.LONG, handle, subject, "value")
    else:
        require(typing_rules.has_layout(subject))
        fact = Reflected(types.PTR_UINT, handle, subject, builder.pick(("size", "offset")))

    def start() -> None:
        observe(builder, builder.local(fact) if builder.chance(50) else fact)

    statements = builder.block(builder.between(0, 1), [Variable(handle, HANDLE)], start=start, in_loop=False)
    return Reflect(handle, subject, statements)


@expression(1, "size-of", "sized-integers", kind=types.Integer, folds=True)
def _measure(builder: Builder, wanted: Type, depth: int) -> Expr:
    subject = builder.pick([each for each in builder.palette if typing_rules.has_layout(each)])
    keyword = builder.pick(("align_of", "offset_of")) if builder.maybe("layout", 50) else "size_of"
    member = builder.pick(list(typing_rules.layout(subject)[2])) if keyword == "offset_of" else ""
    return converted(Measure(types.PTR_UINT, keyword, subject, member), wanted)


@statement(2, "size-of-any")
def _measure_any(builder: Builder) -> Stmt:
    subject = builder.type()
    require(not typing_rules.has_layout(subject))
    return Do(Show(VOID, (HasSize(BOOL, subject),)))


@statement(1, "static-assert")
def _static_assert(builder: Builder) -> Stmt:
    return Assert(_known(builder, BOOL), static=True)
