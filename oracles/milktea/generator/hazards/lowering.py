"""Valid programs from which mtc 0.4.23 makes invalid or wrong C."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Index,
    TupleLiteral,
    With,
)
from phasediff_oracles.milktea.generator.tree.arithmetic import SHIFTS
from phasediff_oracles.milktea.generator.tree.bridges import Event
from phasediff_oracles.milktea.generator.tree.control import Defer, If, LetElse, Propagate
from phasediff_oracles.milktea.generator.tree.functions import THIS, Adapt, Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Var, Zero, is_constant
from phasediff_oracles.milktea.generator.tree.matching import (
    CasePattern,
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
    walk,
)
from phasediff_oracles.milktea.generator.tree.operators import Binary, Cast, Conditional, Implicit, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.parts import Part, listed
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Get, SpanOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor, Reflect
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let, Return
from phasediff_oracles.milktea.generator.tree.types import INT, STR, Type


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
    lets = (part for part in running if isinstance(part, Let) and not contains(part, Propagate))
    made = {let.variable.type for let in lets} - {STR}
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
    """Some spans of compound types, and a `dyn` in a generic, in a variant or never stored, lack C types."""
    match part:
        case Call() if any(each.holds(types.Simd) for each in part.type_arguments):
            return True
        case Call(receiver=Expr() as receiver):
            return isinstance(receiver.type, types.Dyn) and not receiver.is_place
        case types.Span():
            rows = isinstance(part.element, types.Array) and part.element.holds(types.Record, types.Variant)
            return rows or part.element.holds(types.Span, types.Simd)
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
    """In generic and inline code, `5000000000` and `1l` are taken for `int`s."""
    if isinstance(code, Function | If | Match):
        special = (
            code.generics if isinstance(code, Function) else code.lines[0].startswith(("inline", "when"))
        )
        if not special:
            return False
    return any(each.bare or (each.suffixed and each.type != INT) for each in find(code, Number))


@hazard("with-drops-effects", With)
def _with_drops_effects(node: With) -> bool:
    """`f().with(...)` calls `f` once for each field that it keeps, which may be never."""
    return has_effects(node.base)


@hazard("evaluated-twice", Match | MatchExpr | Invoke | Binary | Unary)
def _evaluated_twice(node: Node) -> bool:
    """A call is not run just once as a callee, a vector operand, or the subject of compound patterns."""
    match node:
        case Match(subject=subject) | MatchExpr(subject=subject):
            patterns = (each for arm in node.arms for each in arm.patterns)
            tested = any(contains(each, RangePattern, FieldPattern) for each in patterns)
            return (tested or isinstance(subject.type, types.Str | types.Tuple)) and has_effects(subject)
        case Invoke():
            return has_effects(node.callee)
    return isinstance(node, Expr) and isinstance(node.type, types.Vector) and has_effects(node)


@hazard("second-adapt", Program)
def _second_adapt(program: Program) -> bool:
    """Every `adapt` of one type to one interface gives the value that the first one did."""
    pairs = [(each.type, each.place.type) for each in find(program, Adapt)]
    return len(set(pairs)) < len(pairs)


@hazard("array-event", Event)
def _array_event(event: Event) -> bool:
    """An event whose payload is an array gives invalid C."""
    return isinstance(event.type, types.Array)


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


@hazard("undeclared-index-helper", Get | Index)
def _undeclared_index_helper(node: Get | Index) -> bool:
    """An index inside `get(...)`, or in the span of another index, calls a C helper that is not emitted."""
    if not (isinstance(node, Get) or isinstance(node.base.type, types.Span)):
        return False
    inner = node if isinstance(node, Get) else node.base
    return contains(inner, Index) or any(span.notation == "fields" for span in find(inner, SpanOf))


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


@hazard("label-in-defer", Defer)
def _label_in_defer(defer: Defer) -> bool:
    """Field patterns under `defer` give one C label twice if the block has two ways out."""
    return contains(defer, FieldPattern)


@hazard("callable-conditional", Conditional)
def _callable_conditional(node: Conditional) -> bool:
    """An `if` expression that gives a `proc` releases it twice, and cannot be called."""
    return node.type.holds(types.Signature)


@hazard("guarded-variable-update", Block)
def _guarded_variable_update(block: Block) -> bool:
    """After `var x = nullable else:`, `x += 1` applies the operator to the nullable."""
    guards = (each for each in block.statements if isinstance(each, LetElse))
    names = {each.variable.name for each in guards if isinstance(each.value.type, types.Nullable)}
    return bool(names) and any(each.symbol and str(each.target) in names for each in find(block, Assign))


@hazard("hexadecimal-b", Number)
def _hexadecimal_b(number: Number) -> bool:
    """A last hexadecimal digit `b` is also taken for the suffix of `byte`: `let x = 0xcb` is -53."""
    return number.notation == "hex" and number.digits.endswith("b") and not number.suffix


@hazard("nullable-method-argument", Call)
def _nullable_method_argument(call: Call) -> object:
    """A value is not wrapped for a method's nullable parameter."""
    converted = (each.value for each in call.arguments if isinstance(each.value, Implicit))
    return (call.receiver or call.owner) and any(isinstance(each.type, types.Nullable) for each in converted)


