"""Valid constructs that mtc 0.4.23 gets wrong, and how to recognise each.

The same tests keep a hazard out of programs when it is off, so no builder needs to know of it.
"""

# Importing these registers their hazards.
from phasediff_oracles.milktea.generator.hazards import (  # noqa: F401
    crashes,
    folding,
    invalid_c,
    miscompilations,
    rejections,
)
