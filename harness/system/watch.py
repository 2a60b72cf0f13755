"""Answers about many files, cheap enough to ask for before every call.

An answer is reused only while Linux reports no change in the directories behind it. Elsewhere, and every few
seconds on Linux too, since network file systems report nothing, it is worked out again.
"""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from phasediff.system.digests import DIRECTORY, digest, file_digest, walk

T = TypeVar("T")
_RESCAN_SECONDS = 3.0
# From <sys/inotify.h>: modify, attrib, close_write, moved_from, moved_to, create, delete, and of itself.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800


class _Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: dict[object, tuple[float, Any]] = {}
        self._library = ctypes.CDLL(None) if sys.platform == "linux" else None
        self._events = self._library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if self._library else -1

    def answer(self, key: object, places: Iterable[str], work_out: Callable[[], T]) -> T:
        with self._lock:
            with suppress(BlockingIOError):
                while self._events >= 0 and os.read(self._events, 1 << 16):
                    self._known.clear()
            if time.monotonic() >= self._known.get(key, (0.0,))[0]:
                # The watch comes before the reading, so that no edit falls between them.
                is_watched = self._events >= 0 and all(map(self._watch, places))
                self._known[key] = (time.monotonic() + _RESCAN_SECONDS * is_watched, work_out())
            found: T = self._known[key][1]
            return found

    def _watch(self, place: str) -> bool:
        assert self._library
        return bool(self._library.inotify_add_watch(self._events, os.fsencode(place), _CHANGES) >= 0)


@cache
def _watcher(process: int) -> _Watcher:
    """One for each process: a child that read its parent's queue would hide changes from it."""
    return _Watcher()


def watched(key: object, places: Iterable[str], work_out: Callable[[], T]) -> T:
    """`places` is iterated only when the answer is worked out."""
    return _watcher(os.getpid()).answer(key, places, work_out)


def content_digest(path: str | Path) -> str:
    """Of a file or a whole directory. It does not depend on where that is."""
    found = file_digest(path)
    if found != DIRECTORY:
        return found
    top, status = os.fspath(path), os.stat(path)
    return watched(
        (top, status.st_dev, status.st_ino),
        (name for name, is_plain_file in walk([top]) if not is_plain_file),
        lambda: digest([(name[len(top) :], file_digest(name)) for name, _ in walk([top])]),
    )
