"""Constructs that have no rules of their own. Each comes in a function from idioms.txt, with its answer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import Declaration, Expr
from phasediff_oracles.milktea.generator.tree.parts import Value, expect, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import INT, Type

ARGUMENTS = range(8)
_ENTRY = re.compile(
    r"^== (?P<title>.+)\nneeds (?P<needs>.*)\ngives (?P<answer>.+)\n(?P<text>(?:(?!== ).*\n)+)", re.M
)


class Template(NamedTuple):
    needs: frozenset[str]
    answer: str
    imports: list[str]
    text: str
    files: dict[str, str]


@cache
def idioms() -> dict[str, Template]:
    found = {}
    for entry in _ENTRY.finditer((Path(__file__).parent / "idioms.txt").read_text(encoding="utf-8")):
        own, *modules = re.split(r"^--- (.+)\n", entry["text"].rstrip() + "\n", flags=re.M)
        imports = re.findall(r"^import (.+)", own, re.M)
        text = "\n".join(own.splitlines()[len(imports) :])
        files = dict(zip(modules[::2], modules[1::2], strict=True))
        needs = frozenset({"functions", *entry["needs"].split()})
        found[entry["title"]] = Template(needs, entry["answer"], imports, text, files)
    return found


class Idiom(Declaration):
    title: str
    whole: Type
    real: str
    count: int

    def marks(self) -> Iterable[str]:
        return idioms()[self.title].needs

    @property
    def imports(self) -> Iterable[str]:
        return idioms()[self.title].imports

    @property
    def files(self) -> dict[str, str]:
        return idioms()[self.title].files

    def check(self, scope: Scope) -> None:
        expect(self.whole, types.Integer)

    def answer(self, a: int, b: int) -> int:
        size = expect(self.whole, types.Integer).size
        return int(eval(idioms()[self.title].answer, {"a": a, "b": b, "N": self.count, "size": size}))

    def render(self) -> list[str]:
        blanks = {"": self.name, "T": str(self.whole), "F": self.real, "N": str(self.count)}
        text = re.sub(
            r"\$(\w*)", lambda it: blanks.get(it[1], f"{self.name}_{it[1]}"), idioms()[self.title].text
        )
        return text.split("\n")


class IdiomCall(Expr):
    has_effects = True
    name: str
    a: Expr
    b: Expr

    def check(self, scope: Scope) -> None:
        expect(scope.declarations.get(self.name), Idiom)
        require(self.type == scope.operand(self.a) == scope.operand(self.b) == INT)

    def run(self, machine: Machine) -> Value:
        a, b = machine.operands((self.a, self.b))
        require(a in ARGUMENTS and b in ARGUMENTS)
        return expect(machine.declarations[self.name], Idiom).answer(a, b)

    def __str__(self) -> str:
        return f"{self.name}({self.a}, {self.b})"
