"""Programs made by changing and splicing those of the project's corpus, in any language."""

from __future__ import annotations

import random

from phasediff.config.corpus import find_programs, module_path
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.reduce.syntax import Change, Text, Token, apply

LARGEST_SEED = 64 * 1024
MOST_SEEDS = 2000
_BOUNDARIES = [b"%d" % (2**bits + step) for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0)]


class Mutator:
    def __init__(self, config: Config) -> None:
        self._line_comment = config.language.line_comment
        paths = [program.path for program in find_programs(config)]
        paths = [path for path in paths if path.is_file() and 0 < path.stat().st_size <= LARGEST_SEED]
        if not paths:
            raise PhasediffError(
                f"nothing to mutate: no program of the corpus has 1 to {LARGEST_SEED:,} bytes"
            )
        paths = sorted(paths, key=lambda path: path.stat().st_size)[:MOST_SEEDS]
        self._seeds = [(module_path(config, path), path.read_bytes()) for path in paths]

    def sample(self, seed: int) -> Sample:
        chance = random.Random(f"mutation {seed}")
        name, original = chance.choice(self._seeds)
        donor = Text(chance.choice(self._seeds)[1], self._line_comment)
        data, wanted = original, chance.choice((1, 1, 1, 2, 3))
        for _ in range(20):
            try:
                change = chance.choice(_MUTATIONS)(chance, Text(data, self._line_comment), donor)
            except IndexError:  # the program has no part of that kind to choose
                continue
            changed = apply(data, [change])
            if changed != data and changed.strip():  # an empty program leaves nothing to compare
                data, wanted = changed, wanted - 1
            if wanted <= 0 and data != original:
                break
        return Sample({name: data}, name, "mutation", safe_to_run=False)


def _replace_token(chance: random.Random, text: Text, donor: Text) -> Change:
    """With another of its kind, which often leaves the program valid."""
    token = _any_token(chance, text)
    others = [other.text for other in chance.choice((text, text, donor)).tokens if other.kind == token.kind]
    return token.start, token.end, chance.choice(_BOUNDARIES if token.kind == "number" else others or [b""])


def _drop_or_double_token(chance: random.Random, text: Text, donor: Text) -> Change:
    token = _any_token(chance, text)
    return token.start, token.end, chance.choice((b"", token.text + b" " + token.text))


def _splice_group(chance: random.Random, text: Text, donor: Text) -> Change:
    donor = chance.choice((text, donor))
    first, last = (text.tokens[index] for index in chance.choice(text.groups()))
    opening, closing = (donor.tokens[index] for index in chance.choice(donor.groups()))
    return first.end, last.start, donor.data[opening.end : closing.start]


def _splice_block(chance: random.Random, text: Text, donor: Text) -> Change:
    """A block of either program goes before one of this program, or in its place."""
    donor = chance.choice((text, donor))
    place = chance.choice(list(text.all_blocks()))
    # Declarations belong at the top, and statements below it.
    alike = [block for block in donor.all_blocks() if bool(block.indent) == bool(place.indent)]
    lines = donor.lines_at(chance.choice(alike), text.data[place.start : place.start + place.indent])
    return place.start, chance.choice((place.start, place.end)), lines


def _drop_block(chance: random.Random, text: Text, donor: Text) -> Change:
    block = chance.choice(list(text.all_blocks()))
    return block.start, block.end, b""


def _any_token(chance: random.Random, text: Text) -> Token:
    return chance.choice([token for token in text.tokens if token.kind not in ("newline", "comment")])


# Each takes the program and another to borrow from.
_MUTATIONS = (
    *[_replace_token] * 3,
    *[_splice_block] * 2,
    _splice_group,
    _drop_block,
    _drop_or_double_token,
)
