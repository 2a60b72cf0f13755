"""Small, realistic faults for the self-hosted compiler, applied on demand to a copy of its sources."""

import shutil
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from phasediff.errors import PhasediffError

SOURCES = Path(__file__).resolve().parent.parent / "selfhost"


@dataclass(frozen=True)
class Bug:
    name: str
    phase: str
    """The earliest phase at which it shows."""
    description: str
    file: str
    correct: str
    faulty: str
    miscompiles_itself: bool = False
    """Stage 1 works, but the stage 2 that it builds does not."""


BUGS = {
    name: Bug(name, **fields)
    for name, fields in tomllib.loads(Path(__file__).with_name("bugs.toml").read_text("utf-8")).items()
}


def plant(names: Iterable[str], directory: Path) -> None:
    """Edits the copy of the sources in `directory`, making one if it is absent or empty.

    If any of the bugs cannot be planted, nothing is written.
    """
    if directory.resolve() == SOURCES:
        raise PhasediffError(f"{directory} holds the bundled sources: plant bugs in a copy")
    try:
        has_copy = directory.exists() and any(directory.iterdir())
        edited = _edit(names, directory if has_copy else SOURCES)
        if not has_copy:
            shutil.copytree(SOURCES, directory, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for file, text in edited.items():
            (directory / file).write_text(text, "utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise PhasediffError(f"cannot plant bugs in {directory}: {error}") from error


def _edit(names: Iterable[str], origin: Path) -> dict[str, str]:
    edited: dict[str, str] = {}
    for name in dict.fromkeys(names):
        if name not in BUGS:
            raise PhasediffError(f"no planted bug is called {name!r}; the names are {', '.join(BUGS)}")
        bug = BUGS[name]
        text = edited.get(bug.file) or (origin / bug.file).read_text("utf-8")
        if text.count(bug.correct) != 1:
            raise PhasediffError(
                f"cannot plant {name}: it is in {origin / bug.file} already, or that code has been changed"
            )
        edited[bug.file] = text.replace(bug.correct, bug.faulty)
    return edited
