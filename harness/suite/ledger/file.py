"""The ledger's text: a line for each phase, cause and program, sorted in that order.

Sorting by cause keeps the lines that one fix removes together, so two fixes seldom conflict.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from phasediff.compare.diff import allowance
from phasediff.errors import PhasediffError
from phasediff.model import Gap
from phasediff.text import one_line

VERSION = 2
HEADER = (
    f"# phasediff ledger, version {VERSION}",
    "# Known gaps, written by `phasediff accept`, which keeps your reasons and comments. Each line is:",
    '# PHASE CAUSE PROGRAM "TITLE" differences=COUNT:MARKS [reference-at-fault] [reason="TEXT"] [# comment]',
)
_LEGEND_OF_VERSION_1 = HEADER[2].replace(" differences=COUNT:MARKS", "")

_VERSION = re.compile(r"# phasediff ledger, version (\S+)")
_CONFLICT = re.compile(r"(<{7}|={7}|>{7}|\|{7})( |$)")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_BARE = r'[^\s"#\\]+'
_ENTRY = re.compile(
    rf"(?P<phase>[\w-]+)\s+(?P<id>[0-9a-f]{{6}})\s+(?P<file>{_QUOTED}|{_BARE})\s+(?P<title>{_QUOTED})"
    rf"(?:\s+differences=(?P<marks>{allowance.PATTERN})|\s+(?P<blame>reference-at-fault)"
    rf"|\s+reason=(?P<reason>{_QUOTED})){{0,3}}\s*(?P<comment>#.*)?"
)


class GapKey(NamedTuple):
    phase: str
    cause: str
    file: str


@dataclass(frozen=True)
class GapEntry:
    gap: Gap
    above: tuple[str, ...] = ()  # the comment lines before it, and the blank lines among them
    comment: str = ""  # at the end of its line


@dataclass(frozen=True)
class Document:
    entries: dict[GapKey, GapEntry]
    header: tuple[str, ...] = HEADER
    footer: tuple[str, ...] = ()
    newline: str = "\n"


def parse(text: str, origin: str) -> Document:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    _check_version(lines, origin)
    entries: dict[GapKey, GapEntry] = {}
    header = None
    comments: list[str] = []
    for number, line in enumerate(lines, 1):
        if header is None and not line.startswith("#") and (line or any(map(_VERSION.match, comments))):
            header, comments = comments, []
        if not line or line.startswith("#"):
            comments += [line] if line or comments else []
            continue
        key, entry = _read_entry(line, f"{origin}:{number}")
        entry = replace(entry, above=tuple(comments))
        entries[key] = _combine(entries[key], entry) if key in entries else entry
        comments = []
    if header is None:
        header, comments = comments, []
    if not any(map(_VERSION.match, header)):
        header, comments = list(HEADER), header + comments
    return Document(entries, tuple(header), tuple(comments), "\r\n" if "\r\n" in text else "\n")


def upgraded(document: Document) -> Document:
    header = [HEADER[0] if _VERSION.match(line) else line for line in document.header]
    header = [HEADER[2] if line == _LEGEND_OF_VERSION_1 else line for line in header]
    # A merge of both versions leaves two headers.
    kept = [line for at, line in enumerate(header) if line not in HEADER or line not in header[:at]]
    return replace(document, header=tuple(kept))


def render(document: Document) -> str:
    lines = list(document.header)
    previous = None
    for key, entry in sorted(document.entries.items()):
        if (key.phase, key.cause) != previous:
            lines.append("")
        previous = (key.phase, key.cause)
        lines += [*entry.above, _write_entry(key, entry)]
    text = "\n".join([*lines, "", *document.footer]).rstrip("\n") + "\n"
    return text.replace("\n", document.newline)


def _check_version(lines: list[str], origin: str) -> None:
    for number, line in enumerate(lines, 1):
        if _CONFLICT.match(line):
            raise PhasediffError(
                f"{origin}:{number}: a merge conflict is unresolved; delete the markers, keeping "
                "the lines of both sides, and run `phasediff accept`"
            )
    version = next((found[1] for found in map(_VERSION.match, lines) if found), None)
    if version is None and any(line and not line.startswith("#") for line in lines):
        raise PhasediffError(f"{origin} is damaged, or is not a ledger: it lacks the line {HEADER[0]!r}")
    if version not in (None, "1", str(VERSION)):
        found = one_line(version or "")
        raise PhasediffError(
            f"{origin} is a ledger of version {found}; this phasediff reads versions 1 and {VERSION}"
        )


def _read_entry(line: str, origin: str) -> tuple[GapKey, GapEntry]:
    found = _ENTRY.fullmatch(line)
    if not found:
        raise PhasediffError(f"{origin}: expected {HEADER[2][2:]}, but found: {one_line(line)}")
    try:
        file, title, reason = (_unquote(found[part] or "") for part in ("file", "title", "reason"))
    except json.JSONDecodeError as error:
        raise PhasediffError(f"{origin}: quoted text is written as in JSON: {error.msg}") from None
    gap = Gap(found["id"], title, reason, bool(found["blame"]), found["marks"] or "")
    return GapKey(found["phase"], gap.id, file), GapEntry(gap, comment=found["comment"] or "")


def _write_entry(key: GapKey, entry: GapEntry) -> str:
    is_plain = key.file.isprintable() and re.fullmatch(_BARE, key.file)
    words = [key.phase, key.cause, key.file if is_plain else _quote(key.file), _quote(entry.gap.title)]
    if entry.gap.marks:
        words.append(f"differences={entry.gap.marks}")
    if entry.gap.reference_at_fault:
        words.append("reference-at-fault")
    if entry.gap.reason:
        words.append(f"reason={_quote(entry.gap.reason)}")
    return " ".join([*words, entry.comment]).rstrip()


def _combine(first: GapEntry, second: GapEntry) -> GapEntry:
    """A merge can leave a line twice; what people wrote on either is kept, and what both allow."""

    def both(one: str, other: str, separator: str) -> str:
        return separator.join(dict.fromkeys(filter(None, (one, other))))

    gap = replace(
        first.gap,
        reason=both(first.gap.reason, second.gap.reason, "; "),
        reference_at_fault=first.gap.reference_at_fault or second.gap.reference_at_fault,
        marks=allowance.common(first.gap.marks, second.gap.marks),
    )
    above = first.above if first.above == second.above else first.above + second.above
    return GapEntry(gap, above, both(first.comment, second.comment, " "))


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _unquote(word: str) -> str:
    return str(json.loads(word, strict=False)) if word.startswith('"') else word
