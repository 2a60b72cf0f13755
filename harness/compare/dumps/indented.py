"""Reads a tree drawn by indentation or with branches, as clang's -ast-dump and Prism's inspect draw theirs.

Every line is a list, whose span runs from its first word to the end of the last line below it.
"""

from __future__ import annotations

import re
from functools import cached_property

from phasediff.compare.dumps.index import UnreadableError, refuse_deep, refuse_many
from phasediff.compare.dumps.node import DrawnDump, Node, Parts, Value, add_field, text_of
from phasediff.compare.dumps.positions import WRITTEN_POSITION
from phasediff.config.dialect import Dialect

_BAR = "(?:[ \t|]|│|\u00a0)".encode()
_FORK = "(?:[|`+\\\\]|├|└|╰)".encode()
_FIRST_BRANCH = re.compile(rb"(?m)^(?:# )?%b*?%b((?:-|%b)+ |-|(?:%b)+)" % (_BAR, _FORK, *["─".encode()] * 2))
_DASH = re.compile("-|─".encode())
_KEY = re.compile(rb"([A-Za-z_][\w.?-]*+(?: \(\d+\))?):(?: |\Z)")
_KIND = re.compile(rb"(?:@ )?([A-Za-z_][\w.-]*+(?:::\w++)*+)(?![=:])")
_QUOTED = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# One space parts two words. Any more belong to the next, since they may be part of a value.
_WORD = re.compile(
    rb" ?(?:(%b)(?![^ *])|(\w+)=((?:%b|[^ ])+)|( *(?:%b|[^ ])+| +))" % (WRITTEN_POSITION, *[_QUOTED] * 2)
)
_LENGTH = re.compile(rb"\(length: (\d{1,9})\)")
_CLOSED_STRINGS = re.compile(rb"""(?:[^"']++|%b|')*+""" % _QUOTED)
_NODE_LINE = re.compile(rb"(?:[\w.-]+:(?: |$)|(?:@ )?[A-Z]\w*[A-Za-z]|<<<).*(?<![{;,])")
_HAS_POSITION = re.compile(rb"[ (\[]line(?:no)?[=: ]+\d|(?:(?<= )|(?=@))(?:%b)" % WRITTEN_POSITION)
_POSITION_KEYS = ("location", "loc")


def is_indented(sample: bytes) -> bool:
    """Whether a text is surely a tree. Assembly and printed programs are indented too."""
    lines = [line for line in sample.splitlines()[:200] if line.strip()]
    if 2 * sum(bool(_FIRST_BRANCH.match(line)) for line in lines) >= len(lines) > 1:
        return True
    depths = {len(line) - len(line.lstrip()) for line in lines}
    placed = sum(line.lstrip()[:1].isalpha() and bool(_HAS_POSITION.search(line)) for line in lines)
    nodes = sum(bool(_NODE_LINE.fullmatch(line.strip())) for line in lines)
    return (len(depths) > 1 and 2 * placed > len(lines)) or (len(depths) > 2 and nodes >= 0.9 * len(lines))


