"""Conditions and loops, with their `inline` and `parallel` forms."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_matches as matches
from phasediff_oracles.milktea.stage0 import parse_statements as statements
from phasediff_oracles.milktea.stage0.cursor import Cursor, named
from phasediff_oracles.milktea.stage0.tree import Node, place, placed


def conditional_body(cursor: Cursor, tag: str) -> Node:
    node = cursor.keyword_node(tag)
    node.condition = expressions.expression(cursor)
    node.body = body(cursor)
    return node


def body(cursor: Cursor) -> list[Node]:
    """A block, or one statement on the line of its header."""
    if not cursor.at_inline_body():
        return statements.block(cursor)
    cursor.advance()
    was_inline, cursor.inline = cursor.inline, True
    only = statements.statement(cursor)
    cursor.inline = was_inline
    return [only]


def if_statement(cursor: Cursor) -> Node:
    node = Node("IfStmt", cursor.here(), line=cursor.peek().line)
    depth = cursor.depth
    node.branches = [conditional_body(cursor, "IfBranch")]
    while cursor.kind() == "else" and cursor.kind(1) == "if":
        cursor.advance()
        cursor.descend()  # The IR nests each branch inside the one before.
        node.branches.append(conditional_body(cursor, "IfBranch"))
    if cursor.accept("else"):
        node.else_line, node.else_column = cursor.previous().line, cursor.previous().column
        node.else_body = body(cursor)
    cursor.depth = depth
    return node


def while_statement(cursor: Cursor) -> Node:
    return conditional_body(cursor, "WhileStmt")


def loop_variable(cursor: Cursor) -> Node:
    return named("ForBinding", cursor.name("loop variable name"))


def for_statement(cursor: Cursor) -> Node:
    cursor.advance()
    node = placed("ForStmt", cursor.here(), bindings=cursor.several(loop_variable))
    cursor.expect("in", "expected 'in' in for loop")
    node.iterables = cursor.several(expressions.expression)
    node.body = body(cursor)
    return node


def parallel_for(cursor: Cursor) -> Node:
    cursor.index += 2
    node = placed("ForStmt", cursor.here(), bindings=[loop_variable(cursor)], threaded=True)
    cursor.expect("in", "expected 'in' in parallel for loop")
    node.iterables = [expressions.expression(cursor)]
    node.body = statements.block(cursor)
    return node


def parallel_block(cursor: Cursor) -> Node:
    at = cursor.advance().at
    cursor.advance()
    cursor.expect("newline", "expected newline after 'parallel:'")
    cursor.expect("indent", "expected indented block after 'parallel:'")
    return placed("ParallelBlockStmt", at, bodies=[[line] for line in cursor.lines(statements.line_of_block)])


def inline_statement(cursor: Cursor) -> Node:
    node = inlined(cursor, cursor.advance())
    node.inline = True
    return node


def inlined(cursor: Cursor, keyword: Node) -> Node:
    """mtc places `inline while` at its first word, and `inline if` has no position for its `else`."""
    if cursor.kind() == "for":
        return for_statement(cursor)
    if cursor.kind() == "match":
        return matches.inline_match(cursor)
    if cursor.kind() == "while":
        loop = place(while_statement(cursor), keyword.at)
        loop.length = len(keyword.lexeme)
        return loop
    choice = if_statement(cursor)
    choice.else_line = choice.else_column = None
    return choice
