"""A program as a list of passages, each a seed and the parts of that seed's program that are kept.

This is the form that Hypothesis draws. The builder's own choices would shrink badly, since each depends on
all before it: delete a variable, and every later pick of one means another. Passages share nothing, and a
part has the same number whatever else is kept, so either can be deleted and the rest means what it did.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from phasediff_oracles.milktea.generator.build.program import EMPTY, build
from phasediff_oracles.milktea.generator.choices import Choices
from phasediff_oracles.milktea.generator.features import FEATURES
from phasediff_oracles.milktea.generator.repair import Valid, repaired
from phasediff_oracles.milktea.generator.shrink.cuts import Cut, possible_cuts, without
from phasediff_oracles.milktea.generator.tree.program import Program

_FEATURE_SHARE = 0.75
_NAMES_PER_PASSAGE = 100_000


class Passage(NamedTuple):
    seed: int
    # Positions in the list of possible cuts. None keeps everything.
    kept: list[int] | None


@lru_cache(maxsize=16)
def whole(seed: int, allowed: frozenset[str], position: int) -> tuple[Valid, list[Cut]]:
    """A passage with nothing cut, and its possible cuts."""
    chance = random.Random(seed)
    enabled = frozenset(name for name in sorted(allowed) if chance.random() < _FEATURE_SHARE)
    valid = build(Choices(chance.randrange), enabled, first_name=_NAMES_PER_PASSAGE * (position + 1))
    return valid, possible_cuts(valid.program)


def assembled(passages: Sequence[Passage], allowed: frozenset[str]) -> Valid | None:
    """None if the cuts leave something that cannot be repaired."""
    if not passages:
        return EMPTY
    wholes = [whole(each.seed, allowed, position) for position, each in enumerate(passages)]
    if len(passages) == 1 and passages[0].kept is None:
        return wholes[0][0]
    programs = (
        valid.program if kept is None else without(valid, set(cuts) - {cuts[at] for at in kept})
        for (valid, cuts), (_, kept) in zip(wholes, passages, strict=True)
    )
    # A cut may not bring in a hazard: that would trade the bug being shrunk for a known one.
    features = (allowed & FEATURES.keys()).union(*(valid.features for valid, _ in wholes))
    values = {part: value for valid, _ in wholes for part, value in valid.values.items()}
    return repaired(_joined(programs), frozenset(features), values)


def _joined(programs: Iterable[Program]) -> Program:
    """One `main` after another. Layout and awkward names are the first's, since two sets could clash."""
    first, *others = programs
    for other in others:
        both = first.but(declarations=(*first.declarations[:-1], *other.declarations))
        first = both.with_main((*first.main_body.statements[:-1], *other.main_body.statements))
    return first
