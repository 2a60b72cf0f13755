"""What mtc 0.4.23 gets wrong when it evaluates code while compiling."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import folding_hazard, hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Index,
    Member,
    TupleLiteral,
)
from phasediff_oracles.milktea.generator.tree.declarations import Const, ConstBlock, Stored
from phasediff_oracles.milktea.generator.tree.functions import Call
from phasediff_oracles.milktea.generator.tree.literals import Number, Var
from phasediff_oracles.milktea.generator.tree.matching import MakeVariant, Match, MatchExpr
from phasediff_oracles.milktea.generator.tree.nodes import Expr, contains, find
from phasediff_oracles.milktea.generator.tree.operators import Cast
from phasediff_oracles.milktea.generator.tree.output import is_printable
from phasediff_oracles.milktea.generator.tree.parts import Value
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let, Return
from phasediff_oracles.milktea.generator.tree.types import INT


@folding_hazard("const-false", Expr)
def _stored_false(node: Expr, value: Value) -> bool:
    """While compiling, a variable, field or result that is `false` is taken to have no value."""
    if isinstance(node, Construct | ArrayLiteral | TupleLiteral | MakeVariant):
        return any(each is False for each in (value[1] if isinstance(node, MakeVariant) else value).values())
    return value is False and isinstance(node, Var | Member | Index | Call)


@folding_hazard("const-omitted-zero", Construct | ArrayLiteral | Let)
def _omitted_zero(node: Construct | ArrayLiteral | Let, value: Value) -> object:
    """While compiling, omitted fields, elements and initialisers have no value, where they should be zero."""
    if isinstance(node, Let):
        return node.value is None
    return node.omitted if isinstance(node, Construct) else len(node.items) < len(value)


@folding_hazard("const-variant-match", Match | MatchExpr)
def _variant_match(node: Match | MatchExpr, value: Value) -> bool:
    """A `match` on a variant or a tuple is not evaluated while compiling."""
    return isinstance(node.subject.type, types.Variant | types.Tuple)


@folding_hazard("const-tuple-store", Assign)
def _tuple_store(node: Assign, value: Value) -> bool:
    """While compiling, a store to a tuple's member is dropped."""
    return any(isinstance(member.base.type, types.Tuple) for member in find(node.target, Member))


@folding_hazard("const-char", Cast | Number)
def _char(node: Expr, value: Value) -> bool:
    """A cast to `char` is not evaluated while compiling."""
    return node.type == types.CHAR


@folding_hazard("const-named-arguments", Call)
def _named_arguments(node: Call, value: Value) -> bool:
    """While compiling, named arguments are taken by position."""
    return node.by_name


@hazard("const-block-branches", ConstBlock)
def _ends_in_branches(block: ConstBlock) -> bool:
    """A `const` block that returns from every branch of its last statement is refused."""
    return block.body.exits and not isinstance(block.body.statements[-1], Return)


@hazard("const-match-initialiser", Const)
def _match_initialiser(constant: Const) -> bool:
    """`const C: T = match ...` does not parse."""
    return isinstance(constant.value, MatchExpr)


@hazard("inline-for-element-type", InlineFor)
def _inline_for_element(loop: InlineFor) -> bool:
    """The variable of an `inline for` is an `int`, whatever the array holds."""
    return loop.variable.type != INT


@folding_hazard("const-generic-type", Construct | MakeVariant)
def _generic_type(node: Expr, value: Value) -> object:
    """A generic type with several arguments cannot be constructed while compiling."""
    return isinstance(node.type, types.Generic) and len(node.type.arguments) > 1


@folding_hazard("const-member-of-literal", Member)
def _member_of_literal(node: Member, value: Value) -> bool:
    """While compiling, a member of anything but a variable has no value."""
    return not node.is_place


@hazard("inline-for-computed", InlineFor)
def _inline_for_computed(loop: InlineFor) -> bool:
    """`inline for` refuses an array literal that holds a cast."""
    return "<-" in str(loop.source)


@folding_hazard("const-enum-cast", Cast)
def _enum_cast(node: Cast, value: Value) -> bool:
    """A cast to an enum is not evaluated while compiling."""
    return isinstance(node.type, types.Enum)


@hazard("const-from-const-element", Const)
def _from_const_element(constant: Const) -> bool:
    """A constant array or struct that holds an element of another constant becomes invalid C."""
    return not is_printable(constant.type) and contains(constant.value, Index)


@folding_hazard("const-record-argument", Call)
def _record_argument(node: Call, value: Value) -> bool:
    """A call with a struct or a variant as an argument is not evaluated while compiling."""
    return any(argument.value.type.holds(types.Struct, types.Variant) for argument in node.arguments)


@hazard("const-nested-tuple", Const | ConstBlock)
def _nested_tuple(constant: Stored) -> bool:
    """A tuple that holds, or is held by, another aggregate is zero or refused as a constant."""
    flat = isinstance(constant.type, types.Tuple) and all(map(is_printable, constant.type.items))
    return constant.type.holds(types.Tuple) and not flat


@hazard("inline-match-wildcard", Match)
def _inline_wildcard(match: Match) -> bool:
    """`inline match` never takes its `_` arm."""
    return match.keyword == "inline match" and not match.arms[-1].patterns
