"""Rules for calls whose target is chosen by a type or a value: interfaces, `dyn`, `fn` and `proc`."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.build.builder import (
    Builder,
    constructor,
    conversion,
    ending,
    expression,
    new_type,
    statement,
)
from phasediff_oracles.milktea.generator.build.calls import body, call, define, is_plain, reusable
from phasediff_oracles.milktea.generator.build.observing import interface_call, invocation
from phasediff_oracles.milktea.generator.build.scalars import declare_type
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.declarations import TypeDeclaration
from phasediff_oracles.milktea.generator.tree.functions import Adapt, Closure, Function, FunctionPointer
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import require
from phasediff_oracles.milktea.generator.tree.pointers import Deref
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Do, Return
from phasediff_oracles.milktea.generator.tree.types import VOID, Type


def _interface(builder: Builder, result: Type) -> types.Interface:
    """An interface whose first method gives this result."""
    known = [
        each.declared
        for each in builder.declared(TypeDeclaration)
        if isinstance(each.declared, types.Interface)
    ]
    if known := [each for each in known if each.methods[0].result == result]:
        return builder.pick(known)
    methods = []
    for position in range(builder.between(1, 2)):
        parameters = tuple(
            types.Field(builder.name("p"), builder.concrete_type()) for _ in range(builder.between(0, 1))
        )
        methods.append(
            types.Requirement(builder.name("m"), position > 0, parameters, VOID if position else result)
        )
    return declare_type(builder, types.Interface(builder.name("I"), tuple(methods)))


def _implementer(builder: Builder, interface: types.Interface, *, reuse: bool = True) -> Type:
    owners = [
        each.owner
        for each in builder.declared(Function)
        if each.name == interface.methods[-1].name and each.owner
    ]
    if owners and reuse and (builder.budget <= 0 or builder.chance(60)):
        return builder.pick(owners)
    require(builder.context.nesting < 6)
    started = builder.implementers.setdefault(interface, [])
    structs = [
        each
        for each in builder.palette
        if isinstance(each, types.Struct) and not each.parameters and each not in started
    ]
    if structs and builder.chance(70):
        owner = builder.pick(structs)
    else:
        owner = declare_type(
            builder,
            types.Struct(
                builder.name("S"), (), (), (types.Field(builder.name("x"), builder.integer_type()),)
            ),
        )
    started.append(owner)
    for method in interface.methods:
        parameters = tuple(Variable(each.name, each.type) for each in method.parameters)
        header = Function(
            method.name,
            parameters,
            method.result,
            Block(()),
            owner=owner,
            kind="editable" * method.editable,
            interface=interface,
        )
        with builder.top_level():
            define(builder, header)
    return owner


@expression(2, "interfaces", "generic-functions", "methods", "structs", "refs", "functions")
def _constrained_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    builder.need_declaration()
    require(not wanted.is_generic)
    interface = _interface(builder, wanted)
    implementer = _implementer(builder, interface)
    parameter = types.Parameter(builder.name("T"), interface)
    taken = Variable(builder.name("p"), types.Pointer("ref", parameter))
    receiver = Deref(parameter, Var(taken.type, taken.name), "auto")

    def start() -> None:
        for method in interface.methods[::-1]:
            result = interface_call(builder, receiver, method, 1)
            builder.emit(Do(result) if result.type == VOID else Return(result))

    with builder.top_level(type_parameters=(parameter,)):
        statements = builder.block(0, [taken], start=start, result=wanted)
    builder.declare(
        callee := Function(builder.name("f"), (taken,), wanted, statements, type_parameters=(parameter,))
    )
    return call(builder, callee, depth, (implementer,))


@new_type(3, "dyn", "interfaces", "methods", "structs", "functions")
def _dyn_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.Dyn(_interface(builder, builder.concrete_type(depth - 1)))


@constructor(8, kind=types.Dyn)
def _adapt(builder: Builder, wanted: types.Dyn, depth: int) -> Expr:
    implementer = _implementer(builder, wanted.interface, reuse="second-adapt" in builder.enabled)
    return Adapt(wanted, builder.place(implementer))


def _signature(builder: Builder, kind: str, depth: int) -> Type:
    require(depth > 0)
    parameters = [builder.type(depth - 1) for _ in range(builder.between(0, 2))]
    if parameters and builder.maybe("refs", 15):
        parameters[0] = types.Pointer("ref", parameters[0])
    return types.Signature(kind, tuple(parameters), VOID if builder.chance(20) else builder.type(depth - 1))


@new_type(6, "closures")
def _closure_type(builder: Builder, depth: int) -> Type:
    return _signature(builder, "proc", depth)


@new_type(2, "function-pointers", "functions")
def _function_pointer_type(builder: Builder, depth: int) -> Type:
    with builder.within(type_parameters=()):
        return _signature(builder, "fn", depth)


@conversion(4, "function-pointers", kind=types.Signature)
def _function_pointer(builder: Builder, wanted: types.Signature, depth: int) -> Expr:
    require(wanted.kind == "fn")
    for known in reusable(builder):
        same = wanted == types.Signature("fn", tuple(each.type for each in known.parameters), known.result)
        if same and not known.owner and is_plain(known) and (builder.budget <= 0 or builder.chance(50)):
            return FunctionPointer(wanted, known.name)
    require(builder.context.nesting < 7)
    parameters = tuple(Variable(builder.name("p"), each) for each in wanted.parameters)
    with builder.top_level():
        return FunctionPointer(
            wanted, define(builder, Function(builder.name("f"), parameters, wanted.result, Block(()))).name
        )


def _capturable(builder: Builder) -> dict[str, Variable]:
    variables = builder.context.variables.values()
    return {
        each.name: each.but(mutable=False)
        for each in variables
        if not types.is_ref(each.type) and each.type != HANDLE
    }


@ending(12, "closures", kind=types.Signature)
def _block_closure(builder: Builder, wanted: types.Signature, depth: int) -> Expr:
    require(wanted.kind == "proc" and builder.context.nesting < 7)
    parameters = tuple(Variable(builder.name("p"), each) for each in wanted.parameters)
    return Closure(
        wanted, parameters, body(builder, parameters, wanted.result, variables=_capturable(builder))
    )


@constructor(8, "closures", kind=types.Signature)
def _closure(builder: Builder, wanted: types.Signature, depth: int) -> Expr:
    require(wanted.kind == "proc")
    if wanted.result == VOID or builder.chance(20):
        return builder.local(_block_closure(builder, wanted, depth))
    parameters = tuple(Variable(builder.name("p"), each) for each in wanted.parameters)
    with builder.within(
        parameters, variables=_capturable(builder), statements=None, result=wanted.result, unsafe=False
    ):
        return Closure(
            wanted, parameters, Block((Return(builder.value(wanted.result, depth + 1)),)), short=True
        )


@expression(5)
def _indirect_call(builder: Builder, wanted: Type, depth: int) -> Expr:
    callee: Type = builder.type_among(types.Signature, types.Dyn)
    if isinstance(callee, types.Dyn):
        method = builder.pick([method for method in callee.interface.methods if method.result == wanted])
        return interface_call(builder, builder.expression(callee, depth), method, depth)
    require(isinstance(callee, types.Signature) and callee.result == wanted)
    return invocation(builder, builder.expression(callee, depth), depth)


@statement(3, "functions")
def _indirect_call_for_effect(builder: Builder) -> Stmt:
    return Do((_constrained_call if builder.maybe("interfaces", 40) else _indirect_call)(builder, VOID, 1))
