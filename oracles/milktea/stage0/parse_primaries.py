"""The expressions that need no operator."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_formats, parse_postfix, parse_statements, parse_types
from phasediff_oracles.milktea.stage0 import parse_literals as literals
from phasediff_oracles.milktea.stage0.cursor import Cursor, named
from phasediff_oracles.milktea.stage0.tree import Node, placed


def primary(cursor: Cursor) -> Node:
    match cursor.kind():
        case "integer" | "float":
            return literals.number(cursor)
        case "string" | "cstring":
            return literals.string(cursor)
        case "char-literal":
            return literals.character(cursor)
        case "true" | "false":
            return literals.boolean(cursor)
        case "fstring":
            return parse_formats.format_string(cursor)
        case kind:
            return BY_FIRST_TOKEN.get(kind, identifier)(cursor)


def identifier(cursor: Cursor) -> Node:
    return named("Identifier", cursor.word("expression"))


def null_literal(cursor: Cursor) -> Node:
    node = placed("NullLiteral", cursor.advance().at)
    if cursor.accept("["):
        node.type = parse_types.type_reference(cursor)
        cursor.close("]", "typed null literal")
    return node


def about_type(cursor: Cursor, tag: str) -> Node:
    """A keyword, "(" and a type."""
    keyword = cursor.advance()
    cursor.expect("(", f"expected '(' after {keyword.lexeme}")
    return Node(tag, keyword.at, type=parse_types.type_reference(cursor))


def measure(cursor: Cursor) -> Node:
    keyword = cursor.kind()
    node = about_type(cursor, "SizeofExpr" if keyword == "size_of" else "AlignofExpr")
    cursor.close(")", f"{keyword} type")
    return node


def field_offset(cursor: Cursor) -> Node:
    node = about_type(cursor, "OffsetofExpr")
    cursor.expect(",", "expected ',' after offset_of type")
    node.field = cursor.name("field name in offset_of").lexeme
    cursor.close(")", "offset_of field")
    return node


def closure(cursor: Cursor) -> Node:
    node = parse_types.signature(cursor, "ProcExpr", "proc parameters")
    if cursor.kind() == ":" and cursor.kind(1) == "newline":
        node.body = parse_statements.block(cursor)
    else:
        at = cursor.expect(":", "expected ':' before proc body").at
        node.body = [Node("ReturnStmt", at, value=expressions.expression(cursor))]
    return node


def parenthesized(cursor: Cursor) -> Node:
    """A tuple, or one element in parentheses."""
    at = cursor.advance().at
    elements = [element(cursor)]
    if not cursor.accept(","):
        cursor.close(")", "expression")
        return elements[0]
    elements.append(element(cursor))
    while cursor.accept(",") and cursor.kind() != ")":
        elements.append(element(cursor))
    cursor.close(")", "tuple elements")
    return placed("ExpressionList", at, elements=elements)


def element(cursor: Cursor) -> Node:
    node = parse_postfix.argument(cursor)
    value: Node = node.value
    return node if node.name else value


BY_FIRST_TOKEN = {
    "null": null_literal,
    "size_of": measure,
    "align_of": measure,
    "offset_of": field_offset,
    "proc": closure,
    "(": parenthesized,
}
