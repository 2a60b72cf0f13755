"""The digest of a file or a whole directory, cheap enough to ask for before every call.

A directory's digest is reused only while Linux reports no change below it. Elsewhere, and every few
seconds on Linux too, since network file systems report nothing, every file's times are checked again.
"""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from phasediff.cache.digests import DIRECTORY, digest, file_digest, walk

_RESCAN_SECONDS = 3.0
# From <sys/inotify.h>: modify, attrib, close_write, moved_from, moved_to, create, delete, and of itself.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800


class _Directories:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: dict[str, tuple[tuple[int, int], float, str]] = {}
        self._library = ctypes.CDLL(None) if sys.platform == "linux" else None
        self.events: int = self._library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if self._library else -1

    def digest(self, directory: str) -> str:
        status = os.stat(directory)
        identity = (status.st_dev, status.st_ino)
        with self._lock:
            with suppress(BlockingIOError):
                while self.events >= 0 and os.read(self.events, 1 << 16):
                    self._known.clear()
            known = self._known.get(directory)
            if known and known[0] == identity and time.monotonic() < known[1]:
                return known[2]
            found, is_watched = self._scan(directory)
            self._known[directory] = (identity, time.monotonic() + _RESCAN_SECONDS * is_watched, found)
            return found

    def _scan(self, directory: str) -> tuple[str, bool]:
        is_watched = self.events >= 0
        entries = []
        for name, is_plain_file in walk([directory]):
            # The watch comes before the reading, so that no edit falls between them.
            if is_watched and self._library and not is_plain_file:
                is_watched = self._library.inotify_add_watch(self.events, os.fsencode(name), _CHANGES) >= 0
            entries.append((name[len(directory) :], file_digest(name)))
        return digest(entries), is_watched


_directories: _Directories | None = None


def _forget_after_fork() -> None:
    """A child that read the parent's queue would hide changes from it."""
    global _directories
    if _directories and _directories.events >= 0:
        os.close(_directories.events)
    _directories = None


os.register_at_fork(after_in_child=_forget_after_fork)


def content_digest(path: str | Path) -> str:
    """It does not depend on where the file or directory is."""
    global _directories
    found = file_digest(path)
    if found != DIRECTORY:
        return found
    directories = _directories = _directories or _Directories()
    return directories.digest(os.fspath(path))
