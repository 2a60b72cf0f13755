"""Expressions, from the loosest operator to the prefixes."""

from phasediff_oracles.milktea.stage0 import parse_matches as matches
from phasediff_oracles.milktea.stage0 import parse_postfix, parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, Rule
from phasediff_oracles.milktea.stage0.tree import Node, placed

LEVELS = ("or", "and", "", "is", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
NOT_LEVEL = LEVELS.index("")
PRECEDENCE = {operator: level for level, operators in enumerate(LEVELS) for operator in operators.split()}


def expression(cursor: Cursor) -> Node:
    if cursor.kind() == "if":
        return if_expression(cursor)
    if cursor.kind() == "match":
        return matches.match_expression(cursor)
    if cursor.kind() == "unsafe":
        return unsafe_expression(cursor)
    start = binary(cursor, 0)
    if cursor.kind() != "..":
        return start
    node = placed("RangeExpr", cursor.advance().at, start_expr=start, end_expr=binary(cursor, 0))
    node.column = start.column or 0
    return node


def if_expression(cursor: Cursor) -> Node:
    cursor.descend()
    node = Node("IfExpr", cursor.advance().at)
    node.condition = binary(cursor, 0)
    cursor.expect(":", "expected ':' after condition in if expression")
    in_blocks = cursor.accept("newline")
    node.then_expression = indented_value(cursor, "body", "if") if in_blocks else expression(cursor)
    cursor.expect("else", "expected 'else' in if expression")
    cursor.expect(":", "expected ':' after 'else' in if expression")
    if in_blocks:
        cursor.expect("newline", "expected newline after 'else:' in if expression")
    node.else_expression = indented_value(cursor, "else body", "else") if in_blocks else expression(cursor)
    cursor.ascend()
    return node


def indented_value(cursor: Cursor, what: str, keyword: str) -> Node:
    cursor.expect("indent", f"expected indented {what} in if expression")
    value = expression(cursor)
    cursor.end_statement_after(value)
    cursor.expect("dedent", f"expected end of {keyword} expression body")
    return value


def binary(cursor: Cursor, lowest: int) -> Node:
    """An expression of the operators whose precedence is at least `lowest`."""
    left = negation(cursor) if cursor.kind() == "not" and lowest <= NOT_LEVEL else unary(cursor)
    while PRECEDENCE.get(cursor.kind(), -1) >= lowest:
        left = matches.is_test(cursor, left) if cursor.kind() == "is" else operation(cursor, left)
    return left


def operation(cursor: Cursor, left: Node) -> Node:
    operator = cursor.advance()
    right = binary(cursor, PRECEDENCE[operator.kind] + 1)
    return Node("BinaryOp", operator.at, operator=operator.kind, left=left, right=right)


def negation(cursor: Cursor) -> Node:
    cursor.descend()
    node = Node("UnaryOp", cursor.advance().at, operator="not", operand=binary(cursor, NOT_LEVEL))
    cursor.ascend()
    return node


def unary(cursor: Cursor) -> Node:
    cursor.descend()
    node = cast(cursor) or BY_PREFIX.get(cursor.kind(), parse_postfix.postfix)(cursor)
    cursor.ascend()
    return node


def prefix_operation(cursor: Cursor) -> Node:
    operator = cursor.advance()
    return Node("UnaryOp", operator.at, operator=operator.kind, operand=unary(cursor))


def cast(cursor: Cursor) -> Node | None:
    if cursor.kind() != "identifier" or not cursor.names.is_type(cursor.peek().lexeme):
        return None
    target = cursor.trial(lambda: type_before_arrow(cursor))
    if target is None:
        return None
    if any(cursor.peek(ahead - 1).end_offset != cursor.peek(ahead).start_offset for ahead in (0, 1)):
        raise cursor.error("did you mean T<-expr?")
    cursor.index += 2
    return placed("PrefixCast", target.at, target_type=target, expression=unary(cursor))


def type_before_arrow(cursor: Cursor) -> Node | None:
    target = parse_types.type_reference(cursor)
    return target if cursor.kind() == "<" and cursor.kind(1) == "-" else None


def unsafe_expression(cursor: Cursor) -> Node:
    cursor.descend()
    node = cursor.keyword_node("UnsafeExpr")
    cursor.expect(":", "expected ':' after unsafe in expression")
    node.expression = expression(cursor)
    cursor.ascend()
    return node


def await_expression(cursor: Cursor) -> Node:
    return Node("AwaitExpr", cursor.advance().at, expression=unary(cursor))


def detach_expression(cursor: Cursor) -> Node:
    at = cursor.advance().at
    return placed("DetachExpr", at, body=[Node("ExpressionStmt", at, expression=unary(cursor))])


BY_PREFIX: dict[str, Rule] = {
    "unsafe": unsafe_expression,
    "await": await_expression,
    "detach": detach_expression,
    **dict.fromkeys(("-", "+", "~", "in", "out", "inout"), prefix_operation),
}
