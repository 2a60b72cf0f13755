"""What mtc 0.3.27 refuses or gets wrong, and 0.4.23 does not. Each is a feature that `mtc-0.3` lacks."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import folding_hazard, hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.control import Defer, ForEach, If, While
from phasediff_oracles.milktea.generator.tree.declarations import Const, Global, is_static
from phasediff_oracles.milktea.generator.tree.functions import Call, Function
from phasediff_oracles.milktea.generator.tree.literals import EnumMember, Number, Text, Truth, Var
from phasediff_oracles.milktea.generator.tree.matching import CasePattern, Match
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Node, Variable, contains, find
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional, Unary
from phasediff_oracles.milktea.generator.tree.output import Format
from phasediff_oracles.milktea.generator.tree.parts import Value
from phasediff_oracles.milktea.generator.tree.program import Spelling
from phasediff_oracles.milktea.generator.tree.statements import Assert, Assign, Destructure, Let, Return


@folding_hazard("const-code", Node)
def _beyond_arithmetic(node: Node, value: Value) -> bool:
    match node:
        case Number() | Truth() | Text() | Var() | EnumMember():
            return False
        case Binary() | Unary() | Conditional() | Call():
            return "<-" in str(node) or "'" in str(node)
        case Expr():
            return not is_static(node)
        case Assign() if node.symbol or not isinstance(node.target, Var):
            return True
        case Return(value=Expr(type=types.Bool())):
            return True
        case Let() | Assign() | Return() | Assert():
            return "<-" in node.lines[0] or "'" in node.lines[0]
        case If() | While():
            inner = (each for block in find(node, Block) for each in block.statements)
            return "<-" in node.lines[0] or not all(isinstance(each, Assign | Return) for each in inner)
    return True


@hazard("const-code", If | Match | Const)
def _cast_in_choice(node: If | Match | Const) -> bool:
    if isinstance(node, Const):
        return "<-" in node.text or "'" in node.text
    is_inline = node.inline if isinstance(node, If) else node.keyword != "match"
    return is_inline and ("<-" in node.lines[0] or "'" in node.lines[0])


@hazard("locals-in-defer", Defer)
def _locals_in_defer(defer: Defer) -> bool:
    binds = any(each.binding or each.fields for each in find(defer, CasePattern))
    return binds or contains(defer, Variable, ForEach, Destructure)


@hazard("returned-text", Function)
def _returned_text(function: Function) -> bool:
    return function.result.holds(types.Str) and contains(function, Format)


@hazard("event-fields", Spelling)
def _event_field(spelling: Spelling) -> bool:
    return spelling.text == "event"


@hazard("simd-initialisers", Global)
def _simd_initialiser(variable: Global) -> bool:
    return variable.value is not None and variable.type.holds(types.Simd)
