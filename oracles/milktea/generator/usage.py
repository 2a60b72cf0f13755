"""Which features and hazards a part of a program uses."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import hazard
from phasediff_oracles.milktea.generator.tree.parts import Part
from phasediff_oracles.milktea.generator.tree.types import Type

_NEVER_ALLOWED = "ill-formed"


def uses(part: Part) -> frozenset[str]:
    """Those that show in the tree itself. The checker and the evaluator report the rest."""
    found: frozenset[str] | None = part.__dict__.get("uses")
    if found is None:
        own = {part.feature, *part.marks(), *hazard.found_in(part)}
        if isinstance(part, Type) and not part.is_well_formed:
            own.add(_NEVER_ALLOWED)
        found = part.__dict__["uses"] = frozenset(own - {""}).union(*map(uses, part.children))
    return found
