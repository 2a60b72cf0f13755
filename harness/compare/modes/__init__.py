"""Comparisons that are looser than bytes, for ports that cannot be identical yet."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import replace

from phasediff.compare.diff.directory import explain_directories
from phasediff.compare.diff.marks import Rewrite
from phasediff.compare.dumps.read import TREE_FORMATS
from phasediff.compare.idle import idle_comparisons
from phasediff.compare.modes.outputs import Outputs
from phasediff.config.language import Language
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Explanation, Recompile
from phasediff.running.directory import is_packed

__all__ = ["Outputs", "check_mode", "compare_loosely"]

# Each built-in mode's module, which is imported only when used, and the formats that it can compare.
_MODES = {
    "structural": ("equivalence", TREE_FORMATS),
    "shape": ("shape", TREE_FORMATS),
    "summary": ("summary", TREE_FORMATS),
    "validator": ("validator", (*TREE_FORMATS, "text", "c", "run")),
    "round-trip": ("round_trip", (*TREE_FORMATS, "text", "c")),
}


def compare_loosely(
    phase: Phase,
    reference: bytes,
    candidate: bytes,
    *,
    source: bytes,
    language: Language,
    config: Config,
    recompile: Recompile,
    file: str = "",
    anonymous: Rewrite = bytes,
    idle_keys: list[str] | None = None,
) -> Explanation | None:
    """None if the outputs pass. Raises PhasediffError if the mode can say nothing about them.

    It adds to `idle_keys` those of the mode's options that match nothing.
    """
    outputs = Outputs(reference, candidate, source, phase, config, language, recompile, file, anonymous)
    compare = _comparison(phase, config)

    def each(ours: bytes, theirs: bytes) -> Explanation | None:
        pair = replace(outputs, reference=ours, candidate=theirs)
        if damage := pair.damage():
            return damage
        if idle_keys is not None and phase.comparison.mode == "structural":
            idle_keys.extend(idle_comparisons(phase, pair.trees))
        return compare(pair)

    if phase.format != "run" and (is_packed(reference) or is_packed(candidate)):
        return explain_directories(reference, candidate, each, outputs.collector())
    return each(reference, candidate)


def check_mode(phase: Phase, config: Config) -> None:
    """Raises PhasediffError for a mode that is unknown, or that cannot work in this phase."""
    if phase.comparison.mode != "exact":
        _comparison(phase, config)
    if phase.comparison.mode == "validator":
        from phasediff.compare.modes.validator import validator_command

        validator_command(phase, config)


def _comparison(phase: Phase, config: Config) -> Callable[[Outputs], Explanation | None]:
    mode = phase.comparison.mode
    if mode not in _MODES:
        from phasediff.compare.modes.custom import find_custom

        return find_custom(phase, config)
    module, formats = _MODES[mode]
    if phase.format not in formats:
        raise PhasediffError(
            f"phases.{phase.name}.compare: {mode} mode cannot compare the format {phase.format!r}; "
            f"it takes {', '.join(formats)}"
        )
    compare: Callable[[Outputs], Explanation | None] = importlib.import_module(f"{__name__}.{module}").compare
    return compare
