"""Numbers, characters and every kind of string."""

import re

from phasediff_oracles.milktea.stage0.scanner import Scanner, closing_quote, is_blank, leading_spaces
from phasediff_oracles.milktea.stage0.source import Position, error
from phasediff_oracles.milktea.stage0.tree import Node, Word

MAX_NUMBER_LENGTH = 1000
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
STRING_KINDS = {"": "string", "c": "cstring", "f": "fstring"}

FLOAT = re.compile(r"\d[\d_]*(\.\d[\d_]*([eE][+-]?\d[\d_]*)?|[eE][+-]?\d[\d_]*)([fd]\b)?", re.ASCII)
INTEGER = re.compile(
    r"(?:0[xX](?P<hex>[\da-fA-F_]*)|0[bB](?P<binary>[01_]*)|(?P<decimal>[\d_]+))"
    r"(?:(?P<suffix>u[bsl]|iz|[uzilbs])\b)?",
    re.ASCII,
)
HEX_BYTE = re.compile(r"[0-9a-fA-F]{2}")
HEREDOC = re.compile(r"([cf]?)<<-([A-Za-z_]\w*)", re.ASCII)
SHORT_ARROW = re.compile(r"([cf])<-([A-Za-z_]\w*)", re.ASCII)


def number(scanner: Scanner) -> None:
    if found := FLOAT.match(scanner.text, scanner.offset):
        scanner.take("float", found.end(), Word(found[0]))
        return
    found = INTEGER.match(scanner.text, scanner.offset)
    assert found is not None
    if len(found[0]) > MAX_NUMBER_LENGTH:
        raise scanner.error(f"integer literal is longer than {MAX_NUMBER_LENGTH} characters", scanner.offset)
    base = 16 if found["hex"] else 2 if found["binary"] else 10
    digits = found["hex"] or found["binary"] or found["decimal"] or ""
    token = scanner.take("integer", found.end(), int("0" + digits.replace("_", ""), base))
    token.suffix = found["suffix"] or ""


def character(scanner: Scanner) -> None:
    text, start = scanner.text, scanner.offset
    if start + 1 >= scanner.line_end:
        raise scanner.error("unterminated character literal", start)
    if text[start + 1] != "\\":
        value, end = ord(text[start + 1]), start + 2
    elif start + 2 >= scanner.line_end:
        raise scanner.error("unterminated escape in character literal", start)
    elif text[start + 2] != "x":
        value, end = ord(unescape(text[start + 2])), start + 3
    elif digits := HEX_BYTE.match(text, start + 3):
        value, end = int(digits[0], 16), start + 5
    else:
        raise scanner.error("invalid hex escape in character literal", start + 2)
    if not text.startswith("'", end):
        raise scanner.error("expected closing ' in character literal", end)
    scanner.take("char-literal", end + 1, value)


def unescape(letter: str) -> str:
    return ESCAPES.get(letter, letter)


def decode(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: unescape(found[1]), text)


def string(scanner: Scanner, prefix: str) -> None:
    """A string goes on over deeper lines that hold nothing but another of its kind."""
    text, start = scanner.text, scanner.offset
    at = scanner.position(start)
    close = closing_quote(text, start + len(prefix), scanner.line_end)
    if close < 0:
        raise scanner.error("unterminated string literal", start)
    value = decode(text[start + len(prefix) + 1 : close])
    while is_blank(text[close + 1 : scanner.line_end]) and scanner.has_next_line():
        line_end = scanner.end_of_line(scanner.line_end + 1)
        indent = leading_spaces(text[scanner.line_end + 1 : line_end])
        opening = scanner.line_end + 1 + indent
        first_indent = leading_spaces(text[start - at.column + 1 : start])
        if indent <= first_indent or not text.startswith(prefix + '"', opening):
            break
        next_close = closing_quote(text, opening + len(prefix), line_end)
        if next_close >= 0 and not is_blank(text[next_close + 1 : line_end]):
            break
        scanner.next_line()
        if next_close < 0:
            raise scanner.error("unterminated string literal", opening)
        close = next_close
        value += decode(text[opening + len(prefix) + 1 : close])
    scanner.add(STRING_KINDS[prefix], at, start, close + 1, value)


