"""Finds the line of the program that a line of assembly or of LLVM IR comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.origins import NOWHERE, Origin, Position, origin_of, unescaped_path
from phasediff.compare.diff.origins.definitions import definitions_in
from phasediff.compare.dumps.listing import LLVM, Notation, Part

_FILE = re.compile(rb'\.file\s+(\d+)\s+(?:"[^"\n]*"[ \t]+)?"([^"\n]*)"')
_LOC = re.compile(rb"\s*\.loc\s+(\d+)\s+(\d{1,9})")
_NODE = re.compile(rb"\n(!\d+) = (.*)")
_ATTACHED = re.compile(rb"!dbg (!\d+)|#dbg_.* (!\d+)\)|^(!\d+) = ")
_FIELD = re.compile(rb'(\w+): (?:"([^"]*)"|([!\w]+))')
_ESCAPE = re.compile(rb"\\([0-9A-F]{2})")
_SEARCHED = 500  # lines, in each direction
_DEEPEST = 100  # links between nodes of metadata


class ListingOrigins:
    """For one side. It goes by debug information or else by the name of the symbol."""

    def __init__(self, text: bytes, notation: Notation, collector: Collector) -> None:
        self._text, self._notation, self._collector = text, notation, collector

    def of(self, part: Part, lines: Sequence[bytes], index: int) -> Origin:
        """`index` is of a line among the part's."""
        index = min(index, len(lines) - 1)
        before, after = lines[max(0, index - _SEARCHED) : index][::-1], lines[index : index + _SEARCHED]
        if self._notation is LLVM:
            nearby = chain(after[:1], *(() if part.kind == "debug" else (after[1:8], before, after[8:])))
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
