"""Valid programs that mtc 0.4.23 refuses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import (
    ArrayLiteral,
    Construct,
    Index,
    Member,
    Slice,
    TupleLiteral,
    With,
)
from phasediff_oracles.milktea.generator.tree.bridges import ForeignCall
from phasediff_oracles.milktea.generator.tree.control import ForEach, If, IfPresent, IsNull
from phasediff_oracles.milktea.generator.tree.declarations import Alias, ConstBlock, Global, TypeDeclaration
from phasediff_oracles.milktea.generator.tree.functions import Adapt, Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.literals import Number, Var, Zero
from phasediff_oracles.milktea.generator.tree.matching import (
    CasePattern,
    FieldPattern,
    Is,
    MakeVariant,
    Match,
    MatchExpr,
)
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, contains, find, walk
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional, Implicit
from phasediff_oracles.milktea.generator.tree.parts import NAME, Part, listed
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf, Deref, Get, SpanOf
from phasediff_oracles.milktea.generator.tree.program import Program
from phasediff_oracles.milktea.generator.tree.reflection import HasSize, Measure, Reflect
from phasediff_oracles.milktea.generator.tree.statements import Assign, Destructure, RangeAssign, Return
from phasediff_oracles.milktea.generator.tree.types import INT, Type

_CALLABLE_TYPES = ("dyn[", "fn(", "proc(")
_BEFORE_NEGATIVE = re.compile(rf"({NAME.pattern})((?:\.{NAME.pattern})*) < -")


@hazard("most-negative-literal", Number)
def _most_negative(number: Number) -> bool:
    """A type's most negative value is not always taken for one of that type, and that of `long` never is."""
    return (
        isinstance(number.type, types.Integer)
        and number.type.size >= 4
        and number.value == number.type.values.start < 0
    )


@hazard("most-negative-literal", types.Enum)
def _most_negative_member(enum: types.Enum) -> bool:
    return any(member.value == -(2**63) for member in enum.enumerators)


@hazard("most-negative-literal", Assign)
def _most_negative_operand(store: Assign) -> bool:
    is_narrow = isinstance(store.value, Number) and store.value.value in (-(2**7), -(2**15))
    return is_narrow and bool(store.symbol)


@hazard("imported-array-index", Program)
def _imported_array_index(program: Program) -> bool:
    """`module.array[0]` is read as a specialisation."""
    indexed = (index.base for index in find(program, Index))
    return bool(program.modules) and any(
        isinstance(base, Var) and base.name in program.imported for base in indexed
    )


@hazard("imported-const-function", Program)
def _imported_const_function(program: Program) -> bool:
    """A `const function` or `const` block of another module is not evaluated while compiling."""
    return any(
        isinstance(each, ConstBlock) or (isinstance(each, Function) and each.const) for each in program.homes
    )


@hazard("cast-in-module-variable", Global)
def _cast_in_module_variable(variable: Global) -> bool:
    """A character literal, or a cast such as `char<-0`, is refused as a module variable's initialiser."""
    return variable.value is not None and bool(re.search("<-|'", variable.value.in_slot))


@hazard("nullable-comparison", IfPresent | IsNull)
def _nullable_comparison(test: IfPresent | IsNull) -> bool:
    """A nullable cannot be compared with `null` unless its base type has `==`."""
    nullable = (test.subject if isinstance(test, IfPresent) else test.operand).type
    return isinstance(nullable, types.Nullable) and not typing_rules.is_comparable(nullable.base)


@hazard("early-generic-instance", types.Requirement | Alias)
def _early_generic_instance(part: types.Requirement | Alias) -> object:
    """A generic type in an interface or an alias, or a generic variant in a struct, loses its members."""
    named = part.target if isinstance(part, Alias) else (part.result, *part.parameters)
    return re.search(r"§[SV]\d+\[", listed(named) if isinstance(named, tuple) else named.text)


@hazard("early-generic-instance", types.Struct | types.Union)
def _generic_variant_field(record: types.Struct | types.Union) -> bool:
    return any(re.search(r"§V\d+\[", field.type.text) for field in record.fields)


