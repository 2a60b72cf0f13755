"""`let` and `var` inside a function."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_statements, parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, named
from phasediff_oracles.milktea.stage0.tree import Node, placed


def local_declaration(cursor: Cursor) -> Node:
    keyword = cursor.advance()
    after_name = cursor.kind() == "identifier" and cursor.kind(1) in ("(", ".")
    node = destructuring(cursor, keyword) if after_name or cursor.kind() == "(" else single_local(cursor)
    node.kind = keyword.type
    return node


def annotation(cursor: Cursor) -> Node | None:
    return parse_types.type_reference(cursor) if cursor.accept(":") else None


def single_local(cursor: Cursor) -> Node:
    node = named("LocalDecl", cursor.name("local variable name"))
    node.type = annotation(cursor)
    if cursor.accept("="):
        node.value = expressions.expression(cursor)
        if cursor.accept("else"):
            return guard(cursor, node)
    elif node.type is None:
        raise ParseError("local declaration without initializer requires a type", node)
    cursor.end_statement_after(node.value)
    return node


def guard(cursor: Cursor, node: Node) -> Node:
    if cursor.accept("as"):
        node.else_binding = named("Identifier", cursor.name("error binding name after 'as'"))
    node.else_body = parse_statements.block(cursor)
    return node


def destructuring(cursor: Cursor, keyword: Node) -> Node:
    node = placed("LocalDecl", keyword.at)
    if cursor.kind() != "(":
        node.destructure_type_name = destructured_type(cursor)
    cursor.expect("(", "expected '(' after type name in destructure pattern")
    names = cursor.several(lambda cursor: cursor.name("binding name in destructure pattern"))
    node.destructure_bindings = [name.lexeme for name in names]
    cursor.close(")", "destructure pattern")
    node.type = annotation(cursor)
    cursor.expect("=", "expected '=' after destructure pattern")
    node.value = expressions.expression(cursor)
    cursor.end_statement()
    return node


def destructured_type(cursor: Cursor) -> str | list[str]:
    """One name, or a list of the parts of a dotted one."""
    names = cursor.several(lambda cursor: cursor.name("type name after '.' in destructure pattern"), ".")
    parts: list[str] = [name.lexeme for name in names]
    return parts[0] if len(parts) == 1 else parts
