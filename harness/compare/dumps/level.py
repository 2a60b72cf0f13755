"""Reads one level of a list with sexpdata, which could not take a whole dump's depth or size."""

from __future__ import annotations

from functools import lru_cache
from threading import get_ident
from typing import Any

import sexpdata

# sexpdata takes these for comments, quotation and vectors. In a dump they are part of an atom.
_NOT_SYNTAX = bytes.maketrans(b";'[]", b"____")


class _Verbatim(sexpdata.Parser):  # type: ignore[misc]
    """Keeps atoms as written, so that `nil` is not `()`, `007` is not `7` and `a` is not `"a"`."""

    def read(self, written: bytes, masked: bytes) -> list[Any]:
        self.written = written
        self.string = masked.translate(_NOT_SYNTAX).decode("latin-1")
        items: list[Any] = self.parse()
        return items

    def atom(self, token: str) -> str:
        return token

    def parse_atom(self, start: int) -> tuple[int, bytes]:
        end, _ = super().parse_atom(start)
        return end, self.written[start:end]

    def parse_str(self, start: int) -> tuple[int, bytes]:
        end, _ = super().parse_str(start)
        return end, self.written[start:end]


@lru_cache(maxsize=64)
def _parser(thread: int) -> _Verbatim:
    """Making a parser costs more than reading a node, so each thread keeps one."""
    return _Verbatim("")


@lru_cache(maxsize=2048)
def read_level(written: bytes, masked: bytes) -> tuple[bytes | None, ...]:
    """The items of a list whose inner lists have been emptied: each atom's bytes, and None for a list."""
    return tuple(item or None for item in _parser(get_ident()).read(written, masked))
