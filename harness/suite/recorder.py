"""Runs the reference over the corpus and writes a recording."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from phasediff.compare.engine import repeats
from phasediff.config.corpus import find_programs, skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running import recording
from phasediff.running.cache import is_worth_keeping
from phasediff.running.compiler import Compiler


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
    # Reading it first also keeps a file that is no recording from being overwritten.
    entries, recorded_from = recording.read_entries(file) if file.exists() else ({}, None)

    left_out, unobserved = [], []
    with closing(Compiler(config, side, always_observe=True)) as compiler:
        compiler.prepare()
        identity = recording.compiler_digest(config, side, compiler.env)
        if not paths and not phases:
            entries = {}
        files = recording.compiler_files(entries)
        if entries and (recorded_from != identity or recording.changed_file(compiler.places, files)):
            raise PhasediffError(f"{file} is from another version of the reference: record all of it again")

        def take(item: tuple[Program, Phase]) -> bytes | str:
            before = recording.portable_key(config, side, *item)
            outcome = _confirmed(config, compiler, *item)
            if isinstance(outcome, str):
                return outcome
            if before != recording.portable_key(config, side, *item):
                return "the program changed while it was recorded"
            inputs = compiler.cache.inputs(outcome)
            if inputs is None:
                unobserved.append(item)
            seen = recording.Seen.of(config, compiler.places, item[0], inputs)
            files.update({} if side.build else seen.compiler)  # two builds need not give the same bytes
            return recording.entry(config, side, *item, outcome, seen)

        # Its threads are daemons, so Ctrl-C does not wait for a call.
        with ThreadPool(jobs) as pool:
            for done, ((program, phase), taken) in enumerate(
                zip(items, pool.imap(take, items), strict=True), 1
            ):
                name = recording.entry_name(program, phase)
                if isinstance(taken, bytes):
                    entries[name] = taken
                else:
                    entries.pop(name, None)
                    left_out.append(f"{program.name}::{phase.name}: {taken}")
                if progress:
                    progress(done, len(items))
        if identity != recording.compiler_digest(config, side, compiler.env):
            raise PhasediffError("the reference changed while it was recorded; nothing was written")
    if len(left_out) == len(items):
        raise PhasediffError(f"nothing could be recorded; the first reason is {left_out[0]}")
    recording.write_recording(file, entries, identity, files)
    total = sum("/" in name for name in entries)
    return Recorded(len(items) - len(left_out), total, tuple(left_out), len(unobserved))


def _confirmed(config: Config, compiler: Compiler, program: Program, phase: Phase) -> Outcome | str:
    """An outcome that repeats itself, or why there is none."""
    outcome = compiler.run(program, phase)
    if outcome.stored:
        return outcome
    if not is_worth_keeping(outcome):
        return f"{outcome.status}: {outcome.detail}"
    for _ in range(max(config.reruns, 1)):
        if not repeats(config, phase, outcome, compiler.run(program, phase, fresh=True)):
            return "the reference disagrees with itself"
    compiler.keep(program, phase, outcome)
    return outcome
