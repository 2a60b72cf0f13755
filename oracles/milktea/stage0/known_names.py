"""The names that tell the cast `T<-x` from the comparison `a<-x`, and `f[T]` from `a[i]`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from phasediff_oracles.milktea.stage0.tree import Node
from phasediff_oracles.milktea.stage0.vocabulary import CORE_GENERICS, CORE_TYPES, OTHER_TYPES, words

TYPE_KEYWORDS = words("struct enum opaque type union variant flags")


class KnownNames:
    def __init__(self, tokens: list[Node]) -> None:
        """A name may be used above its declaration, so this reads every token that is not indented."""
        self.types = set(CORE_TYPES | CORE_GENERICS | OTHER_TYPES)
        self.imports: set[str] = set()
        self.generic_functions: set[str] = set()
        self.parameters: list[str] = []
        level = 0
        for index, token in enumerate(tokens):
            level += (token.kind == "indent") - (token.kind == "dedent")
            if level > 0:
                continue
            if token.kind in TYPE_KEYWORDS:
                note(self.types, tokens[index + 1])
            elif token.kind == "function" and tokens[min(index + 2, len(tokens) - 1)].kind == "[":
                note(self.generic_functions, tokens[index + 1])
            elif token.kind == "import":
                note(self.imports, import_name(islice(tokens, index + 1, None)))

    @contextmanager
    def with_parameters(self, names: Iterable[str]) -> Iterator[None]:
        outer = self.parameters
        self.parameters = [*outer, *names]
        yield
        self.parameters = outer

    def is_type(self, name: str) -> bool:
        return name in self.types or name in self.imports or name in self.parameters


def import_name(rest: Iterator[Node]) -> Node | None:
    last = None
    for token in rest:
        if token.kind == "as":
            return next(rest)
        if token.kind == "newline":
            break
        if token.kind == "identifier":
            last = token
    return last


def note(names: set[str], token: Node | None) -> None:
    if token and token.kind == "identifier":
        names.add(token.lexeme)
