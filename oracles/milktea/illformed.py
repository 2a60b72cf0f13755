"""Puts one deliberate lexical, syntax or type error into a valid program."""

from __future__ import annotations

import random
import re
from dataclasses import replace

from phasediff.config.sample import Refused, Sample
from phasediff_oracles.milktea.illformed_catalogue import MISTAKES, Mistake, fill, rare_mistakes
from phasediff_oracles.milktea.layout_tokens import Line, chance_for, entry_text, logical_lines

# A generic or compile-time body is checked only where it is used, so an error there may rightly go unseen.
_PLAIN_FUNCTION = re.compile(r"(public )?function \w+\(.*:", re.DOTALL)
# `else` is left out, since that of an `inline if` looks like any other.
_PLAIN_BLOCKS = ("if", "while", "for", "unsafe", "defer")


def illformed(valid: Sample, seed: int, enabled: frozenset[str]) -> Sample | None:
    """Consecutive seeds go through the mistakes in turn, those in the core first."""
    mistakes = MISTAKES + rare_mistakes() if "any-mistake" in enabled else MISTAKES
    return with_mistake(valid, mistakes[seed % len(mistakes)], seed)


def with_mistake(valid: Sample, mistake: Mistake, seed: int) -> Sample | None:
    text = entry_text(valid)
    places = [line for line in logical_lines(text) if _takes_a_statement_before(line)]
    if not places:
        return None
    place = min(places, key=lambda line: chance_for(seed, line.text).random())
    lines = fill(mistake.text, random.Random(seed)).strip("\n").split("\n")
    statements = "".join(f"{'    ' * place.level}{line}\n" for line in lines if line[:2] not in ("| ", "+ "))
    declarations = "".join(f"{line[2:]}\n" for line in lines if line.startswith("| "))
    broken = text[: place.start] + statements + text[place.start :] + declarations
    files = {**valid.files, valid.entry: broken.encode("latin-1")}
    if module := "".join(f"{line[2:]}\n" for line in lines if line.startswith("+ ")):
        files |= {valid.entry: b"import bad_m\n" + files[valid.entry], "bad_m.mt": module.encode()}
    return replace(valid, files=files, expected=Refused(mistake.phase, mistake.name))


def _takes_a_statement_before(line: Line) -> bool:
    if not line.enclosing or line.tokens[0].kind == "else":
        return False
    function, *blocks = line.enclosing
    if not _PLAIN_FUNCTION.fullmatch(function.text):
        return False
    return all(block.tokens[0].kind in _PLAIN_BLOCKS and block.text.endswith(":") for block in blocks)
