"""Programs from a Lark grammar."""

from __future__ import annotations

import math
import random
import re
import string
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import hypothesis
from hypothesis import strategies
from hypothesis.errors import InvalidArgument
from hypothesis.extra.lark import LarkStrategy
from hypothesis.internal.conjecture.data import ConjectureData
from lark import Lark
from lark.exceptions import LarkError
from lark.lexer import PatternStr

from phasediff.errors import PhasediffError
from phasediff.text import excerpt

# A program's size is its number of tokens and of rules that were applied.
LARGEST = 400
_SPARE_SIZES = (20, 80, 200, 400)  # beyond the size of the smallest program
_INDENTATION = {"_INDENT": 1, "_DEDENT": -1}  # as Lark's own grammars declare them
_CHOICE_BYTES = 16 * 1024
_TRIES = 50
Expansion = tuple[str, ...]


@lru_cache(8)
def load_grammar(file: Path, text: str) -> Programs:
    try:
        if not re.search(r"\bstart\b", text):
            raise ValueError("it needs a rule named `start`, as in `start: program`")
        return Programs(Lark(text, source_path=str(file), lexer="basic"))
    except (LarkError, InvalidArgument, re.error, OSError, ValueError, RecursionError) as error:
        raise PhasediffError(f"fuzz.grammar: {file}: {excerpt(str(error))}") from None


class Programs(LarkStrategy):
    """Hypothesis's own strategy, with a limit on size and with spaces between tokens.

    Left to itself it picks among a rule's alternatives evenly, which doubles a program's size at each level
    of precedence, and it runs keywords into names.
    """

    def __init__(self, grammar: Lark) -> None:
        patterns = {terminal.name: terminal.pattern for terminal in grammar.terminals}
        declared = {each.name for rule in grammar.rules for each in rule.expansion if each.is_term}
        declared -= patterns.keys()
        if undefined := sorted(declared - _INDENTATION.keys()):
            raise ValueError(f"nothing says what {undefined[0]} looks like: define it in place of %declare")
        letters = {*string.printable, *"".join(each.value for each in patterns.values())} - set("\r\v\f")
        explicit = dict.fromkeys(declared, strategies.just(""))
        super().__init__(grammar, "start", explicit, strategies.sampled_from(sorted(letters)))

        def matches(name: str, text: str) -> bool:
            return bool(re.fullmatch(patterns[name].to_regexp(), text))

        self._fixed = {name: each.value for name, each in patterns.items() if isinstance(each, PatternStr)}
        self._fixed |= {name: "\n" for name in patterns if matches(name, "\n") and not matches(name, "a")}
        self._skips = {each for each in " \n" if any(matches(name, each) for name in grammar.ignore_tokens)}
        self._rules = {
            name: [tuple(symbol.name for symbol in expansion) for expansion in options.elements]  # type: ignore[attr-defined]
            for name, options in self.nonterminal_strategies.items()
        }
        self._least = self._least_sizes()
        if self._least["start"] > LARGEST:
            raise ValueError(f"`start` never ends, or takes more than {LARGEST} tokens and rules to")
        self._options = {name: self._alternatives(name) for name in self._rules}

    def seeded(self, seed: int) -> str:
        """The same program for the same seed."""
        drawn: list[str] = []

        @hypothesis.settings(database=None, deadline=None)
        @hypothesis.given(self)
        def keep(program: str) -> None:
            drawn.append(program)

        chance = random.Random(f"grammar {seed}")
        for _ in range(_TRIES):
            keep.hypothesis.fuzz_one_input(chance.randbytes(_CHOICE_BYTES))  # type: ignore[attr-defined]
            if drawn:
                return drawn[0]
        raise PhasediffError(
            f"fuzz.grammar: {_TRIES} tries gave no program: simplify the patterns of its terminals"
        )

    def do_draw(self, data: ConjectureData) -> str:
        terminals: list[str] = []
        self._expand(data, "start", self._least["start"] + data.choice(_SPARE_SIZES), terminals)
        used: dict[str, list[str]] = defaultdict(list)
        program = self._laid_out([(name, self._spell(data, name, used[name])) for name in terminals])
        hypothesis.assume(program.strip())
        return program

    def _size(self, expansion: Expansion, least: dict[str, float]) -> float:
        return 1 + sum(least.get(name, 1) for name in expansion)

    def _least_sizes(self) -> dict[str, float]:
        least = dict.fromkeys(self._rules, math.inf)
        while True:
            before = dict(least)
            for name, expansions in self._rules.items():
                least[name] = min(self._size(expansion, least) for expansion in expansions)
            if least == before:
                return least

    def _alternatives(self, name: str) -> list[tuple[float, Expansion]]:
        """With their least sizes, smallest first. One that only names a rule gives way to that rule's.

        So the operators of every level are equally likely. Lists, which Lark makes into rules that begin
        with `__`, keep their own. One with more rules in it is repeated, or half of blocks would be empty.
        """
        found, reached = [], [name]
        for rule in reached:
            for each in self._rules[rule]:
                if len(each) != 1 or each[0] not in self._rules or "__" in (name[:2], each[0][:2]):
                    found += [each] * (1 + 3 * min(2, sum(part in self._rules for part in each)))
                elif each[0] not in reached:
                    reached.append(each[0])
        return sorted((self._size(each, self._least), each) for each in found)

    def _expand(self, data: ConjectureData, name: str, room: float, terminals: list[str]) -> float:
        """Returns the room that is left."""
        size, expansion = data.choice([option for option in self._options[name] if option[0] <= room])
        spare, waiting = room - size, sum(part in self._rules for part in expansion)
        for part in expansion:
            if part in self._rules:
                waiting -= 1
                share = data.draw_integer(0, int(spare)) if waiting else spare
                spare += self._expand(data, part, self._least[part] + share, terminals) - share
            else:
                terminals.append(part)
        return spare

    def _spell(self, data: ConjectureData, name: str, used: list[str]) -> str:
        """Half of the time as before, so that a program uses the names that it defines."""
        if name in self._fixed:
            return self._fixed[name]
        if used and data.draw_boolean():
            return data.choice(used)
        keywords = self._fixed.values()
        used.append(data.draw(self.terminal_strategies[name].filter(lambda text: text not in keywords)))
        return used[-1]

    def _laid_out(self, tokens: list[tuple[str, str]]) -> str:
        """Only what the grammar ignores is added, and a last newline where that is."""
        program, depth = "", 0
        for name, text in tokens:
            depth += _INDENTATION.get(name, 0)
            if text.strip() and " " in self._skips:
                program += " " if program[-1:].strip() else ""
            if text.strip() and program.endswith("\n"):
                program += "    " * depth
            program += text + ("\n" if text in (";", "{", "}") and "\n" in self._skips else "")
        return program.removesuffix("\n") + "\n" if "\n" in self._skips else program
