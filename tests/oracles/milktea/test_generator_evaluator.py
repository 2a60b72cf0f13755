"""The evaluator on small trees whose results are worked out from the language's rules."""

import pytest

from phasediff_oracles.milktea.generator import GENERATOR
from phasediff_oracles.milktea.generator.printer import ENTRY, print_program
from phasediff_oracles.milktea.generator.repair import repaired
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Index
from phasediff_oracles.milktea.generator.tree.control import Defer, If, While
from phasediff_oracles.milktea.generator.tree.declarations import Const, Global, TypeDeclaration
from phasediff_oracles.milktea.generator.tree.functions import Call, Function
from phasediff_oracles.milktea.generator.tree.literals import Number, Truth, Var
from phasediff_oracles.milktea.generator.tree.matching import ValuePattern
from phasediff_oracles.milktea.generator.tree.nodes import Block, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Unary
from phasediff_oracles.milktea.generator.tree.output import Show
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref, Unsafe, UnsafeExpr
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.statements import Assign, Do, Let, Return
from phasediff_oracles.milktea.generator.tree.types import (
    BOOL,
    BYTE,
    CHAR,
    FLOAT,
    INT,
    UBYTE,
    UINT,
    ULONG,
    VOID,
    Array,
    Field,
    Pointer,
    Struct,
)
from phasediff_oracles.milktea.generator.usage import uses


def run(*statements, declarations=(), hazards=()):
    """The program after repair, its output, and what it uses."""
    main = Function("main", (), INT, Block((*statements, Return(Number(INT, 0)))))
    valid = repaired(Program((*declarations, main)), GENERATOR.features | set(hazards))
    return print_program(valid.program)[ENTRY].decode(), valid.output.decode().split(), valid.features


def show(*values):
    return Do(Show(VOID, values))


def operation(subject, left, symbol, right):
    return Binary(subject, symbol, Number(subject, left), Number(subject, right))


def var(name, value):
    return Let(Variable(name, value.type, mutable=True), value)


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (operation(INT, -7, "/", 2), "-3"),
        (operation(INT, -7, "%", 2), "-1"),
        (operation(INT, -8, ">>", 1), "-4"),
        (operation(UINT, 0, "-", 1), "4294967295"),
        (operation(ULONG, 2**62, "*", 4), "0"),
        (operation(FLOAT, 1.0, "/", 3.0), "0.333333343"),
        (Cast(BYTE, Number(INT, 200)), "-56"),
        (Cast(INT, Number(FLOAT, -1.5)), "-1"),
    ],
)
def test_arithmetic(value, printed):
    assert run(show(value))[1] == [printed]


@pytest.mark.parametrize(
    "value",
    [
        operation(INT, 2**31 - 1, "+", 1),
        operation(INT, 1, "/", 0),
        operation(INT, 1, "<<", 31),
        operation(INT, -1, "<<", 1),
        operation(UINT, 1, ">>", 32),
        Cast(UBYTE, Number(FLOAT, 256.0)),
    ],
    ids=str,
)
def test_undefined_arithmetic_is_taken_out(value):
    assert str(value) not in run(show(value))[0]


def test_a_hazard_stays_only_when_it_is_on():
    declarations = [Const("§C1", INT, operation(INT, -7, "/", 2))]
    text, printed, used = run(show(Var(INT, "§C1")), declarations=declarations, hazards=["const-division"])
    assert ("-7 / 2" in text, printed, used) == (True, ["-3"], {"consts", "const-division"})
    assert "-7 / 2" not in run(show(Var(INT, "§C1")), declarations=declarations)[0]


def test_defers_run_last_in_first_out_and_see_current_values():
    count = Var(INT, "§v1")
    statements = (
        var("§v1", Number(INT, 1)),
        Defer(Block((show(count),))),
        Defer(Block((Assign(count, Number(INT, 10), "*"),))),
        Assign(count, Number(INT, 2)),
    )
    assert run(*statements)[1] == ["20"]


