"""An outside generator, such as Csmith, as a source of programs."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from pathlib import Path

from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.fuzz.sample import Sample
from phasediff.running.process import run_process
from phasediff.text import excerpt


def run_generator(config: Config, command: tuple[str, ...], seed: int) -> Sample:
    """The program is what the command writes to {out} or, if it names none, to its standard output."""
    suffix = config.language.suffix or next((Path(pattern).suffix for pattern in config.corpus), "")
    name = f"generated{suffix}"
    with tempfile.TemporaryDirectory(prefix="phasediff-generator-") as scratch:
        out = Path(scratch, name)
        values = {
            "{seed}": seed % 2**32,
            "{out}": out,
            "{project}": config.project,
            "{python}": sys.executable,
        }
        words = [_filled(config, word, values) for word in command]
        try:
            finished = run_process(words, cwd=Path(scratch), env=dict(os.environ), limits=config.limits)
        except OSError as error:
            raise PhasediffError(f"fuzz.command: cannot start {words[0]}: {error.strerror}") from None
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


def _filled(config: Config, word: str, values: dict[str, object]) -> str:
    """The command runs in a scratch directory, so a file of the project needs its full path."""
    if (config.project / word).is_file():
        return str(config.project / word)
    for placeholder, value in values.items():
        word = word.replace(placeholder, str(value))
    return word
