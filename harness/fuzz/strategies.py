"""Hypothesis strategies for your own `@given` tests."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from hypothesis.strategies import SearchStrategy

from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Sample
from phasediff.fuzz.sources import Sources


def programs(
    language: str | None = None,
    *,
    source: str = "valid",
    features: Iterable[str] = (),
    hazards: bool = False,
    config: Path | None = None,
) -> SearchStrategy[Sample]:
    """Programs from one source. Without `features`, those that the project's compilers declare.

    A Sample has `.source` (text), `.files`, `.entry`, `.expected` and `.write(directory)`.
    """
    project = load_config(Flags(config=config, language=language))
    return Sources(project, (source,), hazards=hazards, features=tuple(features)).strategy()
