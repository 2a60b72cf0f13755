"""The generator as the harness sees it: samples from seeds, from Hypothesis and from recipes."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, cast

from phasediff.config.sample import Runs, Sample
from phasediff.errors import PhasediffError
from phasediff_oracles.milktea.generator.build.program import build
from phasediff_oracles.milktea.generator.choices import Choices
from phasediff_oracles.milktea.generator.features import FEATURES, prerequisites
from phasediff_oracles.milktea.generator.hazards.registry import HAZARDS
from phasediff_oracles.milktea.generator.passages import Passage, assembled
from phasediff_oracles.milktea.generator.printer import ENTRY, print_program
from phasediff_oracles.milktea.generator.repair import Valid, repaired
from phasediff_oracles.milktea.generator.shrink.edits import Edit, size
from phasediff_oracles.milktea.generator.shrink.passes import PASSES

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_RECIPE_VERSION = 1


class _Recipe(NamedTuple):
    enabled: list[str]
    # A seed, the builder's answers, or what Hypothesis drew.
    choices: int | list[int] | dict[str, list[Passage]]
    # The pass and the position within it of each edit that was applied.
    edits: list[tuple[int, int]]


class MilkTeaGenerator:
    @property
    def features(self) -> frozenset[str]:
        return frozenset(FEATURES)

    @property
    def hazards(self) -> frozenset[str]:
        return frozenset(HAZARDS)

    def prerequisites(self, feature: str) -> frozenset[str]:
        return prerequisites(feature)

    def sample(self, seed: int, enabled: frozenset[str]) -> Sample:
        recipe = _Recipe(self._known(enabled), seed, [])
        return _sample(build(Choices(random.Random(seed).randrange), enabled), recipe)

    def strategy(self, allowed: frozenset[str]) -> SearchStrategy[Sample]:
        from phasediff_oracles.milktea.generator.strategy import Programs

        names = self._known(allowed)
        return Programs(allowed, lambda valid, drawn: _sample(valid, _Recipe(names, {"passages": drawn}, [])))

    def rebuild(self, recipe: str) -> Sample | None:
        try:
            version, *fields = json.loads(recipe)
            parsed = _Recipe(*fields)
            if version != _RECIPE_VERSION or not self.features | self.hazards >= set(parsed.enabled):
                return None
            valid = _built(parsed)
            for number, position in parsed.edits:
                if valid:
                    valid = _edited(valid, next(islice(PASSES[number](valid), position, None)), parsed)
        except (ValueError, TypeError, LookupError, StopIteration):
            return None
        return _sample(valid, parsed) if valid else None

    def _known(self, names: frozenset[str]) -> list[str]:
        if unknown := sorted(names - self.features - self.hazards):
            known = ", ".join(sorted(self.features | self.hazards))
            raise PhasediffError(
                f"the Milk Tea generator has no feature or hazard {unknown[0]!r}; it has: {known}"
            )
        return sorted(names)


def _built(recipe: _Recipe) -> Valid | None:
    if isinstance(recipe.choices, dict):
        return assembled([Passage(*each) for each in recipe.choices["passages"]], frozenset(recipe.enabled))
    if isinstance(recipe.choices, int):
        choices = Choices(random.Random(recipe.choices).randrange)
    else:
        answers = iter(recipe.choices)
        choices = Choices(lambda limit: next(answers, 0) % limit)
    return build(choices, frozenset(recipe.enabled))


def _edited(valid: Valid, edit: Edit, recipe: _Recipe) -> Valid | None:
    # An edit may not bring in a hazard: that would trade the bug being reduced for a known one.
    allowed = frozenset(name for name in recipe.enabled if name in FEATURES) | valid.features
    return repaired(edit(), allowed, valid.values)


def _sample(valid: Valid, recipe: _Recipe) -> Sample:
    sample = Sample(
        files=print_program(valid.program),
        entry=ENTRY,
        origin="generator",
        expected=Runs(valid.output),
        features=valid.features,
        recipe=json.dumps([_RECIPE_VERSION, *recipe], separators=(",", ":")),
    )
    return replace(sample, smaller=partial(_smaller, valid, recipe, sample.source))


def tree_of(sample: Sample) -> Valid | None:
    """None unless the sample is this generator's own."""
    is_own = isinstance(sample.smaller, partial) and sample.smaller.func is _smaller
    return cast("partial[object]", sample.smaller).args[0] if is_own else None


def _smaller(valid: Valid, recipe: _Recipe, text: str) -> Iterator[Sample]:
    limit, seen = size(valid, text), {text}
    for step, edit in _edits(valid, tuple(recipe.edits[-1]) if recipe.edits else (0, 0)):
        if edited := _edited(valid, edit, recipe):
            sample = _sample(edited, recipe._replace(edits=[*recipe.edits, step]))
            if sample.source not in seen and size(edited, sample.source) < limit:
                seen.add(sample.source)
                yield sample


def _edits(valid: Valid, resume: tuple[int, ...]) -> Iterator[tuple[tuple[int, int], Edit]]:
    """Every edit, starting where the last one succeeded: those before it have only just failed."""
    postponed = []
    for number, find_edits in enumerate(PASSES):
        for position, edit in enumerate(find_edits(valid)):
            if (number, position) >= resume:
                yield (number, position), edit
            else:
                postponed.append(((number, position), edit))
    yield from postponed
