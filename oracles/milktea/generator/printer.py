"""Lays a program out in files, and spells its names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.declarations import TypeDeclaration
from phasediff_oracles.milktea.generator.tree.functions import Function
from phasediff_oracles.milktea.generator.tree.nodes import PUBLIC, Declaration, Node, find
from phasediff_oracles.milktea.generator.tree.output import PRINTF
from phasediff_oracles.milktea.generator.tree.parts import NAME, indented
from phasediff_oracles.milktea.generator.tree.program import Program

ENTRY = "generated.mt"
# Path, and the name by which other modules know it.
_MODULES = (("first", "first"), ("parts.second", "other"))
_MAIN = len(_MODULES)
# A reduced finding is easier to take in without blank lines.
_COMPACT_LINES = 25
_LENGTH = re.compile(rf"{types.LENGTH}(\d+)")


def print_program(program: Program) -> dict[str, bytes]:
    """Each file's path and text, the entry first."""
    homes = program.homes
    ordered = program.declarations[::-1] if program.main_first else program.declarations
    names = _Names(program, {each.key: homes.get(each, _MAIN) for each in program.declarations})
    files = {}
    for module in (_MAIN, *range(len(program.modules))):
        if own := [each for each in ordered if homes.get(each, _MAIN) == module]:
            path = ENTRY if module == _MAIN else _MODULES[module][0].replace(".", "/") + ".mt"
            files[path] = _module_text(own, module, names, program.named_lengths).encode()
    return files | {path: text.encode() for each in program.declarations for path, text in each.files.items()}


def _module_text(declarations: list[Declaration], module: int, names: _Names, named_lengths: bool) -> str:
    paragraphs = list(_paragraphs(declarations, may_nest=module == _MAIN))
    if named_lengths and (lengths := sorted(set(_LENGTH.findall("".join(paragraphs))))):
        paragraphs.insert(0, "\n".join(f"const LENGTH{length}: int = {length}" for length in lengths))
    if any("printf(" in paragraph for paragraph in paragraphs):
        paragraphs.insert(0, PRINTF)
    used = {names.homes.get(name, module) for each in declarations for name in each.mentions}
    imports = [
        f"import {path}" + f" as {alias}" * (alias != path)
        for number, (path, alias) in enumerate(_MODULES)
        if number in used and number != module
    ]
    nodes = (node for each in declarations for node in find(each, Node))
    imports += dict.fromkeys(f"import {path}" for node in nodes for path in node.imports)
    if imports:
        paragraphs.insert(0, "\n".join(imports))
    compact = sum(paragraph.count("\n") + 1 for paragraph in paragraphs) <= _COMPACT_LINES
    text = (
        ("\n" if compact else "\n\n").join(paragraphs).replace(PUBLIC, "" if module == _MAIN else "public ")
    )
    text = text.replace(types.LENGTH, "LENGTH" if named_lengths else "")
    return NAME.sub(lambda name: names.seen_from(module, name[0]), text) + "\n"


def _paragraphs(declarations: list[Declaration], *, may_nest: bool) -> Iterator[str]:
    methods: dict[str, list[Function]] = {}
    for declaration in declarations:
        if isinstance(declaration, Function) and isinstance(declaration.owner, types.Named):
            methods.setdefault(declaration.owner.name, []).append(declaration)
    for declaration in declarations:
        if isinstance(declaration, TypeDeclaration):
            own = methods.get(declaration.name, [])
            nested = [method for method in own if method.nested and may_nest]
            interfaces = dict.fromkeys(method.interface.name for method in own if method.interface)
            yield "\n".join([*declaration.render(interfaces), *_method_lines(nested)])
            if extending := [method for method in own if method not in nested]:
                yield "\n".join([f"extending {extending[0].owner}:", *_method_lines(extending)])
        elif not (isinstance(declaration, Function) and declaration.owner):
            yield declaration.text


def _method_lines(methods: list[Function]) -> list[str]:
    return indented(line for method in methods for line in method.text.split("\n"))


class _Names:
    """Plain names are numbered as they first appear, so programs that differ only in them print alike.

    Each module numbers its own declarations, and each type its own methods, so the same name comes to mean
    several things.
    """

    def __init__(self, program: Program, homes: Mapping[str, int]) -> None:
        self.homes = homes
        self._awkward = {spelling.name: spelling.text for spelling in program.spellings}
        self._plain: dict[str, str] = {}
        self._counts: Counter[tuple[str, object]] = Counter()
        self._owners = {
            each.name: each.key.removesuffix(each.name)
            for each in program.declarations
            if isinstance(each, Function) and each.owner and not each.interface
        }

    def seen_from(self, module: int, name: str) -> str:
        home = self.homes.get(name, module)
        return self._spelled(name) if home == module else f"{_MODULES[home][1]}.{self._spelled(name)}"

    def _spelled(self, name: str) -> str:
        if name in self._awkward:
            return NAME.sub(lambda part: self._numbered(part[0]), self._awkward[name])
        return self._numbered(name)

    def _numbered(self, name: str) -> str:
        if name not in self._plain:
            # An interface's methods are shared among types, so they have a letter of their own.
            letter = "i" if name[1] == "m" and name not in self._owners else name[1]
            series = letter, self._owners.get(name, self.homes.get(name))
            self._counts[series] += 1
            self._plain[name] = f"{letter}{self._counts[series]}"
        return self._plain[name]
