"""`match`, `when` and `is`, and their arms."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_statements
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError
from phasediff_oracles.milktea.stage0.tree import Node, placed


def match_statement(cursor: Cursor) -> Node:
    """A match whose first arm is a value is an expression, wherever it stands."""
    node = inline_match(cursor)
    if node.arms[0].tag != "MatchExprArm":
        return node
    node.tag = "MatchExpr"
    return Node("ExpressionStmt", node.at, expression=node, line=node.line)


def inline_match(cursor: Cursor) -> Node:
    node = cursor.keyword_node("MatchStmt")
    node.expression = expressions.expression(cursor)
    node.arms = statement_arms(cursor)
    return node


def when_statement(cursor: Cursor) -> Node:
    node = cursor.keyword_node("WhenStmt")
    node.discriminant = expressions.expression(cursor)
    node.branches = statement_arms(cursor)
    refuse_bare_else(cursor)
    return node


def refuse_bare_else(cursor: Cursor) -> None:
    """mtc starts on a block here, which can never follow."""
    if cursor.kind() == "else" and cursor.kind(1) == "newline":
        cursor.open_block()


def statement_arms(cursor: Cursor) -> list[Node]:
    arms = []
    cursor.open_block()
    while cursor.in_block():
        heads = arm_heads(cursor)
        arms += with_value(cursor, heads) if cursor.at_inline_body() else with_block(cursor, heads)
    return arms


def match_expression(cursor: Cursor) -> Node:
    cursor.descend()
    node = cursor.keyword_node("MatchExpr")
    node.expression = expressions.expression(cursor)
    node.arms = []
    cursor.expect(":", "expected ':' before match expression arms")
    cursor.expect("newline", "expected newline before match expression arms")
    cursor.expect("indent", "expected indented match expression arms")
    while cursor.in_block():
        node.arms += with_value(cursor, arm_heads(cursor))
    cursor.ascend()
    return node


def with_block(cursor: Cursor, heads: list[Node]) -> list[Node]:
    body = parse_statements.block(cursor)
    for head in heads:
        head.body = body
    return heads


def with_value(cursor: Cursor, heads: list[Node]) -> list[Node]:
    cursor.expect(":", "expected ':' after match expression arm pattern")
    value = expressions.expression(cursor)
    cursor.end_statement_after(value)
    for head in heads:
        head.tag, head.value = "MatchExprArm", value
    return heads


def arm_heads(cursor: Cursor) -> list[Node]:
    """An arm for each alternative of `a | b as name`, still without its body."""
    patterns = [wildcard(cursor.advance())] if cursor.kind() == "else" else cursor.several(pattern, "|")
    heads = [arm("MatchArm", matched) for matched in patterns]
    if name := binding(cursor):
        for head in heads:
            head.binding_name, head.binding_line, head.binding_column = name.lexeme, name.line, name.column
    return heads


def binding(cursor: Cursor) -> Node | None:
    return cursor.name("binding name after 'as'") if cursor.accept("as") else None


def arm(tag: str, matched: Node) -> Node:
    return Node(tag, matched.at, pattern=matched, line=matched.line, column=matched.column)


def wildcard(token: Node) -> Node:
    return placed("Identifier", token.at, name="_")


def pattern(cursor: Cursor) -> Node:
    """mtc places a range at its last token."""
    level = expressions.PRECEDENCE["^"]
    start = expressions.binary(cursor, level)
    if start.tag not in ("IntegerLiteral", "CharLiteral") or not cursor.accept(".."):
        return start
    end = expressions.binary(cursor, level)
    return placed("RangeExpr", cursor.previous().at, start_expr=start, end_expr=end)


def is_test(cursor: Cursor, subject: Node) -> Node:
    """`subject is pattern` is a match that gives true or false. It has its last token's length."""
    keyword = cursor.advance()
    wanted = expressions.binary(cursor, expressions.PRECEDENCE["|"])
    if wanted.tag == "Call" and wanted.arguments:
        advice = "`is` does not support struct pattern bindings; use `match` to destructure payload fields"
        raise ParseError(advice, cursor.previous())
    arms = [answer(wanted, True), answer(wildcard(keyword), False)]
    length = len(cursor.previous().lexeme)
    return placed(
        "MatchExpr", keyword.at, expression=subject, arms=arms, length=length, desugared_from_is=True
    )


def answer(matched: Node, value: bool) -> Node:
    node = arm("MatchExprArm", matched)
    node.value = Node("BooleanLiteral", matched.at, value=value)
    return node
