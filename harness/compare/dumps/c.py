"""Splits C into its top-level declarations, and names each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from phasediff.compare.dumps.index import UnreadableError, refuse_oversized

KEYWORDS = frozenset(
    b"auto break case char const continue default do double else enum extern float for goto if inline int "
    b"long register restrict return short signed sizeof static struct switch typedef union unsigned void "
    b"volatile while _Alignas _Alignof _Atomic _Bool _Generic _Noreturn _Static_assert _Thread_local "
    b"bool true false NULL".split()
)
_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*+"
# A literal that is never closed ends with its line.
_LITERAL = rb""""(?:[^"\\\n]++|\\(?s:.))*+"?|'(?:[^'\\\n]++|\\(?s:.))*+'?"""
TOKEN = re.compile(
    _COMMENT
    + b"|"
    + _LITERAL
    + rb"|\.?\d[\w.]*+|[\w\x80-\xff]++|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S"
)
_LANDMARK = re.compile(_COMMENT + b"|" + _LITERAL + rb"|(?m:^)[ \t]*+#(?:\\\r?\n|[^\n])*+|[{};]")
_DIRECTIVE = re.compile(rb"#\s*(\w*)\s*([<\"][^>\"\n]*[>\"]|\w*)")
_ATTRIBUTES = (b"__attribute__", b"_Alignas", b"alignas", b"__declspec", b"__asm__")
_TAGS = (b"struct", b"union", b"enum")
_HEADER_BYTES = 2_000


class Declaration(NamedTuple):
    kind: str  # function, prototype, struct, union, enum, typedef, variable, assertion, #include, ...
    name: str
    text: bytes  # with the comments before it
    line: int  # in the C, from 1


def split_declarations(code: bytes) -> list[Declaration]:
    """Raises UnreadableError if the braces do not match or the last declaration is cut off."""
    refuse_oversized(code)
    declarations = []
    line, counted_to = 1, 0
    for start, end in _spans(code):
        text = code[start:end].lstrip()
        line += code.count(b"\n", counted_to, end - len(text))
        counted_to = end - len(text)
        declarations.append(Declaration(*_identify(text), text, line))
    return declarations


def _spans(code: bytes) -> Iterator[tuple[int, int]]:
    start = depth = 0
    is_function = False
    for landmark in _LANDMARK.finditer(code):
        mark = landmark[0].lstrip()[:1]
        if mark == b"{":
            if depth == 0:
                is_function = _opens_function(
                    code[max(start, landmark.start() - _HEADER_BYTES) : landmark.start()]
                )
            depth += 1
        elif mark == b"}":
            depth -= 1
            if depth < 0:
                raise UnreadableError("a brace closes nothing", landmark.start())
        if depth == 0 and (mark in (b";", b"#") or (mark == b"}" and is_function)):
            yield start, landmark.end()
            start = landmark.end()
    if depth or next(_code_tokens(code[start:]), None):
        raise UnreadableError("it ends inside a declaration", len(code), truncated=True)
    if code[start:].strip():
        yield start, len(code)


def _code_tokens(text: bytes) -> Iterator[re.Match[bytes]]:
    return (token for token in TOKEN.finditer(text) if not token[0].startswith((b"/*", b"//")))


def _header(text: bytes) -> list[bytes]:
    """The tokens up to the first brace, `=` or `;`, without attributes."""
    tokens: list[bytes] = []
    skipping = 0
    for found in _code_tokens(text):
        token = found[0]
        if skipping:
            skipping += (token == b"(") - (token == b")")
        elif token == b"(" and tokens and tokens[-1] in _ATTRIBUTES:
            tokens.pop()
            skipping = 1
        else:
            tokens.append(token)
            if token in (b"{", b"=", b";"):
                break
    return tokens


def _opens_function(before_brace: bytes) -> bool:
    return _header(before_brace)[-1:] == [b")"]


def _is_name(token: bytes) -> bool:
    return token.decode("latin-1").isidentifier() and token not in KEYWORDS


def _identify(text: bytes) -> tuple[str, str]:
    first = next(_code_tokens(text), None)
    if first is None:
        return "comment", ""
    if directive := _DIRECTIVE.match(text, first.start()):
        return f"#{directive[1].decode()}", directive[2].decode(errors="backslashreplace")
    if first[0] in (b"_Static_assert", b"static_assert"):
        return "assertion", ""
    header = _header(text)
    name, is_called = _declarator(header)
    has_body = header[-1:] == [b"{"]
    tag = next((token.decode() for token in header if token in _TAGS), None)
    if tag and has_body and not is_called:
        kind = tag
        name = name or _declarator(_header(text.rpartition(b"}")[2]))[0]
    elif b"typedef" in header:
        kind = "typedef"
    elif is_called:
        kind = "function" if has_body else "prototype"
    else:
        kind = "variable"
    return kind, name.decode(errors="backslashreplace")


def _declarator(header: list[bytes]) -> tuple[bytes, bool]:
    """The declared name, and whether parameters follow it."""
    name = b""
    for index, token in enumerate(header):
        if token == b"(" and header[index + 1 : index + 2] != [b"*"]:
            return name, True
        if token in (b")", b"[", b","):
            break
        if _is_name(token):
            name = token
    return name, False
