"""Valid programs from which mtc 0.4.23 makes invalid or wrong C."""

from __future__ import annotations

import re

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral, With
from phasediff_oracles.milktea.generator.tree.functions import Call
from phasediff_oracles.milktea.generator.tree.literals import Number, Text
from phasediff_oracles.milktea.generator.tree.matching import MakeVariant, Match, MatchExpr, RangePattern
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Init, contains, find, has_effects
from phasediff_oracles.milktea.generator.tree.operators import SHIFTS, Binary, Conditional, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.types import INT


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


@hazard("generic-variant-payload", types.Variant)
def _generic_variant_payload(variant: types.Variant) -> bool:
    """A generic variant crashes the compiler or lacks a C type when it holds a pointer, tuple or vector."""
    return any(isinstance(each, types.Pointer | types.Tuple | types.Vector) for each in variant.arguments)


@hazard("undeclared-str", Program)
def _undeclared_str(program: Program) -> bool:
    """A program that has a `str` but no string literal lacks the C type."""
    return any(re.search(r"\bstr\b", each.text) for each in program.declarations) and not contains(
        program, Text
    )


def _lazy_operands(node: Binary | Conditional) -> tuple[Expr, ...]:
    if isinstance(node, Conditional):
        return node.condition, node.then, node.otherwise
    return (node.left, node.right) if node.symbol in ("and", "or") else ()


@hazard("borrow-in-lazy-operand", Binary | Conditional)
def _borrow_in_lazy_operand(node: Binary | Conditional) -> bool:
    """Under `and`, `or` or an `if` expression, an argument is not borrowed for its `ref` parameter."""
    return any(each.is_argument_only for operand in _lazy_operands(node) for each in find(operand, Expr))


@hazard("format-in-lazy-operand", Binary | Conditional)
def _format_in_lazy_operand(node: Binary | Conditional) -> bool:
    """Under `and`, `or` or an `if` expression, a format string is released out of its C scope."""
    return any(contains(operand, Format) for operand in _lazy_operands(node))
