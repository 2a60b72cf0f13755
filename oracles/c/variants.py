"""Builds with other flags for the C compiler, for any language that compiles through C."""

from __future__ import annotations

import os
import shlex
import warnings
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.config.sample import BuildVariant
from phasediff.config.settings import Call, Limits, Side
from phasediff.text import one_line

if TYPE_CHECKING:
    from phasediff.system.process import Finished

SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# Generated programs free nothing, and a leak is not a miscompilation.
WITHOUT_LEAK_CHECK = ("env", "ASAN_OPTIONS=detect_leaks=0")


@dataclass(frozen=True)
class CVariant(BuildVariant):
    """In `args`, "{cc}" is the C compiler with `cc_flags` applied."""

    cc_flags: tuple[str, ...] = ()

    @property
    def sanitizes(self) -> bool:
        return any(flag.startswith("-fsanitize=") for flag in self.cc_flags)

    def call(self, ordinary: Call, side: Side, scratch: Path) -> Call:
        script = scratch / f"cc-{self.name}"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(self._c_compiler(side))} "$@"\n')
        script.chmod(0o755)
        args = (word.replace("{cc}", str(script)) for word in self.args)
        call = replace(ordinary, args=(*ordinary.args, *args))
        if self.sanitizes and call.execute:
            return replace(call, execute=(*WITHOUT_LEAK_CHECK, *call.execute))
        return call

    def works_here(self, side: Side) -> bool:
        """Where a sanitizer's library is missing, even an empty C program fails."""
        return not self.cc_flags or _builds_an_empty_program(self._c_compiler(side))

    def _c_compiler(self, side: Side) -> tuple[str, ...]:
        return (*shlex.split(side.env.get("CC") or os.environ.get("CC") or "cc"), *self.cc_flags)


@cache
def _builds_an_empty_program(c_compiler: tuple[str, ...]) -> bool:
    finished = build_and_run(c_compiler, "int main(void) { return 0; }\n")
    if not finished.succeeded:
        reason = one_line(finished.stderr)
        warnings.warn(f"builds with `{shlex.join(c_compiler)}` are left out: {reason}", stacklevel=1)
    return finished.succeeded


def build_and_run(command: tuple[str, ...], program: str, directory: Path | None = None) -> Finished:
    """How the program ran, or how its build failed."""
    # Here, because every pytest start-up loads the profiles.
    from phasediff.system.janitor import scratch_directory
    from phasediff.system.process import run_process

    with scratch_directory() as scratch:
        source, built = scratch / "probe.c", str(scratch / "probe")
        source.write_text(program)
        run = partial(run_process, cwd=directory or scratch, limits=Limits())
        build = run((*command, str(source), "-o", built))
        return run((*WITHOUT_LEAK_CHECK, built)) if build.succeeded else build
