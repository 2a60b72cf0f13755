"""Passes over brackets, tokens, names and literals."""

from __future__ import annotations

import string
from collections.abc import Iterator
from itertools import pairwise

from phasediff.reduce.syntax import Change, Edit, Text, replacing

_LONGEST_RUN = 4  # of tokens, a bracketed group counting as one


def shrink_groups(text: Text) -> Iterator[Edit]:
    """A call or a bracketed expression gives way to a number, to one of its items, or to fewer items."""
    groups = text.groups()
    for position, (first, last) in enumerate(groups):
        opening, closing = text.tokens[first], text.tokens[last]
        start = text.tokens[_callee(text, first)].start
        items = text.items(first, last)
        yield [(start, closing.end, b"0")]
        yield [(opening.end, closing.start, b"")]
        # Deep nesting is halved: the groups inside this one follow it in the list.
        for share in (4, 16):
            if last - first > 64 and position + (last - first) // share < len(groups):
                inner_first, inner_last = groups[position + (last - first) // share]
                if inner_first > first:
                    inner = text.data[text.tokens[inner_first].start : text.tokens[inner_last].end]
                    yield [(opening.start, closing.end, inner)]
        for item_start, item_end in items[:3]:
            yield [(start, closing.end, text.data[item_start:item_end])]
        if len(items) > 3:
            yield [(items[len(items) // 2 - 1][1], items[-1][1], b"")]
        if len(items) > 1:
            for index in reversed(range(len(items))):
                yield [_without_item(items, index)]


def drop_parameters(text: Text) -> Iterator[Edit]:
    """The same item leaves every list that follows one name: a parameter and all its arguments."""
    lists: dict[bytes, list[list[tuple[int, int]]]] = {}
    for first, last in text.groups():
        if first and text.tokens[first - 1].kind == "name":
            lists.setdefault(text.tokens[first - 1].text, []).append(text.items(first, last))
    for uses in lists.values():
        if len(uses) > 1:
            for index in reversed(range(min(map(len, uses)))):
                yield [_without_item(items, index) for items in uses]


def inline_values(text: Text) -> Iterator[Edit]:
    """A name defined by `... name = value` gives way to that value, or to a number."""
    for block in text.all_blocks():
        name = block.defines
        equals = [token for token in block.header if token.text == b"="]
        if name and not block.children and text.names[name][0].start >= block.start:
            values = [text.data[equals[0].end : block.header[-1].end].strip(b" ;")] if equals else []
            for value in (*values, b"0"):
                yield replacing([block]) + replacing(text.names[name], value)


def cut_lines_short(text: Text) -> Iterator[Edit]:
    """What follows `=` or a line's first word gives way to a number: one call for a whole expression."""
    for block in text.all_blocks():
        words = block.header[:-1] if block.header[-1].text in (b":", b";", b"{") else block.header
        equals = [
            index for index, token in enumerate(words) if token.text.endswith(b"=") and token.kind == "symbol"
        ]
        rest = words[equals[0] + 1 :] if equals else words[1:]
        if len(rest) > 1 and (equals or rest[0].start > words[0].end):
            yield [(rest[0].start, rest[-1].end, b"0")]


def drop_tokens(text: Text) -> Iterator[Edit]:
    """Runs within a line that leave the brackets balanced, longest first."""
    for last in reversed(range(len(text.tokens))):
        runs: list[int] = []
        first = last + 1
        while len(runs) < _LONGEST_RUN and first > 0 and text.tokens[first - 1].kind != "newline":
            first -= 1
            if text.partner.get(first, first) > first:
                break
            first = text.partner.get(first, first)
            runs.append(first)
        for first in reversed(runs):
            yield [_without_tokens(text, first, last)]


def drop_brackets(text: Text) -> Iterator[Edit]:
    for first, last in text.groups():
        yield replacing([text.tokens[first], text.tokens[last]])


def join_lines(text: Text) -> Iterator[Edit]:
    """The end of one line and the start of the next go, or only the break between them."""
    for index in reversed(range(1, len(text.tokens) - 1)):
        if text.tokens[index].kind == "newline":
            before, after = text.tokens[index - 1], text.tokens[index + 1]
            yield [(before.start, after.start, b"")]
            if before.kind == "open" or before.text == b"," or after.kind == "close":
                yield [(before.end, after.start, b" " if before.text == b"," else b"")]


def shrink_literals(text: Text) -> Iterator[Edit]:
    for token in reversed(text.tokens):
        if token.kind == "number" and len(token.text) > 1:
            shorter = [b"0", b"1", token.text[: len(token.text) // 2], token.text[:-1], token.text[1:]]
        elif token.kind in ("string", "comment") and len(token.text) > 2:
            shorter = _with_parts_cut(token.text)
        elif token.kind == "name" and len(text.names[token.text]) > 1 and len(token.text) > 1:
            shorter = [b"0"]
        else:
            continue
        yield from ([(token.start, token.end, replacement)] for replacement in shorter)


def shorten_names(text: Text) -> Iterator[Edit]:
    unused = (letter.encode() for letter in string.ascii_lowercase if letter.encode() not in text.names)
    letter = next(unused, None)
    for name, uses in text.names.items():
        # An empty edit keeps the positions of the others as they were.
        yield replacing(uses, letter) if letter and len(name) > 1 else []


def merge_names(text: Text) -> Iterator[Edit]:
    """A defined name gives way to another that stands in the same kind of place, and its definition goes."""
    before = {after.start: token.text for token, after in pairwise(text.tokens)}
    for block in reversed(text.blocks):
        name = block.defines
        if name and name != b"main":
            places = {before.get(use.start) for use in text.uses_outside(block)}
            others = [
                other
                for other, uses in text.names.items()
                if other != name and any(before.get(use.start) in places for use in uses)
            ]
            for other in sorted(others, key=lambda other: -len(text.names[other]))[:3]:
                yield replacing([block]) + replacing(text.names[name], other)


def _callee(text: Text, first: int) -> int:
    """Where a chain such as `a.b[0](` begins, given the index of its last bracket."""
    while first and text.tokens[first - 1].end == text.tokens[first].start:
        before = text.tokens[first - 1]
        if before.kind == "close":
            first = text.partner.get(first - 1, first - 1)
        elif before.kind == "name" or before.text == b".":
            first -= 1
        else:
            break
    return first


def _without_item(items: list[tuple[int, int]], index: int) -> Change:
    if index:
        return items[index - 1][1], items[index][1], b""
    return items[0][0], items[1][0] if len(items) > 1 else items[0][1], b""


def _without_tokens(text: Text, first: int, last: int) -> Change:
    """The space on one side goes too, so that indentation stays and neighbours do not fuse."""
    start, end = text.tokens[first].start, text.tokens[last].end
    before = text.tokens[first - 1] if first else None
    after = text.tokens[last + 1] if last + 1 < len(text.tokens) else None
    if before is None or before.kind in ("newline", "open"):
        return start, after.start if after else end, b""
    if after is None or after.start > end or after.kind in ("newline", "close") or after.text in b",:;":
        return before.end, end, b""
    return start, end, b""


def _with_parts_cut(literal: bytes) -> list[bytes]:
    """Its first and last bytes stay. Halves go first, then quarters, down to single bytes of a short one."""
    inside = literal[1:-1]
    found: list[bytes] = []
    length = len(inside)
    while length and len(found) < 40:
        found += [inside[:start] + inside[start + length :] for start in range(0, len(inside), length)]
        length //= 2
    return [literal[:1] + shorter + literal[-1:] for shorter in found]
