"""Finds the line of the program that a place in a tree comes from."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.origins import MOST_SEARCHED, NOWHERE, USED, Origin, first_known, origin_of
from phasediff.compare.diff.origins.definitions import definitions_in, module_prefix
from phasediff.compare.dumps.index import Dump
from phasediff.compare.dumps.node import Node, text_of, written
from phasediff.compare.dumps.positions import Position, line_of, position_of
from phasediff.text import joined

Lineage = Sequence[Node]  # a node, then each that encloses it

_NEAR = 32_000  # bytes of the dump, before and after
_MOST_TRIED = 8
_MOST_LEVELS = 40
_MOST_USES = 40  # that are followed from one declaration
_QUOTED = 400  # bytes of a node, whose words are looked for in the program
_VALUE = re.compile(rb'(?<![\w:])\w++(?![=(]|"?:)')  # a word that is not a key or a head


def tree_origin(lineages: Sequence[Lineage], collector: Collector) -> Origin:
    """Given both sides' lineages, the one that holds the value first."""
    origins = [(_Origins.of(lineage[0].dump, collector), lineage) for lineage in lineages if lineage]
    direct = first_known(side.by_position(lineage) for side, lineage in origins)
    if direct == NOWHERE:
        direct = first_known(side.by_name(lineage) for side, lineage in origins)
    if direct.line or not collector.source:
        return direct
    used = first_known(side.by_use(lineage, direct.note) for side, lineage in origins)
    return Origin(used.line, joined(direct.note, used.note))


def positions_near(lineage: Lineage) -> Iterator[Position]:
    """Of the node and those around it, then of the nearest others in the same declaration."""
    yield from filter(None, map(position_of, lineage))
    inner, declaration = lineage[0], _declaration(lineage)
    for outer in lineage[:_MOST_LEVELS]:
        yield from filter(None, map(position_of, _beside(inner, outer, lineage[0])))
        if outer is declaration:  # whose neighbours may come from anywhere
            return
        inner = outer


