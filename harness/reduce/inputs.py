"""Turns the files that a person names into a Sample, so that the compilers only ever see copies."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from phasediff.config.corpus import module_path, program_at
from phasediff.config.program_flags import flags_file
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.trial.recipes import has_recipe, recover

LARGEST_MB = 2


@dataclass(frozen=True)
class Input:
    sample: Sample
    surroundings: tuple[str, ...] = ()  # files of the sample that are there only to be found
    note: str = ""


def read_input(config: Config, file: Path, others: Sequence[Path] = (), text: bytes | None = None) -> Input:
    """`text` stands in for the content of `file`. All the paths are absolute."""
    note = ""
    if text is None:
        text = _read(file)
        if not others and (generated := recover(config, text)):
            return Input(generated)
        if has_recipe(config.language, text):
            note = "its recipe no longer gives this text, so it is reduced as plain text"
    base, package = _package(config, file)
    package += filter(Path.is_file, [flags_file(file)])
    for other in others:
        if not other.is_relative_to(base):
            raise PhasediffError(f"--with {other}: not below {base}, where the program's modules are")
    files = {str(path.relative_to(base)): _read(path) for path in (*package, *others) if path != file}
    entry = str(file.relative_to(base))
    surroundings = tuple(str(path.relative_to(base)) for path in package if path not in (file, *others))
    return Input(Sample({entry: text, **files}, entry, "file"), surroundings, note)


def _package(config: Config, file: Path) -> tuple[Path, list[Path]]:
    """The directory to copy from, and what to copy: under a manifest, imports resolve by place alone."""
    needed = config.language.program_files(program_at(config, file), config.phases[-1], config.roots) or ()
    present = sorted({path for path in needed if path.is_file()})
    for path in reversed(present):
        if path.suffix != file.suffix and path.parent in file.parents:
            return path.parent, [each for each in present if each.is_relative_to(path.parent)]
    return file.parents[module_path(config, file).count(os.sep)], []


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise PhasediffError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise PhasediffError(f"{path} is over {LARGEST_MB} MB, the most that can be reduced")
    return path.read_bytes()
