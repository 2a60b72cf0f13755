"""Milk Tea programs for your own `@given` tests. They need no phasediff configuration."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Sample
from phasediff.fuzz import strategies


def programs(
    features: Iterable[str] | None = None, hazards: bool | Iterable[str] = False
) -> SearchStrategy[Sample]:
    """`phasediff.fuzz.strategies.programs` outside any project. Here an empty `features` means none."""
    no_project = load_config(Flags(language="milktea"), Path(Path.cwd().anchor))
    names = () if features is None else [features] if isinstance(features, str) else [*features] or ["-all"]
    return strategies.programs(no_project, features=names, hazards=hazards)