class IndentedDump(DrawnDump):
    def __init__(self, data: bytes, text: bytes, dialect: Dialect) -> None:
        # The first branch shows how long each is, so that the sign in `|--1` stays a sign.
        branch = _FIRST_BRANCH.search(text, 0, 4096)
        drawing = rb"[ \t]*+"
        if branch:
            fork = _FORK + re.escape(branch[1])
            drawing = rb"(?:# )?(?:(?!%b)%b)*+(?:%b)?" % (fork, _BAR, fork)
        self._line = re.compile(rb"(?m)^(%b)([^\n]*[^\r\n])" % drawing)
        super().__init__(data, text, dialect)

    def _index(self) -> None:
        refuse_many(self.masked.count(b"\n"))
        starts, ends, following = self.starts, self.ends, self.following
        widths: dict[bytes, int] = {}
        unclosed, depths, end = [0], [-1], 0
        for line in self._line.finditer(self.masked):
            if (depth := widths.get(drawing := line[1])) is None:
                # Prism puts a field's node straight under its key, with no branch of its own.
                depth = widths[drawing] = 2 * len(drawing.decode().expandtabs()) + (not _DASH.search(drawing))
                refuse_deep(len(depths))
            while depths[-1] >= depth:
                depths.pop()
                number = unclosed.pop()
                ends[number], following[number] = end, len(starts)
            unclosed.append(len(starts))
            depths.append(depth)
            start, end = line.span(2)
            starts.append(start)
            ends.append(0)
            following.append(0)
        for number in unclosed:
            ends[number], following[number] = end if number else len(self.data), len(starts)
        if len(starts) == 1:
            raise UnreadableError("it is empty", 0)

    def refuse_open_strings(self) -> None:
        """The indentation of a string's later lines would pass for layout."""
        closed = _CLOSED_STRINGS.match(self.data)
        if closed and closed.end() < len(self.data):
            raise UnreadableError("a string runs past the end of its line", closed.end())

    @cached_property
    def has_one_form(self) -> bool:
        return self.following[1] == self.following[0] and not self._split(1)[0]

    def parts_of(self, node: Node) -> Parts:
        fields: dict[str, Value] = {}
        items: list[Value] = []
        children = self.children(node.number)
        text = self._split(node.number)[1] if node.number else b""
        if (length := _LENGTH.fullmatch(text)) and int(length[1]) == len(children):
            text = b""
        kind = _KIND.match(text)
        position_keys = iter(_POSITION_KEYS)
        for position, key, value, word in _WORD.findall(text, kind.end() if kind else 0):
            if position and (name := next(position_keys, None)):
                add_field(fields, name, position)
            elif key:
                add_field(fields, key.decode(), value)
            else:
                items.append(position or word)
        for child in children:
            key, rest = self._split(child)
            if key:
                add_field(fields, key.decode(), self._value(child, rest))
            else:
                items.append(Node(self, child))
        return Parts(kind[0], text_of(kind[1]), fields, items) if kind else Parts(b"", "", fields, items)

    def skeleton(self, node: Node) -> bytes:
        """The drawing before each line of this level, and whether that line is a field."""
        own = self._split(node.number)[1] if node.number else b""
        own = b"#" if _LENGTH.fullmatch(own) else _WORD.sub(_shape_of_word, own)
        lines, children = [own], self.children(node.number)
        for child in children:
            key, rest = self._split(child)
            lines.append(self._drawing(child) + (b":" if key else b""))
            if key and not rest and self._only_node(child):
                lines[-1] += self.data[self.starts[child] + len(key) : self.starts[child + 1]]
        return b"_".join(lines)

    def _drawing(self, number: int) -> bytes:
        """From the end of the line above."""
        start = self.starts[number]
        above = self._line_end(number - 1) if number > 1 else 0
        return self.data[above:start]

    def _line_end(self, number: int) -> int:
        start, end = self.starts[number], self.ends[number]
        newline = self.data.find(b"\n", start, end)
        return end if newline < 0 else start + len(self.data[start:newline].rstrip(b"\r"))

    def _split(self, number: int) -> tuple[bytes, bytes]:
        """A line's key, if it has one, and the rest."""
        text = self.data[self.starts[number] : self._line_end(number)]
        key = _KEY.match(text)
        return (key[1], text[key.end() :]) if key else (b"", text)

    def _only_node(self, number: int) -> bool:
        stop = self.following[number]
        return stop > number + 1 and self.following[number + 1] == stop and not self._split(number + 1)[0]

    def _value(self, number: int, rest: bytes) -> Value:
        if self.following[number] == number + 1 and rest and not _LENGTH.fullmatch(rest):
            return rest
        return Node(self, number + 1 if not rest and self._only_node(number) else number)


def _shape_of_word(word: re.Match[bytes]) -> bytes:
    return b" " * word[0].startswith(b" ") + (b"p" if word[1] else b"=" if word[2] else b"w")
