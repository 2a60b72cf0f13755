"""The ways in which a node says where in the source it is: a line, a pair, an offset, or all in one word."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from phasediff.compare.dumps.index import Dump
from phasediff.compare.dumps.node import Node, Value, text_of, written
from phasediff.config.dialect import COLUMNS, LINES, OFFSETS, UNITS

_POINT = rb"(?:col:\d+|<invalid sloc>|(?:(?:<[\w -]+>|[^\s<>,:'\"()\[\]]+):)?\d+:\d+)"
_PAIRS = rb"[(\[]\d+, ?\d+[)\]] ?- ?[(\[]\d+, ?\d+[)\]]"
# `(1,0)-(5,11)`, `<line:3:1, col:5>`, `a.c:3:5`, `@3:5-3:9`, `[10..20]` and the like.
WRITTEN_POSITION = (
    rb"\((?:\w+: \d+, )*location: %(pairs)b\)|%(pairs)b|[@<\[]\d+\.\.\d+[>\]]?"
    rb"|[@<(\[]?%(point)b(?:(?:, | ?- ?|\.\.)%(point)b)?[>)\]]?|[(\[<]?line(?:: ?| )\d+[)\]>]?"
) % {b"pairs": _PAIRS, b"point": _POINT}
_WRITTEN = re.compile(rb'"?(?:%b)' % WRITTEN_POSITION)
_FIRST_PLACE = re.compile(
    rb"(?P<column_only>col:)|(?:(?P<file><[\w -]+>|[^\s<>,:'\"()\[\]@]*[./][^\s<>,:]*[^\s<>,:\d]):)?"
    rb"(?P<line>\d{1,9})(?:[:,]|[)\]>]?\Z)|(?P<offset>\d{1,12})\.\."
)
_LINE_IN_WORD = re.compile(rb"(?<!col:)\b(\d{1,9})(?:(?::|, ?)\d|[)\]>]?\Z)")
_NEW_FILE = re.compile(rb":(?<!line:)(?<!col:)\d+:\d")
_FILE_BEFORE = re.compile(rb"(?:<[\w -]+>|[^\s<>,]+)\Z")
_PAIR = re.compile(rb"[(\[]\s*(\d{1,12})[\s,]+(\d{1,12})\s*[)\]]")
_NUMBER = re.compile(rb"\d{1,12}")
_NUMBERS = re.compile(rb'[(\[](?:"?[A-Za-z_]+"?)?(?:[\s,()\[\]]+\d+){2,}[\s)\]]+')
_TRIVIA = re.compile(rb"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_LOOK_BACK = 20_000


class Position(NamedTuple):
    line: int | None = None
    offset: int | None = None
    file: str | None = None
    skips_trivia: bool = False  # as TypeScript's `pos`, which is where the token before ends


def position_of(node: Node, depth: int = 0) -> Position | None:
    """What the node itself says. Positions are often kept apart, as in `"loc": {"start": {"line": 3}}`."""
    dialect, fields = node.dump.dialect, node.fields
    file = text_of(atom) if (atom := node.first_atom(dialect.file_fields)) else None
    if (line := _number(node.first_atom(dialect.line_fields))) is not None:
        found = _at_line(line, file, node.dump)
    else:
        held = ((key, fields[key]) for key in dialect.place_fields if key in fields and depth < 4)
        found = next(filter(None, (_held_in(node, key, value, depth) for key, value in held)), None)
    if not found and (offset := _number(node.first_atom(dialect.offset_fields))) is not None:
        found = Position(offset=offset, skips_trivia="pos" in fields)
    if not found and (pair := next(filter(is_bare_pair, _outer_items(node)), None)):
        found = _held_in(node, "", pair, depth)
    if not found and dialect.position_pattern:
        found = _matched(dialect.position_pattern.search(heading(node)), node.dump)
    if found and "includedFrom" in fields:  # clang names a file only where it changes
        file = file or "a header"
    return found and found._replace(file=found.file or file)


def heading(node: Node) -> bytes:
    """A node's atoms, and those of its lists that hold only numbers, as `(loc 3 14)` does."""
    texts = ((value, written(value, 200)) for value in (*node.fields.values(), *node.items[:20]))
    return b" ".join([text for value, text in texts if isinstance(value, bytes) or _NUMBERS.fullmatch(text)])


def pair_titles(holder: Node | None, key: str | int | None, value: Value) -> tuple[str, str] | None:
    """What the two numbers are, if this value of the holder is a position such as `[3, 14]`."""
    if not holder or not isinstance(value, Node) or not _pair(value) or len(value.items) != 2:
        return None
    dialect = holder.dump.dialect
    if key in dialect.offset_fields:
        return OFFSETS, OFFSETS
    is_outermost = key in (0, len(holder.items) - 1) and is_bare_pair(value)
    return (LINES, COLUMNS) if is_outermost or key in dialect.place_fields else None


def is_bare_pair(value: Value) -> bool:
    """Only among tagged arrays is a pair of numbers taken for a position without a field to say so."""
    return isinstance(value, Node) and value.dump.is_tagged and bool(_pair(value))


