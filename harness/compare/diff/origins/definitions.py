"""Finds where a program defines what a generated name stands for, in any language that looks like most."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections import defaultdict
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

_FUNCTIONS = rb"function|func|fun|fn|def|defun|proc|procedure|sub|method"
_OTHERS = rb"struct|class|union|enum|variant|flags|record|type|interface|trait|opaque|event|const|var|let|val"
_DEFINITION = re.compile(
    rb'\(?(?:(?:[\w()]+|"C"|#\[[^]]*]|@\w+) +){0,4}?'
    rb"(?:(?:%b) +(?:\([^()]*\) *|\w+\.)?(?P<function>\w+)|(?:%b) +(?P<other>\w+))" % (_FUNCTIONS, _OTHERS)
)
# As in C, at the left margin: a type, and then the name.
_TYPED = re.compile(rb"(?:\w+[ *&]+){1,6}(?:(?P<function>\w+) *\((?!.*;\s*$)|(?P<other>\w+) *[=;\[])")
_IMPORT = re.compile(rb"""(?:import|from|use|using|open|require|#include) +["'<]?(\w[\w.:/]*)""")
_WORD = re.compile(rb"[A-Za-z_]\w*|\d\w*")
_PIECE = re.compile(rb"[A-Za-z0-9]+")
_MANGLED = re.compile(rb"_?_Z[A-Z]*(?=\d)")
_MOST_PIECES = 40


class Definition(NamedTuple):
    line: int
    is_function: bool
    owners: frozenset[bytes]  # if it is indented, the words of the nearest line above at the left margin


@lru_cache(maxsize=1)
def definitions_in(source: bytes) -> Definitions:
    return Definitions(source)


def module_prefix(file: str, output: bytes) -> str:
    """The program's name, if the compiler puts it before the names that the program defines."""
    name = re.sub(r"\W", "_", PurePath(file).name.partition(".")[0])
    return name if name and f"{name}_".encode(errors="replace") in output else ""


class Definitions:
    def __init__(self, source: bytes) -> None:
        self._lines = source.removeprefix(BOM_UTF8).splitlines()
        self._by_name: dict[tuple[bytes, ...], list[Definition]] = defaultdict(list)
        self._imports: dict[tuple[bytes, ...], int] = {}
        owners: frozenset[bytes] = frozenset()
        for number, line in enumerate(self._lines, 1):
            if imported := _IMPORT.match(line):
                self._imports.setdefault(tuple(_PIECE.findall(imported[1])), number)
            is_indented = line[:1].isspace()
            found = (
                _DEFINITION.match(line.lstrip())
                if is_indented
                else _TYPED.match(line) or _DEFINITION.match(line)
            )
            is_local = found and is_indented and re.search(rb"\b(?:let|var|val|const) ", found[0])
            if found and not is_local:
                name = tuple(_PIECE.findall(found["function"] or found["other"]))
                held = owners if is_indented else frozenset()
                self._by_name[name].append(Definition(number, bool(found["function"]), held))
            if line[:1].isalpha():
                owners = frozenset(_PIECE.findall(line))

    def line_of(self, name: str, module: str = "") -> int | None:
        """A name may hold a module, a type, a method and type arguments, in that order.

        If `module` is given, then only the program's own name may come after anything else.
        """
        pieces = _pieces(name.encode(errors="replace"))
        own = _PIECE.findall(module.encode(errors="replace"))
        for start in range(len(pieces)):
            if start and own and pieces[max(0, start - len(own)) : start] != own:
                continue
            if found := self._starting(pieces[start:], frozenset()):
                return found.line
        return None

    def import_of(self, name: str) -> int | None:
        """The line that imports the module whose words are in a name, or in a path."""
        pieces = tuple(_pieces(name.encode(errors="replace")))
        runs = (pieces[start:end] for start in range(len(pieces)) for end in range(len(pieces), start, -1))
        return next(filter(None, map(self._imports.get, runs)), None)

    def _starting(self, pieces: list[bytes], owner: frozenset[bytes]) -> Definition | None:
        for end in range(len(pieces), 0, -1):
            named = self._by_name.get(tuple(pieces[:end]), ())
            found = [each for each in named if owner <= each.owners]
            if found:
                best = min(found, key=lambda each: bool(each.owners))
                if best.is_function or owner:
                    return best
                # A method, perhaps after its type's arguments.
                members = (
                    self._starting(pieces[at:], frozenset(pieces[:end])) for at in range(end, len(pieces))
                )
                return next(filter(None, members), best)
        return None

    def line_like(self, text: bytes, first: int) -> int:
        """In the definition at line `first`, the only line with all the words shared with the text."""
        margin = _indentation(self._lines[first - 1])
        body = {}
        for number, line in enumerate(self._lines[first:], first + 1):
            if line.strip() and _indentation(line) <= margin:
                break
            body[number] = set(_WORD.findall(line))
        shared = set(_WORD.findall(text)) & set().union(*body.values())
        found = [number for number, words in body.items() if shared <= words]
        return found[0] if shared and len(found) == 1 else first


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _pieces(name: bytes) -> list[bytes]:
    """C++ and Rust write the length of each word before it."""
    if start := _MANGLED.match(name):
        words, rest = [], name[start.end() :]
        while length := re.match(rb"\d{1,4}", rest):
            end = length.end() + int(length[0])
            words.append(rest[length.end() : end])
            rest = rest[end:]
        name = b" ".join(words)
    return _PIECE.findall(name)[:_MOST_PIECES]
