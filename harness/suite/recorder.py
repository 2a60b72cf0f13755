"""Runs the reference over the corpus and writes a recording."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from phasediff.compare.reruns import repeats
from phasediff.config.corpus import find_programs, skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running.cache import is_worth_keeping
from phasediff.running.compiler import Compiler
from phasediff.running.portable import portable_key
from phasediff.running.recording import Recording, entry_name


@dataclass(frozen=True)
class Recorded:
    fresh: int  # outcomes recorded now
    total: int  # in the file
    left_out: tuple[str, ...]  # "program::phase: why"
    unobserved: int = 0  # outcomes of which it is not known what they read


def record(
    config: Config,
    file: Path,
    paths: Sequence[Path] = (),
    phases: tuple[str, ...] = (),
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Recorded:
    """With paths or phases, the rest of an existing recording of the same compiler stays."""
    side = replace(config.side("reference"), recording=None)
    if not side.command:
        raise PhasediffError(
            "recording needs the reference: set `command` under [reference], or pass --reference"
        )
    items = [
        (program, phase)
        for program in find_programs(config, paths)
        for phase in config.select(phases)
        if not skip_reason(config, program, phase)
    ]
    if not items:
        raise PhasediffError("nothing to record: every program is skipped")
    left_out, unobserved = [], 0
    with closing(Compiler(config, side, always_observe=True)) as compiler, ThreadPool(jobs) as pool:
        compiler.prepare()
        recording = Recording(config, side, file, compiler.env)  # refuses a file that is no recording
        if not paths and not phases:
            recording.clear()
        elif recording.compiler_change():
            raise PhasediffError(f"{file} is from another version of the reference: record all of it again")
        # The pool's threads are daemons, so Ctrl-C does not wait for a call.
        taken = pool.imap(lambda item: (*item, *_confirmed(compiler, *item)), items)
        for done, (program, phase, outcome, key) in enumerate(taken, 1):
            if key != portable_key(config, side, program, phase):
                outcome = "the program changed while it was recorded"
            if isinstance(outcome, str):
                recording.entries.pop(entry_name(program, phase), None)
                left_out.append(f"{program.name}::{phase.name}: {outcome}")
            else:
                recording.add(program, phase, outcome, inputs := compiler.cache.inputs(outcome))
                unobserved += inputs is None
            if progress:
                progress(done, len(items))
    if recording.compiler_change():
        raise PhasediffError("the reference changed while it was recorded; nothing was written")
    if len(left_out) == len(items):
        raise PhasediffError(f"nothing could be recorded; the first reason is {left_out[0]}")
    recording.save()
    return Recorded(len(items) - len(left_out), len(recording.entries), tuple(left_out), unobserved)


def _confirmed(compiler: Compiler, program: Program, phase: Phase) -> tuple[Outcome | str, str]:
    """An outcome that repeats itself, or why there is none; and the program's key from before the call."""
    config = compiler.config
    key = portable_key(config, compiler.side, program, phase)
    outcome = compiler.run(program, phase)
    if not is_worth_keeping(outcome):
        return f"{outcome.status}: {outcome.detail}", key
    for _ in range(0 if outcome.stored else max(config.reruns, 1)):
        if not repeats(config, phase, outcome, compiler.run(program, phase, fresh=True)):
            compiler.distrust(program, phase, outcome)
            return "the reference disagrees with itself", key
    compiler.keep(program, phase, outcome)
    return outcome, key
