"""Rules for structs, arrays, tuples, vectors, variants and nullables."""

from __future__ import annotations

from collections.abc import Iterable

from phasediff_oracles.milktea.generator.build.builder import (
    Builder,
    constructor,
    conversion,
    expression,
    new_type,
    statement,
)
from phasediff_oracles.milktea.generator.build.scalars import converted, declare_type
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Length,
    TupleLiteral,
    With,
)
from phasediff_oracles.milktea.generator.tree.control import IsNull
from phasediff_oracles.milktea.generator.tree.literals import Null, Var, Zero
from phasediff_oracles.milktea.generator.tree.matching import Is, MakeVariant
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Init, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.operators import Implicit
from phasediff_oracles.milktea.generator.tree.parts import require
from phasediff_oracles.milktea.generator.tree.statements import Destructure, Let, RangeAssign
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, Type


def new_fields(builder: Builder, count: int, depth: int) -> tuple[types.Field, ...]:
    return tuple(types.Field(builder.name("x"), builder.type(depth - 1)) for _ in range(count))


def _instance(builder: Builder, generic: types.Generic, depth: int) -> Type:
    return generic.but(arguments=tuple(builder.type(depth - 1) for _ in generic.parameters))


def _new_parameters(builder: Builder) -> tuple[types.Parameter, ...]:
    count = builder.between(1, 2) if builder.maybe("generic-types", 30) else 0
    return tuple(types.Parameter(builder.name("T")) for _ in range(count))


@new_type(9, "structs", folds=True)
def _struct_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    parameters = _new_parameters(builder)
    with builder.within(type_parameters=parameters):
        fields = new_fields(builder, builder.between(1, 3), depth)
    declared = types.Struct(builder.name("S"), parameters, parameters, fields)
    if not parameters and builder.maybe("attributes", 20):
        only_scalars = all(isinstance(field.type, types.Integer | types.Float) for field in fields)
        declared = (
            declared.but(packed=True) if only_scalars else declared.but(alignment=builder.pick((8, 16)))
        )
    return _instance(builder, declare_type(builder, declared), depth)


@new_type(5, "variants", folds=True)
def _variant_type(builder: Builder, depth: int) -> Type:
    return declare_variant(builder, depth, builder.name("V"), _new_parameters(builder), [])


def declare_variant(
    builder: Builder,
    depth: int,
    name: str,
    parameters: tuple[types.Parameter, ...],
    last: list[tuple[types.Field, ...]],
) -> Type:
    require(depth > 0)
    with builder.within(type_parameters=parameters):
        payloads = [new_fields(builder, builder.between(0, 2), depth) for _ in range(builder.between(1, 3))]
    cases = tuple(types.Case(builder.name("c"), payload) for payload in payloads + last)
    return _instance(
        builder, declare_type(builder, types.Variant(name, parameters, parameters, cases)), depth
    )