@hazard("same-interface-name", Program)
def _same_interface_name(program: Program) -> bool:
    """Two modules' interfaces of one name share a C table of methods."""
    interfaces = (each for each in program.declarations if each.name[1] == "I")
    return len({program.homes.get(each) for each in interfaces}) > 1 and contains(program, Adapt)


@hazard("recursive-tuple", types.Tuple)
def _recursive_tuple(subject: types.Tuple) -> object:
    """A variant that holds itself in a tuple gives invalid C."""
    return subject.open_names


@hazard("wide-enum-member", Show | Binary)
def _wide_enum_member(node: Expr) -> bool:
    """A member of an enum of 64 bits is an `int` in C, if its value fits one."""
    members = (each.type for each in node.children if isinstance(each, EnumMember))
    return any(isinstance(each, types.Enum) and each.backing.size == 8 for each in members)


@hazard("format-in-constructor", Construct | MakeVariant | ArrayLiteral | With)
def _format_in_constructor(node: Expr) -> bool:
    """A format string in a constructor is released while the value still holds it."""
    return contains(node, Format)


@hazard("compare-this", Function)
def _compare_this(function: Function) -> bool:
    """`this == other` in an editable method compares the pointer."""
    operands = (each for binary in find(function, Binary) for each in (binary.left, binary.right))
    return function.kind == "editable" and any(str(each) == THIS for each in operands)


@hazard("recursive-field-pattern", CasePattern)
def _recursive_field_pattern(pattern: CasePattern) -> bool:
    """A field pattern binds the pointer that C holds for a recursive field, and not its value."""
    cases = pattern.variant.cases if isinstance(pattern.variant, types.Variant) else ()
    return bool(pattern.fields) and any(case.name == pattern.case and case.is_recursive for case in cases)


@hazard("wide-pattern", Match | MatchExpr)
def _wide_pattern(match: Match | MatchExpr) -> bool:
    """A pattern of more than 32 bits is cut short if the subject is a literal."""
    values = (pattern.value for pattern in find(match, ValuePattern))
    return is_constant(match.subject) and any(
        isinstance(each, Number) and each.value >= 2**31 for each in values
    )


@hazard("array-in-constructor", Propagate | Call)
def _array_in_hidden_constructor(node: Propagate | Call) -> bool:
    if isinstance(node, Call):
        return any(isinstance(each, types.Array) for each in node.type_arguments)
    errors = node.operand.type.arguments[1:] if isinstance(node.operand.type, types.Variant) else ()
    return any(isinstance(each, types.Array) for each in errors)


@hazard("return-in-inline-for", InlineFor | Reflect)
def _return_in_inline_for(loop: InlineFor | Reflect) -> bool:
    """`return` under `inline for` skips the function's `defer` blocks."""
    return contains(loop.body, Return)


@hazard("zero-of-generic", Zero)
def _zero_of_generic(zero: Zero) -> object:
    """`zero[S[int]]` does not make the compiler declare that instance in C."""
    return any(isinstance(each, types.Generic) and each.arguments for each in zero.type.contents)
