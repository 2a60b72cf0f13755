"""Format strings. The text of each interpolation is lexed and parsed by itself."""

import re

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0.cursor import Cursor
from phasediff_oracles.milktea.stage0.lexer import lex
from phasediff_oracles.milktea.stage0.scanner import BLANKS, closing_quote
from phasediff_oracles.milktea.stage0.source import Position, Source
from phasediff_oracles.milktea.stage0.tree import HIDDEN, Node, place

FORMAT = re.compile(r"[xXoObB]|\.[0-9]+")


def format_string(cursor: Cursor) -> Node:
    token = cursor.advance()
    parts = [
        piece if piece.tag == "FormatTextPart" else interpolation(cursor, piece) for piece in token.parts
    ]
    return Node("FormatString", token.at, parts=parts)


def interpolation(outside: Cursor, piece: Node) -> Node:
    text = without_format(piece.source)
    cursor = Cursor(tokens_of(text, piece.at), outside.names, outside.depth)
    node = Node("FormatExprPart", piece.at, expression=expressions.expression(cursor))
    if text != piece.source:
        node.format_spec = HIDDEN
    cursor.skip_newlines()
    cursor.expect("eof", "expected end of interpolation")
    return node


def tokens_of(text: str, at: Position) -> list[Node]:
    """mtc moves every line of the text to the right, not only the first."""
    margin = len(text) - len(text.lstrip(BLANKS))
    return [
        place(token, Position(at.source, at.line + token.line - 1, at.column + margin + token.column - 1))
        for token in lex(Source(at.source.path, text.strip(BLANKS)))
    ]


def without_format(text: str) -> str:
    """Without an ending such as `:x` or `:.2`."""
    before, colon, after = text.rpartition(":")
    return before if colon and FORMAT.fullmatch(after.strip(BLANKS)) and open_brackets(before) == 0 else text


def open_brackets(text: str) -> int:
    count = offset = 0
    while offset < len(text):
        if text[offset] == '"':
            offset = closing_quote(text, offset, len(text))
            if offset < 0:
                return count + 1
        elif text[offset] in "([":
            count += 1
        elif text[offset] in ")]" and count > 0:
            count -= 1
        offset += 1
    return count
