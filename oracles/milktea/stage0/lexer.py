"""Turns a source file into tokens, a line at a time. It covers the whole language."""

import re

from phasediff_oracles.milktea.stage0 import lex_literals
from phasediff_oracles.milktea.stage0.scanner import Scanner, leading_spaces
from phasediff_oracles.milktea.stage0.source import Position, Source
from phasediff_oracles.milktea.stage0.tree import Node, Word
from phasediff_oracles.milktea.stage0.vocabulary import BEFORE_HEREDOC, CONTINUING, KEYWORDS, OPERATORS

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
NAMED_BYTES = {"\\": "\\\\", "\a": "\\a", "\b": "\\b", "\v": "\\v", "\f": "\\f", "\x1b": "\\e"}


class Lexer(Scanner):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.level = 0
        self.open_groups = 0
        self.continued = False

    def file(self) -> list[Node]:
        self.one_line()
        while self.has_next_line():
            self.next_line()
            self.one_line()
        if self.open_groups > 0:
            raise self.error("unclosed grouping delimiter", self.line_start)
        end = len(self.text)
        for _ in range(self.level):
            self.add("dedent", Position(self.source, self.line, 1), end, end)
        self.add("eof", Position(self.source, self.line + 1, 1), end, end)
        return self.tokens

    def one_line(self) -> None:
        line = self.text[self.line_start : self.line_end]
        if "\t" in line:
            message = "tabs are not allowed; use 4 spaces for indentation"
            raise self.error(message, self.line_start + line.index("\t"))
        if line.lstrip(" \v\f\0")[:1] in ("", "#"):
            return
        if self.open_groups == 0 and not self.continued:
            self.indentation(leading_spaces(line))
        first_line = self.line
        while self.offset < self.line_end and self.text[self.offset] != "#":
            if self.text[self.offset] == " ":
                self.offset += 1
            else:
                self.token()
        lost_lines = self.line != first_line and self.tokens[-1].kind == "<<"
        self.continued = self.tokens[-1].kind in CONTINUING and not lost_lines
        if self.open_groups == 0 and not self.continued and not lost_lines:
            self.offset = self.line_end
            self.take("newline", min(self.line_end + 1, len(self.text))).lexeme = "\n"

    def indentation(self, spaces: int) -> None:
        if spaces % 4 != 0:
            raise self.error("indentation must use multiples of 4 spaces", self.line_start + spaces)
        level = spaces // 4
        if level > self.level + 1:
            raise self.error("indentation may only increase by 4 spaces at a time", self.line_start)
        if level > self.level:
            self.take("indent", self.offset)
        for _ in range(self.level - level):
            self.take("dedent", self.offset)
        self.level = level

    def token(self) -> None:
        first = self.text[self.offset]
        if opening := lex_literals.HEREDOC.match(self.text, self.offset):
            if not self.tokens or self.tokens[-1].kind in BEFORE_HEREDOC:
                lex_literals.heredoc(self, opening)
            else:
                self.shift_before_name()
        elif typo := lex_literals.SHORT_ARROW.match(self.text, self.offset):
            meant = f"{typo[1]}<<-{typo[2]}"
            raise self.error(f"expected '<<-' for heredoc string; did you mean '{meant}'?", self.offset)
        elif first == '"':
            lex_literals.string(self, "")
        elif self.text.startswith('c"', self.offset):
            lex_literals.string(self, "c")
        elif self.text.startswith('f"', self.offset):
            lex_literals.format_string(self)
        elif first == "'":
            lex_literals.character(self)
        elif "0" <= first <= "9":
            lex_literals.number(self)
        elif name := NAME.match(self.text, self.offset):
            self.word(name[0])
        else:
            self.operator()

    def shift_before_name(self) -> None:
        """After the `<<` of `a<<-b`, mtc loses as many lines as it has read bytes of this one."""
        self.operator()
        for _ in range(self.offset - self.line_start - 1):
            if self.has_next_line():
                self.next_line()
        self.offset = self.line_end

    def word(self, name: str) -> None:
        end = self.offset + len(name)
        if name not in KEYWORDS:
            self.take("identifier", end)
            return
        token = self.take(name, end, {"true": True, "false": False}.get(name))
        token.type = Word(":" + name.replace("_", "-"))

    def operator(self) -> None:
        text = self.text[self.offset : self.offset + 3]
        while text and text not in OPERATORS:
            text = text[:-1]
        if not text:
            raise self.error(f'unexpected character "{show_byte(self.text[self.offset])}"', self.offset)
        if text in ("(", "["):
            self.open_groups += 1
        elif text in (")", "]"):
            if self.open_groups == 0:
                raise self.error("unexpected closing delimiter", self.offset)
            self.open_groups -= 1
        self.take(text, self.offset + len(text)).type = Word(":" + OPERATORS[text])


def show_byte(byte: str) -> str:
    if byte in NAMED_BYTES:
        return NAMED_BYTES[byte]
    return byte if " " <= byte <= "~" else f"\\x{ord(byte):02X}"


def lex(source: Source) -> list[Node]:
    return Lexer(source).file()
