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
from phasediff_oracles.milktea.generator.tree.control import ForEach, If
from phasediff_oracles.milktea.generator.tree.declarations import Const, ConstBlock, Stored, is_static
from phasediff_oracles.milktea.generator.tree.functions import Call, Function
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Var
from phasediff_oracles.milktea.generator.tree.matching import MakeVariant, Match, MatchExpr, ValuePattern
from phasediff_oracles.milktea.generator.tree.nodes import Expr, contains, find
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Conditional
from phasediff_oracles.milktea.generator.tree.output import is_printable
from phasediff_oracles.milktea.generator.tree.parts import Value
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor, Reflect
from phasediff_oracles.milktea.generator.tree.statements import Assert, Assign, Let, Return
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, VOID, Type


@folding_hazard("const-false", Expr)
def _stored_false(node: Expr, value: Value) -> bool:
    """While compiling, a variable, field or result that is `false` is taken to have no value."""
    if isinstance(node, Construct | ArrayLiteral | TupleLiteral | MakeVariant):
        return any(each is False for each in (value[1] if isinstance(node, MakeVariant) else value).values())
    if isinstance(node, Call) and any(argument.value.type == BOOL for argument in node.arguments):
        return True
    return value is False and isinstance(node, Var | Member | Index | Call)


@folding_hazard("const-omitted-zero", Construct | ArrayLiteral | Let)
def _omitted_zero(node: Construct | ArrayLiteral | Let, value: Value) -> object:
    """While compiling, omitted fields, elements and initialisers have no value, where they should be zero."""
    if isinstance(node, Let):
        return node.value is None
    return node.omitted if isinstance(node, Construct) else len(node.items) < len(value)


@folding_hazard("const-patterns", Match | MatchExpr)
def _patterns(node: Match | MatchExpr, value: Value) -> bool:
    """While compiling, variant and tuple patterns have no value, and a range pattern never matches."""
    return any(not isinstance(pattern, ValuePattern) for arm in node.arms for pattern in arm.patterns)


@folding_hazard("const-tuple-store", Assign)
def _tuple_store(node: Assign, value: Value) -> bool:
    """While compiling, a store to a tuple's member is dropped."""
    return any(isinstance(member.base.type, types.Tuple) for member in find(node.target, Member))


@folding_hazard("const-loop-in-step", ForEach)
def _loop_in_step(node: ForEach, value: Value) -> bool:
    """While compiling, a `for` over two arrays gives its second variable no value."""
    return len(node.sources) > 1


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


@folding_hazard("const-member-of-literal", Member)
def _member_of_literal(node: Member, value: Value) -> bool:
    """While compiling, a member of anything but a variable has no value."""
    return not isinstance(node.base, Var | Member)


@hazard("const-tuple", Const | ConstBlock)
def _tuple(constant: Stored) -> bool:
    """A constant tuple loses members or is refused, unless it holds only integers and stands alone."""
    flat = isinstance(constant.type, types.Tuple) and is_flat(constant.type)
    return constant.type.holds(types.Tuple) and not flat


@hazard("inline-match-wildcard", Match)
def _inline_wildcard(match: Match) -> bool:
    """`inline match` never takes its `_` arm."""
    return match.keyword == "inline match" and not match.arms[-1].patterns


@folding_hazard("const-cast-in-aggregate", Construct | ArrayLiteral | TupleLiteral | MakeVariant)
def _cast_in_aggregate(node: Expr, value: Value) -> bool:
    """While compiling, a cast has no value as a field or an element."""
    return "<-" in str(node)


@hazard("generic-reflection", Reflect)
def _generic_reflection(loop: Reflect) -> bool:
    """`fields_of` gives a generic struct's fields their unsubstituted types."""
    return isinstance(loop.subject, types.Struct) and bool(loop.subject.arguments)


def is_flat(subject: Type) -> bool:
    """Whether it is a scalar, or an aggregate that holds only integers."""
    plain = isinstance(
        subject, types.Array | types.Tuple | types.Struct
    ) and "[" not in subject.text.removeprefix("array[")
    return is_printable(subject) or (
        plain and all(isinstance(held, types.Integer) for held in subject.stored())
    )


@hazard("const-computed-aggregate", Const)
def _computed_aggregate(constant: Const) -> bool:
    """An aggregate that is computed, compared, passed or nested while compiling often has no value."""
    if is_static(constant.value):
        return any(not is_printable(variable.type) for variable in find(constant.value, Var))
    return _uses_aggregates(constant.value)


def _uses_aggregates(value: Expr) -> bool:
    for part in find(value, Expr):
        if isinstance(part, Binary) and not is_printable(part.left.type):
            return True
        if not (is_printable(part.type) or (isinstance(part, Var) and is_flat(part.type))):
            return True
    return not is_printable(value.type)


@hazard("const-computed-aggregate", ConstBlock | Function)
def _aggregate_in_body(code: ConstBlock | Function) -> bool:
    if isinstance(code, Function) and not code.const:
        return False
    passed = [code.type if isinstance(code, ConstBlock) else code.result]
    for part in find(code.body, Expr):
        if isinstance(part, Binary | Conditional | MatchExpr):
            passed += [child.type for child in part.children if isinstance(child, Expr)]
    flat = all(is_flat(part.type) or part.type == VOID for part in find(code.body, Expr))
    return not (flat and all(is_printable(each) or each == VOID for each in passed))


@hazard("const-computed-aggregate", If | Match | Assert | InlineFor)
def _aggregate_in_choice(node: If | Match | Assert | InlineFor) -> bool:
    match node:
        case If(inline=True, condition=known) | Assert(static=True, condition=known):
            return _uses_aggregates(known)
        case Match(inline=True, subject=known):
            return _uses_aggregates(known)
        case InlineFor(source=known):
            return not is_static(known)
    return False


@folding_hazard("const-member-argument", Call)
def _member_argument(node: Call, value: Value) -> bool:
    """While compiling, a call has no value if an argument is a member, a field or a struct literal."""
    return contains(node, EnumMember, Construct, MakeVariant, Member)


@folding_hazard("const-cast-argument", Call)
def _cast_argument(node: Call, value: Value) -> bool:
    """While compiling, a call with a cast as an argument can have no value, and a store of it is dropped."""
    return any("<-" in argument.value.in_slot for argument in node.arguments)


@folding_hazard("const-false", Let | Assign)
def _stores_truth(node: Let | Assign, value: Value) -> bool:
    return node.value is not None and node.value.type == BOOL


@folding_hazard("const-default-argument", Call)
def _default_argument(node: Call, value: Value) -> bool:
    """While compiling, a call that leaves out a default argument often has no value."""
    return node.omits_default


@hazard("const-computed-enum", ConstBlock | Const)
def _computed_enum(constant: ConstBlock | Const) -> bool:
    """An enum that a `const` block, a call or an `if` gives can crash lowering where it is used."""
    is_computed = isinstance(constant, ConstBlock) or contains(constant, Call, Conditional)
    return is_computed and isinstance(constant.type, types.Enum)


@folding_hazard("const-nested-call", Call)
def _nested_call(node: Call, value: Value) -> bool:
    """A constant such as `f(g())` has no value when other compile-time code uses it."""
    return any(contains(argument, Call) for argument in node.arguments)
