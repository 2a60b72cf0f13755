"""Rewrites of a program's layout that must leave its syntax tree as it was."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from phasediff.config.sample import SameTree, Sample
from phasediff_oracles.milktea.layout_tokens import Line, chance_for, entry_text, logical_lines
from phasediff_oracles.milktea.stage0.vocabulary import CONTINUING

# Text to insert, by offset in the file.
Insertions = Iterator[tuple[int, str]]
Rewrite = Callable[[str, Line, random.Random], Insertions]

_COMMENTS = (
    "#",
    "# note",
    '# "open',
    "# ( [",
    "# a +",
    "# if x:",
    "#{x}",
    "# \\",
    "# <<-END",
    "# caf\xc3\xa9",
)


def relaid(valid: Sample, seed: int, enabled: frozenset[str]) -> Sample | None:
    """The program in one new layout."""
    text = entry_text(valid)
    lines = list(logical_lines(text))
    for name in _in_order(seed):
        if name in _WHOLE_FILE:
            changed = _WHOLE_FILE[name](text)
        else:
            rewrite = _REWRITES[name]
            changed = _inserted(
                text, [each for line in lines for each in rewrite(text, line, chance_for(seed, line.text))]
            )
        if changed != text:
            files = {**valid.files, valid.entry: changed.encode("latin-1")}
            return replace(valid, files=files, expected=SameTree(valid.files[valid.entry], name))
    return None


def _in_order(seed: int) -> list[str]:
    """The many operators together get half of the turns."""
    chance = random.Random(seed)
    operators = [name for name in _REWRITES if name.startswith("continuation")]
    others = [name for name in (*_REWRITES, *_WHOLE_FILE) if name not in operators]
    chance.shuffle(operators)
    chance.shuffle(others)
    return operators + others if chance.random() < 0.5 else others + operators


def _inserted(text: str, insertions: list[tuple[int, str]]) -> str:
    for offset, addition in sorted(insertions, key=lambda insertion: insertion[0], reverse=True):
        text = text[:offset] + addition + text[offset:]
    return text


def _new_line(line: Line, chance: random.Random) -> str:
    """Indentation means nothing on a line that continues another."""
    return "\n" + " " * chance.choice((4 * line.level + 4, 4 * line.level + 4, 4 * line.level + 7, 0))


def _continuation(operator: str, text: str, line: Line, chance: random.Random) -> Insertions:
    for token, following in pairwise(line.tokens):
        # The spaces tell a binary operator from a sign, and from the arrow of a cast.
        is_binary = operator == ".." or text[token.start - 1] == text[token.end] == " "
        if token.kind == operator and is_binary and "\n" not in text[token.end : following.start]:
            yield token.end, _new_line(line, chance)


def _breaks_in_brackets(text: str, line: Line, chance: random.Random) -> Insertions:
    depth = 0
    for token, following in pairwise(line.tokens):
        depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
        at_edge = token.kind in ("(", "[", ",") or following.kind in (")", "]", ".")
        if depth and (at_edge or text[token.end] == " ") and chance.random() < 0.4:
            yield (
                token.end,
                chance.choice(("", "", f"  {chance.choice(_COMMENTS)}")) + _new_line(line, chance),
            )


def _trailing_commas(text: str, line: Line, chance: random.Random) -> Insertions:
    """Only in the parentheses of calls and signatures: elsewhere a comma can make a tuple."""
    takes_comma = [False]  # for a bracket that begins the line
    for token, following in pairwise(line.tokens):
        if following.kind in ("(", "["):
            takes_comma.append(following.kind == "(" and token.kind == "identifier")
        elif following.kind in (")", "]") and takes_comma.pop() and token.kind not in ("(", ",", "..."):
            yield token.end, "," + chance.choice(("", _new_line(line, chance)))


def _has_long_string(text: str, line: Line) -> bool:
    """The lines of a heredoc or a continued string may hold nothing else."""
    return "<<-" in line.text or any("\n" in text[token.start : token.end] for token in line.tokens)


def _comments(text: str, line: Line, chance: random.Random) -> Insertions:
    if chance.random() < 0.5:
        yield line.start, f"{' ' * chance.choice((0, 3, 4 * line.level))}{chance.choice(_COMMENTS)}\n"
    if chance.random() < 0.5 and not _has_long_string(text, line):
        yield line.tokens[-1].end, chance.choice(("", "  ")) + chance.choice(_COMMENTS)


def _blank_space(text: str, line: Line, chance: random.Random) -> Insertions:
    if chance.random() < 0.3:
        yield line.start, " " * chance.randrange(10) + "\n"
    if not _has_long_string(text, line):
        for token in line.tokens:
            if text[token.end : token.end + 1] in (" ", "\n") and chance.random() < 0.3:
                yield token.end, " " * chance.randint(1, 5)


_REWRITES: dict[str, Rewrite] = {
    "line breaks in brackets": _breaks_in_brackets,
    "trailing commas": _trailing_commas,
    "comments": _comments,
    "blank lines and spaces": _blank_space,
    **{
        f"continuation after `{operator}`": partial(_continuation, operator)
        for operator in sorted(CONTINUING)
    },
}
_WHOLE_FILE: dict[str, Callable[[str], str]] = {
    "CRLF line endings": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}
