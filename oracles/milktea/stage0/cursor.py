"""The parser's place among the tokens."""

from phasediff_oracles.milktea.stage0 import source
from phasediff_oracles.milktea.stage0.source import CompileError
from phasediff_oracles.milktea.stage0.tree import Node
from phasediff_oracles.milktea.stage0.vocabulary import CORE_GENERICS, CORE_TYPES, KEYWORDS, OTHER_TYPES


class Cursor:
    def __init__(self, tokens: list[Node]) -> None:
        self.tokens = tokens
        self.index = 0
        self.depth = 0
        self.inline = False
        # What tells the cast `T<-x` from the comparison `a<-x`, and `f[T]` from `a[i]`.
        self.type_names = set(CORE_TYPES | CORE_GENERICS | OTHER_TYPES)
        self.import_names: set[str] = set()

    def token_at(self, index: int) -> Node:
        return self.tokens[min(index, len(self.tokens) - 1)]

    def kind_at(self, index: int) -> str:
        return str(self.token_at(index).kind)

    def peek(self) -> Node:
        return self.token_at(self.index)

    def kind(self, ahead: int = 0) -> str:
        return self.kind_at(self.index + ahead)

    def advance(self) -> Node:
        self.index += 1
        return self.token_at(self.index - 1)

    def accept(self, kind: str) -> bool:
        found = self.kind() == kind
        if found:
            self.index += 1
        return found

    def error(self, message: str) -> CompileError:
        return error_at(message, self.peek())

    def unsupported(self, construct: str) -> CompileError:
        return source.unsupported("parse", construct, self.peek().at)

    def refuse(self, kind: str, construct: str) -> None:
        if self.kind() == kind:
            raise self.unsupported(construct)

    def expect(self, kind: str, message: str) -> Node:
        if self.kind() != kind:
            raise self.error(message)
        return self.advance()

    def close(self, bracket: str, what: str) -> None:
        """mtc reports a missing bracket at the token that it should follow."""
        if not self.accept(bracket):
            raise error_at(f"expected '{bracket}' after {what}", self.token_at(self.index - 1))

    def name(self, what: str) -> Node:
        if self.kind() in KEYWORDS:
            raise self.error(f"keyword '{self.kind()}' cannot be used as {what}")
        return self.expect("identifier", f"expected {what}")

    def word(self, what: str) -> Node:
        """A name in a place where a keyword will do as well."""
        if not is_word(self.kind()):
            raise self.error(f"expected {what}")
        return self.advance()

    def end_statement(self) -> None:
        if not self.inline:
            self.expect("newline", "expected end of statement")

    def open_block(self) -> None:
        self.expect(":", "expected ':' before block")
        self.expect("newline", "expected newline before block")
        self.expect("indent", "expected indented block")

    def in_block(self) -> bool:
        """Whether another line of the block follows. Leaves the block if none does."""
        while self.accept("newline"):
            pass
        return not self.accept("dedent")

    def descend(self) -> None:
        self.depth += 1
        source.check_nesting("parse", self.depth, self.peek().at)

    def ascend(self) -> None:
        self.depth -= 1


def error_at(message: str, token: Node) -> CompileError:
    return source.error("parse/error", message, token.at)


def is_word(kind: str) -> bool:
    return kind == "identifier" or kind in KEYWORDS
