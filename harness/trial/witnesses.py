"""Asks a compiler, by the profile's witness programs, which features it lacks and which bugs it has lost."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Verdict
from phasediff.system.digests import digest
from phasediff.system.state import state_directory, write_atomically
from phasediff.trial.bench import Bench
from phasediff.trial.settings import read_fuzz_settings

_STORED = {b"passes\n": True, b"fails\n": False}


class Witnesses:
    """They are put to the reference, or to the candidate if it stands alone. Its answers are cached."""

    def __init__(self, config: Config, phases: Sequence[Phase]) -> None:
        has_reference = bool(config.reference and config.reference.command)
        self.bench = Bench(replace(config, candidate=None) if has_reference else config, phases)
        self.side = self.bench.sides[0]
        self._config = config
        self._programs = config.language.witness_programs()

    def lacking(self, features: Collection[str]) -> frozenset[str]:
        """None, from a compiler that cannot be seen to get a plain program right: it is just broken."""
        asked = [name for name in features if name in self._programs]
        generator = self._config.language.generator()
        if not (asked and generator and self._passes(generator.sample(0, frozenset()))):
            return frozenset()
        return frozenset(name for name in asked if False in map(self._passes, self._programs[name]))

    def lifted(self, hazards: Collection[str], seconds: float, screen: Bench) -> tuple[frozenset[str], int]:
        """Those whose witnesses all pass, and how many are still open after so many seconds.

        Most witnesses fail, and `screen`, which is quicker than real calls, is believed when they do.
        """
        deadline = time.monotonic() + seconds
        answers = {
            name: {self._passes(each, screen, time.monotonic() < deadline) for each in self._programs[name]}
            for name in sorted(self._programs.keys() & hazards)
        }
        still_open = sum(None in found and False not in found for found in answers.values())
        return frozenset(name for name, found in answers.items() if found == {True}), still_open

    def close(self) -> None:
        self.bench.close()

    def _passes(self, sample: Sample, screen: Bench | None = None, may_call: bool = True) -> bool | None:
        name = digest(self._compiler, sorted(sample.files.items()), repr(sample.expected))
        file = state_directory(self._config) / "witnesses" / name
        if self._config.cache:
            with suppress(OSError, KeyError):
                return _STORED[file.read_bytes()]
        if not may_call:
            return None
        # The last phase does the work of all, but an earlier one can have a bug of its own.
        phases = self.bench.phases[::-1]
        steps = [(screen, phases[0])] if screen else []
        for bench, phase in [*steps, *((self.bench, phase) for phase in phases)]:
            trial = bench.attempt(sample, phases=[phase])
            if any(each.is_error or each.result.verdict is Verdict.TIMEOUT for each in trial.failures):
                return None
            if fails := bool(trial.failures or trial.disregarded or trial.unsupported):
                break
        if self._config.cache:
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, b"fails\n" if fails else b"passes\n")
        return not fails

    @cached_property
    def _compiler(self) -> str:
        self.bench.engine.prepare()
        compiler = self.bench.engine.compilers[self.side]
        calls = [(phase.name, repr(compiler.side.call(phase))) for phase in self.bench.phases]
        return digest(compiler.fingerprint(), calls, [str(root) for root in self._config.roots])


def uses_generator(config: Config, sources: Sequence[str]) -> bool:
    named = sources or read_fuzz_settings(config).sources or ["valid"]
    return bool(config.language.generator()) and bool({"valid", *config.language.derivations()} & set(named))


def lacking_features(config: Config, sources: Sequence[str], phases: Sequence[Phase] = ()) -> list[str]:
    """Those whose witnesses the reference fails. One that declares its `features` is taken at its word."""
    reference, generator = config.reference, config.language.generator()
    is_asked = reference and reference.command and reference.features is None
    if not (is_asked and generator and uses_generator(config, sources)):
        return []
    witnesses = Witnesses(config, phases)
    try:
        return sorted(witnesses.lacking(generator.features))
    except PhasediffError:  # whatever needs the compiler will say what is wrong with it
        return []
    finally:
        witnesses.close()


def without_features(config: Config, lacking: Sequence[str]) -> Config:
    """As if the reference had declared that it lacks them."""
    if not (lacking and config.reference):
        return config
    declared = tuple(f"-{name}" for name in lacking)
    return replace(config, reference=replace(config.reference, features=declared))


def left_out(lacking: Sequence[str]) -> str:
    return f"features left out, since the reference fails their witnesses: {', '.join(lacking)}"
