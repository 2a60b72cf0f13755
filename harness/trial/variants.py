"""Turns a profile's other ways to build into phases that a compiler can be called with."""

from __future__ import annotations

import os
import shlex
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path

from phasediff.config.sample import Variant
from phasediff.config.settings import Limits, Phase, Side
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process
from phasediff.text import one_line

# Generated programs free nothing, and a leak is not a miscompilation.
_WITHOUT_LEAK_CHECK = ("env", "ASAN_OPTIONS=detect_leaks=0")


def phase_in_variant(side: Side, phase: Phase, variant: Variant, scratch: Path) -> Phase:
    """It has a name of its own, so that the side's own call for the original does not replace it."""
    call, script = side.call(phase), scratch / f"cc-{variant.name}"
    if variant.cc_flags:
        script.write_text(f'#!/bin/sh\nexec {shlex.join(_c_compiler(side, variant))} "$@"\n')
        script.chmod(0o755)
    call = replace(call, args=(*call.args, *(word.replace("{cc}", str(script)) for word in variant.args)))
    if variant.sanitizes and call.execute:
        call = replace(call, execute=(*_WITHOUT_LEAK_CHECK, *call.execute))
    return replace(phase, name=f"{phase.name}-{variant.name}", call=call)


def is_broken_here(side: Side, variant: Variant) -> bool:
    """Whether even an empty C program fails this way, as it does where a sanitizer's library is missing."""
    return bool(variant.cc_flags) and not _works(_c_compiler(side, variant))


def _c_compiler(side: Side, variant: Variant) -> tuple[str, ...]:
    return (*shlex.split(side.env.get("CC") or os.environ.get("CC") or "cc"), *variant.cc_flags)


@cache
def _works(c_compiler: tuple[str, ...]) -> bool:
    with scratch_directory() as scratch:
        (scratch / "empty.c").write_text("int main(void) { return 0; }\n")
        for words in ((*c_compiler, "empty.c", "-o", "empty"), (*_WITHOUT_LEAK_CHECK, "./empty")):
            finished = run_process(words, cwd=scratch, limits=Limits())
            if not finished.succeeded:
                reason = one_line(finished.stderr)
                warnings.warn(f"builds with `{shlex.join(c_compiler)}` are left out: {reason}", stacklevel=1)
                return False
    return True
