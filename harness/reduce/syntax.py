"""A file as tokens, brackets and indentation, which nearly all languages share, and as a grammar's nodes.

A wrong guess only wastes a call.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from phasediff.config.tree_sitter import packaged_grammar

if TYPE_CHECKING:
    import tree_sitter

_TOKEN = rb"""
    (?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])')
  | (?P<number>\d(?:\w|\.(?=\d)|(?<=[eE])[-+](?=\d))*)
  | (?P<name>[A-Za-z_\x80-\xff][\w\x80-\xff]*)
  | (?P<open>[(\[{]) | (?P<close>[)\]}])
  | (?P<newline>\r\n?|\n)
  | (?P<symbol><<=?|>>=?|->|<-|=>|\.\.|::|&&|\|\||[-+*/%&|^=!<>]=|\S)
"""
_COMMON_COMMENTS = rb"(?s:/\*.*?\*/)|//[^\r\n]*"
# Deeper levels are read as flat, which keeps every walk over the tree within Python's stack.
DEEPEST = 100
Change = tuple[int, int, bytes]  # replaces the bytes from a start to an end
Edit = Sequence[Change]  # one that overlaps an earlier one is dropped


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    text: bytes
    start: int
    end: int


@dataclass(slots=True)
class Block:
    """A line, the lines indented under it, and a line that closes them."""

    start: int
    end: int
    indent: int
    header: list[Token]
    children: list[Block] = field(default_factory=list)

    @property
    def defines(self) -> bytes | None:
        """The last of the words it begins with, as in `function f(`, `static int *p =` or `import a as b`."""
        if len(self.header) > 1 and self.header[-2].text == b"as" and self.header[-1].kind == "name":
            return self.header[-1].text
        words: list[bytes] = []
        for token in self.header:
            if token.kind != "name" and not (token.text == b"*" and words):
                break
            words += [token.text] if token.kind == "name" else []
        return words[-1] if len(words) > 1 else None


@dataclass(slots=True, eq=False)
class Node:
    """A node of the syntax tree. Punctuation and keywords are left out, but not operators."""

    kind: str
    slot: tuple[str, str]  # its parent's kind, and the field that holds it
    start: int
    end: int
    children: list[Node] = field(default_factory=list)

    def is_like(self, other: Node) -> bool:
        """Whether it may fit in the other's place."""
        return self.kind == other.kind or self.slot == other.slot

    def descendants(self) -> Iterator[Node]:
        """The nearest first."""
        waiting = deque(self.children)
        while waiting:
            yield (node := waiting.popleft())
            waiting += node.children


