"""Digests of files and directories, by content."""

from __future__ import annotations

import glob
import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

ABSENT, DIRECTORY = "absent", "directory"
_IGNORED = frozenset({".git", ".hg", "__pycache__", ".phasediff", ".pytest_cache", ".hypothesis"})
_REMEMBERED_FILES = 20_000
_SECOND = 10**9
_TICK = _SECOND // 80

_remembered: dict[str, tuple[tuple[int, ...], str]] = {}


def digest(*parts: object) -> str:
    """Of strings, numbers and tuples or lists of them."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def tick(time_ns: int) -> int:
    """How far a file's time can lag the clock, so that a second edit would leave it the same."""
    return _TICK if time_ns % _SECOND else 2 * _SECOND


def settle() -> None:
    """Wait until what was just written can be told from what is written next."""
    time.sleep(_TICK / _SECOND)


def file_digest(path: str | Path, status: os.stat_result | None = None) -> str:
    """A file is read again when its change time moves, which no tool can set back."""
    name = os.fspath(path)
    if not (status or os.access(name, os.F_OK)):  # most paths are absent, and an exception is slow
        return ABSENT
    try:
        status = status or os.stat(name)
        if not stat.S_ISREG(status.st_mode):
            return DIRECTORY if stat.S_ISDIR(status.st_mode) else "special"
        signature = (status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino, status.st_dev)
        known = _remembered.get(name)
        if known and known[0] == signature:
            return known[1]
        has_settled = time.time_ns() > status.st_ctime_ns + tick(status.st_ctime_ns)
        with open(name, "rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:
        return "unreadable"
    except (OSError, ValueError):
        return ABSENT
    if has_settled:
        if len(_remembered) >= _REMEMBERED_FILES:
            _remembered.clear()
        _remembered[name] = (signature, found)
    return found


def walk(paths: Iterable[str | Path]) -> Iterator[tuple[str, bool]]:
    """The paths and everything below them in a fixed order, each with whether it is a plain file below one.

    Links are followed, to each directory once.
    """
    seen: set[str] = set()
    pending = [(name, False) for name in sorted(set(map(str, paths)), reverse=True)]
    while pending:
        name, is_plain_file = pending.pop()
        yield name, is_plain_file
        if not is_plain_file and os.path.isdir(name) and (real := os.path.realpath(name)) not in seen:
            seen.add(real)
            try:
                with os.scandir(name) as entries:
                    below = [
                        (entry.path, entry.is_file(follow_symlinks=False))
                        for entry in entries
                        if entry.name not in _IGNORED
                    ]
            except OSError:
                continue
            pending += sorted(below, reverse=True)


def tree_digests(paths: Iterable[str | Path]) -> list[tuple[str, str]]:
    """Each of the paths, and everything below those that are directories, with its digest."""
    return [(name, file_digest(name)) for name, _ in walk(paths)]


def expand(patterns: Iterable[str], base: Path) -> list[Path]:
    """Declared files, directories and globs as paths. A plain name stays even if nothing is there."""
    paths = []
    for pattern in map(os.path.expanduser, patterns):
        is_glob = any(mark in pattern for mark in "*?[") and not (base / pattern).exists()
        names = sorted(glob.glob(pattern, root_dir=base, recursive=True)) if is_glob else [pattern]
        paths += [Path(os.path.normpath(base / name)) for name in names]
    return paths
