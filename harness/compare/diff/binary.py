"""Explains bytecode and object files: by their bytes, or through a disassembler."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256

from phasediff.compare.diff.collect import single
from phasediff.compare.diff.marks import Rewrite, mark
from phasediff.errors import PhasediffError
from phasediff.model import Difference, Explanation
from phasediff.text import first_mismatch, one_line

Disassembler = Callable[[bytes], bytes]  # raises PhasediffError

TITLE = "the binary output differs"
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\udc80-\udcff]")  # control bytes, and invalid UTF-8
_SAMPLE = 8_000
_SHOWN = 16


def is_binary(reference: bytes, source: bytes) -> bool:
    """A dump of text may quote a few such bytes of its program."""
    sample = reference[:_SAMPLE].decode(errors="surrogateescape")
    found = _NOT_TEXT.findall(sample)
    is_quoted = all(each.encode(errors="surrogateescape") in source for each in set(found))
    return 50 * len(found) > len(sample) and not is_quoted


def explain_binary(
    reference: bytes,
    candidate: bytes,
    disassemble: Disassembler | None,
    explain_text: Callable[[bytes, bytes], Explanation],
    anonymous: Rewrite,
) -> Explanation:
    """A listing may leave things out, so the ledger holds the bytes in any case."""
    held = mark(*(sha256(anonymous(data)).digest() for data in (reference, candidate)))
    note = f"{len(reference):,} bytes against {len(candidate):,}"
    if disassemble:
        try:
            listings = disassemble(reference), disassemble(candidate)
        except PhasediffError as error:
            note += f"; {error}"
        else:
            if listings[0] != listings[1]:
                found = explain_text(*listings)
                return replace(found, marks=dict.fromkeys(found.titles, (held,)))
            note += "; the disassembler shows no difference"
    offset = first_mismatch(reference, candidate)
    ours, theirs = (data[offset : offset + _SHOWN].hex(" ") or "(the end)" for data in (reference, candidate))
    return single(Difference("bytes", f"byte {offset}", ours, theirs, TITLE, note=one_line(note, 400)), held)
