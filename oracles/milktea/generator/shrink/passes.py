"""The order of the passes, boldest first.

An edit may change what the program means: each result is repaired and run again.
"""

from __future__ import annotations

from phasediff_oracles.milktea.generator.shrink.code import (
    drop_declarations,
    drop_items,
    drop_statements,
    inline_calls,
    inline_variables,
    isolate_expressions,
    move_into_main,
    plain_layout,
    simplify_expressions,
    unwrap_blocks,
)
from phasediff_oracles.milktea.generator.shrink.details import drop_members, plain_forms, simplify_types

PASSES = (
    plain_layout,
    drop_statements,
    move_into_main,
    unwrap_blocks,
    drop_declarations,
    drop_items,
    isolate_expressions,
    inline_calls,
    inline_variables,
    simplify_expressions,
    drop_members,
    simplify_types,
    plain_forms,
)