def format_string(scanner: Scanner) -> None:
    at = scanner.position(scanner.offset)
    rest = scanner.text[scanner.offset : scanner.line_end]
    parts, close = format_parts(rest, True, at)
    if close >= len(rest):
        raise error("lex/error", "unterminated format string literal", at)
    add_format(scanner, parts, at, scanner.offset, scanner.offset + close + 1)


def add_format(scanner: Scanner, parts: list[Node], at: Position, start: int, end: int) -> None:
    """mtc dumps only the spaces between the parts."""
    scanner.add("fstring", at, start, end, Word("(" + " " * (len(parts) - 1) + ")")).parts = parts


def format_parts(text: str, quoted: bool, origin: Position) -> tuple[list[Node], int]:
    """The parts, and where they end. Each line starts in the column of `origin`."""
    parts = []
    start = 2 if quoted else 0
    while True:
        end = text_end(text, start, quoted)
        if plain := text[start:end]:
            parts.append(Node("FormatTextPart", origin, value=decode(plain) if quoted else plain))
        if not text.startswith("#{", end):
            return parts, end
        start = interpolation_end(text, end, quoted, origin)
        inside = position_after(text, end + 2, quoted, origin)
        parts.append(Node("Interpolation", inside, source=text[end + 2 : start - 1]))


def text_end(text: str, offset: int, quoted: bool) -> int:
    while offset < len(text) and not text.startswith("#{", offset) and not (quoted and text[offset] == '"'):
        offset += 2 if quoted and text[offset] == "\\" else 1
    return offset


def position_after(text: str, count: int, quoted: bool, origin: Position) -> Position:
    lines = text[:count].split("\n")
    return origin._replace(line=origin.line + len(lines) - 1, column=origin.column + width(lines[-1], quoted))


def width(text: str, quoted: bool) -> int:
    """mtc counts bytes, but characters in a heredoc."""
    return sum(quoted or not "\x80" <= byte <= "\xbf" for byte in text)


def interpolation_end(text: str, start: int, quoted: bool, origin: Position) -> int:
    opening = position_after(text, start, quoted, origin)
    depth = 1
    offset = start + 2
    while offset < len(text):
        if text[offset] == '"':
            offset = inner_string_end(
                text, offset, (origin.column if quoted else 1) + width(text, quoted), opening
            )
        elif text[offset] == "{":
            depth += 1
        elif text[offset] == "}":
            depth -= 1
        if depth == 0:
            if is_blank(text[start + 2 : offset]):
                raise error("lex/error", "empty format interpolation", opening)
            return offset + 1
        offset += 1
    at = origin if quoted else position_after(text, start + 2, quoted, origin)
    raise error("lex/error", "unterminated format interpolation", at)


def inner_string_end(text: str, quote: int, end_column: int, at: Position) -> int:
    """mtc reports an open string where its search stopped, counting through all the lines of a heredoc."""
    close = closing_quote(text + '"', quote, len(text) + 1)
    if close in (-1, len(text)):
        column = end_column - 1 if close < 0 else end_column
        raise error("lex/error", "unterminated string literal", at._replace(column=column))
    return close


def heredoc(scanner: Scanner, opening: re.Match[str]) -> None:
    prefix, tag = opening.groups()
    text, start = scanner.text, scanner.offset
    at = scanner.position(start)
    if not is_blank(text[opening.end() : scanner.line_end]):
        raise scanner.error("unexpected characters after heredoc tag", opening.end())
    lines = []
    while True:
        if not scanner.has_next_line():
            raise error("lex/error", "unterminated heredoc literal", at)
        scanner.next_line()
        line = text[scanner.line_start : scanner.line_end]
        if line.strip(" ") == tag:
            break
        lines.append("" if is_blank(line) else line)
    margin = min((leading_spaces(line) for line in lines if line), default=0)
    value = "".join(line[margin:] + "\n" for line in lines)
    if prefix == "f":
        origin = at._replace(line=at.line + 1, column=margin + 1)
        add_format(scanner, format_parts(value, False, origin)[0], at, start, scanner.line_end)
    else:
        scanner.add(STRING_KINDS[prefix], at, start, scanner.line_end, value)
