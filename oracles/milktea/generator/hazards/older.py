"""What mtc 0.3.27 refuses or gets wrong, and 0.4.23 does not. Each needs a feature that `mtc-0.3` lacks."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import folding_hazard, hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.bridges import Event
from phasediff_oracles.milktea.generator.tree.containers import Container
from phasediff_oracles.milktea.generator.tree.control import Defer, ForEach, ForRange, If, While
from phasediff_oracles.milktea.generator.tree.declarations import Const, Global, TypeDeclaration, is_static
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure, Function, Invoke
from phasediff_oracles.milktea.generator.tree.idioms import Idiom
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Truth, Var
from phasediff_oracles.milktea.generator.tree.matching import CasePattern, Match, MatchExpr, RangePattern
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Init, Node, Variable, contains, find
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional, Implicit, Unary
from phasediff_oracles.milktea.generator.tree.output import Format, is_printable
from phasediff_oracles.milktea.generator.tree.parts import Value
from phasediff_oracles.milktea.generator.tree.program import Program, Spelling
from phasediff_oracles.milktea.generator.tree.reflection import Reflected
from phasediff_oracles.milktea.generator.tree.statements import Assert, Assign, Destructure, Let, Return

_FIXED = "fixed-since-0.3"


@folding_hazard("const-code", Node)
def _beyond_arithmetic(node: Node, value: Value) -> bool:
    match node:
        case Number() | Truth() | Text() | Var() | EnumMember():
            return not is_printable(node.type)
        case Binary() | Unary() | Conditional() | Call():
            return _has_cast_or_character(str(node))
        case Expr():
            return not is_static(node)
        case Assign() if node.symbol or not isinstance(node.target, Var):
            return True
        case Return(value=Expr(type=types.Bool())):
            return True
        case Let() | Assign() | Return() | Assert():
            return _has_cast_or_character(node.lines[0])
        case If() | While():
            inner = (each for block in find(node, Block) for each in block.statements)
            return "<-" in node.lines[0] or not all(isinstance(each, Assign | Return) for each in inner)
    return True


@hazard("const-code", If | Match | Const)
def _cast_in_choice(node: If | Match | Const) -> bool:
    if isinstance(node, Const):
        return _has_cast_or_character(node.text)
    return node.inline and _has_cast_or_character(node.lines[0])


def _has_cast_or_character(text: str) -> bool:
    return "<-" in text or "'" in text


@hazard("locals-in-defer", Defer)
def _locals_in_defer(defer: Defer) -> bool:
    binds = any(each.binding or each.fields for each in find(defer, CasePattern))
    return binds or contains(defer, Variable, ForEach, Destructure)


@hazard(_FIXED, Function)
def _returned_text(function: Function) -> bool:
    """A function cannot return a format string."""
    return function.result.holds(types.Str) and contains(function, Format)


@hazard(_FIXED, Spelling)
def _member_keyword(spelling: Spelling) -> bool:
    """A field cannot have the name of something else that a struct may declare."""
    return spelling.text in ("event", "struct", "public")


@hazard(_FIXED, Global)
def _simd_initialiser(variable: Global) -> bool:
    """A `simd` value as a module variable's initialiser crashes the checker."""
    return variable.value is not None and variable.type.holds(types.Simd)


@hazard(_FIXED, types.Record | types.Variant | types.Nullable)
def _held_tuple(holder: types.Type) -> bool:
    """In C, a tuple or a `dyn` is declared after the type that holds it."""
    return any(held.holds(types.Tuple, types.Anonymous, types.Dyn) for held in holder.stored())


@hazard(_FIXED, Conditional | MatchExpr)
def _nullable_choice(choice: Expr) -> bool:
    """The branches of a choice between nullable values are wrapped wrongly."""
    return isinstance(choice.type, types.Nullable) and not isinstance(choice.type.base, types.Pointer)


@hazard(_FIXED, Implicit)
def _chosen_nullable(conversion: Implicit) -> bool:
    """The branches of a choice that is made nullable are wrapped wrongly."""
    return isinstance(conversion.type, types.Nullable) and isinstance(
        conversion.operand, Conditional | MatchExpr
    )


@hazard(_FIXED, Program)
def _second_instance(program: Program) -> bool:
    """A generic function's second instance gets some of the first one's types."""
    uses = {(each.name, each.type_arguments, each.callee_owner) for each in find(program, Call)}
    generic = [name for name, given, owner in uses if given or "[" in str(owner)]
    return len(generic) > len(set(generic))


@hazard(_FIXED, Program)
def _variant_equality(program: Program) -> bool:
    """One `==` on variants brings C to compare every variant, which is invalid for most payloads."""
    if not any(isinstance(each.left.type, types.Variant) for each in find(program, Binary)):
        return False
    named = {held for part in find(program, Expr) for held in part.type.contents}
    named.update(each.declared for each in find(program, TypeDeclaration))
    payloads = (held for each in named if isinstance(each, types.Variant) for held in each.stored())
    return contains(program, Idiom) or not all(map(is_printable, payloads))


@hazard(_FIXED, Reflected)
def _member_value(fact: Reflected) -> bool:
    """The `value` of a reflected enum member can be 0 in its place."""
    return fact.fact == "value"


@hazard(_FIXED, Call | Invoke | Return)
def _passed_nullable(node: Call | Invoke | Return) -> bool:
    """A value is not always wrapped for a nullable parameter or result."""
    values = (each.value if isinstance(each, Init) else each for each in node.children)
    made = (each.type for each in values if isinstance(each, Expr) and each.needs_slot)
    return any(isinstance(each, types.Nullable) and not isinstance(each.base, types.Pointer) for each in made)


@hazard(_FIXED, Binary)
def _generic_equality(comparison: Binary) -> bool:
    """The C function that compares two values of a generic variant can be left out."""
    return isinstance(comparison.left.type, types.Variant) and bool(comparison.left.type.arguments)


@hazard(_FIXED, Number)
def _wide_negative(number: Number) -> bool:
    """A negative literal that needs more than 32 bits can be refused."""
    return isinstance(number.type, types.Integer) and number.value < types.INT.values.start


@hazard(_FIXED, Event)
def _event_of_tuple(event: Event) -> bool:
    """In C, a tuple or a `dyn` is declared after the event that carries it."""
    return event.type.holds(types.Tuple, types.Anonymous, types.Dyn)


@hazard(_FIXED, Container)
def _container_of_arrays(container: Container) -> bool:
    """An array that is taken out of a collection becomes invalid C."""
    return isinstance(container.item, types.Array)


@hazard(_FIXED, Binary)
def _literal_beside_choice(node: Binary) -> bool:
    """A literal beside a narrow `if` expression stays an `int`."""
    is_narrow = isinstance(node.type, types.Integer) and node.type.size < 4
    return is_narrow and {type(node.left), type(node.right)} == {Number, Conditional}


@hazard(_FIXED, Closure)
def _range_in_closure(closure: Closure) -> bool:
    """Lowering gives up on a range inside a `proc`."""
    return contains(closure, ForRange, RangePattern)
