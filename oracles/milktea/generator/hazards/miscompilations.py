"""Valid programs from which mtc 0.4.23 can make C that does the wrong thing."""

from __future__ import annotations

import re

from phasediff_oracles.milktea.generator.hazards.registry import folding_hazard, hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral, With
from phasediff_oracles.milktea.generator.tree.arithmetic import SHIFTS
from phasediff_oracles.milktea.generator.tree.control import Defer, If, Propagate
from phasediff_oracles.milktea.generator.tree.functions import Adapt, Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Var, Zero, is_constant
from phasediff_oracles.milktea.generator.tree.matching import (
    FieldPattern,
    Is,
    MakeVariant,
    Match,
    MatchExpr,
    RangePattern,
    ValuePattern,
)
from phasediff_oracles.milktea.generator.tree.nodes import (
    Block,
    Expr,
    Init,
    Node,
    Stmt,
    Variable,
    contains,
    find,
    has_effects,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Conditional, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.parts import Value
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor, Reflect
from phasediff_oracles.milktea.generator.tree.statements import Assign, Return
from phasediff_oracles.milktea.generator.tree.types import INT

_MISWRITTEN = re.compile(rb"\0|\?\?|[\x80-\xff][0-9a-fA-F]")


def _is_bare(value: Expr) -> bool:
    """Whether it reaches C as an `int`, although its type is wider or unsigned."""
    if isinstance(value, Unary):
        return _is_bare(value.operand)
    wide = isinstance(value.type, types.Integer) and value.type.size >= 4 and value.type != INT
    return wide and (isinstance(value, Zero) or (isinstance(value, Number) and bool(value.suffix)))


@hazard("literal-suffix", Binary | Unary | Show | Conditional)
def _suffix_lost(node: Expr) -> bool:
    """A literal's suffix does not reach C, so `1l << 40` is undefined and `0u - 1u` is -1."""
    # Without its suffix, a literal past the largest `long` has 128 bits in C.
    if any(isinstance(child, Number) and child.value >= 2**63 for child in node.children):
        return True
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


@hazard("array-in-constructor", Propagate | Call)
def _array_in_hidden_constructor(node: Propagate | Call) -> bool:
    if isinstance(node, Call):
        return any(isinstance(each, types.Array) for each in node.type_arguments)
    errors = node.operand.type.arguments[1:] if isinstance(node.operand.type, types.Variant) else ()
    return any(isinstance(each, types.Array) for each in errors)


@hazard("string-escapes", Text | Interpolation)
def _string_escapes(part: Text | Interpolation) -> object:
    """In a string, `\\0` gives invalid C, `??!` becomes `|`, and a non-ASCII byte swallows a hex digit."""
    return _MISWRITTEN.search(part.value if isinstance(part, Text) else part.before)


@folding_hazard("string-escapes", Binary)
def _joined_string(node: Binary, value: Value) -> object:
    return isinstance(value, bytes) and _MISWRITTEN.search(value)


@hazard("complex-tuple-item", TupleLiteral | Construct)
def _complex_tuple_item(node: Expr) -> bool:
    """A tuple's item is miscompiled if it needs a statement of its own, as `is`, `adapt` and borrows do."""
    if not isinstance(node.type, types.Tuple | types.Anonymous):
        return False
    complex_kinds = Is | Adapt | Format | Propagate | Closure
    return any(isinstance(each, complex_kinds) or each.is_argument_only for each in find(node, Expr))


@hazard("wide-literal-inference", Function | InlineFor | Reflect | Closure | If | Match)
def _wide_literal_inference(code: Function | Closure | Stmt) -> bool:
    """In generic and inline code, `5000000000` and `1l` are taken for `int`s."""
    match code:
        case Function(generics=[]) | If(inline=False) | Match(inline=False):
            return False
    return any(each.bare or (each.suffixed and each.type != INT) for each in find(code, Number))


@hazard("with-drops-effects", With)
def _with_drops_effects(node: With) -> bool:
    """`f().with(...)` calls `f` once for each field that it keeps, which may be never."""
    return has_effects(node.base)


@hazard("evaluated-twice", Match | MatchExpr | Invoke | Binary | Unary | Assign)
def _evaluated_twice(node: Node) -> bool:
    """A call is not run just once as a callee, a vector operand, or the subject of compound patterns."""
    match node:
        case Match(subject=subject) | MatchExpr(subject=subject):
            patterns = (each for arm in node.arms for each in arm.patterns)
            tested = any(contains(each, RangePattern, FieldPattern) for each in patterns)
            return (tested or isinstance(subject.type, types.Str | types.Tuple)) and has_effects(subject)
        case Assign(value=Expr(type=types.Vector())):
            return bool(node.symbol) and has_effects(node.value)
        case Invoke():
            return has_effects(node.callee)
    return isinstance(node, Expr) and isinstance(node.type, types.Vector) and has_effects(node)


@hazard("second-adapt", Program)
def _second_adapt(program: Program) -> bool:
    """Every `adapt` of one type to one interface gives the value that the first one did."""
    pairs = [(each.type, each.place.type) for each in find(program, Adapt)]
    return len(set(pairs)) < len(pairs)


@hazard("shadowed-after-defer", Block)
def _shadowed_after_defer(block: Block) -> bool:
    """A `defer` reads a later local that hides the one it names."""
    named: set[str] = set()
    for statement in block.statements:
        if named and any(variable.name in named for variable in find(statement, Variable)):
            return True
        if isinstance(statement, Defer):
            named.update(use.name for use in find(statement, Var))
    return False


@hazard("closure-in-union", types.Union)
def _closure_in_union(union: types.Union) -> bool:
    """A union releases its `proc` member even while it holds another."""
    return any(isinstance(each, types.Signature) and each.kind == "proc" for each in union.contents)


@hazard("identity-cast", Cast)
def _identity_cast(cast: Cast) -> bool:
    """A cast to its operand's own type loses the brackets: `1 + int<-(0 ^ 1)` is 0."""
    operand = cast.operand
    while isinstance(operand, Cast):
        operand = operand.operand
    return operand.type == cast.type and isinstance(operand, Binary | Conditional)


@hazard("callable-conditional", Conditional)
def _callable_conditional(node: Conditional) -> bool:
    """An `if` expression that gives a `proc` releases it twice, and cannot be called."""
    return node.type.holds(types.Signature)


@hazard("hexadecimal-b", Number)
def _hexadecimal_b(number: Number) -> bool:
    """A last hexadecimal digit `b` is also taken for the suffix of `byte`: `let x = 0xcb` is -53."""
    return number.notation == "hex" and number.digits.endswith("b") and not number.suffix


@hazard("wide-enum-member", Show | Binary)
def _wide_enum_member(node: Expr) -> bool:
    """A member of an enum of 64 bits is an `int` in C, if its value fits one."""
    members = (each.type for each in node.children if isinstance(each, EnumMember))
    return any(isinstance(each, types.Enum) and each.backing.size == 8 for each in members)


@hazard("format-in-constructor", Construct | MakeVariant | ArrayLiteral | With)
def _format_in_constructor(node: Expr) -> bool:
    """A format string in a constructor is released while the value still holds it."""
    return contains(node, Format)


@hazard("wide-pattern", Match | MatchExpr)
def _wide_pattern(match: Match | MatchExpr) -> bool:
    """A pattern of more than 32 bits is cut short if the subject is a literal."""
    values = (pattern.value for pattern in find(match, ValuePattern))
    return is_constant(match.subject) and any(
        isinstance(each, Number) and each.value >= 2**31 for each in values
    )


@hazard("return-in-inline-for", InlineFor | Reflect)
def _return_in_inline_for(loop: InlineFor | Reflect) -> bool:
    """`return` under `inline for` skips the function's `defer` blocks."""
    return contains(loop.body, Return)
