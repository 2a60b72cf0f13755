"""A valid program's tokens and statements, for the sources that edit its text."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from phasediff.config.sample import Sample
from phasediff_oracles.milktea.stage0.lexer import lex
from phasediff_oracles.milktea.stage0.source import CompileError, Source


class Token(NamedTuple):
    kind: str  # a keyword or an operator is its own kind
    start: int
    end: int


class Line(NamedTuple):
    """A logical line: it may go on over several physical ones."""

    text: str
    start: int  # of its indentation
    level: int
    tokens: list[Token]
    enclosing: tuple[Line, ...]  # the lines whose blocks it is in, outermost first


def entry_text(sample: Sample) -> str:
    """One character for each byte, as the lexer counts."""
    return sample.files[sample.entry].decode("latin-1")


def logical_lines(text: str) -> Iterator[Line]:
    """Nothing, for a text that does not lex."""
    try:
        nodes = lex(Source("", text))
    except CompileError:
        return
    tokens: list[Token] = []
    enclosing: tuple[Line, ...] = ()
    for node in nodes:
        if node.kind == "newline" and tokens:
            start = text.rfind("\n", 0, tokens[0].start) + 1
            level = (tokens[0].start - start) // 4
            line = Line(text[tokens[0].start : tokens[-1].end], start, level, tokens, enclosing[:level])
            yield line
            tokens, enclosing = [], (*line.enclosing, line)
        elif node.kind not in ("newline", "indent", "dedent", "eof"):
            tokens.append(Token(node.kind, node.start_offset, node.end_offset))


def chance_for(seed: int, *subject: object) -> random.Random:
    """It depends on nothing but these, so an edit stays where it was while the program around it shrinks."""
    return random.Random(repr((seed, *subject)))
