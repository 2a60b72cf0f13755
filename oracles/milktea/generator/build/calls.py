"""Rules for functions, methods and generics. Each is declared when first wanted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phasediff_oracles.milktea.generator.build.builder import Builder, expression, statement
from phasediff_oracles.milktea.generator.build.flow import let_else, returning
from phasediff_oracles.milktea.generator.build.observing import argument, observe, observe_variables
from phasediff_oracles.milktea.generator.build.scalars import converted, formatted
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.control import If, Propagate
from phasediff_oracles.milktea.generator.tree.functions import Call, Function
from phasediff_oracles.milktea.generator.tree.literals import Number, Var
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.parts import require
from phasediff_oracles.milktea.generator.tree.statements import Do, Return
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID, Type


def body(builder: Builder, parameters: Sequence[Variable], result: Type, **changes: Any) -> Block:
    """The statements of a function, a closure or a `const` block."""

    def keep_tally() -> None:
        if builder.context.compile_time and isinstance(result, types.Integer):
            builder.context.tally = builder.local(Number(INT, 0), mutable=True)

    def finish() -> None:
        if builder.context.tally and builder.chance(80):
            observe_variables(builder, list(builder.context.variables.values())[-2:])
            builder.emit(Return(converted(builder.context.tally, result)))
            return
        if result == VOID or builder.chance(25):
            observe_variables(builder, parameters)
        if result != VOID:
            builder.emit(returning(builder))

    length = (
        builder.between(1 if result == VOID or builder.context.compile_time else 0, 3)
        if builder.budget > 0
        else 0
    )
    return builder.block(
        length,
        parameters,
        finish=finish,
        result=result,
        in_main=False,
        in_loop=False,
        unsafe=False,
        **{"start": keep_tally} | changes,
    )


def _parameter_type(builder: Builder) -> Type:
    taken = builder.type()
    return (
        types.Pointer("ref", taken)
        if not builder.context.compile_time and builder.maybe("refs", 25)
        else taken
    )


def new_function(
    builder: Builder, result: Type, *, const: bool = False, taking: Sequence[Type] = (), **header: Any
) -> Function:
    """Declare a function or, given an `owner`, a method."""
    owner: Type | None = header.get("owner")
    inherited = owner.parameters if isinstance(owner, types.Generic) else ()
    with builder.top_level(
        type_parameters=(*inherited, *header.get("type_parameters", ())), compile_time=const
    ):
        taken = [*taking, *(_parameter_type(builder) for _ in range(builder.between(0, 2)))]
        parameters = tuple(builder.variable("p", each) for each in taken)
        function = Function(
            builder.name("m" if owner else "f"), parameters, result, Block(()), const=const, **header
        )
        if parameters and typing_rules.is_plain_data(taken[-1]) and builder.maybe("default-arguments", 30):
            function = function.but(defaults=(Init(parameters[-1].name, builder.value(taken[-1], 0)),))
        return define(builder, function)


def define(builder: Builder, function: Function) -> Function:
    nested = isinstance(function.owner, types.Struct) and builder.maybe("nested-methods", 30)
    defined = function.but(body=body(builder, function.bound, function.result), nested=nested)
    builder.declare(defined)
    return defined


def call(
    builder: Builder,
    callee: Function,
    depth: int,
    type_arguments: tuple[Type, ...] = (),
    owner: Type | None = None,
) -> Call:
    owner = owner or callee.owner
    bindings = (owner.bindings if isinstance(owner, types.Generic) else {}) | dict(
        zip(callee.type_parameters, type_arguments, strict=True)
    )
    receiver = None
    if owner and callee.kind != "static":
        receiver = builder.place(owner) if callee.kind else builder.expression(owner, depth)
    given = callee.parameters[:-1] if callee.defaults and builder.chance(60) else callee.parameters
    arguments = [
        Init(each.name, argument(builder, types.substitute(each.type, bindings), depth)) for each in given
    ]
    inferable = callee.can_infer(arguments)
    # A method's type arguments cannot be written.
    require(inferable or not (type_arguments and owner))
    by_name = bool(arguments) and builder.maybe("named-arguments", 15)
    return Call(
        types.substitute(callee.result, bindings),
        callee.name,
        tuple(builder.choices.shuffled(arguments) if by_name else arguments),
        receiver,
        None if receiver else owner,
        type_arguments,
        inferable and (owner is not None or builder.chance(60)),
        by_name,
        len(given) < len(callee.parameters),
    )


def reusable(builder: Builder) -> list[Function]:
    return [each for each in builder.declared(Function) if each.const or not builder.context.compile_time]


def is_plain(function: Function) -> bool:
    return not function.type_parameters and not (function.owner and function.owner.is_generic)


def _needs_const(builder: Builder, result: Type) -> bool:
    """Whether a new function is to be a `const function`."""
    builder.need_declaration()
    foldable = builder.can_fold(result, passed=True)
    require(not result.is_generic and (foldable or not builder.context.compile_time))
    return builder.context.compile_time or (foldable and builder.maybe("const-functions", 20))


@expression(5, "functions", folds=True)
def _known_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    return call(
        builder,
        builder.pick([each for each in reusable(builder) if each.result == wanted and is_plain(each)]),
        depth,
    )


@expression(3, "functions", folds=True)
def _function_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    return call(builder, new_function(builder, wanted, const=_needs_const(builder, wanted)), depth)


@expression(3, "methods", "functions", folds=True)
def _method_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    const = _needs_const(builder, wanted)
    require(not const or "const-methods" in builder.enabled)
    owner: types.Named = builder.type_among(types.Struct, types.Variant)
    require(owner.name.startswith("§") and (not const or builder.can_fold(owner)))
    kind = builder.pick(("", "static") if const else ("", "editable", "editable", "static"))
    extended, result = owner, wanted
    if isinstance(owner, types.Generic) and owner.parameters:
        require(not const)
        extended = owner.but(arguments=owner.parameters)
        stand_ins = [
            each for each in owner.parameters if owner.bindings[each] == wanted and wanted in owner.reachable
        ]
        result = stand_ins[0] if stand_ins else wanted
    return call(
        builder, new_function(builder, result, const=const, owner=extended, kind=kind), depth, owner=owner
    )


@expression(4, "generic-functions", "functions")
def _generic_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    known = [
        each for each in reusable(builder) if each.type_parameters and not each.type_parameters[0].interface
    ]
    known = [
        each
        for each in known
        if each.result == wanted or (each.result == each.type_parameters[0] and wanted != VOID)
    ]
    if known and builder.chance(75):
        callee = builder.pick(known)
    else:
        builder.need_declaration()
        parameters = tuple(types.Parameter(builder.name("T")) for _ in range(1 + builder.chance(25)))
        result = parameters[0] if wanted.is_generic or (wanted != VOID and builder.chance(70)) else wanted
        owners = [each for each in builder.palette if isinstance(each, types.Struct) and not each.parameters]
        owner = builder.pick(owners) if owners and builder.maybe("methods", 25) else None
        callee = new_function(builder, result, taking=parameters, type_parameters=parameters, owner=owner)
    type_arguments = (wanted if each == callee.result else builder.type() for each in callee.type_parameters)
    return call(builder, callee, depth, tuple(type_arguments))


@expression(1, "recursion", "functions", folds=True)
def _recursive_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    const = _needs_const(builder, wanted)
    name, remaining, carried = (
        builder.name("f"),
        Variable(builder.name("p"), INT),
        Variable(builder.name("p"), wanted),
    )
    count = Var(INT, remaining.name)

    def again(rounds: Expr) -> Expr:
        return Call(
            wanted, name, (Init(remaining.name, rounds), Init(carried.name, builder.value(wanted, 1)))
        )

    def start() -> None:
        builder.emit(
            If(Binary(BOOL, "<=", count, Number(INT, 0)), Block((Return(Var(wanted, carried.name)),)))
        )
        builder.local(again(Binary(INT, "-", count, Number(INT, 1))))

    require(wanted != VOID)
    with builder.top_level(compile_time=const):
        statements = body(builder, [remaining, carried], wanted, start=start)
    builder.declare(Function(name, (remaining, carried), wanted, statements, const=const))
    return again(Number(INT, builder.between(1, 3)))


@statement(12, "functions")
def _call_for_effect(builder: Builder) -> Stmt:
    makers = {"functions": _function_call, "methods": _method_call, "generic-functions": _generic_call}
    make = builder.pick([_known_call, *(make for needs, make in makers.items() if needs in builder.enabled)])
    return Do(make(builder, builder.type() if builder.chance(20) else VOID, 1))


@statement(3, "functions")
def _unwrapping_call(builder: Builder) -> Stmt:
    """A function that opens an Option or a Result, with `?` or `let ... else`, and gives another."""
    builder.need_room()
    success = builder.concrete_type()
    wrapper = builder.accept(
        builder.pick((types.option(success), types.result(success, builder.concrete_type())))
    )
    taken = Variable(builder.name("p"), wrapper)
    result = builder.accept(wrapper.but(arguments=(builder.concrete_type(), *wrapper.arguments[1:])))

    def start() -> None:
        wrapped = Var(wrapper, taken.name)
        if builder.maybe("propagation", 60):
            observe(builder, builder.local(Propagate(success, wrapped)))
        else:
            made = let_else(builder, wrapped)
            builder.emit(made, *made.declares)
            observe_variables(builder, made.declares)

    with builder.top_level():
        callee = Function(builder.name("f"), (taken,), result, body(builder, [taken], result, start=start))
    builder.declare(callee)
    observe(builder, builder.local(call(builder, callee, 1)))
    return Do(call(builder, callee, 1))


@statement(2, "format-strings", "strings", "functions")
def _text_from_function(builder: Builder) -> Stmt:
    """Built text has hidden storage, which must outlast the call that made it, and the next one."""
    builder.need_room()
    taken = Variable(builder.name("p"), builder.type_among(types.Integer, types.Str))

    def start() -> None:
        built = formatted(builder, STR, 0)
        builder.emit(Return(builder.local(built) if builder.chance(50) else built))

    with builder.top_level():
        callee = Function(
            builder.name("f"), (taken,), STR, builder.block(0, [taken], start=start, result=STR)
        )
    builder.declare(callee)
    return Do(Show(VOID, tuple(builder.local(call(builder, callee, 0)) for _ in range(2))))
