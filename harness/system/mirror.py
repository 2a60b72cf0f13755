"""A stand-in for the whole file system, in which a few directories are private and the rest is links."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

# Large, and no build writes there.
_NEVER_COPIED = frozenset({".git", ".venv", "node_modules"})
# Its build stamps are about the real directory.
_STATE = ".phasediff"


def mirrored(root: Path, path: Path) -> Path:
    return root / path.resolve().relative_to("/")


def mirror(root: Path, copied: Collection[Path], kept: Collection[Path] = ()) -> None:
    """Copy directories to their own paths under `root`, so that `..` and links lead where they did.

    The caller fills the places of `kept`. Whatever else an earlier call left under `root` goes.
    """
    copies, holes = {path.resolve() for path in copied}, {path.resolve() for path in kept}
    above = {parent for path in copies | holes for parent in path.parents}

    def fill(directory: Path, is_copy: bool) -> None:
        twin = mirrored(root, directory)
        twin.mkdir(parents=True, exist_ok=True)
        needed = {path.name for path in copies | holes | above if path.parent == directory != path}
        for old in twin.iterdir():
            if old.is_symlink() or not old.is_dir():
                old.unlink()
            elif old.name not in needed:
                shutil.rmtree(old)
        names = set(needed)
        with suppress(PermissionError):
            names.update(entry.name for entry in directory.iterdir())
        for entry in {directory / name for name in names - {_STATE}} - holes - {root.resolve()}:
            with suppress(FileNotFoundError, PermissionError):
                place(entry, twin / entry.name, is_copy and entry.name not in _NEVER_COPIED)

    def place(entry: Path, twin: Path, is_copy: bool) -> None:
        if entry.is_symlink():
            twin.symlink_to(root / os.path.realpath(entry).lstrip("/"))
        elif entry in above or entry in copies or (is_copy and entry.is_dir()):
            fill(entry, is_copy or entry in copies)
        elif is_copy and entry.is_file():
            shutil.copy2(entry, twin)
        else:
            twin.symlink_to(entry)

    fill(Path("/"), False)
