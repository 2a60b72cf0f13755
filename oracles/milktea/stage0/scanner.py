"""The lexer's place in the source, and the tokens it has made so far."""

from phasediff_oracles.milktea.stage0.source import CompileError, Position, Source, error
from phasediff_oracles.milktea.stage0.tree import Node, Word

BLANKS = " \t\n\v\f\0"


class Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.tokens: list[Node] = []
        self.offset = 0
        self.line = 1
        self.line_start = 0
        self.line_end = self.end_of_line(0)

    def end_of_line(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def has_next_line(self) -> bool:
        return self.line_end + 1 < len(self.text)

    def next_line(self) -> None:
        self.line += 1
        self.offset = self.line_start = self.line_end + 1
        self.line_end = self.end_of_line(self.line_start)

    def position(self, offset: int) -> Position:
        return Position(self.source, self.line, offset - self.line_start + 1)

    def error(self, message: str, offset: int) -> CompileError:
        return error("lex/error", message, self.position(offset))

    def add(self, kind: str, at: Position, start: int, end: int, literal: object = None) -> Node:
        """The parser looks at `kind`, which for a keyword or an operator is its text."""
        token = Node("token", at, line=at.line, column=at.column, kind=kind, type=Word(f":{kind}"))
        token.literal, token.lexeme = literal, self.text[start:end]
        token.start_offset, token.end_offset = start, end
        self.tokens.append(token)
        self.offset = end
        return token

    def take(self, kind: str, end: int, literal: object = None) -> Node:
        return self.add(kind, self.position(self.offset), self.offset, end, literal)


def leading_spaces(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_blank(text: str) -> bool:
    return not text.strip(BLANKS)


def closing_quote(text: str, quote: int, limit: int) -> int:
    """Where the string that opens at `quote` closes, or -1."""
    offset = quote + 1
    while offset < limit and text[offset] != '"':
        offset += 2 if text[offset] == "\\" else 1
    return offset if offset < limit else -1
