"""Names what went wrong in a failed call, in words that hold for any file on any machine."""

from __future__ import annotations

import re
from collections.abc import Callable

from phasediff.compare.diff.titles import generalise
from phasediff.config.language import Language
from phasediff.model import Outcome, Status
from phasediff.text import one_line, printable

_C_ERROR = re.compile(r"(?:error: |(?=undefined reference)|(?=multiple definition))(.*)")
_READ_BYTES = 50_000


def said(outcome: Outcome) -> bytes:
    """Where a failed call explains itself."""
    return outcome.stderr if outcome.stderr.strip() or outcome.executed else outcome.stdout


def symptom(outcome: Outcome, language: Language, normalise: Callable[[bytes], bytes] = bytes) -> str:
    text = printable(said(outcome)[:_READ_BYTES])
    if outcome.status is Status.CRASHED:
        # An internal error's message holds names from the program; a signal or a stack frame does not.
        message = first_error(outcome.detail, language)
        found = outcome.detail if message == outcome.detail else generalise(message)
    elif outcome.status is Status.INVALID_C:
        error = _C_ERROR.search(text)
        found = generalise(error[1]) if error else "the C compiler failed"
    else:
        found = generalise(printable(normalise(first_error(text, language).encode())))
    return one_line(found or outcome.detail or f"exit status {outcome.exit_code}")


def first_error(text: str, language: Language) -> str:
    """The message of the first error or, if none is in the language's form, the first line."""
    lines = [line for line in text.split("\n") if line.strip()]
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        found = language.match_diagnostic(line, below)
        record = found.groupdict() if found else {}
        if found and record.get("message") and "error" in (record.get("severity") or "error").lower():
            # A line that holds no position is the message, label and all.
            return line if "\n" in found[0] else record["message"]
    return lines[0] if lines else ""