@hazard("store-through-call", Assign | RangeAssign)
def _store_through_call(store: Assign | RangeAssign) -> bool:
    """A store through a call, as in `f()[0] = 1`, and a store to a range through a `ref` are refused."""
    target = store.target
    while isinstance(target, Member | Index):
        target = target.base
    if isinstance(target, Deref):
        if isinstance(store, RangeAssign):
            return True
        return not isinstance(target.pointer, Var) and not str(store.target).startswith("read(")
    return not isinstance(target, Var)


@hazard("builtin-in-generic", Function)
def _builtin_in_generic(function: Function) -> object:
    """`assert`, `simd`, destructured names and fields in patterns are unknown in a generic function."""
    return function.generics and (
        contains(function, FieldPattern, Destructure)
        or re.search(r" assert\(|simd\[|field_of\(", function.text)
    )


@hazard("when-else", Match)
def _when_else(match: Match) -> bool:
    """`when` refuses to take its `else` branch."""
    return match.keyword == "when" and not match.arms[-1].patterns


@hazard("callable-type-argument", Expr | CasePattern | Reflect)
def _callable_type_argument(node: Part) -> bool:
    """In an expression, a `dyn`, `fn` or `proc` type does not parse or resolve as a type argument."""
    return any(word in spelled.text for spelled in spelled_types(node) for word in _CALLABLE_TYPES)


def spelled_types(node: Part) -> Iterable[Type]:
    """The types that are written out in the middle of an expression."""
    match node:
        case Construct() | ArrayLiteral() | MakeVariant() | Zero() | SpanOf(notation="fields"):
            return () if isinstance(node.type, types.Anonymous) else (node.type,)
        case Is():
            return (node.operand.type,)
        case CasePattern():
            return (node.variant,)
        case Measure() | HasSize() | Reflect():
            return (node.subject,)
        case Call():
            return (*(() if node.infers_types else node.type_arguments), *filter(None, [node.owner]))
    return ()


@hazard("callable-type-argument", types.Pointer | types.Array | types.Span | types.Generic)
def _holds_callable(outer: Type) -> bool:
    return any(word in outer.text for word in _CALLABLE_TYPES)


@hazard(
    "ref-to-callable", types.Pointer | types.Array | types.Span | types.Generic | types.Nullable | types.Tuple
)
def _ref_to_callable(outer: Type) -> bool:
    """A callable that takes a `ref` is itself treated as one: it cannot be nested, captured or returned."""
    return any(map(_names_ref, outer.spelled_inside))


@hazard("ref-to-callable", Function)
def _returns_callable_with_ref(function: Function) -> bool:
    return _names_ref(function.result)


@hazard("ref-to-callable", Function)
def _takes_callable_with_ref(function: Function) -> bool:
    held = (each.type for each in function.parameters if not types.is_ref(each.type))
    return any(
        _names_ref(each) and (function.generics or each.holds(types.Record, types.Variant)) for each in held
    )


@hazard("ref-to-callable", types.Requirement)
def _method_takes_callable_with_ref(method: types.Requirement) -> bool:
    return any(_names_ref(each.type) for each in method.parameters if not types.is_ref(each.type))


@hazard("ref-to-callable", Call)
def _instantiates_callable_with_ref(call: Call) -> bool:
    return any(map(_names_ref, call.type_arguments))


@hazard("ref-to-callable", Closure)
def _captures_callable_with_ref(closure: Closure) -> bool:
    return any(_names_ref(use.type) and not types.is_ref(use.type) for use in find(closure, Var))


def _names_ref(subject: Type) -> bool:
    return any("ref[" in each.text for each in subject.contents)


@hazard("nested-callable-types", types.Signature | types.Pointer)
def _nested_callables(outer: types.Signature | types.Pointer) -> bool:
    """A callable type within another, or behind a pointer, is refused or gives an invalid C declarator."""
    inner = (outer.target,) if isinstance(outer, types.Pointer) else (*outer.parameters, outer.result)
    return any(each.holds(types.Signature) for each in inner)


@hazard("nested-callable-types", types.Record | types.Variant)
def _closure_beside_callable(outer: Type) -> bool:
    kinds = {each.kind for each in outer.contents if isinstance(each, types.Signature)}
    return "proc" in kinds and ("fn" in kinds or outer.holds(types.Dyn))


