"""Hypothesis strategies for your own `@given` tests."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.fuzz.sources import Sources


def programs(
    language: str | Config | None = None,
    *,
    source: str = "valid",
    features: Iterable[str] = (),
    hazards: bool | Iterable[str] = False,
    config: Path | None = None,
) -> SearchStrategy[Sample]:
    """Programs from one source, for a language's name or a loaded configuration.

    Each uses some of the features that the project's compilers declare, narrowed to `features` if given.
    `hazards` turns on all of them, or those named.
    A Sample has `.source` (text), `.files`, `.entry`, `.expected` and `.write(directory)`.
    """
    if not isinstance(language, Config):
        language = load_config(Flags(config=config, language=language))
    asked = _names(features)
    if not isinstance(hazards, bool):
        asked = (*(asked or ["all"]), *_names(hazards))
    return Sources(language, (source,), hazards=hazards is True, features=asked).strategy()


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
