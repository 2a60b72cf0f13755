"""Passes over whole lines and the blocks indented under them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from phasediff.reduce.syntax import Block, Edit, Text, replacing

_ELSE = (b"else", b"elif", b"elsif")


def drop_comments(text: Text) -> Iterator[Edit]:
    yield replacing(token for token in text.tokens if token.kind == "comment")


def drop_blank_space(text: Text) -> Iterator[Edit]:
    for pattern in (
        rb"(?:^|(?<=\n)|(?<=\r)(?!\n))[ \t]*(?:\r\n?|\n)",
        rb"(?m)[ \t\r]+$",
        rb"(?<=\S )[ \t]+",
        rb"(?<=[(\[]) +|(?<=\S) +(?=[)\],:;])",
    ):
        yield [(*found.span(), b"") for found in re.finditer(pattern, text.data)]


def drop_unused(text: Text) -> Iterator[Edit]:
    """Every definition that nothing mentions, and what only those mention; then the outer ones alone."""
    yield replacing(_unused(text, list(text.all_blocks())))
    yield replacing(_unused(text, text.blocks))


def drop_runs(length: int, text: Text) -> Iterator[Edit]:
    """Runs of so many sibling blocks. The last run of a family is left for a shorter length."""
    for family in text.families():
        if len(family) > length or length == 1:
            for end in range(len(family), length // 2, -length):
                yield replacing(family[max(end - length, 0) : end])


def drop_with_users(text: Text) -> Iterator[Edit]:
    """A definition together with every line that mentions it."""
    lines = [(block, {token.text for token in block.header}) for block in text.all_blocks()]
    for block, _ in lines:
        name = block.defines
        if name and name != b"main" and text.names[name][0].start >= block.start:
            yield replacing(line for line, words in lines if name in words)


def keep_only_body(text: Text) -> Iterator[Edit]:
    """A block gives way to what is indented under it, and takes an `else` that follows it along."""
    for family in text.families():
        for index in reversed(range(len(family))):
            block = family[index]
            if block.children:
                body = _body(text, block, block)
                yield [(block.start, block.end, body)]
                # The arms of a `match` cannot stand without it, though their bodies can.
                for arm in [child for child in block.children if child.children][:2]:
                    yield [(block.start, block.end, _body(text, arm, block))]
                chain = _alternatives(family, index)
                if len(chain) > 1:
                    for branch in chain:
                        yield [(block.start, chain[-1].end, _body(text, branch, block))]


def drop_results(text: Text) -> Iterator[Edit]:
    """A result type and the line that returns one can only go together."""
    for block in text.all_blocks():
        arrows = [token for token in block.header if token.text == b"->"]
        if arrows and block.children:
            start = len(text.data[: arrows[-1].start].rstrip(b" "))
            last = block.children[-1]
            without_type = (start, block.header[-1].start, b"")
            yield [without_type, (last.start, last.end, b"")]
            if len(last.header) > 1:
                yield [without_type, (last.header[0].start, last.header[1].start, b"")]


def inline_blocks(text: Text) -> Iterator[Edit]:
    """The body of a definition that is used once takes the place of the line that uses it."""
    for block in reversed(text.blocks):
        uses = text.uses_outside(block)
        if len(uses) == 1 and block.children:
            for user in text.all_blocks():
                if user.indent and uses[0] in user.header:
                    yield [(block.start, block.end, b""), (user.start, user.end, _body(text, block, user))]


def _alternatives(family: list[Block], index: int) -> list[Block]:
    others = takewhile(lambda block: block.header[0].text in _ELSE, family[index + 1 :])
    return [family[index], *others]


def _body(text: Text, block: Block, place: Block) -> bytes:
    margin = text.data[place.start : place.start + place.indent]
    return b"".join(text.lines_at(child, margin) for child in block.children)


def _unused(text: Text, blocks: list[Block]) -> list[Block]:
    gone = bytearray(len(text.data))
    dropped: list[Block] = []
    # `return x` and `if x` begin with two words as well, but x is then mentioned earlier.
    pending = [(block, text.uses_outside(block)) for block in blocks if block.defines not in (None, b"main")]
    while True:
        before = len(dropped)
        for block, outside in pending:
            if not gone[block.start] and all(gone[use.start] for use in outside):
                gone[block.start : block.end] = b"\1" * (block.end - block.start)
                dropped.append(block)
        if len(dropped) == before:
            return dropped
