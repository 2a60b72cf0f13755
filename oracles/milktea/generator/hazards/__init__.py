"""Valid constructs that mtc 0.4.23 gets wrong, and how to recognise each.

Most have a test here, on a part of the tree or on a value computed while compiling. The checker, the
evaluator and the choice of names report the others, which registry.py lists. A hazard that is off stays out
of programs: what has it is refused or repaired, and a few builders avoid it from the start.
"""

# Importing these registers their hazards.
from phasediff_oracles.milktea.generator.hazards import (  # noqa: F401
    concurrency,
    crashes,
    folding,
    invalid_c,
    miscompilations,
    older,
    rejections,
)
