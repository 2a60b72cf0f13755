"""Finds the line of the program that a line of assembly or of LLVM IR comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.origins import (
    MOST_SEARCHED,
    NOWHERE,
    USED,
    Origin,
    Position,
    origin_of,
    unescaped_path,
)
from phasediff.compare.diff.origins.definitions import definitions_in
from phasediff.compare.dumps.listing import LLVM, Notation, Part, part_at, split_listing

_FILE = re.compile(rb'\.file\s+(\d+)\s+(?:"[^"\n]*"[ \t]+)?"([^"\n]*)"')
_LOC = re.compile(rb"\s*\.loc\s+(\d+)\s+(\d{1,9})")
_NODE = re.compile(rb"\n(!\d+) = (.*)")
_ATTACHED = re.compile(rb"!dbg (!\d+)|#dbg_.* (!\d+)\)|^(!\d+) = ")
_FIELD = re.compile(rb'(\w+): (?:"([^"]*)"|([!\w]+))')
_ESCAPE = re.compile(rb"\\([0-9A-F]{2})")
_LABEL = re.compile(rb"([\w.$]+):")
_MOST_USES = 8
_SEARCHED = 500  # lines, in each direction
_DEEPEST = 100  # links between nodes of metadata


class ListingOrigins:
    """For one side. It goes by debug information or else by the name of the symbol."""

    def __init__(self, text: bytes, notation: Notation, collector: Collector) -> None:
        self._text, self._notation, self._collector = text, notation, collector
        self._used: dict[bytes, Origin] = {}
        self._depth = 0

    @cached_property
    def parts(self) -> list[Part]:
        return split_listing(self._text, self._notation)

    def of(self, part: Part, lines: Sequence[bytes], index: int) -> Origin:
        """`index` is of a line among the part's. A constant is placed at its first use."""
        origin = self._direct(part, lines, index)
        if origin != NOWHERE or part.kind in ("header", "metadata"):
            return origin
        labels = filter(None, map(_LABEL.match, lines[max(0, index - _SEARCHED) : index + 1][::-1]))
        name = self._notation.spelt(part) if part.name else next((label[1] for label in labels), b"")
        if name not in self._used:
            self._used[name] = NOWHERE  # until it is known, since two constants may use each other
            self._used[name] = self._first_use(name, part) if name else NOWHERE
        return self._used[name]

    def _first_use(self, name: bytes, own: Part) -> Origin:
        if len(self._used) * len(self._text) > MOST_SEARCHED or self._depth > 2:
            return NOWHERE
        for use in islice(re.finditer(re.escape(name) + rb"(?![\w.])", self._text), _MOST_USES):
            line = self._text.count(b"\n", 0, use.start())
            user = part_at(self.parts, line)
            if user is not own and not self._text[use.start() - 1 : use.start()].isalnum():
                self._depth += 1
                found = self.of(user, user.text.splitlines(), line - user.start).line
                self._depth -= 1
                if found:
                    return Origin(found, USED)
        return NOWHERE

    def _direct(self, part: Part, lines: Sequence[bytes], index: int) -> Origin:
        index = min(index, len(lines) - 1)
        before, after = lines[max(0, index - _SEARCHED) : index][::-1], lines[index : index + _SEARCHED]
        if self._notation is LLVM:
            nearby = chain(after[:1], *(() if part.kind == "metadata" else (after[1:8], before, after[8:])))
            positions = chain.from_iterable(map(self._attached, nearby))
        else:
            found = filter(None, map(_LOC.match, chain(after[:1], before, after)))
            positions = chain((self._files.get(loc[1], b""), int(loc[2])) for loc in found)
        origin = origin_of(positions, self._collector)
        return (
            origin if origin != NOWHERE else Origin(definitions_in(self._collector.source).line_of(part.name))
        )

    def _attached(self, line: bytes) -> Iterator[Position]:
        """The position that a line carries, then those of the calls into which it was inlined."""
        found = _ATTACHED.search(line)
        node = self._fields(found[found.lastindex or 0] if found else b"")
        for _ in range(_DEEPEST):
            if not node:
                return
            if (number := node.get(b"line", b"")).isdigit():
                yield self._file_of(node), int(number[:9])
            node = self._fields(node.get(b"inlinedAt") or node.get(b"var") or node.get(b"scope", b""))

    def _file_of(self, node: dict[bytes, bytes]) -> bytes:
        for _ in range(_DEEPEST):
            if b"filename" in node or not node:
                break
            node = self._fields(node.get(b"file") or node.get(b"scope", b""))
        return _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), node.get(b"filename", b""))

    def _fields(self, name: bytes) -> dict[bytes, bytes]:
        found = islice(_FIELD.finditer(self._nodes.get(name, b"")), _DEEPEST)
        return {field[1]: field[2] or field[3] or b"" for field in found}

    @cached_property
    def _nodes(self) -> dict[bytes, bytes]:
        return dict(_NODE.findall(self._text))

    @cached_property
    def _files(self) -> dict[bytes, bytes]:
        return {number: unescaped_path(name) for number, name in _FILE.findall(self._text)}