class Text:
    """One version of a file, read as far as a pass asks. `grammar` names a tree-sitter package."""

    def __init__(self, data: bytes, line_comment: str | None = None, grammar: str = "") -> None:
        self.data = data
        self._grammar = grammar
        comment = re.escape(line_comment.encode()) + rb"[^\r\n]*" if line_comment else _COMMON_COMMENTS
        self._pattern = re.compile(rb"(?P<comment>%s)|%s" % (comment, _TOKEN), re.VERBOSE)

    @cached_property
    def tokens(self) -> list[Token]:
        return [
            Token(found.lastgroup or "", found[0], *found.span())
            for found in self._pattern.finditer(self.data)
        ]

    @cached_property
    def partner(self) -> dict[int, int]:
        """The index of each bracket's other half."""
        pairs, opened = {}, []
        for index, token in enumerate(self.tokens):
            if token.kind == "open":
                opened.append(index)
            elif token.kind == "close" and opened:
                pairs[index] = opened.pop()
                pairs[pairs[index]] = index
        return pairs

    @cached_property
    def names(self) -> dict[bytes, list[Token]]:
        """Every use of every name, those inside strings included, since a format string can hold one."""
        uses = defaultdict(list)
        for token in self.tokens:
            if token.kind == "name":
                uses[token.text].append(token)
            elif token.kind == "string":
                for inner in re.finditer(rb"\{[^}]*\}", token.text):
                    for name in re.finditer(rb"\b[A-Za-z_]\w*", inner[0]):
                        start = token.start + inner.start() + name.start()
                        uses[name[0]].append(Token("name", name[0], start, start + len(name[0])))
        return dict(uses)

    @cached_property
    def blocks(self) -> list[Block]:
        """Those at the top. Blank lines belong to the block before them."""
        top = Block(0, len(self.data), -1, [])
        opened = [top]
        for start, end, words in self._lines():
            indent = words[0].start - start if words else None
            if indent is not None:
                closes = words[0].kind == "close" or [word.text for word in words] in ([b"end"], [b"{"])
                while indent < opened[-1].indent or len(opened) > DEEPEST:
                    opened.pop()
                if indent == opened[-1].indent and not closes:
                    opened.pop()
                if indent > opened[-1].indent:
                    opened[-1].children.append(Block(start, end, indent, words))
                    opened.append(opened[-1].children[-1])
            for block in opened[1:]:
                block.end = end
        return top.children

    @cached_property
    def nodes(self) -> list[Node]:
        """Later before earlier, and outer before inner. There are none without a grammar."""
        if not self._grammar:
            return []
        found = []
        waiting = [(self._root, Node(self._root.type, ("", ""), 0, len(self.data)))]
        while waiting:
            parsed, node = waiting.pop()
            found.append(node)
            cursor = parsed.walk()
            has_more = cursor.goto_first_child()
            while has_more and (child := cursor.node):
                if (child.is_named or cursor.field_name) and not child.is_extra:
                    node.children.append(
                        Node(child.type, (node.kind, cursor.field_name or ""), *child.byte_range)
                    )
                    waiting.append((child, node.children[-1]))
                has_more = cursor.goto_next_sibling()
        return found

    def admits(self, edited: bytes) -> bool:
        """False if the grammar accepts this text, but not the edited one."""
        return not self._grammar or self._root.has_error or not _parse(self._grammar, edited).has_error

    def indented_like(self, node: Node, host: Text, place: Node, changes: Edit = ()) -> bytes:
        """The node's text after the changes, with its later lines indented to suit a place in the host."""
        inside = [(start - node.start, end - node.start, new) for start, end, new in changes]
        piece = apply(self.data[node.start : node.end], inside)
        return piece.replace(b"\n" + self._margin(node), b"\n" + host._margin(place))

    def families(self) -> Iterator[list[Block]]:
        """Each run of sibling blocks: outer before inner, and later before earlier."""
        level = [self.blocks]
        while level:
            yield from level
            level = [block.children for family in level for block in reversed(family) if block.children]

    def all_blocks(self) -> Iterator[Block]:
        return (block for family in self.families() for block in reversed(family))

    def groups(self) -> list[tuple[int, int]]:
        """Each pair of brackets as token indexes: later before earlier, and outer before inner."""
        return sorted(
            ((first, last) for first, last in self.partner.items() if first < last), key=lambda p: -p[1]
        )

    def items(self, first: int, last: int) -> list[tuple[int, int]]:
        """The comma-separated parts between two brackets, as byte ranges."""
        found, start, index = [], first + 1, first + 1
        while index <= last:
            if index == last or self.tokens[index].text == b",":
                words = [token for token in self.tokens[start:index] if token.kind != "newline"]
                found += [(words[0].start, words[-1].end)] if words else []
                start = index + 1
            index = max(index, self.partner.get(index, index)) + 1
        return found

    def uses_outside(self, block: Block) -> list[Token]:
        """Where else the name that the block defines is mentioned."""
        uses = self.names.get(block.defines or b"", [])
        return [use for use in uses if not block.start <= use.start < block.end]

    def lines_at(self, block: Block, margin: bytes) -> bytes:
        """The block's lines, moved to another indentation."""
        lines = re.sub(
            rb"(?m)^[ \t]{%d}(?=.*\S)" % block.indent, lambda _: margin, self.data[block.start : block.end]
        )
        return lines if lines.endswith(b"\n") else lines + b"\n"

    @cached_property
    def _root(self) -> tree_sitter.Node:
        return _parse(self._grammar, self.data)

    def _margin(self, node: Node) -> bytes:
        line = self.data[self.data.rfind(b"\n", 0, node.start) + 1 : node.start]
        return line[: len(line) - len(line.lstrip(b" \t"))]

    def _lines(self) -> Iterator[tuple[int, int, list[Token]]]:
        start = 0
        words: list[Token] = []
        for token in self.tokens:
            if token.kind == "newline":
                yield start, token.end, words
                start, words = token.end, []
            else:
                words.append(token)
        if start < len(self.data):
            yield start, len(self.data), words


def _parse(grammar: str, data: bytes) -> tree_sitter.Node:
    from tree_sitter import Parser

    return Parser(packaged_grammar(grammar)).parse(data).root_node


def apply(data: bytes, edit: Edit) -> bytes:
    pieces, done = [], 0
    for start, end, replacement in sorted(edit, key=lambda change: (change[0], -change[1])):
        if start >= done:
            pieces += [data[done:start], replacement]
            done = end
    return b"".join([*pieces, data[done:]])


def replacing(parts: Iterable[Token | Block], replacement: bytes = b"") -> list[Change]:
    return [(part.start, part.end, replacement) for part in parts]
