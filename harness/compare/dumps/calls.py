"""Reads a tree written as calls, on one line or many: `Name(id='x')`, `Name { id: "x" }`, `[:name, "x"]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from phasediff.compare.dumps.node import DrawnDump, Node, Parts, Value, add_field, text_of
from phasediff.config.dialect import Dialect

_STRING = re.compile(rb""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""", re.DOTALL)
_HEAD = rb"[A-Za-z_][\w.:]*+(?:\(| ?\{)"
_CALL = re.compile(rb"\b(%b)" % _HEAD)
_OPENING = re.compile(rb"%b|." % _HEAD)
_AS_LISTS = bytes.maketrans(b"{[]}", b"(())")
_KEY = re.compile(rb"""\s*+(:?\w++|"_*+")(?:\s*+=>|\s*+=(?!=)|:(?=\s))\s*+""")
_TAG = re.compile(rb":@?[A-Za-z_]\w*")
_ATOM = re.compile(rb"""[^\s,=:]++""")
_START = re.compile(rb"\s*+(?:\[\s*+)*+(?:%b|(?<=\[):@?\w+,)" % _HEAD)
# Nested calls alone could be a program's own text.
_NESTED_NODE = re.compile(
    rb"[(\[{,]\s*+(?:(?:\w+(?:=|: )\[?\s*+)%b|(?=[A-Z])%b|(?:\[|s\():@?\w)" % (_HEAD, _HEAD)
)
_CHUNK = 1 << 20


def starts_with_a_call(sample: bytes) -> bool:
    return bool(_START.match(sample))


def nests_calls(sample: bytes) -> bool:
    return starts_with_a_call(sample) and bool(_NESTED_NODE.search(sample))


class CallDump(DrawnDump):
    """In `masked` a list opens where its head starts, so a node's span holds its head."""

    def __init__(self, data: bytes, text: bytes, dialect: Dialect) -> None:
        text = _STRING.sub(lambda string: b'"%b"' % (b"_" * (len(string[0]) - 2)), text)
        super().__init__(data, b"".join(map(_masked, _chunks(text))), dialect)

    def brackets(self, node: Node) -> bytes:
        return self._opening(node)[-1:] + self.data[node.end - 1 : node.end] if node.number else b""

    def parts_of(self, node: Node) -> Parts:
        fields: dict[str, Value] = {}
        items: list[Value] = []
        if not node.number:
            return Parts(b"", "", fields, list(node.children()))
        for key, values in self._slots(node):
            if key and len(values) == 1:
                add_field(fields, text_of(key), values[0])
            elif not key and len(values) == 1:
                items += values
            else:
                items += (b",", key or b",", *values, b",")  # not understood, so all of it is compared
        head = self._opening(node)[:-1].rstrip()
        if head in (b"", b"s") and items and isinstance(tag := items[0], bytes) and _TAG.fullmatch(tag):
            return Parts(head + tag, text_of(tag), fields, items[1:])
        return Parts(head, text_of(head), fields, items)

    def skeleton(self, node: Node) -> bytes:
        gaps = self.gaps(node.number, self.children(node.number))
        inside = b"_".join([_ATOM.sub(b"_", self.masked[start:end]) for start, end in gaps])
        return b"%d%b" % (b" " in self._opening(node), inside)

    def _opening(self, node: Node) -> bytes:
        found = _OPENING.match(self.data, node.start) if node.number else None
        return found[0] if found else b""

    def _slots(self, node: Node) -> Iterator[tuple[bytes, list[Value]]]:
        """What stands between each two commas: its key, if any, and its atoms and lists."""
        children = self.children(node.number)
        key = b""
        values: list[Value] = []
        for index, (start, end) in enumerate(self.gaps(node.number, children)):
            start += 0 if index else len(self._opening(node)) - 1
            for count, piece in enumerate(self.masked[start:end].split(b",")):
                if count:
                    yield key, values
                    key, values = b"", []
                stop = start + len(piece)
                if not key and not values and (found := _KEY.match(self.masked, start, stop)):
                    key, start = self.data[found.start(1) : found.end(1)], found.end()
                if atom := self.data[start:stop].strip():
                    values.append(atom)
                start = stop + 1
            if index < len(children):
                values.append(Node(self, children[index]))
        # A last comma is layout before a new line, but `(1,)` is not `(1)`.
        if key or values or self.masked[node.end - 2] == ord(","):
            yield key, values


def _chunks(text: bytes) -> Iterator[bytes]:
    """Cut at commas, so that splitting a large dump takes little memory."""
    start = 0
    while start < len(text):
        end = text.find(b",", start + _CHUNK) + 1 or len(text)
        yield text[start:end]
        start = end


def _masked(text: bytes) -> bytes:
    pieces = _CALL.split(text)
    pieces[1::2] = map(_opened, pieces[1::2])
    return b"".join(pieces).translate(_AS_LISTS)


@lru_cache(maxsize=1024)
def _opened(head: bytes) -> bytes:
    return b"(".ljust(len(head), b"_")
