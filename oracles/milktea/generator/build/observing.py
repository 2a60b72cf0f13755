"""Statements that print what a program holds, so that a wrong value anywhere shows in its output."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from phasediff_oracles.milktea.generator.build.builder import Builder
from phasediff_oracles.milktea.generator.build.scalars import converted
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Index, Member
from phasediff_oracles.milktea.generator.tree.control import ForEach, IfPresent
from phasediff_oracles.milktea.generator.tree.functions import Call, Invoke
from phasediff_oracles.milktea.generator.tree.literals import Number, Var
from phasediff_oracles.milktea.generator.tree.matching import Arm, CasePattern, Match
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary
from phasediff_oracles.milktea.generator.tree.output import Show, is_printable
from phasediff_oracles.milktea.generator.tree.parts import Undefined
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref, SpanOf, Unsafe
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Assign, Do
from phasediff_oracles.milktea.generator.tree.types import INT, STR, VOID, Type

_MAX_VALUES = 8


def observe(builder: Builder, *values: Expr) -> None:
    """Emit statements that print all that can be seen of these values."""
    leaves = [leaf for value in values for leaf in _leaves(builder, value)]
    if builder.context.compile_time:
        _add_to_tally(builder, leaves)
        return
    printable = [leaf for leaf in leaves if is_printable(leaf.type)]
    with suppress(Undefined):
        if printable:
            builder.emit(Do(Show(VOID, tuple(_some(builder, printable, _MAX_VALUES)))))
    for leaf in _some(builder, [leaf for leaf in leaves if not is_printable(leaf.type)], 2):
        if builder.context.nesting < 6 and builder.budget > -12:
            with suppress(Undefined):
                _look_inside(builder, leaf)


def _add_to_tally(builder: Builder, leaves: list[Expr]) -> None:
    if tally := builder.context.tally:
        numbers = [
            leaf for leaf in leaves if isinstance(leaf.type, types.Integer) and str(leaf) != str(tally)
        ]
        for leaf in _some(builder, numbers, 2) or [Number(INT, builder.between(1, 9))]:
            builder.emit(Assign(tally.but(), Binary(INT, "&", converted(leaf, INT), Number(INT, 63)), "+"))


def _some(builder: Builder, leaves: list[Expr], most: int) -> list[Expr]:
    first = builder.choices.below(len(leaves) - most + 1)
    return leaves[first : first + most]


def _leaves(builder: Builder, value: Expr) -> Iterator[Expr]:
    match value.type:
        case types.Union(fields=(first, *_)):
            yield from _leaves(builder, Member(first.type, value, first.name))
        case types.Record(members=members):
            for name, member in members.items():
                yield from _leaves(builder, Member(member, value, name))
        case types.Sequence(element=element, length=length):
            for position in range(length if value.is_place else 0):
                yield from _leaves(builder, Index(element, value, Number(INT, position)))
        case types.Pointer(kind="ref", target=target):
            yield from _leaves(builder, Deref(target, value, "auto"))
        case _:
            yield value


def _printing(builder: Builder, variables: Sequence[Variable]) -> Block:
    """A block that does nothing but print these variables."""
    return builder.block(0, variables, start=lambda: observe_variables(builder, variables))


def observe_variables(builder: Builder, variables: Iterable[Variable]) -> None:
    observe(builder, *(Var(each.type, each.name) for each in variables if each.type != HANDLE))


def _look_inside(builder: Builder, value: Expr) -> None:
    match value.type:
        case types.Variant(payloads=payloads):
            arms = []
            for position, (case, payload) in enumerate(payloads.items()):
                pattern = CasePattern(value.type, case, binding=builder.name("v") if payload else "")
                marker = Block((Do(Show(VOID, (Number(INT, position),))),))
                arms.append(Arm((pattern,), _printing(builder, pattern.bound()) if payload else marker))
            builder.emit(Match(value, tuple(arms)))
        case types.Nullable(base=base):
            copy = builder.local(value)
            builder.emit(IfPresent(copy, _printing(builder, [Variable(copy.name, base)])))
        case types.Pointer(target=target):
            builder.emit(
                Unsafe(builder.block(0, start=lambda: observe(builder, Deref(target, value)), unsafe=True))
            )
        case types.Span(element=element):
            item = Variable(builder.name("v"), element)
            builder.emit(ForEach((Init(item.name, value),), _printing(builder, [item])))
        case types.Signature():
            show_result(builder, invocation(builder, value, 0))
        case types.Dyn(interface=interface) | types.Parameter(interface=types.Interface() as interface):
            method = builder.pick([method for method in interface.methods if not method.editable])
            show_result(builder, interface_call(builder, value, method, 0))


def show_result(builder: Builder, call: Expr) -> None:
    if call.type == VOID:
        builder.emit(Do(call))
    else:
        observe(builder, call if is_printable(call.type) and call.type != STR else builder.local(call))


def argument(builder: Builder, wanted: Type, depth: int) -> Expr:
    """A value for a parameter, where a variable is borrowed and an array becomes a span by itself."""
    if isinstance(wanted, types.Pointer) and wanted.kind == "ref":
        return AddressOf(wanted, builder.place(wanted.target), implicit=not builder.maybe("ref-values", 30))
    if isinstance(wanted, types.Span) and builder.chance(40):
        return SpanOf(wanted, builder.place(types.Array(wanted.element, builder.between(2, 3))), "argument")
    return builder.value(wanted, depth)


def invocation(builder: Builder, callee: Expr, depth: int) -> Expr:
    assert isinstance(callee.type, types.Signature)
    return Invoke(
        callee.type.result, callee, tuple(argument(builder, each, depth) for each in callee.type.parameters)
    )


def interface_call(builder: Builder, receiver: Expr, method: types.Requirement, depth: int) -> Expr:
    arguments = tuple(Init(each.name, argument(builder, each.type, depth)) for each in method.parameters)
    return Call(method.result, method.name, arguments, receiver)
