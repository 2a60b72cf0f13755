"""Blocks and simple statements."""

from phasediff_oracles.milktea.stage0 import parse_control as control
from phasediff_oracles.milktea.stage0 import parse_declarations as declarations
from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_locals
from phasediff_oracles.milktea.stage0 import parse_matches as matches
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, Rule
from phasediff_oracles.milktea.stage0.tree import Node, placed
from phasediff_oracles.milktea.stage0.vocabulary import ASSIGNING, CONTINUING

BARE = {"pass": "PassStmt", "break": "BreakStmt", "continue": "ContinueStmt"}


def block(cursor: Cursor) -> list[Node]:
    cursor.open_block()
    return cursor.lines(line_of_block)


def line_of_block(cursor: Cursor) -> Node:
    if cursor.accept("indent"):
        raise cursor.error("unexpected indentation in statement block")
    return statement(cursor)


def statement(cursor: Cursor) -> Node:
    kind = cursor.kind()
    if kind in CONTINUING or kind == "~":
        advice = "end the previous line with it or wrap the expression in ( )"
        raise cursor.error(f"operator '{kind}' cannot start a statement; {advice}")
    cursor.descend()
    node = rule_for(kind, cursor.kind(1))(cursor)
    cursor.ascend()
    return node


def rule_for(kind: str, following: str) -> Rule:
    rules: dict[str, Rule] = {
        "let": parse_locals.local_declaration,
        "var": parse_locals.local_declaration,
        "if": control.if_statement,
        "while": control.while_statement,
        "for": control.for_statement,
        "parallel for": control.parallel_for,
        "parallel :": control.parallel_block,
        "inline for": control.inline_statement,
        "inline while": control.inline_statement,
        "inline match": control.inline_statement,
        "inline if": control.inline_statement,
        "match": matches.match_statement,
        "when": matches.when_statement,
        "unsafe": unsafe_statement,
        "defer": defer_statement,
        "return": return_statement,
        "gather": gather_statement,
        "emit": emit_statement,
        "static_assert": declarations.assertion,
        **dict.fromkeys(BARE, bare_statement),
    }
    return rules.get(kind) or rules.get(f"{kind} {following}", assignment_or_expression)


def unsafe_statement(cursor: Cursor) -> Node:
    node = cursor.keyword_node("UnsafeStmt")
    if cursor.kind() == ":" and cursor.kind(1) == "newline":
        node.body = block(cursor)
        return node
    cursor.expect(":", "expected ':' after unsafe")
    node.body = [statement(cursor)]
    if node.body[0].tag == "LocalDecl":
        raise ParseError("inline unsafe local declarations must use expression form", node)
    return node


def defer_statement(cursor: Cursor) -> Node:
    node = cursor.keyword_node("DeferStmt")
    node.body = control.body(cursor)
    return node


def return_statement(cursor: Cursor) -> Node:
    node = cursor.keyword_node("ReturnStmt")
    if cursor.kind() != "newline":
        node.value = expressions.expression(cursor)
    cursor.end_statement_after(node.value)
    return node


def gather_statement(cursor: Cursor) -> Node:
    return placed("GatherStmt", cursor.advance().at, handles=cursor.several(expressions.expression))


def emit_statement(cursor: Cursor) -> Node:
    return placed("EmitStmt", cursor.advance().at, declaration=declarations.declaration(cursor))


def bare_statement(cursor: Cursor) -> Node:
    node = cursor.keyword_node(BARE[cursor.kind()])
    cursor.end_statement()
    return node


def assignment_or_expression(cursor: Cursor) -> Node:
    first = cursor.peek()
    value = expressions.expression(cursor)
    if cursor.kind() in ASSIGNING:
        operator = cursor.advance()
        node = placed("Assignment", operator.at, target=value, operator=operator.kind)
        node.value = value = expressions.expression(cursor)
    else:
        node = Node("ExpressionStmt", first.at, expression=value)
    node.line = first.line
    cursor.end_statement_after(value)
    return node
