"""Milk Tea programs for your own `@given` tests. They need no phasediff configuration."""

from __future__ import annotations

from collections.abc import Iterable

from hypothesis.strategies import SearchStrategy

from phasediff.config.sample import Sample
from phasediff_oracles.milktea.generator import GENERATOR


def programs(
    features: Iterable[str] | None = None, hazards: bool | Iterable[str] = False
) -> SearchStrategy[Sample]:
    """Valid programs, each using a random subset of these features (by default, all) and hazards.

    A Sample has `.source`, `.write(directory)`, `.features`, and its output in `.expected.stdout`.
    """
    if isinstance(hazards, bool):
        hazards = GENERATOR.hazards if hazards else ()
    return GENERATOR.strategy(_names(GENERATOR.features if features is None else features) | _names(hazards))


def _names(given: Iterable[str]) -> frozenset[str]:
    return frozenset([given] if isinstance(given, str) else given)
