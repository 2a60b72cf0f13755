"""Valid programs from which mtc 0.4.23 makes C that does not compile."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Construct, Index, TupleLiteral
from phasediff_oracles.milktea.generator.tree.bridges import Event
from phasediff_oracles.milktea.generator.tree.control import Defer, IsNull, LetElse, Propagate
from phasediff_oracles.milktea.generator.tree.functions import THIS, Adapt, Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import Number, Text, Var, Zero
from phasediff_oracles.milktea.generator.tree.matching import CasePattern, FieldPattern
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, contains, find, walk
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional, Implicit
from phasediff_oracles.milktea.generator.tree.output import Format
from phasediff_oracles.milktea.generator.tree.parts import Part, listed
from phasediff_oracles.milktea.generator.tree.pointers import Deref, Get, SpanOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.statements import Assign, Let
from phasediff_oracles.milktea.generator.tree.types import STR, Type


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


@hazard("nullable-type-argument", types.Generic | Call)
def _nullable_type_argument(part: types.Generic | Call) -> bool:
    """Instances for `T` and for `T?` get the same C name."""
    return "?" in listed(part.type_arguments if isinstance(part, Call) else part.arguments)


@hazard("nullable-type-argument", types.Array | types.Span)
def _nullable_element_type(sequence: types.Array | types.Span) -> bool:
    return "?" in sequence.element.text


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
            return rows or part.element.holds(types.Span, types.Simd) or "span[" in part.element.text
        case types.Struct() if all(
            isinstance(field.type, types.Dyn) or not field.type.holds(types.Dyn) for field in part.fields
        ):
            return bool(part.arguments) and part.holds(types.Dyn)
        case types.Struct() | types.Variant():
            return part.holds(types.Dyn)
    return False


@hazard("undeclared-view-type", Program)
def _dyn_without_adapt(program: Program) -> bool:
    adapted = {each.type for each in find(program, Adapt)}
    held = _with_inner_types({each.type for each in find(program, Expr)})
    return any(isinstance(each, types.Dyn) and each not in adapted for each in held)


@hazard("capture-this", Function)
def _capture_this(function: Function) -> bool:
    """A `proc` that captures `this` in an editable method copies the pointer into a struct."""
    return function.kind == "editable" and any(THIS in closure.names for closure in find(function, Closure))


@hazard("borrow-in-target", Assign)
def _borrow_in_target(store: Assign) -> bool:
    """In the target of an assignment, an argument is not borrowed for its `ref` parameter."""
    return any(each.is_argument_only for each in find(store.target, Expr))


@hazard("array-event", Event)
def _array_event(event: Event) -> bool:
    """An event whose payload is an array gives invalid C."""
    return isinstance(event.type, types.Array)


@hazard("undeclared-index-helper", Get | Index)
def _undeclared_index_helper(node: Get | Index) -> bool:
    """An index inside `get(...)`, or in the span of another index, calls a C helper that is not emitted."""
    if not (isinstance(node, Get) or isinstance(node.base.type, types.Span)):
        return False
    inner = node if isinstance(node, Get) else node.base
    return contains(inner, Index) or any(span.notation == "fields" for span in find(inner, SpanOf))


@hazard("label-in-defer", Defer)
def _label_in_defer(defer: Defer) -> bool:
    """Field patterns under `defer` give one C label twice if the block has two ways out."""
    return contains(defer, FieldPattern)


@hazard("guarded-variable-update", Block)
def _guarded_variable_update(block: Block) -> bool:
    """After `var x = nullable else:`, a store to `x` treats it as the nullable."""
    guards = (each for each in block.statements if isinstance(each, LetElse))
    names = {each.variable.name for each in guards if isinstance(each.value.type, types.Nullable)}
    return bool(names) and any(str(each.target) in names for each in find(block, Assign))


@hazard("nullable-indirect-argument", Call | Invoke)
def _nullable_indirect_argument(call: Call | Invoke) -> bool:
    """A value is not wrapped for the nullable parameter of a method, a `fn` or a `proc`."""
    if isinstance(call, Call) and not call.callee_owner:
        return False
    values = (each.value if isinstance(each, Init) else each for each in call.arguments)
    return any(isinstance(each, Implicit) and isinstance(each.type, types.Nullable) for each in values)


@hazard("nullable-suffixed-literal", Implicit)
def _nullable_suffixed_literal(node: Implicit) -> bool:
    """A suffixed literal, such as `0l`, is not wrapped for a nullable parameter or result."""
    is_suffixed = isinstance(node.operand, Number) and node.operand.suffixed
    return is_suffixed and isinstance(node.type, types.Nullable)


@hazard("nullable-behind-pointer", IsNull)
def _nullable_behind_pointer(test: IsNull) -> bool:
    """`read(p) == null` does not follow the pointer to a nullable value."""
    return isinstance(test.operand, Deref)


@hazard("same-interface-name", Program)
def _same_interface_name(program: Program) -> bool:
    """Two modules' interfaces of one name share a C table of methods."""
    interfaces = (each for each in program.declarations if each.name[1] == "I")
    return len({program.homes.get(each) for each in interfaces}) > 1 and contains(program, Adapt)


