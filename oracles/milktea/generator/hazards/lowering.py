"""Valid programs from which mtc 0.4.23 makes invalid or wrong C."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import ArrayLiteral, Construct, TupleLiteral, With
from phasediff_oracles.milktea.generator.tree.arithmetic import SHIFTS
from phasediff_oracles.milktea.generator.tree.control import If, Propagate
from phasediff_oracles.milktea.generator.tree.functions import THIS, Adapt, Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import Number, Text, Var
from phasediff_oracles.milktea.generator.tree.matching import Is, MakeVariant, Match, MatchExpr, RangePattern
from phasediff_oracles.milktea.generator.tree.nodes import (
    Expr,
    Init,
    Node,
    Stmt,
    contains,
    find,
    has_effects,
    walk,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.parts import Part, listed
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor, Reflect
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let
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


def _lazy_operands(node: Binary | Conditional) -> tuple[Expr, ...]:
    if isinstance(node, Conditional):
        return node.condition, node.then, node.otherwise
    return (node.left, node.right) if node.symbol in ("and", "or") else ()


@hazard("borrow-in-lazy-operand", Binary | Conditional)
def _borrow_in_lazy_operand(node: Binary | Conditional) -> bool:
    """Under `and`, `or` or an `if` expression, an argument is not borrowed for its `ref` parameter."""
    return any(each.is_argument_only for operand in _lazy_operands(node) for each in find(operand, Expr))


@hazard("complex-tuple-item", TupleLiteral | Construct)
def _complex_tuple_item(node: Expr) -> bool:
    """A tuple's item is miscompiled if it needs a statement of its own, as `is`, `adapt` and borrows do."""
    if not isinstance(node.type, types.Tuple | types.Anonymous):
        return False
    complex_kinds = Is | Adapt | Format | Propagate | Closure
    return any(isinstance(each, complex_kinds) or each.is_argument_only for each in find(node, Expr))


@hazard("format-in-lazy-operand", Binary | Conditional)
def _format_in_lazy_operand(node: Binary | Conditional) -> bool:
    """Under `and`, `or` or an `if` expression, a format string is released out of its C scope."""
    return any(contains(operand, Format) for operand in _lazy_operands(node))


@hazard("undeclared-c-type", Program)
def types_without_locals(program: Program) -> list[Type]:
    """`str`, a tuple, a vector or a nullable can lack its C type unless some function makes one."""
    running = [part for each in program.declarations if isinstance(each, Function) for part in walk(each)]
    made = {part.variable.type for part in running if isinstance(part, Let)} - {STR}
    made.update(part.type for part in running if isinstance(part, Text | TupleLiteral))
    named = {child for part in walk(program) for child in part.children if isinstance(child, Type)}
    needed = set(filter(_is_declared_on_demand, _with_inner_types(named)))
    return sorted(needed - made, key=str)


def _with_inner_types(parts: Iterable[Part]) -> Iterator[Type]:
    for part in parts:
        if isinstance(part, Type):
            yield from part.contents
        yield from _with_inner_types(part.children)


def _is_declared_on_demand(subject: Type) -> bool:
    if isinstance(subject, types.Nullable):
        return not isinstance(subject.base, types.Pointer) and not subject.is_generic
    return isinstance(subject, types.Str | types.Tuple | types.Vector | types.Simd) and not subject.is_generic


def _spelled(program: Program, kind: str) -> set[str]:
    return {spelling.name for spelling in program.spellings if spelling.needs == kind}


@hazard("c-keyword-in-closure", Program)
def _c_keyword_in_closure(program: Program) -> object:
    """A parameter of a `proc` or an interface that is named by a C keyword reaches C unchanged."""
    keywords = _spelled(program, "c-keyword-names")
    if any(each.name[1:2] == "I" and keywords & each.mentions for each in program.declarations):
        return True
    return keywords and any(
        each.name in keywords for closure in find(program, Closure) for each in closure.parameters
    )


@hazard("underscore-in-named-tuple", Program)
def _underscore_in_named_tuple(program: Program) -> object:
    """A named tuple's C type is spelled in two ways if a field's name starts or ends with `_`."""
    awkward = _spelled(program, "underscore-names")
    tuples = (each for each in find(program, Construct) if isinstance(each.type, types.Anonymous))
    return awkward and any(init.name in awkward for each in tuples for init in each.inits)


