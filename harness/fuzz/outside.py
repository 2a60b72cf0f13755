"""An outside generator, such as Csmith, as a source of programs."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.running.command import fill, project_values, resolve
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process
from phasediff.text import excerpt


def run_generator(config: Config, command: tuple[str, ...], seed: int) -> Sample:
    """The program is what the command writes to {out} or, if it names none, to its standard output."""
    suffix = config.language.suffix or next((Path(pattern).suffix for pattern in config.corpus), "")
    name = f"generated{suffix}"
    with scratch_directory() as scratch:
        out = scratch / name
        values = {**project_values(config), "seed": str(seed % 2**32), "out": str(out)}
        words = fill(resolve(command, config.project, config, os.environ), values, ())
        finished = run_process(words, cwd=scratch, limits=config.limits)
        if finished.timed_out or finished.exit_code != 0:
            ending = "timed out" if finished.timed_out else f"exited with status {finished.exit_code}"
            raise PhasediffError(
                f"fuzz.command: `{shlex.join(words)}` {ending}\n{excerpt(finished.stderr)}".strip()
            )
        writes_file = any("{out}" in word for word in command)
        text = finished.stdout if not writes_file else out.read_bytes() if out.is_file() else b""
    if not text.strip():
        raise PhasediffError(f"fuzz.command: `{shlex.join(words)}` wrote no program")
    return Sample({name: text}, name, "command")
