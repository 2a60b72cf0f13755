"""Reads what a compiler said as diagnostics."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from phasediff.compare.diff.lines import split_lines
from phasediff.compare.diff.titles import generalise
from phasediff.config.language import Language
from phasediff.config.runtimes import CARET, DIAGNOSTIC_GROUPS, EXCERPT

BARE = "bare message"
_LONGEST_RECORD = 10_000


class Diagnostic(NamedTuple):
    """A line that the language's pattern does not match is a bare message."""

    text: bytes
    severity: str = ""
    code: str = ""
    path: str = ""
    line: str = ""
    column: str = ""
    message: str = ""

    @property
    def label(self) -> str:
        return f"{self.severity}[{self.code}]" if self.code else self.severity or BARE

    @property
    def general(self) -> str:
        return f"{self.label}: {generalise(self.message)}"

    @property
    def number(self) -> int | None:
        return int(self.line) or None if self.line.isdecimal() and len(self.line) < 10 else None

    @property
    def is_coded_error(self) -> bool:
        return self.severity == "error" and bool(self.code and self.line)

    @property
    def is_note(self) -> bool:
        return self.severity == "note" or self.text.startswith((b"note: ", b"help: "))

    def is_in(self, file: str) -> bool:
        """Whether its path spells this file: whole or from any directory. `file` may start with a label."""
        if self.path in ("", "-", "<stdin>"):
            return True
        ours = posixpath.normpath(self.path.removeprefix("file://").replace("\\", "/"))
        ours = re.sub(r"^(\.\./?|<scratch>/)+", "", ours)
        if ours.startswith("/"):  # by way of a link, if it has no label
            return ours.endswith(re.sub(r"^<\w+>", "", file))
        return f"/{file}".endswith(f"/{ours}")


def read_diagnostics(output: bytes, language: Language) -> list[Diagnostic]:
    lines = split_lines(output)
    texts = [line.decode(errors="surrogateescape") for line in lines]
    records, taken = [], -1
    for at, text in enumerate(texts):
        if at == taken or not text.strip():
            continue
        below = "".join(texts[at + 1 : at + 2])[:_LONGEST_RECORD]
        if len(text) <= _LONGEST_RECORD and (found := language.match_diagnostic(text, below)):
            taken = at + ("\n" in found[0])
            groups = (found.groupdict().get(name) or "" for name in DIAGNOSTIC_GROUPS)
            records.append(Diagnostic(b"\n".join(lines[at : taken + 1]), *groups))
        else:
            records.append(Diagnostic(lines[at], message=text))
    return records


def with_details(records: list[Diagnostic]) -> list[list[Diagnostic]]:
    """Each diagnostic, followed by its excerpt and its notes."""
    blocks: list[list[Diagnostic]] = []
    for record, below in zip(records, [*records[1:], Diagnostic(b"")], strict=False):
        has_caret = re.match(CARET, record.message) or re.match(CARET, below.message)
        is_quoted = not record.line and (re.match(EXCERPT, record.message) or has_caret)
        if blocks and (record.is_note or is_quoted):
            blocks[-1].append(record)
        else:
            blocks.append([record])
    return blocks


def in_order(output: bytes, language: Language) -> bytes:
    """The diagnostics sorted, with every repeat."""
    blocks = with_details(read_diagnostics(output, language))
    blocks.sort(key=lambda block: (block[0].path, block[0].number or 0, block[0].message, block))
    return b"".join(record.text + b"\n" for block in blocks for record in block)
