"""A tree whose nodes are spans of a dump, read only when somebody looks inside."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap, zip_longest
from typing import Any, NamedTuple, TypeAlias

from phasediff.compare.dumps.index import SHORT_SPAN, Dump
from phasediff.compare.dumps.level import read_level
from phasediff.compare.dumps.values import canonical_string, canonical_value

# Past either, the items of a list are kept as offsets and not as objects.
_MOST_CHILDREN = 2_000
_LONGEST_LEVEL = 20_000
_PARTS_KEPT = 10_000

_ATOM = re.compile(rb'"[^"]*+"|[^\s"]++')
_FIRST_ATOM = re.compile(rb'\s*+([^\s()"]++)')
_NOT_A_HEAD = re.compile(rb'[":]|[-+.]?\d|(?:nil|true|false)\Z')
_TAG = re.compile(rb'"@?[A-Za-z_][\w:.-]*"')
_ADDRESS = re.compile(rb'"?0x[0-9a-f]*"?')
_WORD = re.compile(rb"""["':]?[A-Za-z_][\w.?!=]*["']?""")
_DEFINITION = re.compile(r"(?i)^(def[ns]?|class|module|fn|func?|function|method|struct)(Node)?$")
_NOT_NAMES = frozenset(b"nil null None used referenced implicit invalid prev struct union class".split())

# An atom is its bytes as written, a string's quotes included.
Value: TypeAlias = "Node | bytes"


class Parts(NamedTuple):
    head: bytes  # as written; empty for a plain list
    kind: str  # the head without its namespace
    fields: dict[str, Value]
    items: Sequence[Value]  # whatever has no key


class DrawnDump(Dump):
    """A dump that is neither an S-expression nor JSON, and reads its own levels."""

    def parts_of(self, node: Node) -> Parts:
        raise NotImplementedError

    def skeleton(self, node: Node) -> bytes:
        """All of one level's bytes that its parts leave out, with `_` for each value."""
        raise NotImplementedError

    def brackets(self, node: Node) -> bytes:
        return b""


class Node:
    """A list, a record such as `(Kind :key value)`, or a JSON object or array."""

    __slots__ = ("dump", "end", "number", "start")

    def __init__(self, dump: Dump, number: int) -> None:
        self.dump = dump
        self.number = number
        self.start = dump.starts[number]
        self.end = dump.ends[number]

    def __repr__(self) -> str:
        return f"Node({written(self, 60)!r})"

    @property
    def parts(self) -> Parts:
        kept = self.dump.recently_read
        parts: Parts | None = kept.get(self.number)
        if parts is None:
            if len(kept) >= _PARTS_KEPT:
                kept.clear()
            parts = self._read()
            parts = kept[self.number] = self._named(parts) if self.dump.dialect.fields else parts
        return parts

    @property
    def kind(self) -> str:
        """Found without reading the rest of an S-expression."""
        if self.dump.is_json or not self.number or isinstance(self.dump, DrawnDump):
            return self.parts.kind
        first = _FIRST_ATOM.match(self.dump.masked, self.start + 1)
        return _kind_of(self.dump.data[first.start(1) : first.end(1)]) if first else ""

    @property
    def fields(self) -> dict[str, Value]:
        return self.parts.fields

    @property
    def items(self) -> Sequence[Value]:
        return self.parts.items

    @property
    def size(self) -> int:
        """The number of lists in this subtree."""
        return self.dump.following[self.number] - self.number

    @property
    def is_object(self) -> bool:
        return self.number > 0 and self.dump.is_json and self.dump.data[self.start] == ord("{")

    @property
    def brackets(self) -> bytes:
        """Two lists in other brackets are not equal."""
        return self.dump.brackets(self) if isinstance(self.dump, DrawnDump) else b"{" * self.is_object

    @property
    def name(self) -> str | None:
        """From a name field or, as in `(function main (...))`, from the atom after the head."""
        _, kind, fields, items = self.parts
        dump, dialect = self.dump, self.dump.dialect
        if (name := self.first_atom(dialect.name_fields)) is not None and not _ADDRESS.fullmatch(name):
            return text_of(name)
        if dump.is_json or isinstance(dump, DrawnDump):
            if self.is_declaration:
                return self._declared_name()
            if not dump.is_json:
                return None
        if kind[:1].isalpha() and not fields and len(items) > 1:
            first = items[0]
            if isinstance(first, bytes) and not first[:1].isdigit() and isinstance(items[-1], Node):
                return text_of(first)
        return None

    @property
    def is_declaration(self) -> bool:
        dump, kind = self.dump, self.kind
        is_sexpr = not dump.is_json and not isinstance(dump, DrawnDump)
        return bool(dump.dialect.declarations.search(kind) or (not is_sexpr and _DEFINITION.match(kind)))

    def _declared_name(self, depth: int = 0) -> str | None:
        """From a node that holds the name, as in ESTree and Ripper, or else from a word, as in clang."""
        keys = (*self.dump.dialect.name_fields, *(("escapedText", "text", "value") if depth else ("key",)))
        below = children if isinstance(children := self.fields.get("children"), Node) else self
        held = [*filter(None, map(self.fields.get, keys)), *below.items[:8]]
        words = (value for value in held if isinstance(value, bytes) and _WORD.fullmatch(value))
        word = next((word for word in words if word not in _NOT_NAMES), None)
        if word and not (self.dump.is_json and isinstance(held[0], Node)):
            return text_of(word)
        inner = next((value for value in held[:2] if isinstance(value, Node)), None)
        return inner._declared_name(depth + 1) if inner and inner.size <= 8 else None

    def first_atom(self, keys: Sequence[str]) -> bytes | None:
        """The first of these fields that holds an atom other than nil."""
        for value in map(self.fields.get, keys):
            if isinstance(value, bytes) and value not in (b"nil", b"null", b"None"):
                return value
        return None

    def children(self) -> Iterator[Node]:
        if isinstance(self.dump, DrawnDump) and self.number:
            return (value for value in (*self.fields.values(), *self.items) if isinstance(value, Node))
        return (Node(self.dump, child) for child in self.dump.children(self.number))

    def _named(self, parts: Parts) -> Parts:
        """Items become the fields that the dialect calls them."""
        names = self.dump.dialect.fields_of(parts.kind) if parts.kind else ()
        for name, item in zip(names, parts.items, strict=False):
            add_field(parts.fields, name, item)
        return parts._replace(items=parts.items[len(names) :]) if names else parts

    def _read(self) -> Parts:
        if isinstance(self.dump, DrawnDump):
            return self.dump.parts_of(self)
        values = self._values()
        if self.is_object:
            return self._object(values)
        if self.dump.is_json and self.dump.is_tagged and values and isinstance(values[0], bytes):
            tag = canonical_string(values[0])
            if _TAG.fullmatch(tag):
                return Parts(tag, text_of(tag), {}, values[1:])
        if self.dump.is_json or not values:
            return Parts(b"", "", {}, values)
        first = values[0]
        if isinstance(first, bytes) and (kind := _kind_of(first)):
            return Parts(first, kind, *_split_fields(values[1:]))
        # A list of nothing but keywords is a list of symbols.
        if _is_keyword(first) and not all(map(_is_keyword, values)):
            return Parts(b"", "", *_split_fields(values))
        return Parts(b"", "", {}, values)

    def _object(self, values: Sequence[Value]) -> Parts:
        fields: dict[str, Value] = {}
        for index in range(0, len(values) - 1, 2):
            add_field(fields, text_of(canonical_string(written(values[index]))), values[index + 1])
        for head in map(fields.get, self.dump.dialect.kind_fields):
            if isinstance(head, bytes) and head.startswith(b'"'):
                return Parts(head, text_of(head), fields, ())
        return Parts(b"", "", fields, ())

    def _values(self) -> Sequence[Value]:
        dump = self.dump
        children = dump.children(self.number)
        if len(children) > _MOST_CHILDREN:
            return _Spans.of(self, children)
        if dump.is_json and self.end - self.start <= _LONGEST_LEVEL:
            return self._json_values(children)
        gaps = list(starmap(slice, dump.gaps(self.number, children)))
        if sum([gap.stop - gap.start for gap in gaps]) > _LONGEST_LEVEL:
            return _Spans.of(self, children)
        atoms = read_level(
            b"()".join([dump.data[gap] for gap in gaps]), b"()".join([dump.masked[gap] for gap in gaps])
        )
        inner = iter(children)
        return [atom or Node(dump, next(inner)) for atom in atoms]

    def _json_values(self, children: Sequence[int]) -> list[Value]:
        """Tagged arrays have three times the lists of other dumps, so they go the quickest way."""
        dump = self.dump
        values: list[Value] = []
        for gap, child in zip_longest(dump.gaps(self.number, children), children):
            for atom in _ATOM.finditer(dump.masked, *gap):
                values.append(dump.data[atom.start() : atom.end()])
            if child:
                values.append(Node(dump, child))
        return values


class Headless(Node):
    """A node seen as a plain list, for when its first symbol turns out to be an item and not a kind."""

    __slots__ = ("parts",)
    parts: Parts
    kind = ""

    def __init__(self, node: Node) -> None:
        super().__init__(node.dump, node.number)
        self.parts = Parts(b"", "", node.fields, [node.parts.head, *node.items])

    @classmethod
    def of(cls, node: Node) -> Node:
        return (
            cls(node) if node.kind and not node.is_object and not isinstance(node.dump, DrawnDump) else node
        )


@dataclass(eq=False, slots=True)
class _Spans(Sequence[Value]):
    """The items of a very long list. An atom is its start and end, and a list is its number and 0."""

    dump: Dump
    starts: array[int]
    ends: array[int]

    @classmethod
    def of(cls, node: Node, children: Sequence[int]) -> _Spans:
        starts, ends = array("I"), array("I")
        for gap, child in zip_longest(node.dump.gaps(node.number, children), children):
            for atom in _ATOM.finditer(node.dump.masked, *gap):
                starts.append(atom.start())
                ends.append(atom.end())
            if child:
                starts.append(child)
                ends.append(0)
        return cls(node.dump, starts, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Spans) and self._written() == other._written()

    def _written(self) -> bytes:
        if not self.starts:
            return b""
        start = self.starts[0] if self.ends[0] else self.dump.starts[self.starts[0]]
        return self.dump.data[start : self.ends[-1] or self.dump.ends[self.starts[-1]]]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Spans(self.dump, self.starts[index], self.ends[index])
        start, end = self.starts[index], self.ends[index]
        return self.dump.data[start:end] if end else Node(self.dump, start)


@lru_cache(maxsize=1024)
def _kind_of(first: bytes) -> str:
    return "" if _NOT_A_HEAD.match(first) else text_of(first.rpartition(b"::")[2] or first)


def _is_keyword(value: Value) -> bool:
    return isinstance(value, bytes) and value[:1] == b":" and len(value) > 1


def _split_fields(values: Sequence[Value]) -> tuple[dict[str, Value], Sequence[Value]]:
    fields: dict[str, Value] = {}
    if not any(map(_is_keyword, values)):
        return fields, values
    items: list[Value] = []
    remaining = iter(values)
    for value in remaining:
        if isinstance(value, bytes) and _is_keyword(value) and (held := next(remaining, None)) is not None:
            add_field(fields, value[1:].decode(errors="surrogateescape"), held)
        else:
            items.append(value)
    return fields, items


def add_field(fields: dict[str, Value], key: str, value: Value) -> None:
    """A repeated key keeps every value, so that none goes uncompared."""
    while key in fields:
        key = f"{key} #{len(fields) + 1}"
    fields[key] = value


def text_of(atom: bytes) -> str:
    """An atom without a string's quotes or a keyword's colon."""
    is_quoted = atom.startswith(b'"') or (len(atom) > 1 and atom[0] == atom[-1] == ord("'"))
    bare = atom[1:-1] if is_quoted else atom.removeprefix(b":")
    return bare.decode(errors="surrogateescape")


def canonical_atom(atom: bytes, is_json: bool) -> bytes:
    return canonical_value(atom) if is_json else atom


def written(value: Value, most: int | None = None) -> bytes:
    """The value as the dump spells it, or its first `most` bytes."""
    if isinstance(value, bytes):
        return value[:most]
    return value.dump.data[value.start : value.end if most is None else min(value.end, value.start + most)]


def fingerprint(value: Value) -> int:
    return hash(value) if isinstance(value, bytes) else value.dump.fingerprint(value.start, value.end)


def same_bytes(left: Value, right: Value) -> bool:
    if isinstance(left, bytes) or isinstance(right, bytes):
        return left == right
    length = left.end - left.start
    if length != right.end - right.start:
        return False
    if length > SHORT_SPAN and fingerprint(left) != fingerprint(right):
        return False
    return left.dump.data.startswith(memoryview(right.dump.data)[right.start : right.end], left.start)


def descendants(root: Node) -> Iterator[Node]:
    """The node and every list inside it, in the order of the dump."""
    return (Node(root.dump, number) for number in range(root.number, root.number + root.size))
