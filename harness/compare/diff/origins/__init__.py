"""Finds the line of the program that a place in an output comes from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from phasediff.compare.diff.collect import Collector

Position = tuple[bytes, int]  # a file, if it is known, and a line


class Origin(NamedTuple):
    line: int | None  # in the program
    note: str = ""


NOWHERE = Origin(None)
USED = "it is used at this line"
MOST_SEARCHED = 200_000_000  # bytes, for all the uses that are sought in one output


def first_known(origins: Iterable[Origin]) -> Origin:
    """The first with a line or, failing that, with a note."""
    best = NOWHERE
    for origin in origins:
        if origin.line:
            return origin
        best = best if best.note else origin
    return best


def origin_of(positions: Iterable[Position], collector: Collector) -> Origin:
    """The first position that is in the program. If the very first is in another file, the note says so."""
    note = ""
    for file, line in positions:
        if line and collector.is_program(os.fsdecode(file)):
            return Origin(line, note)
        if line and not note:
            note = f"at {os.fsdecode(file)}:{line}"
            if not collector.source:  # two saved dumps, whose program may be any file
                return Origin(line, note)
    return Origin(None, note)


def unescaped_path(written: bytes) -> bytes:
    """As C and assembly quote it."""
    return re.sub(rb"\\([0-3][0-7]{2})|\\(.)", lambda found: found[2] or bytes([int(found[1], 8)]), written)
