"""Every source of programs behind one interface: (seed, enabled features) -> Sample."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from phasediff.config.sample import Generator, Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError, unknown
from phasediff.fuzz.features import allowed_features
from phasediff.fuzz.mutation import Mutator
from phasediff.trial.recipes import derive, rebuild
from phasediff.trial.settings import read_fuzz_settings

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Valid programs reach every phase and have a known answer, so they get most of the turns.
_WEIGHTS = {"valid": 7, "command": 7}
_SEEDS = 2**32


def weight(source: str) -> int:
    return _WEIGHTS.get(source, 1)


class Sources:
    """`names` picks among valid, the profile's derivations, mutation and command."""

    def __init__(
        self,
        config: Config,
        names: Sequence[str] = (),
        *,
        hazards: bool = False,
        features: Sequence[str] = (),
    ) -> None:
        self._config = config
        self._settings = read_fuzz_settings(config)
        self._derivations = config.language.derivations()
        self.allowed = allowed_features(
            config.language,
            (config.reference, config.candidate),
            hazards=hazards or self._settings.hazards,
            without=self._settings.without,
            asked=features,
        )
        self.names = self._choose(tuple(names) or self._settings.sources)
        # Read now, so that a pickled copy works where the corpus is not to be had.
        self._mutator = Mutator(config) if "mutation" in self.names else None

    @property
    def _generator(self) -> Generator | None:
        return self._config.language.generator()

    def sample(self, seed: int, enabled: frozenset[str] | None = None, source: str | None = None) -> Sample:
        """The same program for the same arguments. What is not given is picked by the seed."""
        source = source or self.pick_source(seed)
        if source == "mutation":
            assert self._mutator
            return self._mutator.sample(seed)
        if source == "command":
            from phasediff.fuzz.outside import run_generator

            return run_generator(self._config, self._settings.command, seed)
        assert self._generator
        enabled = self.pick_features(seed) if enabled is None else enabled & self.allowed
        enabled = enabled.union(*map(self._generator.prerequisites, enabled)) & self.allowed
        # Halved, so that a source with every second turn of the opening still gets consecutive seeds.
        return self._derive(source, self._generator.sample(seed, enabled), seed // 2)

    def opening_source(self, seed: int) -> str | None:
        source = self._config.language.opening_source(seed)
        return source if source in self.names else None

    def pick_source(self, seed: int) -> str:
        weights = [weight(name) for name in self.names]
        return self.opening_source(seed) or random.Random(f"source {seed}").choices(self.names, weights)[0]

    def pick_features(self, seed: int) -> frozenset[str]:
        """A random subset: a feature that is off cannot crowd out the others."""
        chance = random.Random(f"features {seed}")
        share = chance.uniform(0.25, 0.9)
        return frozenset(name for name in sorted(self.allowed) if chance.random() < share)

    def strategy(self) -> SearchStrategy[Sample]:
        """The same mix of sources for Hypothesis."""
        from hypothesis import strategies

        seeds = strategies.integers(0, _SEEDS - 1)

        def of(source: str) -> SearchStrategy[Sample]:
            if self._generator is None or source in ("mutation", "command"):
                return seeds.map(lambda seed: self.sample(seed, source=source))
            valid = self._generator.strategy(self.allowed)
            if source == "valid":
                return valid
            return strategies.builds(self._derive, strategies.just(source), valid, seeds)

        turns = [name for name in self.names for _ in range(weight(name))]
        return strategies.sampled_from(turns).flatmap(of)

    def rebuild(self, recipe: str) -> Sample | None:
        """The sample that a recipe stands for, with its tree; None if this version cannot make it."""
        return rebuild(self._config.language, recipe)

    def _derive(self, source: str, valid: Sample, seed: int) -> Sample:
        """The valid program itself serves where the derivation finds nothing to change in it."""
        if source == "valid":
            return valid
        return derive(self._config.language, source, valid, seed, self.allowed) or valid

    def _choose(self, wanted: tuple[str, ...]) -> tuple[str, ...]:
        no_generator = None if self._generator else "the language's profile has no generator"
        lacks = {
            **dict.fromkeys(("valid", *self._derivations), no_generator),
            "mutation": None if self._config.corpus else "there is no `corpus` to mutate",
            "command": None if self._settings.command else "there is no `command` under [fuzz]",
        }
        for name in wanted:
            if name not in lacks:
                raise PhasediffError(unknown("source", name, lacks))
            if lacks[name]:
                raise PhasediffError(f"cannot use the source {name!r}: {lacks[name]}")
        names = tuple(dict.fromkeys(wanted)) or tuple(name for name, lack in lacks.items() if not lack)
        if not names:
            raise PhasediffError(
                f"no source of programs: {'; '.join(map(str, dict.fromkeys(lacks.values())))}"
            )
        return names
