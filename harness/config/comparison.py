"""How strictly a phase is compared."""

from __future__ import annotations

from dataclasses import dataclass

from phasediff.config.table import Table


@dataclass(frozen=True)
class Comparison:
    mode: str = "exact"

    def describe(self) -> str:
        """The mode and its options, as reports state them."""
        return self.mode


def read_comparison(phase: Table, default: Comparison) -> Comparison:
    """Read `compare` and the keys that go with it from a phase's table."""
    return Comparison(phase.text("compare", default.mode))
