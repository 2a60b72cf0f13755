"""Attributes: their declarations, and their uses as `@[name(...)]`."""

from phasediff_oracles.milktea.stage0 import parse_functions, parse_postfix, parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, named
from phasediff_oracles.milktea.stage0.tree import Node, Word, placed
from phasediff_oracles.milktea.stage0.vocabulary import words

TARGETS = words("callable const enum event field flags struct union variant")


def applications(cursor: Cursor) -> list[Node]:
    found = []
    while cursor.accept("@"):
        cursor.expect("[", "expected '[' after '@'")
        if cursor.kind() == "]":
            raise cursor.error("expected attribute in attribute list")
        found += cursor.list_until("]", "attributes", application)
        cursor.skip_newlines()
    return found


def application(cursor: Cursor) -> Node:
    name = parse_types.qualified_name(cursor, "attribute name")
    arguments = parse_postfix.call_arguments(cursor) if cursor.kind() == "(" else []
    return placed("AttributeApplication", name.at, name=name, arguments=arguments)


def attach(node: Node, attributes: list[Node]) -> Node:
    """Gives a declaration its attributes. A struct also shows the two that decide its layout."""
    node.attributes = attributes
    for attribute in attributes:
        if attribute.name.parts == ["packed"]:
            node.packed = True
        if attribute.name.parts == ["align"] and attribute.arguments:
            first = attribute.arguments[0]
            if not first.name and first.value.tag == "IntegerLiteral":
                node.alignment = first.value.value
    return node


def attribute_declaration(cursor: Cursor) -> Node:
    keyword = cursor.previous()
    cursor.expect("[", "expected '[' after attribute")
    targets = cursor.list_until("]", "attribute targets", target)
    node = named("AttributeDecl", cursor.word("attribute name"))
    node.line = keyword.line
    node.targets = [Word(f":{token.lexeme}") for token in targets]
    if cursor.kind() == "(":
        node.params = parse_functions.parameters(cursor)
    cursor.end_statement()
    return node


def target(cursor: Cursor) -> Node:
    token = cursor.word("attribute target")
    if token.lexeme not in TARGETS:
        raise ParseError(f"unknown attribute target {token.lexeme}", token)
    return token