@hazard("recursive-tuple", types.Tuple)
def _recursive_tuple(subject: types.Tuple) -> object:
    """A variant that holds itself in a tuple gives invalid C."""
    return subject.open_names


@hazard("this-as-value", Function)
def _this_as_value(function: Function) -> object:
    """`this` is the pointer when compared or put in a tuple, if it is editable or holds an array."""
    users = (part for part in walk(function) if isinstance(part, Binary | TupleLiteral | Init))
    operands = (child for part in users for child in part.children if isinstance(child, Var))
    is_pointer = function.kind == "editable" or (function.owner and function.owner.holds(types.Array))
    return is_pointer and any(str(each) == THIS for each in operands)


@hazard("recursive-field-pattern", CasePattern)
def _recursive_field_pattern(pattern: CasePattern) -> bool:
    """A field pattern binds the pointer that C holds for a recursive field, and not its value."""
    cases = pattern.variant.cases if isinstance(pattern.variant, types.Variant) else ()
    return bool(pattern.fields) and any(case.name == pattern.case and case.is_recursive for case in cases)


@hazard("zero-of-generic", Zero)
def _zero_of_generic(zero: Zero) -> object:
    """`zero[S[int]]` does not make the compiler declare that instance in C."""
    return any(isinstance(each, types.Generic) and each.arguments for each in zero.type.contents)


@hazard("offset-without-header", LetElse | Format)
def _offset_without_header(node: LetElse | Format) -> bool:
    """`offset_of` in a format string, or in the `else` block of a `let`, does not bring in its C header."""
    return any("offset_of(" in line for line in (node.lines if isinstance(node, LetElse) else [str(node)]))


@hazard("member-through-element", Deref)
def _member_through_element(deref: Deref) -> bool:
    """`read(a[i]).x` follows one pointer too few."""
    return isinstance(deref.pointer, Index) and isinstance(deref.type, types.Str | types.Record | types.Span)


@hazard("array-in-signature", types.Signature)
def _array_in_signature(signature: types.Signature) -> bool:
    """A `proc` type that takes or gives an array of variants is declared before they are."""
    arrays = (each for each in (*signature.parameters, signature.result) if isinstance(each, types.Array))
    return any(each.holds(types.Variant) for each in arrays)


@hazard("nested-recursive-equality", Binary)
def _nested_recursive_equality(node: Binary) -> bool:
    """`==` is invalid C on a type that holds a variant with an array of itself."""
    inner = (each for each in node.left.type.contents[1:] if isinstance(each, types.Variant))
    return any(case.is_recursive for each in inner for case in each.cases)
