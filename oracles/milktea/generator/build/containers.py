"""Rules that open a container, and call its methods at random."""

from __future__ import annotations

from contextlib import suppress

from phasediff_oracles.milktea.generator.build.builder import Builder, statement
from phasediff_oracles.milktea.generator.build.observing import show_result
from phasediff_oracles.milktea.generator.build.scalars import formatted
from phasediff_oracles.milktea.generator.tree import typing_rules
from phasediff_oracles.milktea.generator.tree.containers import KINDS, Container, Open, Operation, ShowText
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.parts import Undefined, require
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Do
from phasediff_oracles.milktea.generator.tree.types import INT, PTR_UINT, STR, VOID, Type


@statement(1, "atomics", "zero")
def _atomic(builder: Builder) -> Stmt:
    return _opened(builder, "atomic", builder.integer_type())


@statement(1, "string-buffers", "strings", "zero")
def _buffer(builder: Builder) -> Stmt:
    return _opened(builder, "buffer", INT)


@statement(1, "library", "option", "strings", "defer")
def _collection(builder: Builder) -> Stmt:
    # An import of the library makes a program several times slower to compile, so few get one.
    require("library" in builder.focus)
    item = builder.concrete_type()
    require(typing_rules.is_plain_data(item))
    return _opened(builder, builder.pick([name for name, kind in KINDS.items() if kind.module]), item)


@statement(6)
def _use_again(builder: Builder) -> Stmt:
    visible = [each for each in builder.visible() if isinstance(each, Container)]
    return _used(builder, builder.pick(visible), 2)


def _opened(builder: Builder, kind: str, item: Type) -> Stmt:
    builder.need_room()
    container = Container(builder.name("b"), HANDLE, kind=kind, item=item)
    builder.emit(Open(container), container)
    return _used(builder, container, builder.between(2, 6))


def _used(builder: Builder, container: Container, times: int) -> Stmt:
    methods = KINDS[container.kind].methods
    # Those that put something in get more turns, or most calls would find the container empty.
    turns = [name for name, method in methods.items() for _ in range(1 + 2 * len(method.takes))]
    for _ in range(times):
        with suppress(Undefined):
            method = builder.pick(turns)
            result, *taken = container.signature(method)
            arguments = tuple(_argument(builder, container, method, each) for each in taken)
            show_result(builder, Operation(result, container, method, arguments))
    if "append" in methods:
        return Do(ShowText(VOID, container))
    last = "len" if "len" in methods else "load"
    return Do(Show(VOID, (Operation(container.signature(last)[0], container, last, ()),)))


def _argument(builder: Builder, container: Container, method: str, wanted: Type) -> Expr:
    if method.endswith("_format"):
        return formatted(builder, STR, 1)
    is_key = wanted in (INT, PTR_UINT) and container.kind != "atomic"
    return builder.small_number(wanted, 3) if is_key else builder.expression(wanted, 1)
