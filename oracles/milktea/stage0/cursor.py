"""The parser's place among the tokens."""

from collections.abc import Callable

from phasediff_oracles.milktea.stage0 import source
from phasediff_oracles.milktea.stage0.known_names import KnownNames
from phasediff_oracles.milktea.stage0.source import CompileError, Position
from phasediff_oracles.milktea.stage0.tree import Node, placed
from phasediff_oracles.milktea.stage0.vocabulary import KEYWORDS


class ParseError(CompileError):
    """A syntax error. Its text is made only if it is shown, since trials raise many."""

    def __init__(self, message: str, node: Node) -> None:
        super().__init__(message, node.at)

    def __str__(self) -> str:
        return str(source.error("parse/error", *self.args))


class Cursor:
    def __init__(self, tokens: list[Node], names: KnownNames, depth: int = 0) -> None:
        self.tokens = tokens + tokens[-1:] * 2  # so that a look past the end finds "eof"
        self.names = names
        self.depth = depth
        self.index = 0
        self.inline = False  # Whether statements share a line with their header.

    def trial(self, rule: Callable[[], Node | None]) -> Node | None:
        """What the rule reads. If that is nothing, or an error, the cursor goes back."""
        start = self.index, self.depth
        try:
            if node := rule():
                return node
        except ParseError:
            pass
        self.index, self.depth = start
        return None

    def peek(self, ahead: int = 0) -> Node:
        return self.tokens[self.index + ahead]

    def previous(self) -> Node:
        return self.peek(-1)

    def here(self) -> Position:
        at: Position = self.peek().at
        return at

    def kind(self, ahead: int = 0) -> str:
        kind: str = self.tokens[self.index + ahead].kind
        return kind

    def advance(self) -> Node:
        self.index += 1
        return self.previous()

    def accept(self, kind: str) -> bool:
        found = self.kind() == kind
        if found:
            self.index += 1
        return found

    def error(self, message: str) -> ParseError:
        return ParseError(message, self.peek())

    def expect(self, kind: str, message: str) -> Node:
        if self.kind() != kind:
            raise self.error(message)
        return self.advance()

    def close(self, bracket: str, what: str) -> None:
        """mtc reports a missing bracket at the token that it should follow."""
        if not self.accept(bracket):
            raise ParseError(f"expected '{bracket}' after {what}", self.previous())

    def several(self, rule: "Rule", separator: str = ",") -> list[Node]:
        items = [rule(self)]
        while self.accept(separator):
            items.append(rule(self))
        return items

    def list_until(self, bracket: str, what: str, rule: "Rule") -> list[Node]:
        """The rest of a list in brackets. The last item may have a comma after it."""
        items: list[Node] = []
        while (not items or self.accept(",")) and self.kind() != bracket:
            items.append(rule(self))
        self.close(bracket, what)
        return items

    def at_word(self) -> bool:
        return self.kind() == "identifier" or self.kind() in KEYWORDS

    def word(self, what: str) -> Node:
        """A name in a place where a keyword will do as well."""
        if not self.at_word():
            raise self.error(f"expected {what}")
        return self.advance()

    def name(self, what: str) -> Node:
        if self.kind() in KEYWORDS:
            raise self.error(f"keyword '{self.kind()}' cannot be used as {what}")
        return self.word(what)

    def keyword_node(self, tag: str) -> Node:
        """Takes a keyword, and gives a node that has its position and length."""
        keyword = self.advance()
        return placed(tag, keyword.at, length=len(keyword.lexeme))

    def end_statement(self) -> None:
        if not self.inline:
            self.expect("newline", "expected end of statement")

    def end_statement_after(self, value: Node | None) -> None:
        """mtc asks for no end of line after an expression that might end in a block."""
        if value is None or value.tag not in ("IfExpr", "MatchExpr", "ProcExpr"):
            self.end_statement()

    def skip_newlines(self) -> None:
        while self.accept("newline"):
            pass

    def at_inline_body(self) -> bool:
        return self.kind() == ":" and self.kind(1) != "newline"

    def open_block(self) -> None:
        self.expect(":", "expected ':' before block")
        self.expect("newline", "expected newline before block")
        self.expect("indent", "expected indented block")

    def lines(self, rule: "Rule") -> list[Node]:
        """The rest of a block that has been opened."""
        items = []
        while self.in_block():
            items.append(rule(self))
        return items

    def in_block(self) -> bool:
        """Whether another line of the block follows. Leaves the block if none does."""
        self.skip_newlines()
        return not self.accept("dedent")

    def descend(self) -> None:
        self.depth += 1
        source.check_nesting("parse", self.depth, self.here())

    def ascend(self) -> None:
        self.depth -= 1


Rule = Callable[[Cursor], Node]


def named(tag: str, name: Node) -> Node:
    """A node that has the token's position, and its text as a name."""
    return placed(tag, name.at, name=name.lexeme)


def named_only(tag: str, name: Node) -> Node:
    """The same, for the nodes whose position mtc leaves out."""
    return Node(tag, name.at, name=name.lexeme)
