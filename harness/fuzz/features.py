"""Which of a generator's features a project's compilers support."""

from __future__ import annotations

from collections.abc import Iterable

from phasediff.config.settings import Side
from phasediff.errors import PhasediffError, unknown
from phasediff.fuzz.sample import Generator
from phasediff.language import Language


def expand(language: Language, generator: Generator, names: Iterable[str], where: str) -> frozenset[str]:
    """The features and hazards that these names stand for. A leading '-' takes away."""
    everything = generator.features | generator.hazards
    meanings = {name: frozenset({name}) for name in everything} | {
        "all": everything,
        **language.feature_sets(),
    }
    found: frozenset[str] = frozenset()
    for word in names:
        name = word.removeprefix("-")
        if name not in meanings:
            raise PhasediffError(f"{where}: {unknown('feature', name, sorted(meanings))}")
        found = found | meanings[name] if name == word else found - meanings[name]
    return found


def allowed_features(
    language: Language, sides: Iterable[Side | None], *, hazards: bool, without: Iterable[str] = ()
) -> frozenset[str]:
    """What every side declares, without the hazards unless they are asked for."""
    generator = language.generator()
    if generator is None:
        return frozenset()
    allowed = generator.features | generator.hazards
    for side in sides:
        if side and side.features is not None:
            # A hazard only loosens a rule within features that are on, so it needs no declaring.
            declared = expand(language, generator, side.features, f"{side.name}.features")
            allowed &= declared | generator.hazards
    if not hazards:
        allowed -= generator.hazards
    return allowed - expand(language, generator, without, "fuzz.without")