@hazard("nested-callable-types", types.Requirement)
def _method_gives_callable(method: types.Requirement) -> bool:
    return isinstance(method.result, types.Signature)


@hazard("imported-variable-write", Program)
def _imported_variable_write(program: Program) -> bool:
    """Another module's variable cannot be assigned or borrowed."""
    if not program.modules:
        return False
    for declaration in program.declarations:
        elsewhere = {
            each.key for each, home in program.homes.items() if home != program.homes.get(declaration)
        }
        if any(
            variable.name in elsewhere for place in _written(declaration) for variable in find(place, Var)
        ):
            return True
    return False


def _written(root: Part) -> Iterator[Expr]:
    for part in walk(root):
        match part:
            case (
                Assign(target=place) | RangeAssign(target=place) | AddressOf(place=place) | Adapt(place=place)
            ):
                yield place
            case ForeignCall(exponent=Expr() as place):
                yield place
            case SpanOf(array=place) | Slice(base=place) | Get(base=place) | Call(receiver=Expr() as place):
                yield place


@hazard("named-arguments-misplaced", Call)
def _named_arguments_misplaced(call: Call) -> object:
    """Named arguments are taken by position by a method or a generic function, or beside a default."""
    return call.by_name and (call.omits_default or call.type_arguments or call.callee_owner)


@hazard("one-line-else-if", If)
def _one_line_else_if(branch: If) -> bool:
    """`if a: x else if b:` does not parse when the second body is a block."""
    return len(branch.then.under("")) == 1 and " else if " in branch.lines[0] and len(branch.lines) > 1


@hazard("type-declared-later", Program)
def _type_declared_later(program: Program) -> bool:
    """Interfaces, aliases and generic instances cannot name a type that is declared further down."""
    if not program.main_first:
        return False
    declared = [each for each in program.declarations if isinstance(each, TypeDeclaration | Alias)]
    names = {each.name for each in declared}
    if any(re.search(r"(?<!struct )(?<!variant )§[SV]\d+\[", each.text) for each in declared):
        return True
    return any(each.name[1] in "IA" and len(each.mentions & names) > 1 for each in declared)


@hazard("variant-static-method", Function)
def _variant_static_method(function: Function) -> bool:
    """A variant's static method is taken for an unknown case."""
    return function.kind == "static" and isinstance(function.owner, types.Variant)


@hazard("nullable-compound", types.Nullable)
def _nullable_compound(nullable: types.Nullable) -> bool:
    """The `?` after a tuple type is dropped, after `dyn[I]` counts twice, and after an array is invalid C."""
    return isinstance(nullable.base, types.Tuple | types.Dyn | types.Array)


@hazard("generic-default-argument", Function)
def _generic_default_argument(function: Function) -> object:
    """A generic function's default argument cannot be left out."""
    return function.generics and function.defaults


@hazard("operator-named-member", Program)
def _operator_named_member(program: Program) -> bool:
    """A member named `and`, `or` or `is` continues the line that it ends."""
    operators = [each.name for each in program.spellings if each.text in ("and", "or", "is")]
    return any(f"{name}\n" in each.text + "\n" for name in operators for each in program.declarations)


@hazard("loop-variable-is-ref", ForEach)
def _loop_variable_is_ref(loop: ForEach) -> bool:
    """A loop over structs or unions makes its variable a `ref`, which cannot be used as a value."""
    records = {each.name for each in loop.bound() if isinstance(each.type, types.Struct | types.Union)}
    bases = {member.base for member in find(loop.body, Member)}
    return any(use.name in records and use not in bases for use in find(loop.body, Var))


@hazard("generic-tuple-parameter", Function)
def _generic_tuple_parameter(function: Function) -> bool:
    """A call fails to infer a type argument, even a written one, that a tuple parameter holds."""
    return any(each.type.is_generic and "(" in each.type.text for each in function.parameters)


