"""What mtc refuses, or crashes on, only in an `async` function or on another thread."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import async_hazard, parallel_hazard
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.aggregates import Construct, TupleLiteral
from phasediff_oracles.milktea.generator.tree.concurrency import Await
from phasediff_oracles.milktea.generator.tree.control import ForRange, If, IfPresent
from phasediff_oracles.milktea.generator.tree.functions import Call, Closure
from phasediff_oracles.milktea.generator.tree.matching import (
    CasePattern,
    Is,
    Match,
    MatchExpr,
    RangePattern,
    TuplePattern,
)
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, contains, find
from phasediff_oracles.milktea.generator.tree.operators import Binary, Conditional
from phasediff_oracles.milktea.generator.tree.reflection import InlineFor, IsType, Reflect
from phasediff_oracles.milktea.generator.tree.statements import (
    Assert,
    Assign,
    Destructure,
    Do,
    RangeAssign,
    Return,
)


@parallel_hazard("parallel-if", If | IfPresent | IsType)
def _parallel_if(node: Stmt) -> bool:
    """An `if` statement in a parallel loop crashes the checker."""
    return True


@parallel_hazard("parallel-match", Match | MatchExpr | Is)
def _parallel_match(node: Match | MatchExpr | Is) -> bool:
    """A `match` with a `_` arm in a parallel loop crashes lowering."""
    return isinstance(node, Is) or not node.arms[-1].patterns


@async_hazard("async-statements", Stmt)
def _statement(node: Stmt) -> bool:
    """`async` code cannot hold `inline`, `when`, `static_assert`, destructuring or a store to a range."""
    if isinstance(node, Assert):
        return node.static
    if isinstance(node, If | Match):
        return node.inline
    return isinstance(node, Reflect | InlineFor | IsType | Destructure | RangeAssign)


@async_hazard("async-patterns", Match | MatchExpr)
def _patterns(match: Match | MatchExpr) -> bool:
    """In an `async` function, lowering gives up on range, tuple and field patterns."""
    return any(
        isinstance(each, RangePattern | TuplePattern) or (isinstance(each, CasePattern) and each.fields)
        for arm in match.arms
        for each in arm.patterns
    )


@async_hazard("async-temporaries", Conditional | MatchExpr)
def _temporary(choice: Conditional | MatchExpr) -> bool:
    """An `if` or `match` expression that holds `await`, `and` or `or` can only give a number or a `bool`."""
    is_split = contains(choice, Await) or any(each.symbol in ("and", "or") for each in find(choice, Binary))
    is_simple = isinstance(choice, Conditional) and isinstance(
        choice.type, types.Integer | types.Float | types.Bool
    )
    return is_split and not is_simple


@async_hazard("nested-await", Assign | Do | Return | TupleLiteral | Construct)
def _nested_await(node: Assign | Do | Return | TupleLiteral | Construct) -> bool:
    """Lowering misses an `await` in a tuple, or inside another that is a whole statement or its value."""
    if isinstance(node, TupleLiteral | Construct):
        return isinstance(node.type, types.Tuple | types.Anonymous) and contains(node, Await)
    outer: Expr | None = node.call if isinstance(node, Do) else node.value
    return isinstance(outer, Await) and contains(outer.task, Await)


@async_hazard("awaited-array", Await)
def _awaited_array(node: Await) -> bool:
    """An awaited array cannot be written as C."""
    return isinstance(node.type, types.Array)


@async_hazard("awaited-generic", Await)
def _awaited_generic(node: Await) -> bool:
    """When one generic `async` function awaits another, the type arguments of its uses are mixed up."""
    return any(each.is_generic for call in find(node, Call) for each in call.type_arguments)


@async_hazard("async-closure-range", Closure)
def _range_in_closure(closure: Closure) -> bool:
    """In an `async` function, a `proc` cannot loop over a range."""
    return contains(closure, ForRange)
