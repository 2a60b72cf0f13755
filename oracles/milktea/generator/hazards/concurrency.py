"""What mtc refuses, or crashes on, only in an `async` function or on another thread."""

from __future__ import annotations

from phasediff_oracles.milktea.generator.hazards.registry import async_hazard, parallel_hazard
from phasediff_oracles.milktea.generator.tree.control import *
from phasediff_oracles.milktea.generator.tree.reflection import *
from phasediff_oracles.milktea.generator.tree.statements import *
from phasediff_oracles.milktea.generator.tree.matching import *
from phasediff_oracles.milktea.generator.tree.nodes import *


@parallel_hazard("parallel-if", If | IfPresent | IsType)
def _parallel_if(node: Stmt) -> bool:
    """An `if` statement in a parallel loop crashes the checker."""
    return True