def quotes_the_source(atom: bytes) -> bool:
    """Whether an atom is a position with the text that stands there, which follows from its node."""
    found = _WRITTEN.match(atom)
    return bool(found and atom.startswith(b" = ", found.end()))


def written_shift(left: bytes, right: bytes) -> tuple[str, int] | None:
    """What moved and how far, if two atoms differ only in the position with which each starts."""
    ours, theirs = _WRITTEN.match(left), _WRITTEN.match(right)
    if not ours or not theirs or left[ours.end() :] != right[theirs.end() :]:
        return None
    for title, numbers in ((LINES, _LINE_IN_WORD), (OFFSETS if b".." in ours[0] else COLUMNS, _NUMBER)):
        for old, new in zip(numbers.findall(ours[0]), numbers.findall(theirs[0]), strict=False):
            if old != new:
                return title, int(new) - int(old)
    return None


def line_of(position: Position, source: bytes, dump: Dump) -> int | None:
    """`source` is the text of the position's file."""
    if (offset := position.offset) is None:
        return position.line
    unit = dump.dialect.offset_unit or _likeliest_unit(Node(dump, 1), source)
    ends = _line_ends(source, unit)
    if not ends or offset > ends[-1]:
        return None
    index = min(bisect_left(ends, offset + 1), len(ends) - 1)
    if position.skips_trivia:
        # What is left of this line is counted from its end, where there is seldom more than ASCII.
        start = max(0, _line_ends(source, "bytes")[index] - (ends[index] - offset))
        trivia = _TRIVIA.match(source, start)
        index += trivia[0].count(b"\n") if trivia else 0
    return min(index + 1, len(ends))


def _likeliest_unit(root: Node, source: bytes) -> str:
    """The one in which the source's length is nearest to where the tree ends."""
    end = _number(root.first_atom(("end", "end_offset")))
    if pair := _pair(root.fields.get("range", b"")):
        end = pair[1]
    if not end or source.isascii():
        return "bytes"
    return min(UNITS, key=lambda unit: abs(_line_ends(source, unit)[-1] - end))


@lru_cache(maxsize=3)
def _line_ends(source: bytes, unit: str) -> list[int]:
    ends, total = [], 0
    for line in source.splitlines(keepends=True):
        text = line.decode(errors="replace")
        wide = sum(letter > "\uffff" for letter in text) if unit == "utf-16" else 0
        total += len(line) if unit == "bytes" else len(text) + wide
        ends.append(total)
    return ends


def _outer_items(node: Node) -> list[Value]:
    items = node.items
    return [items[len(items) - 1], items[0]] if items else []


def _held_in(holder: Node, key: str, value: Value, depth: int) -> Position | None:
    if pair := _pair(value):
        is_offset = key in holder.dump.dialect.offset_fields
        return Position(offset=pair[0]) if is_offset else _at_line(pair[0], None, holder.dump)
    if isinstance(value, Node):
        first = value.items[0] if value.items else b""
        return _held_in(holder, "", first, depth) if _pair(first) else position_of(value, depth + 1)
    word = _WRITTEN.match(value)
    if not word or not (found := _FIRST_PLACE.search(word[0].rpartition(b"location: ")[2])):
        return None
    if found["column_only"] or word[0].lstrip(b"<").startswith(b"line:"):
        return _carried_over(holder, None if found["column_only"] else int(found["line"]))
    return _matched(found, holder.dump)


def _matched(found: re.Match[bytes] | None, dump: Dump) -> Position | None:
    groups = found.groupdict() if found else {}
    file = text_of(groups["file"]) if groups.get("file") else None
    if (line := _number(groups.get("line"))) is not None:
        return _at_line(line, file, dump)
    offset = _number(groups.get("offset"))
    return None if offset is None else Position(offset=offset, file=file)


def _carried_over(node: Node, line: int | None) -> Position | None:
    """clang leaves out a line or a file that is the same as the last that it printed."""
    data = node.dump.data
    if line is None:
        lines = re.findall(rb":(\d{1,9}):\d", data[max(0, node.start - _LOOK_BACK) : node.start])
        if not lines:
            return None
        line = int(lines[-1])
    if "files" not in node.dump.notes:
        node.dump.notes["files"] = [found.start() for found in _NEW_FILE.finditer(data)]
    changes = node.dump.notes["files"]
    end = changes[index - 1] if (index := bisect_left(changes, node.start)) else 0
    file = _FILE_BEFORE.search(data, max(0, end - 400), end)
    return Position(line, None, text_of(file[0]) if file else None)


def _at_line(line: int, file: str | None, dump: Dump) -> Position | None:
    line += 1 - dump.dialect.first_line
    return Position(line, None, file) if line > 0 else None


def _pair(value: Value) -> tuple[int, int] | None:
    found = _PAIR.fullmatch(value.dump.data, value.start, value.end) if isinstance(value, Node) else None
    return (int(found[1]), int(found[2])) if found else None


def _number(atom: bytes | None) -> int | None:
    return int(atom) if atom and _NUMBER.fullmatch(atom) else None