@new_type(5, "generic-types", folds=True)
def _another_instance(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    generics = [each for each in builder.palette if isinstance(each, types.Generic) and each.parameters]
    return _instance(builder, builder.pick(generics), depth)


@new_type(1, "unions")
def _union_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    with builder.within(type_parameters=()):
        return declare_type(builder, types.Union(builder.name("U"), new_fields(builder, 2, 1)))


@new_type(8, "arrays", folds=True)
def _array_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.Array(builder.type(depth - 1), builder.pick((2, 3, 1, 4)))


@new_type(4, "tuples", folds=True)
def _tuple_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.Tuple(tuple(builder.type(depth - 1) for _ in range(builder.between(2, 3))))


@new_type(2, "vectors")
def _vector_type(builder: Builder, depth: int) -> Type:
    return types.Vector(builder.pick((INT, types.FLOAT)), builder.between(2, 4))


@new_type(1, "matrices", "vectors", "floats")
def _matrix_type(builder: Builder, depth: int) -> Type:
    size = builder.between(3, 4)
    return types.Matrix(types.Vector(types.FLOAT, size), size)


@new_type(1, "simd")
def _simd_type(builder: Builder, depth: int) -> Type:
    lane = builder.pick((INT, types.UINT, types.LONG, types.FLOAT, types.DOUBLE))
    return types.Simd(lane, 16 // lane.size)


@new_type(4, "nullables")
def _nullable_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.Nullable(builder.type(depth - 1))


@new_type(3, "option")
def _option_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.option(builder.type(depth - 1))


@new_type(3, "result")
def _result_type(builder: Builder, depth: int) -> Type:
    require(depth > 0)
    return types.result(builder.type(depth - 1), builder.type(depth - 1))


def _inits(builder: Builder, members: Iterable[tuple[str, Type]], depth: int) -> tuple[Init, ...]:
    inits = [Init(name, builder.value(member, depth)) for name, member in members]
    return tuple(inits[::-1] if builder.chance(20) else inits)


@constructor(8, kind=types.Struct | types.Vector, folds=True)
@expression(4, kind=types.Struct | types.Vector, folds=True)
def _record(builder: Builder, wanted: types.Record, depth: int) -> Expr:
    given = [member for member in wanted.members.items() if not (member[1].has_zero and builder.chance(15))]
    return Construct(wanted, _inits(builder, given, depth))


@constructor(8, kind=types.Union)
def _union(builder: Builder, wanted: types.Union, depth: int) -> Expr:
    return Construct(wanted, _inits(builder, list(wanted.members.items())[:1], depth))


@expression(3, "with", kind=types.Struct | types.Vector)
def _with(builder: Builder, wanted: types.Record, depth: int) -> Expr:
    changed = builder.pick(list(wanted.members.items()))
    return With(wanted, builder.expression(wanted, depth), _inits(builder, [changed], depth))


@constructor(8, kind=types.Sequence, folds=True)
@expression(4, kind=types.Sequence, folds=True)
def _array(builder: Builder, wanted: types.Sequence, depth: int) -> Expr:
    shorter = isinstance(wanted, types.Array) and wanted.has_zero and wanted.length > 1 and builder.chance(20)
    return ArrayLiteral(
        wanted, tuple(builder.value(wanted.element, depth) for _ in range(wanted.length - shorter))
    )


@constructor(8, kind=types.Tuple, folds=True)
@expression(4, kind=types.Tuple, folds=True)
def _tuple(builder: Builder, wanted: types.Tuple, depth: int) -> Expr:
    return TupleLiteral(wanted, tuple(builder.expression(item, depth) for item in wanted.items))


@constructor(8, kind=types.Variant, folds=True)
@expression(4, kind=types.Variant, folds=True)
def _variant(builder: Builder, wanted: types.Variant, depth: int) -> Expr:
    cases = [case.name for case in wanted.cases if depth > -2 or not case.is_recursive]
    # Recursive cases come last, and are the ones worth making.
    case = builder.pick(cases + cases[len(cases) // 2 :])
    return MakeVariant(wanted, case, _inits(builder, wanted.payloads[case].items(), depth))


@constructor(1, "zero", kind=types.Scalar | types.Record | types.Array | types.Enum)
def _zero(builder: Builder, wanted: Type, depth: int) -> Expr:
    require(wanted.has_zero)
    return Zero(wanted)


@conversion(2, kind=types.Nullable)
def _null(builder: Builder, wanted: Type, depth: int) -> Expr:
    return Null(wanted)


@conversion(5, kind=types.Nullable)
def _present(builder: Builder, wanted: types.Nullable, depth: int) -> Expr:
    return Implicit(wanted, builder.expression(wanted.base, depth))


@expression(4, folds=True)
def _part_of_a_value(builder: Builder, wanted: Type, depth: int) -> Expr:
    whole = builder.pick([each for each in builder.palette if each != wanted and wanted in each.reachable])
    return builder.descend(builder.expression(whole, depth + 1), wanted)


@expression(4, "is", kind=types.Bool)
def _is(builder: Builder, wanted: Type, depth: int) -> Expr:
    variant = builder.type_among(types.Variant)
    return Is(BOOL, builder.expression(variant, depth), builder.pick(variant.cases).name)


@expression(3, kind=types.Bool)
def _is_null(builder: Builder, wanted: Type, depth: int) -> Expr:
    operand = builder.expression(builder.type_among(types.Nullable), depth)
    require(not isinstance(operand, Var))
    return IsNull(BOOL, operand)


@expression(2, "sized-integers", kind=types.Integer)
def _length(builder: Builder, wanted: Type, depth: int) -> Expr:
    measured: Type = builder.type_among(types.Str, types.Span)
    return converted(Length(types.PTR_UINT, builder.expression(measured, depth)), wanted)


@statement(2, "destructuring", folds=True)
def _destructure(builder: Builder) -> Stmt:
    record: types.Record = builder.type_among(types.Tuple, types.Struct)
    require(not (isinstance(record, types.Struct) and record.arguments))
    names = tuple(record.members)
    if isinstance(record, types.Tuple):
        names = tuple("_" if builder.chance(20) else builder.name("v") for _ in names)
    return Destructure(names, builder.expression(record))


@statement(1, "named-tuples")
def _named_tuple(builder: Builder) -> Stmt:
    fields = new_fields(builder, 2, 2)
    inits = tuple(Init(field.name, builder.expression(field.type, 1)) for field in fields)
    record = types.Anonymous(fields)
    return Let(
        Variable(builder.name("v"), record, builder.chance(50)), Construct(record, inits), annotated=False
    )


@statement(2, "range-assignment")
def _range_assignment(builder: Builder) -> Stmt:
    array = builder.type_among(types.Array)
    require(array.length > 1)
    values = tuple(builder.value(array.element, 0) for _ in range(builder.between(2, array.length)))
    return RangeAssign(builder.place(array), builder.between(0, array.length - len(values)), values)
