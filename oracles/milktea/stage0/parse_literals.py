"""Numbers, characters, booleans and plain strings."""

from phasediff_oracles.milktea.stage0.cursor import Cursor
from phasediff_oracles.milktea.stage0.tree import Node, Word, placed


def number(cursor: Cursor) -> Node:
    token = cursor.advance()
    if token.kind == "float":
        return Node("FloatLiteral", token.at, lexeme=token.lexeme, value=Word(show_float(token.lexeme)))
    return Node("IntegerLiteral", token.at, lexeme=token.lexeme, value=token.literal, suffix=token.suffix)


def show_float(lexeme: str) -> str:
    text = f"{float(lexeme.replace('_', '').rstrip('fd')):g}".replace("inf", "Inf")
    return text if "." in text or "e" in text else f"{text}.0"


def character(cursor: Cursor) -> Node:
    token = cursor.advance()
    return placed("CharLiteral", token.at, lexeme=token.lexeme, value=token.literal)


def boolean(cursor: Cursor) -> Node:
    token = cursor.advance()
    return Node("BooleanLiteral", token.at, value=token.literal)


def string(cursor: Cursor) -> Node:
    """Strings side by side are one."""
    node = Node("StringLiteral", cursor.here(), lexeme="", value="", cstring=True)
    while cursor.kind() in ("string", "cstring"):
        token = cursor.advance()
        node.lexeme += token.lexeme
        node.value += token.literal
        node.cstring = node.cstring and token.kind == "cstring"
    return node
