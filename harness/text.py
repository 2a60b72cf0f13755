"""Showing text that came from a program or a compiler."""

import re
from collections.abc import Sequence
from typing import AnyStr

# Controls, line separators, bidirectional overrides, lone surrogates and what XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str | bytes) -> str:
    """The text with invalid UTF-8 and every control but newline and tab written as an escape."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str | bytes, width: int = 160) -> str:
    """Printable text on one line of at most `width` characters."""
    line = printable(text[: width * 4 + 1]).replace("\n", "\\n").replace("\t", "\\t")
    return line if len(line) <= width else line[: width - 1] + "…"


def first_mismatch(left: Sequence[object], right: Sequence[object]) -> int:
    """The length of the common prefix."""
    shortest, offset = min(len(left), len(right)), 0
    for step in (4096, 64, 1):
        while offset < shortest and left[offset : offset + step] == right[offset : offset + step]:
            offset += step
    return min(offset, shortest)


def cut_around_difference(reference: AnyStr, candidate: AnyStr, width: int = 100) -> tuple[str, str]:
    """Both texts on a line each, cut alike so that the first character that differs is in view."""
    # Escapes move the place, so it is found twice: roughly in the texts, then in what is shown of them.
    rough = max(0, first_mismatch(reference, candidate) - 4 * width) if reference != candidate else 0
    ours, theirs = (one_line(text[rough : rough + 8 * width], 64 * width) for text in (reference, candidate))
    at = first_mismatch(ours, theirs) if ours != theirs else 0
    if at > width * 2 // 3 and max(len(ours), len(theirs)) > width:
        ours, theirs = ("…" + text[at - width // 3 :] for text in (ours, theirs))
    return one_line(ours, width), one_line(theirs, width)


def excerpt(text: str | bytes, lines: int = 8, width: int = 200) -> str:
    """The first lines of a text, each cut to `width`, and a count of the rest."""
    found = printable(text[:1_000_000]).strip("\n").split("\n")
    shown = [one_line(line, width) for line in found[:lines]]
    if len(found) > lines:
        shown.append(f"… {counted(len(found) - lines, 'more line')}")
    return "\n".join(shown)


def inert(text: str) -> str:
    """Printable text in which no line is a command to a CI runner that reads the log."""
    text = re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\x3a", printable(text))
    return re.sub(r"(##(?:vso)?)\[", r"\1\\x5b", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(names: Sequence[str], most: int = 3) -> str:
    rest = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name) for name in names[:most]) + rest


def joined(*notes: str) -> str:
    """Those that say anything, as one."""
    return "; ".join(filter(None, notes))