@hazard("address-in-variant", MakeVariant)
def _address_in_variant(node: MakeVariant) -> bool:
    """`ptr_of(x)` as a variant's payload crashes the C backend."""
    return any(isinstance(init.value, AddressOf) for init in node.inits)


@hazard("nullable-type-argument", types.Generic | Call)
def _nullable_type_argument(part: types.Generic | Call) -> bool:
    """Instances for `T` and for `T?` get the same C name."""
    return "?" in listed(part.type_arguments if isinstance(part, Call) else part.arguments)


@hazard("assign-to-this", Assign)
def _assign_to_this(store: Assign) -> bool:
    """`this = value` in an editable method assigns to the pointer."""
    return isinstance(store.target, Var) and store.target.name == THIS


@hazard("undeclared-view-type", types.Span | types.Struct | types.Variant | Call)
def _undeclared_view_type(part: Part) -> object:
    """A span in a span, a `dyn` in a generic or a variant, or a `dyn` never stored lacks its C type."""
    match part:
        case Call(receiver=Expr() as receiver):
            return isinstance(receiver.type, types.Dyn) and not receiver.is_place
        case types.Span():
            return part.element.holds(types.Span)
        case types.Struct() if all(
            isinstance(field.type, types.Dyn) or not field.type.holds(types.Dyn) for field in part.fields
        ):
            return bool(part.arguments) and part.holds(types.Dyn)
        case types.Struct() | types.Variant():
            return part.holds(types.Dyn)
    return False


@hazard("capture-this", Function)
def _capture_this(function: Function) -> bool:
    """A `proc` that captures `this` in an editable method copies the pointer into a struct."""
    return function.kind == "editable" and any(THIS in closure.names for closure in find(function, Closure))


@hazard("nullable-type-argument", types.Array | types.Span)
def _nullable_element_type(sequence: types.Array | types.Span) -> bool:
    return "?" in sequence.element.text


@hazard("borrow-in-target", Assign)
def _borrow_in_target(store: Assign) -> bool:
    """In the target of an assignment, an argument is not borrowed for its `ref` parameter."""
    return any(each.is_argument_only for each in find(store.target, Expr))


@hazard("undeclared-view-type", Program)
def _dyn_without_adapt(program: Program) -> bool:
    adapted = {each.type for each in find(program, Adapt)}
    held = {inner for each in find(program, Expr) for inner in (each.type, *each.type.contents)}
    return any(isinstance(each, types.Dyn) and each not in adapted for each in held)


@hazard("wide-literal-inference", Function | InlineFor | Reflect | Closure | If | Match)
def _wide_literal_inference(code: Function | Closure | Stmt) -> bool:
    """In generic and inline code, `let x = 5000000000` is cut to an `int`."""
    if isinstance(code, Function | If | Match):
        special = (
            code.generics if isinstance(code, Function) else code.lines[0].startswith(("inline", "when"))
        )
        if not special:
            return False
    return any(number.bare for number in find(code, Number))


@hazard("with-drops-effects", With)
def _with_drops_effects(node: With) -> bool:
    """`f().with(...)` calls `f` once for each field that it keeps, which may be never."""
    return has_effects(node.base)


@hazard("evaluated-twice", Match | MatchExpr | Invoke | Binary | Unary)
def _evaluated_twice(node: Node) -> bool:
    """A call runs twice as a callee, a vector operand, or the subject of string or range patterns."""
    match node:
        case Match(subject=subject) | MatchExpr(subject=subject):
            ranged = any(isinstance(each, RangePattern) for arm in node.arms for each in arm.patterns)
            return (ranged or isinstance(subject.type, types.Str)) and has_effects(subject)
        case Invoke():
            return has_effects(node.callee)
    return isinstance(node, Expr) and isinstance(node.type, types.Vector) and has_effects(node)


@hazard("second-adapt", Program)
def _second_adapt(program: Program) -> bool:
    """Every `adapt` of one type to one interface gives the value that the first one did."""
    pairs = [(each.type, each.place.type) for each in find(program, Adapt)]
    return len(set(pairs)) < len(pairs)
