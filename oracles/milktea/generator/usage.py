"""Which features and hazards a part of a program uses."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards import detectors
from phasediff_oracles.milktea.generator.tree.parts import Part


def uses(part: Part) -> frozenset[str]:
    """Those that show in the tree itself. The checker and the evaluator report the rest."""
    found: frozenset[str] | None = part.__dict__.get("uses")
    if found is None:
        own = {part.feature, *part.marks(), *(name for name, seen in detectors(type(part)) if seen(part))}
        found = part.__dict__["uses"] = frozenset(own - {""}).union(*map(uses, part.children))
    return found
