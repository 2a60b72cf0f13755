"""Measures the work of a build from scratch, so that a stage built with less can be refused.

No build tool or cache has objects for sources that nobody has seen. So the build is rehearsed in a copy
whose sources end in new blank lines. The stages themselves cannot be built so: the lines may show in them.
"""

from __future__ import annotations

import os
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from phasediff.bootstrap.recipe import Words, mentions
from phasediff.bootstrap.workshop import Build, Workshop
from phasediff.config.relocate import moved_text
from phasediff.config.settings import Side
from phasediff.system.janitor import scratch_directory
from phasediff.system.mirror import mirror, mirrored
from phasediff.text import counted, one_line


@dataclass(frozen=True)
class Work:
    calls: tuple[Words, ...] = ()  # of the compiler, by a build tool
    files: Counter[Path] = field(default_factory=Counter)  # how many are written under each directory
    is_complete: bool = False

    def with_calls(self, calls: tuple[Words, ...]) -> Work:
        return replace(self, calls=max(self.calls, calls, key=_size))

    def skipped_by(self, build: Build) -> str | None:
        if _size(build.calls) < _size(self.calls):
            missed = next(iter(Counter(self.calls) - Counter(build.calls)))
            return f"it left out calls of the compiler, such as `{one_line(' '.join(missed), 200)}`"
        for directory, count in self.files.items():
            written = len(list(islice(_written(directory, build.started), count)))
            if written < count:
                return f"it wrote {counted(written, 'file')} under {directory}, not {count:,}"
        return None


def rehearse(workshop: Workshop, side: Side, words: Words) -> Work:
    """Without the home directory and the files named after a source, if the build can spare them."""
    bare = _rehearse(workshop, side, words, is_bare=True)
    return (
        bare if bare.is_complete else _rehearse(workshop, side, words, is_bare=False).with_calls(bare.calls)
    )


def _rehearse(workshop: Workshop, side: Side, words: Words, is_bare: bool) -> Work:
    config, recipe = workshop.config, workshop.recipe
    source = recipe.source.resolve()
    copied = {source if source.is_dir() else source.parent}
    if mentions(words, "compiler"):
        copied.add(config.project)
    copied.update(
        root for root in recipe.roots if root not in config.roots or root.is_relative_to(config.project)
    )
    with scratch_directory() as scratch:
        root, home = scratch.resolve() / "root", scratch.resolve() / "home"
        mirror(root, copied)
        home.mkdir()
        files = {file for place in copied for file in _files(mirrored(root, place))}
        within = mirrored(root, source)
        suffixes = {source.suffix, config.language.suffix or source.suffix}
        sources = {file for file in files if file.suffix in suffixes or file.is_relative_to(within)}
        stems = {file.stem for file in sources}
        for file in files - sources if is_bare else ():
            if file.name.partition(".")[0] in stems and file.suffix:
                file.unlink()

        project = mirrored(root, config.project)
        understudy = Workshop(
            replace(config, project=project),
            replace(
                recipe,
                source=within,
                roots=tuple(mirrored(root, place) for place in recipe.roots),
                directory=scratch,
            ),
        )
        understudy.stage0 = workshop.stage0
        side = replace(side, env={**side.env, "HOME": str(home)}) if is_bare else side
        words = tuple(moved_text(word, config.project, project) for word in words)

        def attempt() -> Work:
            for file in sources:
                _renew(file)
            build = understudy.compile(side, words, recipe.timeout)
            written = Counter(
                next(filter(Path.is_dir, (real / file.relative_to(twin)).parents))
                for twin, real in ((root, Path("/")), (home, Path.home()))
                for file in _written(twin, build.started)
            )
            calls = tuple(tuple(word.replace(str(root), "") for word in call) for call in build.calls)
            return Work(calls, written, build.succeeded)

        first = attempt()
        # What is written only once, such as a C library's object, does not come from the sources.
        return attempt().with_calls(first.calls) if first.files and first.is_complete else first


def _renew(source: Path) -> None:
    ending = "".join(secrets.choice(("\n", " \n")) for _ in range(48))
    source.chmod(source.stat().st_mode | 0o200)
    with source.open("a") as file:
        file.write(f"\n{ending}")


def _size(calls: tuple[Words, ...]) -> int:
    """Arguments count too, since a tool may pass all the changed files in one call."""
    return sum(1 + len(call) for call in calls)


def _files(directory: Path) -> Iterator[Path]:
    paths = (Path(parent, name) for parent, _, names in os.walk(directory) for name in names)
    return (path for path in paths if not path.is_symlink())


def _written(directory: Path, since: int) -> Iterator[Path]:
    return (file for file in _files(directory) if _changed(file) >= since)


def _changed(file: Path) -> int:
    try:
        return file.stat().st_ctime_ns
    except OSError:
        return 0
