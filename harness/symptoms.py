"""Names what went wrong in a failed call, in words that hold for any file on any machine."""

from __future__ import annotations

import re

from phasediff.diff.titles import generalise
from phasediff.language import Language
from phasediff.model import Outcome, Status
from phasediff.text import one_line, printable

_RUBY_ERROR = re.compile(r"^\S.*:\d+:in [`'].*?\((?P<error>[A-Z][\w:]*)\)$", re.MULTILINE | re.DOTALL)
_RUBY_FRAME = re.compile(
    r"^(?:\tfrom )?\S.*?:\d+:in [`'](?:block (?:\(\d+ levels\) )?in )?(.+?)'", re.MULTILINE
)
_PYTHON_FRAME = re.compile(r'^  File ".*", line \d+, in (\S+)$', re.MULTILINE)
_PYTHON_ERROR = re.compile(r"^([A-Za-z_][\w.]*)(?::|$)", re.MULTILINE)
_SANITIZER = re.compile(r"ERROR: (\w+Sanitizer: [\w-]+)|: (runtime error: .*)")
_C_ERROR = re.compile(r"(?:error: |(?=undefined reference)|(?=multiple definition))(.*)")
_OVERFLOWS = ("SystemStackError", "RecursionError")
_READ_BYTES = 50_000


def said(outcome: Outcome) -> bytes:
    """Where a failed call explains itself."""
    return outcome.stderr if outcome.stderr.strip() or outcome.executed else outcome.stdout


def symptom(outcome: Outcome, language: Language) -> str:
    text = printable(said(outcome)[:_READ_BYTES])
    if outcome.status is Status.CRASHED:
        found = _backtrace(text) or _crash_message(text, outcome, language)
    elif outcome.status is Status.INVALID_C:
        error = _C_ERROR.search(text)
        found = generalise(error[1]) if error else "the C compiler failed"
    else:
        found = generalise(first_error(text, language))
    return one_line(found or outcome.detail or f"exit status {outcome.exit_code}")


def first_error(text: str, language: Language) -> str:
    """The message of the first error or, if none is in the language's form, the first line."""
    lines = [line for line in text.split("\n") if line.strip()]
    for line in lines:
        found = language.diagnostic_pattern.match(line)
        record = found.groupdict() if found else {}
        if record.get("message") and "error" in (record.get("severity") or "error"):
            return record["message"]
    return lines[0] if lines else ""


def _backtrace(text: str) -> str | None:
    if ruby := _RUBY_ERROR.search(text):
        error, frames = ruby["error"], _RUBY_FRAME.findall(text)
    elif python := list(_PYTHON_FRAME.finditer(text)):
        named = _PYTHON_ERROR.search(text, python[-1].end())
        error, frames = named[1] if named else "exception", [frame[1] for frame in reversed(python)]
    else:
        return None
    # Where a stack runs out is chance.
    if error in _OVERFLOWS:
        return error
    top = dict.fromkeys(re.split(r"::", frame)[-1] for frame in frames[:2])
    return f"{error} in {' < '.join(top)}"


def _crash_message(text: str, outcome: Outcome, language: Language) -> str:
    if sanitizer := _SANITIZER.search(text):
        return generalise(sanitizer[1] or sanitizer[2])
    if outcome.exit_code < 0:
        return outcome.detail
    return generalise(first_error(text, language))
