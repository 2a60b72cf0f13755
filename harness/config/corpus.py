"""Finds the programs to compare, and names them."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from phasediff.config.load import absolute
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Program

GROWN = "GROWN.txt"  # marks a directory that `phasediff grow` wrote
MODULES, FINDINGS = "modules_", "findings"  # begin the names of what lies in it besides programs
_GROWN_NAME = re.compile(r".*_[0-9a-f]{6,20}")


def find_programs(config: Config, paths: Sequence[Path] = ()) -> list[Program]:
    """The corpus or, given paths, those files and the programs in those directories. Never none."""
    if not paths:
        if not config.corpus:
            raise PhasediffError("no programs: set `corpus` in phasediff.toml, or name files to compare")
        if not (corpus := corpus_files(config, strict=True)):
            raise PhasediffError("no programs: `exclude` leaves nothing of the corpus")
        return programs_at(config, corpus)
    index = CorpusIndex(config)
    files: set[Path] = set()
    for path in (absolute(Path.cwd(), path) for path in paths):
        if not path.exists():
            raise PhasediffError(f"{path}: no such file or directory")
        if path.is_dir():
            found = index.under(path) or _without_excluded(config, index.sources_under(path))
        else:
            found = {index.spelling(path)}
        if not found:
            raise PhasediffError(f"no programs in {path}")
        files |= found
    index.check_if_whole(files)
    return programs_at(config, files)


class CorpusIndex:
    """Tells which programs a path means. The ledger and the gates know each by the corpus's spelling."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.files = corpus_files(config)
        self._real: Callable[[Path], Path] = cache(lambda path: Path(os.path.realpath(path)))

    def spelling(self, file: Path) -> Path:
        if file in self.files:
            return file
        place = self._place(file)
        if known := self._spellings.get(place) or self._spellings.get(self._real(file)):
            return known
        project = self._config.project
        if not file.is_relative_to(project) and place.is_relative_to(self._real(project)):
            return project / place.relative_to(self._real(project))
        return file

    def holds_project(self, directory: Path) -> bool:
        return self._is_under(self._config.project, directory)

    def under(self, directory: Path) -> set[Path]:
        """The corpus's programs that lie in the directory, or that links in it lead to."""
        if self.holds_project(directory):
            return self.files
        inside = {file for file in self.files if self._is_under(file, directory)}
        return inside | (self.sources_under(directory) & self.files)

    def sources_under(self, directory: Path) -> set[Path]:
        return set(map(self.spelling, sources_under(self._config, directory)))

    def check_if_whole(self, files: set[Path]) -> None:
        """To name all that is left of the corpus must not hide a pattern that no longer matches."""
        if self.files and self.files <= files:
            corpus_files(self._config, strict=True)

    @cached_property
    def _spellings(self) -> dict[Path, Path]:
        files = sorted(self.files)
        return {self._real(file): file for file in files} | {self._place(file): file for file in files}

    def _place(self, file: Path) -> Path:
        """Two links to one file are two programs, so the last part of the path is kept."""
        return self._real(file.parent) / file.name

    def _is_under(self, path: Path, directory: Path) -> bool:
        return any(self._real(way).is_relative_to(self._real(directory)) for way in (path, *path.parents))


def corpus_files(config: Config, strict: bool = False) -> set[Path]:
    """When strict, a pattern that matches nothing is an error: its programs would go untested unnoticed."""
    files: set[Path] = set()
    for pattern in config.corpus:
        found = _matching(config, pattern)
        if strict and not found:
            raise PhasediffError(f"no programs match the corpus pattern {pattern!r} in {config.project}")
        files |= found
    return _without_excluded(config, files)


def programs_at(config: Config, files: Iterable[Path]) -> list[Program]:
    return sorted((program_at(config, file) for file in files), key=lambda program: program.name)


def program_at(config: Config, path: Path) -> Program:
    """Named from the project, so that a ledger holds on any machine, unless it lies outside."""
    path = absolute(Path.cwd(), path)
    name = os.path.relpath(path, config.project)
    if name.startswith("../") and not any(pattern.startswith("../") for pattern in config.corpus):
        name = str(path)
    return Program(path, name, (path.parent,) if (path.parent / GROWN).exists() else ())


def module_path(config: Config, path: Path) -> str:
    """The file's path below the longest root that holds it, which keeps a copy's module name."""
    roots = [root for root in config.roots if path.is_relative_to(root)]
    return str(path.relative_to(max(roots, key=lambda root: len(root.parts), default=path.parent)))


def as_typed(program: Program) -> str:
    """The program's path as an argument in the working directory."""
    relative = os.path.relpath(program.path)
    if relative.startswith("../"):
        return str(program.path)
    return f"./{relative}" if relative.startswith("-") else relative


def skip_reason(config: Config, program: Program, phase: Phase) -> str | None:
    for skip in config.skips:
        if (not skip.phases or phase.name in skip.phases) and _is_matched(program.name, skip.files):
            return skip.reason
    if (phase.format == "run" or phase.call.execute) and not _may_run(program):
        return f"grown programs are not built or run; see {GROWN}"
    return config.language.skip_reason(program, phase)


def _may_run(program: Program) -> bool:
    """A user's own program beside grown ones is run like any other."""
    marker = program.path.parent / GROWN
    if not _GROWN_NAME.fullmatch(program.path.stem) or not marker.exists():
        return True
    return b"run" in map(bytes.strip, marker.read_bytes().splitlines())


def _is_aside(file: Path) -> bool:
    """Whether it lies in a grown corpus, and is no program of it."""
    return any(
        (part.startswith(MODULES) or part in (FINDINGS, GROWN)) and Path(*file.parts[:depth], GROWN).exists()
        for depth, part in enumerate(file.parts)
    )


def sources_under(config: Config, directory: Path) -> set[Path]:
    suffixes = {config.language.suffix} - {""} or {Path(pattern).suffix for pattern in config.corpus}
    patterns = [f"**/*{suffix}" for suffix in suffixes or {""}]
    files = (file for pattern in patterns for file in _glob(directory, pattern) if file.is_file())
    return {file for file in files if _is_aside(directory) or not _is_aside(file)}


def _matching(config: Config, pattern: str) -> set[Path]:
    literal = absolute(config.project, pattern)
    files: set[Path] = set()
    for path in [literal] if literal.exists() else _glob(config.project, pattern):
        if not path.is_dir():
            files |= {path} if path == literal or not _is_aside(path) else set()
        elif path == literal or pattern.endswith("/"):
            files |= sources_under(config, path)
    return files


def _glob(directory: Path, pattern: str) -> list[Path]:
    # Unlike Path.glob, this takes absolute patterns and passes over hidden directories.
    names = glob.glob(str(Path(pattern).expanduser()), root_dir=directory, recursive=True)  # noqa: PTH207
    return [absolute(directory, name) for name in names]


def _without_excluded(config: Config, files: set[Path]) -> set[Path]:
    if not config.exclude:
        return files
    return {file for file in files if not _is_matched(program_at(config, file).name, config.exclude)}


def _is_matched(name: str, patterns: tuple[str, ...]) -> bool:
    return any(_compiled(pattern).fullmatch(name) for pattern in patterns)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A glob that also matches everything below a directory it names."""
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", os.path.normpath(pattern))
    return re.compile(
        "".join(wildcards.get(part) or re.escape(part) for part in parts) + "(?:/.*)?", re.DOTALL
    )
