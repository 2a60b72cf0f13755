"""Every source of programs behind one interface: (seed, enabled features) -> Sample."""

from __future__ import annotations

import os
import random
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.config.language import Language
from phasediff.config.sample import Generator, Sample
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError, unknown
from phasediff.fuzz.mutation import Mutator
from phasediff.running.command import fill, project_values, resolve
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process
from phasediff.text import excerpt
from phasediff.trial.recipes import derive, rebuild
from phasediff.trial.settings import read_fuzz_settings

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from phasediff.fuzz.grammar import Programs

# Valid programs reach every phase and have a known answer, so they get most of the turns.
_WEIGHTS = {"valid": 7, "command": 7, "grammar": 7}
_SEEDS = 2**32


def weight(source: str) -> int:
    return _WEIGHTS.get(source, 1)


class Sources:
    """`names` picks among valid, the profile's derivations, mutation, command and grammar."""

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
        self.allowed = allowed_features(
            config.language,
            (config.reference, config.candidate),
            hazards=hazards or self._settings.hazards,
            without=self._settings.without,
            asked=features,
        )
        self.names = _choose(config, tuple(names) or self._settings.sources)
        # Read now, so that a pickled copy works where the corpus is not to be had.
        self._mutator = Mutator(config) if "mutation" in self.names else None
        if "grammar" in self.names:
            self._grammar_file = config.project / self._settings.grammar
            self._grammar_text = _read_grammar(self._grammar_file)
            self._grammar()  # a mistake in it is an error now, and not one for each program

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
            return run_generator(self._config, self._settings.command, seed)
        if source == "grammar":
            return self._from_grammar(self._grammar().seeded(seed))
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
            if source == "grammar":
                return self._grammar().map(self._from_grammar)
            if self._generator is None or source in ("mutation", "command"):
                return seeds.map(lambda seed: self.sample(seed, source=source))
            valid = self._generator.strategy(self.allowed)
            if source == "valid":
                return valid
            return strategies.builds(self._derive, strategies.just(source), valid, seeds)

        if len(self.names) == 1:
            return of(self.names[0])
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

    def _grammar(self) -> Programs:
        from phasediff.fuzz.grammar import load_grammar

        return load_grammar(self._grammar_file, self._grammar_text)

    def _from_grammar(self, program: str) -> Sample:
        name = generated_name(self._config)
        return Sample({name: program.encode()}, name, "grammar")


def generating_sources(config: Config) -> list[str]:
    """Those in use that need no corpus. There may be none."""
    names = read_fuzz_settings(config).sources or [name for name, lack in _lacks(config).items() if not lack]
    return [name for name in names if name != "mutation"]


def _lacks(config: Config) -> dict[str, str | None]:
    """Every source, with the reason for which it cannot be used."""
    settings, language = read_fuzz_settings(config), config.language
    no_generator = None if language.generator() else "the language's profile has no generator"
    return {
        **dict.fromkeys(("valid", *language.derivations()), no_generator),
        "mutation": None if config.corpus else "there is no `corpus` to mutate",
        "command": None if settings.command else "there is no `command` under [fuzz]",
        "grammar": None if settings.grammar else "there is no `grammar` under [fuzz]",
    }


def _choose(config: Config, wanted: tuple[str, ...]) -> tuple[str, ...]:
    lacks = _lacks(config)
    for name in wanted:
        if name not in lacks:
            raise PhasediffError(unknown("source", name, lacks))
        if lacks[name]:
            raise PhasediffError(f"cannot use the source {name!r}: {lacks[name]}")
    names = tuple(dict.fromkeys(wanted)) or tuple(name for name, lack in lacks.items() if not lack)
    if not names:
        raise PhasediffError(f"no source of programs: {'; '.join(map(str, dict.fromkeys(lacks.values())))}")
    return names


def _read_grammar(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise PhasediffError(f"fuzz.grammar: cannot read {file}: {reason}") from None


def generated_name(config: Config) -> str:
    return f"generated{config.suffix}"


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


def run_generator(config: Config, command: tuple[str, ...], seed: int) -> Sample:
    """An outside generator, such as Csmith, writes to {out} or, if it names none, to its standard output."""
    name = generated_name(config)
    with scratch_directory() as scratch:
        out = scratch / name
        values = {**project_values(config), "seed": str(seed % 2**32), "out": str(out)}
        words = fill(resolve(command, config.project, config, os.environ), values, ())
        finished = run_process(words, cwd=scratch, limits=config.limits)
        if finished.timed_out or finished.exit_code != 0:
            ending = "timed out" if finished.timed_out else f"exited with status {finished.exit_code}"
            raise PhasediffError(
                f"fuzz.command: `{shlex.join(words)}` {ending}\n{excerpt(finished.stderr)}".strip()
            )
        writes_file = any("{out}" in word for word in command)
        text = finished.stdout if not writes_file else out.read_bytes() if out.is_file() else b""
    if not text.strip():
        raise PhasediffError(f"fuzz.command: `{shlex.join(words)}` wrote no program")
    return Sample({name: text}, name, "command")