def test_arrays_are_copied():
    pair = Array(INT, 2)
    first, second = Var(pair, "§v1"), Var(pair, "§v2")
    statements = (
        var("§v1", ArrayLiteral(pair, (Number(INT, 4),))),
        var("§v2", first),
        Assign(Index(INT, second, Number(INT, 0)), Number(INT, 9)),
        show(*(Index(INT, array, Number(INT, at)) for array in (first, second) for at in (0, 1))),
    )
    assert run(*statements)[1] == ["4", "0", "9", "0"]


def test_an_effect_whose_order_matters_is_taken_out():
    shared = Var(INT, "§g1")
    bump = Function("§f2", (), INT, Block((Assign(shared, Number(INT, 1), "+"), Return(shared))))
    declarations, call = [Global("§g1", INT, None), bump], Call(INT, "§f2", ())
    assert run(show(Binary(INT, "+", call, Number(INT, 5))), declarations=declarations)[1] == ["6"]
    assert "f1()" not in run(show(Binary(INT, "+", call, shared)), declarations=declarations)[0]


def test_a_dangling_pointer_is_never_followed():
    pointer = Var(Pointer("ptr", INT), "§v2")
    inner = Block((var("§v3", Number(INT, 7)), Assign(pointer, AddressOf(pointer.type, Var(INT, "§v3")))))
    statements = (
        var("§v1", Number(INT, 1)),
        var("§v2", AddressOf(pointer.type, Var(INT, "§v1"))),
        Defer(Block((show(UnsafeExpr(INT, Deref(INT, pointer))),))),
    )
    assert run(*statements)[1] == ["1"]
    assert "read(" not in run(*statements, Defer(inner))[0]


def test_an_endless_loop_is_taken_out():
    assert "while" not in run(While(Truth(BOOL, True), Block(())))[0]


def test_a_bare_return_does_not_share_its_line_with_else():
    then, otherwise = (Block((each,), on_one_line=True) for each in (Return(), show(Number(INT, 1))))
    assert If(Truth(BOOL, True), then, otherwise).lines[:2] == ["if true:", "    return"]


def test_a_pattern_is_never_written_as_a_cast():
    assert str(ValuePattern(Number(CHAR, 97))) == "97"


def test_a_declaration_does_not_share_its_line_with_unsafe():
    let = var("v", Number(INT, 0)).but(annotated=False)
    assert Unsafe(Block((let,), on_one_line=True)).lines == ["unsafe:", "    var v = 0"]


def test_a_constant_overflow_is_taken_out_of_code_that_never_runs():
    source, _, _ = run(If(Truth(BOOL, False), Block((show(Unary(BYTE, "-", Number(BYTE, -128))),))))
    assert "-128" in source
    assert "-(" not in source


def test_the_most_negative_int_is_cast_where_nothing_gives_its_type():
    assert str(operation(INT, -(2**31), "^", 0)) == "int<--2147483648 ^ 0"


@pytest.mark.parametrize(("kind", "printed"), [("static", "7"), ("", "0")])
def test_only_a_static_method_is_called_on_its_type(kind, printed):
    owner = Struct("§S1", (), (), (Field("§x1", INT),))
    method = Function("§m1", (), INT, Block((Return(Number(INT, 7)),)), owner=owner, kind=kind)
    called = show(Call(INT, "§m1", (), owner=owner))
    assert run(called, declarations=(TypeDeclaration("§S1", owner), method))[1] == [printed]


@pytest.mark.parametrize(("modules", "is_hazard"), [(("§C1",), True), ((), False)])
def test_only_an_imported_name_is_a_hazard_before_a_negative_operand(modules, is_hazard):
    compared = show(Binary(BOOL, "<", Var(INT, "§C1"), Number(INT, -1)))
    main = Function("main", (), INT, Block((compared, Return(Number(INT, 0)))))
    program = Program((Const("§C1", INT, Number(INT, 1)), main), modules=modules)
    assert ("less-than-negative" in uses(program)) == is_hazard
