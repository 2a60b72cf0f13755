"""Rules for numbers, truth values, strings and enums, and the operators on them."""

from __future__ import annotations

from typing import TypeVar

from phasediff_oracles.milktea.generator.build.builder import (
    Builder,
    constructor,
    conversion,
    ending,
    expression,
    new_type,
    statement,
)
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import Index, Slice
from phasediff_oracles.milktea.generator.tree.arithmetic import ARITHMETIC, COMPARISONS, SHIFTS, operators_for
from phasediff_oracles.milktea.generator.tree.declarations import TypeDeclaration
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Truth, is_constant
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, contains
from phasediff_oracles.milktea.generator.tree.operators import (
    Binary,
    Cast,
    Conditional,
    Implicit,
    Reinterpret,
    Unary,
    adapts,
)
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show, is_printable
from phasediff_oracles.milktea.generator.tree.parts import require
from phasediff_oracles.milktea.generator.tree.pointers import UnsafeExpr
from phasediff_oracles.milktea.generator.tree.statements import Do
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID, Type

NamedType = TypeVar("NamedType", bound=types.Named)

_FLOATS = (
    1.0,
    0.0,
    0.5,
    2.0,
    -1.5,
    0.25,
    3.0,
    10.0,
    0.1,
    -0.3,
    255.75,
    1234567.875,
    16777217.0,
    1e10,
    1.25e-7,
    3.141592653589793,
)
_WORDS = ("a", "", "tea", "milk", "milk tea", "ab", "b")
_AWKWARD = (
    '"',
    "\\",
    "\n",
    "\t",
    "\r",
    "'",
    "%d",
    "%",
    "#",
    "{}",
    "/*",
    "*/",
    "//",
    "?",
    "\\n",
    "é",
    "茶",
    "\0",
    "??!",
    "7",
    "f",
    " ",
)


@new_type(2, folds=True)
def _bool_type(builder: Builder, depth: int) -> Type:
    return BOOL


@new_type(10, "sized-integers", folds=True)
def _integer_type(builder: Builder, depth: int) -> Type:
    return builder.pick(types.INTEGERS)


@new_type(3, "floats", folds=True)
def _float_type(builder: Builder, depth: int) -> Type:
    return builder.pick((types.FLOAT, types.DOUBLE))


@new_type(4, "strings", folds=True)
def _string_type(builder: Builder, depth: int) -> Type:
    return STR


@new_type(1, "chars", folds=True)
def _char_type(builder: Builder, depth: int) -> Type:
    return types.CHAR


@new_type(3, "enums", folds=True)
def _enum_type(builder: Builder, depth: int) -> Type:
    count = builder.between(1, 4)
    backing = builder.integer_type() if builder.maybe("enum-backing", 50) else INT
    numbered = backing != INT or not builder.maybe("enum-backing", 40)
    values = dict.fromkeys(
        _integer(builder, backing) if numbered and builder.chance(40) else at for at in range(count)
    )
    members = tuple(types.Enumerator(builder.name("e"), value) for value in values)
    return declare_type(builder, types.Enum(builder.name("E"), backing, members, numbered=numbered))


@new_type(2, "flags", folds=True)
def _flags_type(builder: Builder, depth: int) -> Type:
    backing = builder.integer_type()
    bits = dict.fromkeys(builder.choices.below(8 * backing.size - backing.signed) for _ in range(3))
    members = tuple(types.Enumerator(builder.name("e"), 1 << bit) for bit in bits)
    return declare_type(builder, types.Enum(builder.name("E"), backing, members, is_flags=True))


def declare_type(builder: Builder, declared: NamedType) -> NamedType:
    builder.declare(TypeDeclaration(declared.name, declared))
    return declared


