"""Works out from one dump and its program how such dumps are to be read.

A reading of positions is right if it puts the program's words on the lines where they stand.
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.node import Node, Value, descendants, text_of
from phasediff.compare.dumps.positions import heading, line_of, position_of
from phasediff.compare.dumps.read import draws_a_tree, read_tree
from phasediff.config.dialect import UNITS, Dialect
from phasediff.config.dialect_table import DialectTable

Keys = dict[str, Any]  # of a [dialect] table, as TOML has them

_MOST_NODES = 1_000
_MOST_WORDS = 100
_MOST_READINGS = 40
_ENOUGH = 0.8  # of the words
_WORD = re.compile(r"[^\W\d]\w*")
_LABELLED_NUMBER = re.compile(rb"([A-Za-z]{1,12}[^\w\"']{0,2}|[^\w\s\"']{1,2}|)(?<!\d)\d+")


@dataclass(frozen=True)
class Survey:
    format: str
    keys: Keys
    has_lines: bool  # whether, with these keys, a difference can be given its line

    def table(self) -> str:
        """Empty if the dialect needs nothing. JSON spells these values as TOML does."""
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in self.keys.items()]
        return "".join(["[dialect]\n", *lines]) if lines else ""


def survey(dump: bytes, source: bytes, dialect: Dialect) -> Survey | None:
    """None if the dump is no tree."""
    for format in ("json", "tree", "sexpr") if draws_a_tree(dump) else ("json", "sexpr", "tree"):
        try:
            root = read_tree(dump, format, dialect)
        except UnreadableError:
            continue
        if format != "tree" or draws_a_tree(dump):
            return _Surveyor(root, format, source).survey()
    return None


class _Surveyor:
    def __init__(self, root: Node, format: str, source: bytes) -> None:
        self._root, self._format, self._source = root, format, source
        self._dialect = root.dump.dialect
        self._lines: dict[str, set[int]] = defaultdict(set)  # on which each word stands
        self._columns: set[tuple[str, int]] = set()
        for number, line in enumerate(source.splitlines(), 1):
            for found in _WORD.finditer(line.decode(errors="replace")):
                self._lines[found[0]].add(number)
                self._columns.add((found[0], found.start()))
        self._nodes = list(islice(descendants(root), _MOST_NODES))
        worded = ((node, word) for node in self._nodes if (word := self._word_of(node)))
        self._words = list(islice(worded, _MOST_WORDS))

    def survey(self) -> Survey:
        keys = self._kinds() | self._names()
        shares = [(self._share_placed({}), Keys())]
        if shares[0][0] < _ENOUGH:
            shares += [(self._share_placed(reading), reading) for reading in self._readings()]
        share, reading = max(shares, key=lambda pair: pair[0])
        if share >= _ENOUGH:
            keys |= reading | self._column_fields(reading)
        # A tree may place its statements and not its names, or be too small to show anything.
        has_lines = share >= _ENOUGH or any(map(position_of, self._nodes))
        return Survey(self._format, keys, has_lines)

    def _word_of(self, node: Node) -> str | None:
        atoms = (*node.fields.values(), *node.items[:8])
        texts = (text_of(atom) for atom in atoms if isinstance(atom, bytes))
        known = [
            text for text in texts if text in self._lines and text not in ("nil", "null", "true", "false")
        ]
        return min(known, key=lambda word: len(self._lines[word]), default=None)

    def _texts_by_field(self) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for node in self._nodes:
            for key, value in node.fields.items():
                if isinstance(value, bytes) and value[:1] in b"\"'" and _WORD.fullmatch(text_of(value)):
                    texts[key].append(text_of(value))
        return texts

    def _kinds(self) -> Keys:
        """The field that most objects have, with a word that is the compiler's and not the program's."""
        foreign = {
            key: sum(text not in self._lines for text in texts)
            for key, texts in self._texts_by_field().items()
        }
        best = max(foreign, key=foreign.__getitem__, default="")
        with_kinds = sum(bool(node.kind) for node in self._nodes)
        is_better = self._format == "json" and foreign.get(best, 0) > max(1, 2 * with_kinds)
        return {"kind_fields": [best]} if is_better else {}

    def _names(self) -> Keys:
        """The field that holds the most of the program's words, and little else."""
        variety = {
            key: len(set(texts))
            for key, texts in self._texts_by_field().items()
            if sum(text in self._lines for text in texts) >= _ENOUGH * len(texts)
        }
        is_known = any(node.name in self._lines for node in self._nodes if node.is_declaration)
        if is_known or not variety or variety.keys() & {*self._dialect.name_fields}:
            return {}
        return {"name_fields": [max(variety, key=variety.__getitem__)]}

    def _column_fields(self, reading: Keys) -> Keys:
        taken = {*self._dialect.positions, *reading.get("line_fields", ()), *reading.get("offset_fields", ())}
        hits = Counter(
            (path[-1], first)
            for node, word in self._words
            for path, value in _leaves(node)
            for first in (0, 1)
            if isinstance(value, bytes)
            and value.isdigit()
            and (word, int(value[:9]) - first) in self._columns
        )
        found = [key for (key, _), count in hits.most_common(1) if 2 * count > max(2, len(self._words))]
        return {"column_fields": found} if found and found[0] not in taken else {}

    def _readings(self) -> Iterator[Keys]:
        """Each number near a word may be its line, or its offset."""
        paths = Counter(leaf for node, _ in self._words for leaf in _numbered_leaves(node))
        for (path, is_number), _ in paths.most_common(_MOST_READINGS):
            *outer, last = path
            for key in ("line_fields", "offset_fields") if is_number else ("place_fields", "offset_fields"):
                reading = {"place_fields": outer, key: [last]} if key != "place_fields" else {key: list(path)}
                yield from self._variants({key: names for key, names in reading.items() if names})
        patterns = Counter(pattern for node, _ in self._words for pattern in _patterns(heading(node)))
        for pattern, _ in patterns.most_common(_MOST_READINGS):
            for group in ("line", "offset"):
                yield from self._variants({"position_pattern": pattern.replace("<>", f"<{group}>")})
        yield from self._variants({})
        yield from ({"offset_unit": unit} for unit in UNITS)

    def _variants(self, reading: Keys) -> Iterator[Keys]:
        yield reading
        if "offset_fields" not in reading and "<offset>" not in reading.get("position_pattern", ""):
            yield reading | {"first_line": 0}
        elif not self._source.isascii():
            yield from (reading | {"offset_unit": unit} for unit in UNITS)

    def _share_placed(self, reading: Keys) -> float:
        """Of the words. A word with no position of its own goes by its parent's."""
        dump = self._root.dump.read_as(DialectTable.of(reading).over(self._dialect))
        placed = 0
        for node, word in self._words:
            holders = (Node(dump, node.number), Node(dump, dump.innermost(max(node.start - 1, 0))))
            position = next(filter(None, map(position_of, holders)), None)
            placed += bool(position and line_of(position, self._source, dump) in self._lines[word])
        return placed / len(self._words) if self._words else 0


def _leaves(node: Node, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Value]]:
    """The values in a node's fields and in the small records that it holds, each after the way to it."""
    for key, value in node.fields.items():
        if isinstance(value, Node) and value.fields and value.size <= 4 and len(path) < 2:
            yield from _leaves(value, (*path, key))
        else:
            yield (*path, key), value


def _numbered_leaves(node: Node) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The ways to values that hold digits, and whether each is one number."""
    for path, value in _leaves(node):
        if isinstance(value, bytes) and re.search(rb"\d", value):
            yield path, value.isdigit()
        elif isinstance(value, Node) and not value.kind and value.size <= 3:
            yield path, False


def _patterns(text: bytes) -> Iterator[str]:
    """For each number, patterns that find it by its label or by how many follow, in a nameless group."""
    numbers = list(islice(_LABELLED_NUMBER.finditer(text), 8))
    for index, number in enumerate(numbers, 1):
        if label := number[1].decode(errors="replace"):
            yield re.escape(label).replace(r"\ ", " ") + r"(?P<>\d+)"
        yield r"(?P<>\d+)" + r"\D+\d+" * (len(numbers) - index) + r"\D*$"
