"""Valid programs on which mtc 0.4.23 crashes, or its lowering gives up."""

from __future__ import annotations

import re

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.hazards.rejections import spelled_types
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Construct, TupleLiteral
from phasediff_oracles.milktea.generator.tree.control import If, LetElse, Propagate
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure, Function
from phasediff_oracles.milktea.generator.tree.idioms import IdiomCall
from phasediff_oracles.milktea.generator.tree.literals import Var, is_constant
from phasediff_oracles.milktea.generator.tree.matching import (
    Arm,
    CasePattern,
    Is,
    MakeVariant,
    Match,
    MatchExpr,
    TuplePattern,
)
from phasediff_oracles.milktea.generator.tree.nodes import Block, Expr, Stmt, Variable, contains, find, walk
from phasediff_oracles.milktea.generator.tree.parts import Part
from phasediff_oracles.milktea.generator.tree.pointers import AddressOf
from phasediff_oracles.milktea.generator.tree.reflection import HasSize, IsType
from phasediff_oracles.milktea.generator.tree.statements import Assign, Destructure, Jump, Let, RangeAssign


@hazard("record-payload-patterns", Match | MatchExpr)
def _record_payload_patterns(match: Match | MatchExpr) -> bool:
    """Field patterns crash lowering if another arm's payload is one struct or union."""
    patterns = [pattern for arm in match.arms for pattern in arm.patterns if isinstance(pattern, CasePattern)]
    if not any(pattern.fields for pattern in patterns) or not isinstance(match.subject.type, types.Variant):
        return False
    payloads = [list(payload.values()) for payload in match.subject.type.payloads.values()]
    return any(len(held) == 1 and isinstance(held[0], types.Record) for held in payloads)


@hazard("nested-capture", Closure)
def _nested_capture(outer: Closure) -> bool:
    """A `proc` inside another cannot capture a local from outside both."""
    own = {variable.name for variable in find(outer, Variable)}
    return any(name[1] not in "gC" for inner in find(outer.body, Closure) for name in inner.names - own)


@hazard("match-binding-after-generic", Function)
def _match_binding_after_generic(function: Function) -> bool:
    """A `match` expression that binds a name crashes lowering in a function that calls a generic one."""
    binds = any(
        isinstance(each, CasePattern) and (each.binding or each.fields)
        for arm in find(function, Arm)
        if isinstance(arm.body, Expr)
        for each in arm.patterns
    )
    return binds and (
        contains(function, IdiomCall)
        or any(call.type_arguments or "[" in str(call.callee_owner) for call in find(function, Call))
    )


@hazard("constant-else-if", If | Arm)
def _constant_else_if(branch: If | Arm) -> bool:
    """An `if` or a `match` on a constant, alone in an `else` or a last arm, crashes the C backend."""
    last = branch.otherwise if isinstance(branch, If) else branch.body
    chained = last.statements if isinstance(last, Block) else ()
    match chained:
        case [If(condition=tested) | Match(subject=tested)]:
            return is_constant(tested)
    return False


@hazard("wildcard-tuple-pattern", TuplePattern)
def _wildcard_tuple(pattern: TuplePattern) -> bool:
    """The pattern `(_, _)` crashes the C backend."""
    return not any(pattern.items)


@hazard("field-pattern-in-expression", MatchExpr | Match)
def _field_pattern_in_expression(match: MatchExpr | Match) -> bool:
    """Field patterns crash lowering, or are ignored, in an arm that is an expression."""
    patterns = (pattern for arm in match.arms if isinstance(arm.body, Expr) for pattern in arm.patterns)
    return any(isinstance(pattern, CasePattern) and pattern.fields for pattern in patterns)


@hazard("unsupported-in-closure", Closure)
def _unsupported_in_closure(closure: Closure) -> object:
    """Lowering gives up on a cast, a tuple, a character literal, `offset_of` or `when` inside a `proc`."""
    return any(map(_is_list, walk(closure))) or re.search(r"<-|'|offset_of|  when ", str(closure))


def _is_list(part: Part) -> bool:
    named = isinstance(part, Construct) and isinstance(part.type, types.Anonymous)
    spelled = any("(" in each.text for each in spelled_types(part))
    return named or spelled or isinstance(part, TupleLiteral | TuplePattern | RangeAssign)


@hazard("jump-in-inline-branch", If | Match | IsType)
def _jump_in_inline_branch(branch: If | Match | IsType) -> bool:
    """`break` and `continue` lose their loop under `inline if`, `inline match` or `when`."""
    return contains(branch, Jump) and (isinstance(branch, IsType) or branch.inline)


@hazard("nested-destructuring", Stmt)
def _nested_destructuring(statement: Stmt) -> bool:
    """Names that are destructured in an inner block, as under `if`, are unknown to lowering."""
    return not isinstance(statement, Destructure) and contains(statement, Destructure)


@hazard("propagation-in-target", Assign)
def _propagation_in_target(store: Assign) -> bool:
    """`?` or `is` in the target of an assignment, as in `a[option?] = x`, crashes lowering."""
    return contains(store.target, Propagate, Is)


@hazard("capture-in-let-else", Closure)
def _capture_in_let_else(closure: Closure) -> bool:
    """A `proc` does not capture a local that only the `else` block of a `let` names."""
    own = {variable.name for variable in find(closure, Variable)}
    named = (use.name for guard in find(closure, LetElse) for use in find(guard.otherwise, Var))
    return any(name[1] not in "gC" and name not in own for name in named)


@hazard("annotated-let", Let)
def _annotated_let(let: Let) -> bool:
    """`check` crashes in its linter on a `let` whose written type is a `fn` or a `proc`."""
    written = let.annotated and not (let.variable.mutable or let.variable.alias)
    return written and isinstance(let.variable.type, types.Signature)


@hazard("size-of-tuple", HasSize)
def _size_of_tuple(node: HasSize) -> bool:
    """`size_of` crashes on a tuple type."""
    return "(" in node.subject.text


@hazard("address-in-variant", MakeVariant)
def _address_in_variant(node: MakeVariant) -> bool:
    """`ptr_of(x)` as a variant's payload crashes the C backend."""
    return any(isinstance(init.value, AddressOf) for init in node.inits)