@hazard("literal-retyped", Conditional | MatchExpr)
def _literal_retyped(node: Expr) -> bool:
    """A suffixed literal in a branch of an `if` expression can be taken for an `int`."""
    holders = (each for each in walk(node) if isinstance(each, Implicit | TupleLiteral))
    numbers = (child for each in holders for child in each.children if isinstance(child, Number))
    return any(each.type != INT and not each.is_cast for each in numbers)


@hazard("conditional-retyped", Binary)
def _conditional_retyped(node: Binary) -> bool:
    """In a wider sum, a narrow `if` expression is widened before `&`, `|` or `^` gets it."""
    is_narrow = isinstance(node.type, types.Integer) and node.type.size < 4
    is_bitwise = node.symbol in ("&", "|", "^")
    return is_narrow and is_bitwise and any(isinstance(each, Conditional) for each in node.children)


@hazard("generic-tuple-field", types.Field)
def _generic_tuple_field(field: types.Field) -> bool:
    """In a generic type's field, a type parameter that a tuple holds is not substituted."""
    return any(isinstance(each, types.Tuple) and each.is_generic for each in _spelled_within(field.type))


def _spelled_within(subject: Type) -> Iterator[Type]:
    yield subject
    for inner in subject.spelled_inside:
        yield from _spelled_within(inner)


@hazard("widening-to-type-parameter", Call)
def _widening_to_type_parameter(call: Call) -> bool:
    """A generic type's method infers the type's parameter again, from an argument that is to be widened."""
    owner = call.callee_owner
    widened = {each.value.type for each in call.arguments if isinstance(each.value, Implicit)}
    return isinstance(owner, types.Generic) and not widened.isdisjoint(owner.arguments)


@hazard("dyn-argument-borrow", Call)
def _dyn_argument_borrow(call: Call) -> object:
    """An array is not made into a span for a method of a `dyn`."""
    is_dyn = call.receiver and isinstance(call.receiver.type, types.Dyn)
    return is_dyn and any(argument.value.is_argument_only for argument in call.arguments)


@hazard("length-in-interface", Program)
def _length_in_interface(program: Program) -> bool:
    """An interface or an alias cannot name a constant as an array's length."""
    early = (each for each in program.declarations if each.name[1] in "IA")
    return program.named_lengths and any(types.LENGTH in each.text for each in early)


@hazard("returned-comparison", Return)
def _returned_comparison(statement: Return) -> bool:
    """Any result that is computed from `ptr_of(local)`, even a `bool`, is refused as a dangling pointer."""
    return "ptr_of(" in statement.lines[0] and any(map(_is_local_address, walk(statement)))


def _is_local_address(part: Part) -> bool:
    return isinstance(part, AddressOf | SpanOf) and any(use.name[1] != "g" for use in find(part, Var))


@hazard("imported-default-argument", Program)
def _imported_default_argument(program: Program) -> bool:
    """The names in a default argument are looked up in the caller's module."""
    defaults = (default for each in program.homes if isinstance(each, Function) for default in each.defaults)
    return any(NAME.search(str(default.value)) for default in defaults)


@hazard("imported-callable", Program)
def _imported_callable(program: Program) -> bool:
    """A `fn` in another module's variable cannot be called."""
    callees = (call.callee for call in find(program, Invoke))
    return any(isinstance(each, Var) and each.name in program.imported for each in callees)


@hazard("nested-get", With | Conditional)
def _nested_get(node: With | Conditional) -> bool:
    """`get(a, i)` under `.with(...)` or in an `if` expression can be refused by the C backend."""
    return contains(node, Get)


@hazard("bracket-after-block", Block)
def _bracket_after_block(block: Block) -> bool:
    """A statement that starts with `(` is read as a call of the `proc` that ends the one before."""
    followed = (one for one, after in pairwise(block.statements) if after.lines[0].startswith("("))
    return any(len(each.lines) > 1 and contains(each, Closure, MatchExpr) for each in followed)


@hazard("less-than-negative", Program)
def _less_than_negative(program: Program) -> bool:
    """`module.name < -1`, and so for an enum's member, is refused as a mistyped cast."""
    paths = (path for each in program.declarations for path in _BEFORE_NEGATIVE.finditer(each.text))
    return any((path[1][1] == "E" and path[2]) or path[1] in program.imported for path in paths)
