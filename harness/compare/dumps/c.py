"""Splits C into its top-level declarations with tree-sitter, and names each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

import tree_sitter_c
from tree_sitter import Language, Node, Parser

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
_TEXT = _COMMENT + b"|" + _LITERAL
TOKEN = re.compile(_TEXT + rb"|\.?\d[\w.]*+|[\w\x80-\xff]++|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S")
_DIRECTIVE = rb"(?m:^)[ \t]*+(#)[ \t]*(\w*)[ \t]*([<\"][^>\"\n]*[>\"]|\w*)(?:\\\r?\n|[^\n])*+"
_LANDMARK = re.compile(_TEXT + b"|" + _DIRECTIVE + b"|[{}]")
_ENDS_AS_A_FUNCTION = re.compile(rb"[^={]*[)\]]\s*\{\s*\}")
_OPENS = re.compile(rb"[A-Za-z_]\w*+(?!:)")
_LONGEST_DECLARATION = 2_000  # lines
_LONGEST_HEADING = 2_000  # bytes
_C = Language(tree_sitter_c.language())


class Declaration(NamedTuple):
    kind: str  # function, prototype, struct, union, enum, typedef, variable, assertion, #include, ...
    name: str
    text: bytes  # with the comments before it
    line: int  # in the C, from 1


# Where a declaration ends, its kind and its name.
_End = tuple[int, str, bytes]


def split_declarations(code: bytes) -> list[Declaration]:
    """Raises UnreadableError if the braces do not match or the last declaration is cut off."""
    refuse_oversized(code)
    declarations = []
    line, start, counted_to = 1, 0, 0
    for end, kind, name in [*_ends(code), (len(code), "comment", b"")]:
        if not (text := code[start:end].lstrip()):
            break
        line += code.count(b"\n", counted_to, end - len(text))
        start, counted_to = end, end - len(text)
        declarations.append(Declaration(kind, name.decode(errors="backslashreplace"), text, line))
    return declarations


def declaration_at(lines: Sequence[bytes], index: int) -> Declaration:
    """The one that holds a line, going by indentation, for C that is too long to split. It has one line."""
    nearest = range(min(index, len(lines) - 1), max(-1, index - _LONGEST_DECLARATION), -1)
    start = next((at for at in nearest if _OPENS.match(lines[at])), None)
    if start is not None and len(heading := lines[start]) < _LONGEST_HEADING:
        opened = b"}" * (heading.count(b"{") - heading.count(b"}"))
        for ending in (opened, opened + b";", b"{}"):
            with suppress(UnreadableError):
                return split_declarations(heading + ending)[0]._replace(text=heading, line=start + 1)
    return Declaration("declaration", "", b"", index + 1)


def _outline(code: bytes) -> tuple[bytes, list[_End]]:
    """The code with spaces for its comments, its directives and all inside braces; and those directives.

    A candidate's C is often invalid, and tree-sitter would let one error spill into the next declarations.
    It also nests all that follows an #if, and stumbles over a #line inside a statement.
    """
    outline, directives = bytearray(b" " * len(code)), []
    depth = start = 0
    for found in _LANDMARK.finditer(code):
        if not depth:
            end = found.end() if found[0][0] in b"{\"'" else found.start()
            outline[start:end] = code[start:end]
            if found[1]:
                directives.append((found.end(), f"#{found[2].decode()}", found[3]))
        depth += (found[0] == b"{") - (found[0] == b"}")
        if depth < 0:
            raise UnreadableError("a brace closes nothing", found.start())
        start = found.start() if found[0] == b"}" else found.end()
    if not depth:
        outline[start:] = code[start:]
    return bytes(outline), directives


def _ends(code: bytes) -> Iterator[_End]:
    outline, directives = _outline(code)
    directives.reverse()
    pending = Parser(_C).parse(outline).root_node.children[::-1]
    nodes: list[Node] = []  # of the declaration in hand
    while pending:
        node = pending.pop()
        if node.is_missing:
            continue
        nodes.append(node)
        if node.has_error and node.child_count:
            pending += reversed(node.children)
            continue
        start, end = nodes[0].start_byte, node.end_byte
        has_body = outline.endswith(b"}", start, end)
        if outline.endswith(b";", start, end) or has_body:
            kind, name = _identify(nodes, has_body=has_body)
            if has_body and (kind != "function" or not _ENDS_AS_A_FUNCTION.fullmatch(outline, start, end)):
                continue
            while directives and directives[-1][0] < end:
                if (directive := directives.pop())[0] <= start:
                    yield directive
            yield end, kind, name
            nodes = []
    if nodes:
        raise UnreadableError("it ends inside a declaration", len(code), truncated=True)
    yield from reversed(directives)


def _identify(nodes: list[Node], *, has_body: bool) -> tuple[str, bytes]:
    if (nodes[0].text or b"").startswith((b"_Static_assert", b"static_assert")):
        return "assertion", b""
    # A macro before the type, as in `API int f(void)`, looks like a declaration of its own.
    named = [each for each in nodes if each.child_by_field_name("declarator") or "expression" in each.type]
    declared = [(b"", False), *map(_declared, named)]
    name, is_called = next(filter(itemgetter(1), declared), declared[-1])
    for node in nodes:
        declared_type = node.child_by_field_name("type") or node
        kind = declared_type.type.removesuffix("_specifier")
        if kind in ("struct", "union", "enum") and not is_called:
            tag = declared_type.child_by_field_name("name")
            tag_name = tag.text or b"" if tag else b""
            if declared_type.child_by_field_name("body"):
                return kind, tag_name or name
            name = name or tag_name
    if nodes[0].type == "type_definition":
        return "typedef", name
    return "function" if has_body else "prototype" if is_called else "variable", name


def _declared(node: Node) -> tuple[bytes, bool]:
    """The name that a node declares, and whether parameters follow it."""
    is_called = False
    while node.named_child_count:
        if node.type not in ("parenthesized_declarator", "attributed_declarator"):
            is_called = node.type in ("function_declarator", "call_expression")
        node = node.child_by_field_name("declarator") or node.named_children[0]
    return node.text or b"", is_called