class _Origins:
    """For one side."""

    def __init__(self, dump: Dump, collector: Collector) -> None:
        self._dump, self._collector = dump, collector
        self._searches = MOST_SEARCHED // (1 + len(dump.data))
        self._used: dict[int, Origin] = {}

    @classmethod
    def of(cls, dump: Dump, collector: Collector) -> _Origins:
        known: _Origins | None = dump.notes.get("origins")
        if not known or known._collector is not collector:
            known = dump.notes["origins"] = cls(dump, collector)
        return known

    def by_position(self, lineage: Lineage) -> Origin:
        origin = origin_of(self._places(lineage), self._collector)
        if origin.line and _is_in_heading(lineage):  # whose nearest position is the first statement's
            return Origin(min(origin.line, self.by_name(lineage).line or origin.line), origin.note)
        return origin

    def _places(self, lineage: Lineage) -> Iterator[tuple[bytes, int]]:
        """After a place in another file, such as a macro's, only one that names its file is believed."""
        is_elsewhere = False
        for position in islice(positions_near(lineage), _MOST_LEVELS):
            is_here = self._collector.is_program(position.file)
            line = line_of(position, self._collector.source if is_here else b"", self._dump)
            if line and (position.file or not is_elsewhere):
                yield os.fsencode(position.file or ""), line
            is_elsewhere |= not is_here

    def by_name(self, lineage: Lineage) -> Origin:
        """Where the program defines the innermost declaration that it can be seen to define."""
        definitions = definitions_in(self._collector.source)
        outermost = _declaration(lineage)
        around = [node for node in lineage[-_MOST_LEVELS:] if node is outermost or node.is_declaration]
        names = [name for node in reversed(around) if (name := node.name)]
        if not (first := definitions.line_of("_".join(names), self._module)):
            return NOWHERE
        inside = takewhile(lambda node: node not in around, lineage[:4])
        words = (b" ".join(_VALUE.findall(written(node, _QUOTED))) for node in inside)
        lines = (definitions.line_like(text, first) for text in words)
        return Origin(next((line for line in lines if line != first), first))

    def by_use(self, lineage: Lineage, note: str) -> Origin:
        """For what the program does not define: where it is used or, failing that, imported."""
        if not (declaration := _declaration(lineage)):
            return NOWHERE
        if declaration.number not in self._used:
            self._used[declaration.number] = self._first_use(declaration)
        if (used := self._used[declaration.number]).line:
            return used
        line = definitions_in(self._collector.source).import_of(note or declaration.name or "")
        return Origin(line, "it is imported at this line") if line else NOWHERE

    def _first_use(self, declaration: Node) -> Origin:
        """The nearest place in the program that names the declaration, or names one that does."""
        pending, seen = deque([declaration]), {declaration.number}
        while pending and len(seen) <= _MOST_USES:
            for lineage in self._uses(pending.popleft()):
                user = _declaration(lineage)
                if not user or user.number in seen:
                    continue
                origin = self.by_position(lineage)
                if line := (self.by_name(lineage) if origin == NOWHERE else origin).line:
                    return Origin(line, USED)
                seen.add(user.number)
                pending.append(user)
        return NOWHERE

    def _uses(self, declaration: Node) -> Iterator[Lineage]:
        """By its first name that is used at all: a type may have one name for C, and go by another."""
        dump = self._dump
        atoms = (declaration.first_atom((key,)) for key in dump.dialect.name_fields)
        for name in dict.fromkeys([declaration.name or "", *map(text_of, filter(None, atoms))]):
            self._searches -= 1
            if self._searches < 0:
                return
            found = re.finditer(re.escape(os.fsencode(name)) + rb"(?!\w)", dump.data)
            starts = (use.start() for use in found if not declaration.start <= use.start() < declaration.end)
            whole = (start for start in starts if not re.match(rb"\w", dump.data[start - 1 : start]))
            if uses := list(islice(whole, _MOST_USES)):
                yield from ([Node(dump, number) for number in dump.around(start)] for start in uses)
                return

    @cached_property
    def _module(self) -> str:
        return module_prefix(self._collector.file, self._dump.data)


def _declaration(lineage: Lineage) -> Node | None:
    """The outermost named node, the root aside."""
    return next((node for node in lineage[:-1][: -_MOST_LEVELS - 1 : -1] if node.name), None)


def _is_in_heading(lineage: Lineage) -> bool:
    """Whether the place is in a part of a declaration that has no position, such as its parameters."""
    declaration = _declaration(lineage)
    if not declaration or len(lineage) > _MOST_LEVELS or any(map(position_of, lineage)):
        return False
    inside = list(takewhile(lambda node: node is not declaration, lineage))
    return not inside or not any(map(position_of, _beside(inside[-1], inside[-1], lineage[0])))


def _beside(inner: Node, outer: Node, centre: Node) -> Iterator[Node]:
    """The nodes of `outer` that seem to have a position: those after `inner`, then those before."""
    dump, dialect = outer.dump, outer.dump.dialect
    # Searching bytes is far quicker than reading each node.
    names = "|".join(map(re.escape, (*dialect.line_fields, *dialect.offset_fields))).encode()
    hint = re.compile(rb"(?:%b)\W{1,3}\d|,\s*\[\s*\d+,\s*\d+\s*\]|:\d" % names)
    hint = re.compile(rb"\d+") if dialect.position_pattern else hint
    start, end = max(outer.start, centre.start - _NEAR), min(outer.end, centre.start + _NEAR)
    after = hint.finditer(dump.data, inner.start if inner is outer else inner.end, end)
    yield from (Node(dump, dump.innermost(found.start())) for found in islice(after, _MOST_TRIED))
    before = list(hint.finditer(dump.data, start, inner.start))
    yield from (Node(dump, dump.innermost(found.start())) for found in before[: -_MOST_TRIED - 1 : -1])
