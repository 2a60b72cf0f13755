"""Statements and blocks."""

from phasediff_oracles.milktea.stage0.cursor import Cursor, error_at
from phasediff_oracles.milktea.stage0.parse_expressions import PRECEDENCE, binary, expression
from phasediff_oracles.milktea.stage0.parse_types import type_reference
from phasediff_oracles.milktea.stage0.tree import Node, Word, placed
from phasediff_oracles.milktea.stage0.vocabulary import ASSIGNING, CONTINUING

OUTSIDE_CORE = ("when", "inline", "parallel", "gather", "emit", "static_assert")
BARE = {"pass": "PassStmt", "break": "BreakStmt", "continue": "ContinueStmt"}


def block(cursor: Cursor) -> list[Node]:
    cursor.open_block()
    statements = []
    while cursor.in_block():
        if cursor.accept("indent"):
            raise cursor.error("unexpected indentation in statement block")
        statements.append(statement(cursor))
    return statements


def body(cursor: Cursor) -> list[Node]:
    """A block, or one statement on the line of its header."""
    if cursor.kind() != ":" or cursor.kind(1) == "newline":
        return block(cursor)
    cursor.advance()
    was_inline, cursor.inline = cursor.inline, True
    only = statement(cursor)
    cursor.inline = was_inline
    return [only]


def statement(cursor: Cursor) -> Node:
    kind = cursor.kind()
    if kind in OUTSIDE_CORE:
        raise cursor.unsupported(f"{kind} statement")
    if kind in CONTINUING or kind == "~":
        advice = "end the previous line with it or wrap the expression in ( )"
        raise cursor.error(f"operator '{kind}' cannot start a statement; {advice}")
    cursor.descend()
    node = BY_KEYWORD.get(kind, assignment_or_expression)(cursor)
    cursor.ascend()
    return node


def keyword_node(cursor: Cursor, tag: str) -> Node:
    keyword = cursor.advance()
    return placed(tag, keyword.at, length=len(keyword.lexeme))


def local_declaration(cursor: Cursor) -> Node:
    kind = Word(":" + cursor.advance().kind)
    if cursor.kind() == "(" or cursor.kind(1) in ("(", "."):
        raise cursor.unsupported("destructuring")
    name = cursor.name("local variable name")
    node = placed("LocalDecl", name.at, kind=kind, name=name.lexeme)
    if cursor.accept(":"):
        node.type = type_reference(cursor)
    if cursor.accept("="):
        node.value = expression(cursor)
        if cursor.accept("else"):
            cursor.refuse("as", "else binding")
            node.else_body = block(cursor)
            return node
    elif node.type is None:
        raise error_at("local declaration without initializer requires a type", name)
    cursor.end_statement()
    return node


def if_statement(cursor: Cursor) -> Node:
    node = Node("IfStmt", cursor.peek().at, line=cursor.peek().line, branches=[])
    depth = cursor.depth
    while True:
        branch = keyword_node(cursor, "IfBranch")
        branch.condition = expression(cursor)
        branch.body = body(cursor)
        node.branches.append(branch)
        if cursor.kind() != "else" or cursor.kind(1) != "if":
            break
        cursor.advance()
        cursor.descend()  # The IR nests each branch inside the one before.
    if cursor.kind() == "else":
        keyword = cursor.advance()
        node.else_line, node.else_column = keyword.line, keyword.column
        node.else_body = body(cursor)
    cursor.depth = depth
    return node


def while_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, "WhileStmt")
    node.condition = expression(cursor)
    node.body = body(cursor)
    return node


def for_statement(cursor: Cursor) -> Node:
    cursor.advance()
    name = cursor.name("loop variable name")
    cursor.refuse(",", "for over several sequences")
    cursor.expect("in", "expected 'in' in for loop")
    node = placed("ForStmt", name.at, bindings=[placed("ForBinding", name.at, name=name.lexeme)])
    node.iterables = [expression(cursor)]
    cursor.refuse(",", "for over several sequences")
    node.body = body(cursor)
    return node


def match_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, "MatchStmt")
    node.expression = expression(cursor)
    node.arms = []
    cursor.open_block()
    while cursor.in_block():
        arms = arm_patterns(cursor)
        cursor.refuse("..", "range pattern")
        cursor.refuse("as", "match binding")
        if cursor.kind() == ":" and cursor.kind(1) != "newline":
            raise cursor.unsupported("match expression")
        statements = block(cursor)
        for arm in arms:
            arm.body = statements
        node.arms += arms
    return node


def arm_patterns(cursor: Cursor) -> list[Node]:
    """An arm for each alternative of `a | b`, still without its body."""
    if cursor.kind() == "else":
        at = cursor.advance().at
        return [placed("MatchArm", at, pattern=placed("Identifier", at, name="_"))]
    arms = []
    while True:
        pattern = binary(cursor, PRECEDENCE["^"])
        arms.append(Node("MatchArm", pattern.at, pattern=pattern, line=pattern.line, column=pattern.column))
        if not cursor.accept("|"):
            return arms


def unsafe_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, "UnsafeStmt")
    if cursor.kind() == ":" and cursor.kind(1) == "newline":
        node.body = block(cursor)
        return node
    cursor.expect(":", "expected ':' after unsafe")
    node.body = [statement(cursor)]
    if node.body[0].tag == "LocalDecl":
        raise error_at("inline unsafe local declarations must use expression form", node)
    return node


def defer_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, "DeferStmt")
    node.body = body(cursor)
    return node


def return_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, "ReturnStmt")
    if cursor.kind() != "newline":
        node.value = expression(cursor)
    cursor.end_statement()
    return node


def bare_statement(cursor: Cursor) -> Node:
    node = keyword_node(cursor, BARE[cursor.kind()])
    cursor.end_statement()
    return node


def assignment_or_expression(cursor: Cursor) -> Node:
    first = cursor.peek()
    left = expression(cursor)
    if cursor.kind() in ASSIGNING:
        operator = cursor.advance()
        node = placed(
            "Assignment", operator.at, target=left, operator=operator.kind, value=expression(cursor)
        )
        node.line = first.line
    else:
        node = Node("ExpressionStmt", first.at, expression=left, line=first.line)
    cursor.end_statement()
    return node


BY_KEYWORD = {
    "let": local_declaration,
    "var": local_declaration,
    "if": if_statement,
    "while": while_statement,
    "for": for_statement,
    "match": match_statement,
    "unsafe": unsafe_statement,
    "defer": defer_statement,
    "return": return_statement,
    "pass": bare_statement,
    "break": bare_statement,
    "continue": bare_statement,
}