def _integer(builder: Builder, subject: types.Integer) -> int:
    if not builder.chance(35):
        return builder.between(0, 9) * (-1 if subject.signed and builder.chance(20) else 1)
    edge = 1 << builder.pick(
        [bits for bits in (7, 8, 15, 16, 31, 32, 40, 63, 64) if bits <= 8 * subject.size]
    )
    return subject.wrap(builder.pick((edge - 1, edge, -edge, edge + 1, 1 - edge, edge // 3, 100, 200)))


@constructor(8, kind=types.Integer, folds=True)
def number(builder: Builder, wanted: types.Integer, depth: int) -> Number:
    notation = "decimal"
    if wanted == types.UBYTE and builder.maybe("chars", 30):
        notation = "character"
    elif builder.maybe("number-notations", 20):
        notation = builder.pick(("hex", "binary", "grouped"))
    may_suffix = not builder.context.type_parameters or "wide-literal-inference" in builder.enabled
    return Number(wanted, _integer(builder, wanted), notation, may_suffix and builder.maybe("suffixes", 30))


@constructor(8, kind=types.Float, folds=True)
def _float(builder: Builder, wanted: types.Float, depth: int) -> Expr:
    value = builder.pick(_FLOATS)
    return Number(
        wanted,
        value,
        "exponent" if builder.maybe("number-notations", 15) else "decimal",
        builder.maybe("suffixes", 25),
    )


@constructor(8, kind=types.Char, folds=True)
def _char(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Number(wanted, builder.choices.below(128))


@constructor(8, kind=types.Bool, folds=True)
def _truth(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Truth(BOOL, builder.chance(50))


def _words(builder: Builder) -> bytes:
    if builder.maybe("awkward-strings", 40):
        return "".join(builder.pick(_AWKWARD) for _ in range(builder.between(1, 3))).encode()
    return builder.pick(_WORDS).encode()


@constructor(8, kind=types.Str, folds=True)
def text(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Text(STR, _words(builder))


@ending(4, "multiline-strings", kind=types.Str, folds=True)
def _long_text(builder: Builder, wanted: Type, depth: int) -> Expr:
    if builder.chance(50):
        return Text(STR, _words(builder) + _words(builder), "continued")
    lines = [b"a" + _words(builder), b"  " * builder.chance(50) + _words(builder) + b"z"]
    require(all(line.decode().isprintable() for line in lines))
    return Text(STR, b"".join(line + b"\n" for line in lines), "heredoc")


@constructor(8, kind=types.Enum, folds=True)
def _enum_member(builder: Builder, wanted: types.Enum, depth: int) -> Expr:
    return EnumMember(wanted, builder.pick(wanted.enumerators).name)


def right_operand(builder: Builder, symbol: str, subject: Type, depth: int) -> Expr:
    if symbol in SHIFTS and isinstance(subject, types.Integer):
        return builder.small_number(subject, 8 * subject.size if builder.chance(50) else 4)
    operand = builder.expression(subject, depth)
    if symbol in ("/", "%") and is_constant(operand):
        divisor = builder.pick(
            (2, 3, 7, 10, -2) if isinstance(subject, types.Integer) and subject.signed else (2, 3, 7)
        )
        return Number(subject, float(divisor) if isinstance(subject, types.Float) else divisor)
    return operand


@expression(16, kind=types.Integer | types.Float | types.Vector | types.Simd | types.Enum, folds=True)
@expression(5, "concatenation", kind=types.Str, folds=True)
def _arithmetic(builder: Builder, wanted: Type, depth: int) -> Expr:
    symbol = builder.pick(operators_for(wanted))
    return Binary(
        wanted, symbol, builder.expression(wanted, depth), right_operand(builder, symbol, wanted, depth)
    )


@expression(4, "mixed-arithmetic", kind=types.Integer | types.Float | types.Bool, folds=True)
def _mixed_arithmetic(builder: Builder, wanted: Type, depth: int) -> Expr:
    numbers = [
        each
        for each in (*builder.palette, *types.INTEGERS[:3], wanted)
        if isinstance(each, types.Integer | types.Float)
    ]
    left = builder.pick(numbers)
    commons = {each: typing_rules.promoted(left, each) for each in numbers if each != left}
    right = builder.pick([each for each, common in commons.items() if common and wanted in (common, BOOL)])
    symbol = builder.pick(tuple(COMPARISONS) if wanted == BOOL else ARITHMETIC[:4])
    operands = builder.expression(left, depth), builder.expression(right, depth)
    require(not any(map(adapts, operands)))
    return Binary(wanted, symbol, *operands)


@expression(3, kind=types.Integer | types.Float | types.Bool | types.Vector, folds=True)
def _unary(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Unary(wanted, builder.pick(Unary.symbols_for(wanted)), builder.expression(wanted, depth))


@expression(6, kind=types.Integer | types.Float | types.Char | types.Enum, folds=True)
def _cast(builder: Builder, wanted: Type, depth: int) -> Expr:
    source = builder.pick(
        [each for each in (*builder.palette, BOOL, builder.integer_type()) if Cast.exists(each, wanted)]
    )
    if isinstance(wanted, types.Enum):
        return Cast(wanted, Cast(wanted.backing, builder.expression(wanted, depth)))
    return Cast(wanted, builder.expression(source, depth))


@conversion(1, "widening", kind=types.Integer, folds=True)
def _widening(builder: Builder, wanted: Type, depth: int) -> Expr:
    source = builder.pick(
        [each for each in (*builder.palette, types.UBYTE) if typing_rules.widens(each, wanted)]
    )
    operand = builder.expression(source, depth)
    require(not isinstance(operand, Binary | Unary))
    return Implicit(wanted, operand)


@expression(14, kind=types.Bool, folds=True)
def _comparison(builder: Builder, wanted: Type, depth: int) -> Expr:
    compared = builder.pick([each for each in builder.palette if typing_rules.is_comparable(each)])
    ordered = isinstance(compared, types.Integer | types.Float | types.Enum)
    symbol = builder.pick(tuple(COMPARISONS) if ordered else ("==", "!="))
    return Binary(BOOL, symbol, builder.expression(compared, depth), builder.expression(compared, depth))


@expression(6, kind=types.Bool, folds=True)
def _logic(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Binary(
        BOOL,
        builder.pick(("and", "or")),
        builder.expression(BOOL, depth + 1),
        builder.expression(BOOL, depth + 1),
    )


@expression(2, "if-expressions", folds=True)
def _conditional(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Conditional(
        wanted,
        builder.expression(BOOL, 1),
        builder.expression(wanted, depth),
        builder.expression(wanted, depth),
    )


@conversion(1, "if-expressions", kind=types.Nullable)
def _conditional_nullable(builder: Builder, wanted: Type, depth: int) -> Expr:
    require(depth >= 0)
    return Conditional(
        wanted, builder.expression(BOOL, 1), builder.value(wanted, 0), builder.value(wanted, 0)
    )


@expression(1, "reinterpret", "unsafe-expressions", kind=types.Integer)
def _reinterpret(builder: Builder, wanted: types.Integer, depth: int) -> Expr:
    numbers = (*types.INTEGERS, types.FLOAT, types.DOUBLE)
    source = builder.pick([each for each in numbers if each.size == wanted.size and each != wanted])
    return UnsafeExpr(wanted, Reinterpret(wanted, builder.expression(source, depth)))


@expression(8, "format-strings", kind=types.Str)
def formatted(builder: Builder, wanted: Type, depth: int) -> Expr:
    parts = []
    for _ in range(builder.between(1, 3)):
        shown = builder.pick([each for each in builder.palette if is_printable(each) and each != types.CHAR])
        value = builder.expression(shown, depth)
        require(not contains(value, Format, Text))
        specifier = builder.pick((".2", ".0", ".5")) if isinstance(shown, types.Float) else ""
        if isinstance(shown, types.Integer) and builder.chance(30):
            specifier = builder.pick("xXob")
        parts.append(Interpolation(_words(builder).replace(b"#{", b"#"), value, specifier))
    return Format(STR, tuple(parts))


@expression(3, "slices", kind=types.Str, folds=True)
def _substring(builder: Builder, wanted: Type, depth: int) -> Expr:
    whole = builder.expression(STR, depth)
    require(not is_constant(whole))
    start = builder.between(0, 1)
    return Slice(
        STR, whole, Number(INT, start), Number(builder.integer_type(), start + builder.between(0, 2))
    )


@expression(2, "slices", "strings", kind=types.Integer, folds=True)
def _byte_of_string(builder: Builder, wanted: Type, depth: int) -> Expr:
    whole = builder.stored(STR)
    require(not is_constant(whole))
    return converted(Index(types.UBYTE, whole, builder.small_number(builder.integer_type(), 2)), wanted)


def converted(value: Expr, wanted: Type) -> Expr:
    return value if value.type == wanted else Cast(wanted, value)


@statement(2, "bare-wide-literals", "wide-literals", "sized-integers")
def _let_wide_literal(builder: Builder) -> Stmt:
    if builder.maybe("floats", 30):
        huge = Number(types.DOUBLE, builder.pick((4e38, -1e39, 1.5e200)), bare=True)
        return Do(Show(VOID, (builder.local(huge),)))
    value = (1 << builder.pick((31, 32, 40, 62, 63))) + builder.between(1, 999)
    wide = types.LONG if value in types.LONG.values else types.ULONG
    notation = (
        builder.pick(("hex", "binary", "grouped")) if builder.maybe("number-notations", 40) else "decimal"
    )
    named = builder.local(Number(wide, value, notation, bare=True), mutable=builder.chance(50))
    return Do(Show(VOID, (named,)))
