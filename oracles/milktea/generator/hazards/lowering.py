"""Valid programs from which mtc 0.4.23 makes invalid or wrong C."""

from __future__ import annotations

import re

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral, With
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure, Function
from phasediff_oracles.milktea.generator.tree.literals import Number, Text
from phasediff_oracles.milktea.generator.tree.matching import MakeVariant, Match, MatchExpr, RangePattern
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Init, contains, find, has_effects, walk
from phasediff_oracles.milktea.generator.tree.operators import SHIFTS, Binary, Conditional, Implicit, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.types import INT, STR, Type


def _is_bare(value: Expr) -> bool:
    """Whether it reaches C as an `int`, although its type is wider or unsigned."""
    if isinstance(value, Unary):
        return _is_bare(value.operand)
    wide = isinstance(value.type, types.Integer) and value.type.size >= 4 and value.type != INT
    return wide and isinstance(value, Number) and bool(value.suffix)


@hazard("literal-suffix", Binary | Unary | Show | Conditional)
def _suffix_lost(node: Expr) -> bool:
    """A literal's suffix does not reach C, so `1l << 40` is undefined and `0u - 1u` is -1."""
    if isinstance(node, Binary):
        return _is_bare(node.left) and (node.symbol in SHIFTS or _is_bare(node.right))
    return any(isinstance(child, Expr) and _is_bare(child) for child in node.children)


@hazard("array-in-constructor", Construct | MakeVariant | TupleLiteral | ArrayLiteral | With)
def _array_in_constructor(node: Expr) -> bool:
    """An array that is not a literal is miscompiled as a field or an element in a constructor."""
    if isinstance(node, With) and node.type.holds(types.Array):
        return True
    values = [child.value if isinstance(child, Init) else child for child in node.children]
    return any(
        isinstance(each, Expr) and isinstance(each.type, types.Array) and not isinstance(each, ArrayLiteral)
        for each in values
    )


@hazard("string-escapes", Text | Interpolation)
def _string_escapes(part: Text | Interpolation) -> object:
    """In a string, `\\\\0` gives invalid C, `??!` becomes `|`, and a non-ASCII byte swallows a hex digit."""
    return re.search(
        rb"\0|\?\?|[\x80-\xff][0-9a-fA-F]", part.value if isinstance(part, Text) else part.before
    )


@hazard("array-conditional", Conditional)
def _array_conditional(node: Conditional) -> bool:
    """An `if` expression that gives an array becomes invalid C."""
    return isinstance(node.type, types.Array)


@hazard("named-argument-borrow", Call)
def _named_argument_borrow(call: Call) -> bool:
    """An argument given by name is not borrowed for its `ref` parameter, nor made into a span."""
    return call.by_name and any(argument.value.is_argument_only for argument in call.arguments)


@hazard("range-subject-twice", Match | MatchExpr)
def _range_subject_twice(match: Match | MatchExpr) -> bool:
    """A `match` with a range pattern evaluates its subject more than once."""
    ranged = any(isinstance(pattern, RangePattern) for arm in match.arms for pattern in arm.patterns)
    return ranged and has_effects(match.subject)


@hazard("pointer-in-generic-variant", types.Variant)
def _generic_variant_payload(variant: types.Variant) -> bool:
    """A pointer as a generic variant's type argument, as in `Option[ptr[int]]`, crashes the C backend."""
    return any(isinstance(each, types.Pointer) for each in variant.arguments)


def _lazy_operands(node: Binary | Conditional) -> tuple[Expr, ...]:
    if isinstance(node, Conditional):
        return node.condition, node.then, node.otherwise
    return (node.left, node.right) if node.symbol in ("and", "or") else ()


@hazard("nested-borrow", Binary | Conditional | Construct)
def _nested_borrow(node: Binary | Conditional | Construct) -> bool:
    """Under `and`, `or`, an `if` expression or a named tuple, a `ref` argument is not borrowed."""
    if isinstance(node, Construct):
        operands = tuple(init.value for init in node.inits if isinstance(node.type, types.Anonymous))
    else:
        operands = _lazy_operands(node)
    return any(each.is_argument_only for operand in operands for each in find(operand, Expr))


@hazard("format-in-lazy-operand", Binary | Conditional)
def _format_in_lazy_operand(node: Binary | Conditional) -> bool:
    """Under `and`, `or` or an `if` expression, a format string is released out of its C scope."""
    return any(contains(operand, Format) for operand in _lazy_operands(node))


@hazard("undeclared-c-type", Program)
def _undeclared_c_type(program: Program) -> bool:
    """`str`, and a tuple or vector in another type, lack their C types unless run-time code makes one."""
    running = [each for each in program.declarations if isinstance(each, Function)]
    made = {
        part.type
        for each in running
        for part in walk(each)
        if isinstance(part, Text | TupleLiteral | Construct)
    }
    named = {child for part in walk(program) for child in part.children if isinstance(child, Type)}
    variants = (
        inner for each in named for inner in each.contents if isinstance(inner, types.Variant | types.Struct)
    )
    needed = {
        each
        for variant in variants
        for each in variant.contents
        if isinstance(each, types.Tuple | types.Vector)
    }
    if any(re.search(r"\bstr\b", each.text) for each in program.declarations):
        needed.add(STR)
    return not needed <= made


def _spelled(program: Program, kind: str) -> set[str]:
    return {spelling.name for spelling in program.spellings if spelling.needs == kind}


@hazard("c-keyword-in-closure", Program)
def _c_keyword_in_closure(program: Program) -> object:
    """A `proc`'s parameter that is named by a C keyword reaches C unchanged."""
    keywords = _spelled(program, "c-keyword-names")
    return keywords and any(
        each.name in keywords for closure in find(program, Closure) for each in closure.parameters
    )


@hazard("underscore-in-named-tuple", Program)
def _underscore_in_named_tuple(program: Program) -> object:
    """A named tuple's C type is spelled in two ways if a field's name starts or ends with `_`."""
    awkward = _spelled(program, "underscore-names")
    tuples = (each for each in find(program, Construct) if isinstance(each.type, types.Anonymous))
    return awkward and any(init.name in awkward for each in tuples for init in each.inits)


@hazard("nullable-element", ArrayLiteral)
def _nullable_element(array: ArrayLiteral) -> bool:
    """A value that becomes nullable as an element of an array literal gives invalid C."""
    return any(isinstance(item, Implicit) and isinstance(item.type, types.Nullable) for item in array.items)
