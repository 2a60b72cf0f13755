"""Packs a directory that a call wrote into one dump, to be cached, recorded and compared like any other."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

# Each entry is a line that starts with this byte, and then its content. Text stays text, for normalisation.
_ENTRY = b"\x1e"
_OPENING = _ENTRY + b"phasediff directory 1\n"
_HEADING = re.compile(rb"\n\x1e(\w+) (\S*)\n")
_OWN_LINE = re.compile(rb"((?:\A|\n)\x1e\w.*\n)")  # the opening, or a heading


class Entry(NamedTuple):
    kind: str  # file, directory, link or special
    content: bytes  # a link's is its target


def read_output(out: Path, limit: int) -> bytes | None:
    """A file's bytes, or a packed directory; None past the limit. Links in it are never followed."""
    if out.is_file():
        data = out.read_bytes() if out.stat().st_size <= limit else None
        # No file may pass for a directory.
        return _OPENING + _packed("file", "", data) if data and is_packed(data) else data
    packed = bytearray()
    for path in _paths(out):
        if path.is_symlink():
            target = os.fsencode(path.readlink())
            kind, content = "link", target.replace(os.fsencode(out), b"{out}")
        elif not path.is_file():
            kind, content = "directory" if path.is_dir() else "special", b""
        elif len(packed) + path.stat().st_size > limit:
            return None
        else:
            kind, content = "file", path.read_bytes()
        packed += _packed(kind, str(path.relative_to(out)), content)
        if len(packed) > limit:
            return None
    return _OPENING + packed if packed else b""


def is_packed(dump: bytes) -> bool:
    return dump.startswith(_OPENING)


def is_blank(dump: bytes) -> bool:
    """A directory is, if its files are."""
    contents = [entry.content for entry in unpacked(dump).values()] if is_packed(dump) else [dump]
    return all(not content or content.isspace() for content in contents)


def unpacked(dump: bytes) -> dict[bytes, Entry]:
    """By path."""
    pieces = _HEADING.split(dump)
    return {
        unquote_to_bytes(name): Entry(kind.decode(), content.replace(_ENTRY + b"-", _ENTRY))
        for kind, name, content in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    }


def with_contents(dump: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """The dump with each file's content changed, and every name as it was."""
    pieces = _OWN_LINE.split(dump) if is_packed(dump) else [dump]
    pieces[::2] = [piece and change(piece) for piece in pieces[::2]]
    return b"".join(pieces)


def _paths(top: Path) -> Iterator[Path]:
    pending = sorted(top.iterdir(), reverse=True)
    while pending:
        yield (path := pending.pop())
        if path.is_dir() and not path.is_symlink():
            pending += sorted(path.iterdir(), reverse=True)


def _packed(kind: str, name: str, content: bytes) -> bytes:
    heading = f"{kind} {quote(os.fsencode(name))}\n".encode()
    return b"\n" + _ENTRY + heading + content.replace(_ENTRY, _ENTRY + b"-")
