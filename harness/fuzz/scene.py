"""What a mutation may draw on. All that it knows of a language, it learns from programs."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from phasediff.reduce.syntax import Block, Change, Text, Token


class Vocabulary:
    """Which tokens and phrases have been seen in which company."""

    def __init__(self) -> None:
        self.between: dict[tuple[bytes, bytes], list[bytes]] = defaultdict(list)
        self.phrases: dict[bytes, list[bytes]] = defaultdict(list)
        self._uses: dict[object, int] = defaultdict(int)

    def learn(self, text: Text) -> None:
        words = [b"\n", *(token.text for token in text.tokens if token.kind != "comment"), b"\n"]
        triples = set(zip(words, words[1:], words[2:], strict=False))
        defined = {block.defines for block in text.all_blocks() if not block.indent}
        for before, word, after in triples:
            for company in ((before, after), (before, b""), (b"", after)):
                if word not in defined and word != b"\n" and self._is_due((company, word)):
                    self.between[company].append(word)
        # A phrase that uses none of its program's own names may mean the same in another.
        own = defined | {
            a.text for a, b in pairwise(text.tokens) if b.text in (b":", b"=") and a.kind == "name"
        }
        own -= {b.text for a, b in pairwise(text.tokens) if a.text in (b":", b"->")} - defined
        for block in text.all_blocks():
            for lead, phrase in phrases_in(block.header):
                words_of = text.data[phrase[0].start : phrase[-1].end]
                if not any(token.text in own for token in phrase) and self._is_due((lead, words_of)):
                    self.phrases[lead].append(words_of)

    def _is_due(self, key: object) -> bool:
        """True at the 1st, 2nd, 4th... use, so that common words are likelier but do not swamp the rest."""
        self._uses[key] += 1
        return self._uses[key].bit_count() == 1


@dataclass(frozen=True)
class Parent:
    """A file that is changed or borrowed from."""

    text: Text
    relevance: Mapping[bytes, float] = field(default_factory=dict)  # how much each word draws changes
    complaint: int = 0  # the line at which the compiler refused it


@dataclass(frozen=True)
class Scene:
    """What one change works with. Its methods raise IndexError where there is nothing to choose from."""

    chance: random.Random
    host: Parent
    lender: Parent
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    literals: Sequence[bytes] = ()  # words worth trying anywhere
    imports: re.Pattern[bytes] | None = None

    @property
    def text(self) -> Text:
        return self.host.text

    @property
    def donor(self) -> Text:
        return self.lender.text

    def block(self, of: Text | None = None, where: Callable[[Block], object] = bool) -> Block:
        """Likelier if its line has words that bear on the aim."""
        text = of or self.text
        relevance = (self.host if text is self.text else self.lender).relevance
        blocks = [block for block in text.all_blocks() if block.header[0].kind != "comment" and where(block)]
        if not blocks:
            raise IndexError
        weights = [max(relevance.get(token.text, 0) for token in block.header) + 1e-3 for block in blocks]
        return self.chance.choices(blocks, weights)[0]

    def token(self) -> tuple[bytes, Token, bytes]:
        header = self.block().header
        index = self.chance.randrange(len(header))
        words = [b"\n", *(token.text for token in header), b"\n"]
        return words[index], header[index], words[index + 2]

    def word(self, before: bytes, after: bytes) -> bytes:
        if self.literals and self.chance.random() < 0.3:
            return self.chance.choice(self.literals)
        company = self.chance.choice([(before, after)] * 4 + [(before, b""), (b"", after)])
        return self.chance.choice(self.vocabulary.between.get(company, ()))

    def phrase(self) -> tuple[bytes, int, int]:
        lead, phrase = self.chance.choice(list(phrases_in(self.block().header)))
        return lead, phrase[0].start, phrase[-1].end

    def borrow(self, piece: bytes, source: Block, place: Block) -> tuple[bytes, list[Change]]:
        """A piece of the donor's `source` for use in `place`, and changes that bring what it refers to."""
        donor, text = self.donor, self.text
        names, needed = set(re.findall(rb"\w+", piece)), []
        around = [block for block in donor.all_blocks() if block.start <= source.start < block.end]
        local = [child for block in around for child in block.children if child.end <= source.start]
        offered = [block for block in donor.blocks if block not in around[:1]] + local
        imports = {found.start() for found in self.imports.finditer(donor.data)} if self.imports else set()
        while more := [block for block in offered if _defined(donor, block, block.start in imports) in names]:
            needed += more
            offered = [block for block in offered if all(block is not other for other in more)]
            names.update(*(re.findall(rb"\w+", donor.data[block.start : block.end]) for block in more))
        if around[0] is not source and _parameters(around[0]) & names - text.names.keys():
            raise IndexError
        needed = [
            block
            for block in needed
            if donor.lines_at(block, b"").strip() + b"\n" not in text.data or block.indent
        ]
        clashes = {block.defines for block in needed if block.start not in imports} & text.names.keys()

        def renamed(data: bytes) -> bytes:
            return re.sub(rb"\w+", lambda word: word[0] + b"2" * (word[0] in clashes), data)

        changes: list[Change] = []
        for block in sorted(needed, key=lambda block: block.start):
            at = 0 if block.start in imports else place.start if block.indent else len(text.data)
            lines = donor.lines_at(block, margin_of(text, place) if block.indent else b"")
            changes.append((at, at, lines if block.start in imports else renamed(lines)))
        return renamed(piece), changes


def phrases_in(line: Sequence[Token]) -> Iterator[tuple[bytes, Sequence[Token]]]:
    """What may be a whole expression or type, with the token that leads to it."""
    for index, lead in enumerate(line):
        if (lead.kind in ("symbol", "open") and lead.text != b".") or index == 0:
            depth, end = 0, index + 1
            for token in line[end:]:
                depth += (token.kind == "open") - (token.kind == "close")
                is_last_colon = token.text == b":" and token is line[-1]
                if depth < 0 or is_last_colon or (not depth and token.text in (b",", b"=", b";")):
                    break
                end += 1
            if end > index + 1 and depth <= 0 and (index or line[1].kind not in ("symbol", "open")):
                yield lead.text, line[index + 1 : end]


def _defined(text: Text, block: Block, is_import: bool) -> bytes | None:
    if is_import:
        return block.header[-1].text
    # `return x` begins with two words as well, but x is then mentioned earlier.
    name = block.defines
    is_new = not block.indent or any(token.text in (b"=", b":") for token in block.header[2:3])
    return name if is_new else None


def _parameters(block: Block) -> set[bytes]:
    return {name.text for name, after in pairwise(block.header[:-1]) if after.text == b":"}


def margin_of(text: Text, block: Block) -> bytes:
    return text.data[block.start : block.start + block.indent]
