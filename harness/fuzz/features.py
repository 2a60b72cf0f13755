"""Which of a generator's features a project's compilers support."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from phasediff.config.language import Language
from phasediff.config.sample import Generator
from phasediff.config.settings import Side
from phasediff.errors import PhasediffError, unknown


def expand(language: Language, generator: Generator, names: Sequence[str], where: str) -> frozenset[str]:
    """The features and hazards that these names stand for. A leading '-' takes away."""
    everything = generator.features | generator.hazards
    meanings = {name: frozenset({name}) for name in everything} | {
        "all": everything,
        **language.feature_sets(),
    }
    found = everything if names and names[0].startswith("-") else frozenset()
    for word in names:
        name = word.removeprefix("-")
        if name not in meanings:
            raise PhasediffError(f"{where}: {unknown('feature', name, sorted(meanings))}")
        found = found | meanings[name] if name == word else found - meanings[name]
    return found


def allowed_features(
    language: Language,
    sides: Iterable[Side | None],
    *,
    hazards: bool,
    without: Sequence[str] = (),
    asked: Sequence[str] = (),
) -> frozenset[str]:
    """What every side declares, narrowed to what is `asked`. Hazards are on only when asked for."""
    generator = language.generator()
    if generator is None:
        return frozenset()
    allowed = generator.features | (generator.hazards if hazards else generator.hazards & set(asked))
    lists = [(f"{side.name}.features", side.features) for side in sides if side and side.features is not None]
    for where, names in [*lists, *([("features", asked)] if asked else [])]:
        listed = expand(language, generator, names, where)
        # A list that names no hazard says nothing against any.
        allowed &= listed if listed & generator.hazards else listed | generator.hazards
    return allowed - expand(language, generator, without, "fuzz.without")
