"""Finds the line of the program that a line of emitted C comes from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from functools import cached_property
from operator import itemgetter

from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.origins import MOST_SEARCHED, NOWHERE, USED, Origin, origin_of, unescaped_path
from phasediff.compare.diff.origins.definitions import definitions_in, module_prefix
from phasediff.compare.dumps.c import Declaration, declaration_at

_DIRECTIVE = re.compile(rb'#[ \t]*(?:line[ \t]+)?(\d{1,9})(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?[ \t\d\r]*$', re.M)
_MOST_USES = 40  # that are followed from one declaration


class COrigins:
    """For one side. It goes by `#line`, or else by the names of the declarations."""

    def __init__(self, code: bytes, collector: Collector) -> None:
        self._code, self._collector = code, collector
        self._searches = MOST_SEARCHED // (1 + len(code))
        self._used: dict[str, Origin] = {}

    def of(self, declaration: Declaration, line: int | None = None) -> Origin:
        """`line` is in the C. What the program does not define, such as a helper, is placed at a use."""
        origin = self._direct(declaration, line or declaration.line)
        if origin != NOWHERE or not declaration.name or declaration.kind == "#include":
            return origin
        if declaration.name not in self._used:
            found = self._first_use(declaration.name)
            self._used[declaration.name] = found if found.line else self._import(declaration.name)
        return self._used[declaration.name]

    def _import(self, name: str) -> Origin:
        line = definitions_in(self._collector.source).import_of(name)
        return Origin(line, "it comes with this import") if line else NOWHERE

    def _direct(self, declaration: Declaration, line: int) -> Origin:
        origin = self._directed(declaration, line)
        if origin != NOWHERE or not self._collector.source or declaration.kind.startswith("#"):
            return origin
        definitions = definitions_in(self._collector.source)
        first = definitions.line_of(declaration.name, self._module)
        if first and declaration.line < line <= len(self._lines):
            return Origin(definitions.line_like(self._lines[line - 1], first))
        return Origin(first)

    def _directed(self, declaration: Declaration, line: int) -> Origin:
        directives = self._directives
        at = bisect_right(directives, line, key=itemgetter(0))
        if at and self._governs(directives[at - 1][0], declaration):
            place, number, file = directives[at - 1]
            # C counts on from a directive, but one statement of the program is often several lines of C.
            last = directives[at] if at < len(directives) else None
            most = last[1] - 1 if last and last[2] == file and last[1] > 0 else self._source_lines
            counted = number + max(0, line - place - 1)
            return origin_of([(file, counted if counted <= most else number)], self._collector)
        if at < len(directives) and directives[at][0] <= declaration.line + declaration.text.count(b"\n"):
            return origin_of([(directives[at][2], directives[at][1])], self._collector)
        return NOWHERE

    def _governs(self, place: int, declaration: Declaration) -> bool:
        """One that was left inside an earlier function says nothing about this declaration."""
        if place >= declaration.line or self._lines[place : place + 1] == [b""]:
            return True
        after = bisect_right(self._closings, place)
        is_inside = after < len(self._closings) and self._closings[after] < declaration.line
        return not is_inside or not self._lines[place][:1].isspace()

    def _first_use(self, name: str) -> Origin:
        """The nearest declaration of the program's that uses the name, or uses what does."""
        pending, seen, budget = deque([name]), {name}, _MOST_USES
        while pending and self._searches > 0:
            self._searches -= 1
            line, position = 1, 0
            pattern = re.escape(pending.popleft().encode(errors="replace")) + rb"\b"
            for use in re.finditer(pattern, self._code):
                line += self._code.count(b"\n", position, use.start())
                position = use.start()
                if re.match(rb"\w", self._code[position - 1 : position]):
                    continue
                user = declaration_at(self._lines, line - 1)
                if user.name in seen or not user.name:
                    continue
                if found := self._direct(user, line).line:
                    return Origin(found, USED)
                seen.add(user.name)
                pending.append(user.name)
                if not (budget := budget - 1):
                    return NOWHERE
        return NOWHERE

    @cached_property
    def _directives(self) -> list[tuple[int, int, bytes]]:
        """Each one's line in the C, and the line and file that it gives."""
        found, line, position, file = [], 1, 0, b""
        for directive in _DIRECTIVE.finditer(self._code):
            line += self._code.count(b"\n", position, directive.start())
            position = directive.start()
            if not self._code[self._code.rfind(b"\n", 0, position) + 1 : position].strip():
                file = unescaped_path(directive[2]) if directive[2] else file
                found.append((line, int(directive[1]), file))
        return found

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._code.split(b"\n")

    @cached_property
    def _closings(self) -> list[int]:
        return [number for number, line in enumerate(self._lines, 1) if line.startswith(b"}")]

    @cached_property
    def _source_lines(self) -> int:
        return len(self._collector.source.splitlines()) or len(self._code) + 10**9

    @cached_property
    def _module(self) -> str:
        return module_prefix(self._collector.file, self._code)
