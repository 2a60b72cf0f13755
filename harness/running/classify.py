"""Tells success, rejection, crash, usage error and timeout apart."""

from __future__ import annotations

import re
import signal
from collections.abc import Iterable

from phasediff.config.settings import Config
from phasediff.model import Status
from phasediff.running.process import CANNOT_EXECUTE, NOT_FOUND, Finished
from phasediff.text import one_line

Ending = tuple[Status, str]  # with the Outcome's detail

_SEARCHED_BYTES = 1 << 16
_SHELL_SIGNALS = range(128 + 1, 128 + 32)
# What the loader, a shell or an interpreter says when the command never got going.
_NOT_STARTED = re.compile(
    r"^cannot run .*: |^\S+: error while loading shared libraries: |^dyld(\[\d+\])?: "
    r"|^\S*(sh|env): (\d+: |line \d+: )?"
    r"(cannot open |.*: (No such file|(command )?not found|Permission denied))"
    r"|^.+: (line )?\d+: (exec: )?.*: (command )?not found$"
    r"|^\S*python[\d.]*: (can't open file|No module named|Error while finding module)"
    r"|^\S*ruby[\d.]*: .* \(LoadError\)$|^Error: Cannot find module ",
    re.MULTILINE,
)
_SANITIZER = re.compile(
    r"^==\d+== ?(?:ERROR|WARNING): (\w+Sanitizer: [a-zA-Z-]+)|^WARNING: (ThreadSanitizer: [a-z ]+[a-z])"
    # A language's own run-time errors can look like UBSan's, so these need a C file or UBSan's own words.
    r"|^\S(?:.*\.(?:c|h|cc|cpp):\d+:\d+: |.*: (?=runtime error: (?:signed integer overflow: |shift exponent "
    r"|left shift of |negation of |division of |load of |store to |member access within |applying "
    r"|null pointer passed |index \S+ out of bounds for type |execution reached |\S+ is outside the range )))"
    r"(runtime error:(?: [a-z]+)*)",
    re.MULTILINE,
)
_RUBY_EXCEPTION = re.compile(r":\d+:in [`']([^'\n]+)': (?s:.*?)\(([A-Z][\w:]*)\)$", re.MULTILINE)
_PYTHON_EXCEPTION = re.compile(r'^  File ".*", line \d+, in (\S+)\n(?: .*\n)*?([\w.]+)(?::|$)', re.MULTILINE)
_VARYING = re.compile(r" -- .*|[^\s'\"`(]*/[^\s'\"`)]*|\b0x[0-9a-f]+|\b\d+")


class Classifier:
    def __init__(self, config: Config) -> None:
        language = config.language
        self._crash = _compiled((*config.crash_patterns, *language.crash_patterns))
        self._usage = _compiled((*config.usage_patterns, *language.usage_patterns))
        self._invalid_c = _compiled(language.invalid_c_patterns)
        self._program_signals = language.program_signals

    def compiler(self, finished: Finished) -> Ending:
        """How a call of the compiler ended."""
        code = finished.exit_code
        if stopped := _stopped(finished):
            return stopped
        said = _ends(finished.stderr) + (f"\n{_ends(finished.stdout)}" if code else "")
        if code < 0 or code in _SHELL_SIGNALS:
            return Status.CRASHED, _signal_name(-code if code < 0 else code - 128)
        if code in (CANNOT_EXECUTE, NOT_FOUND) or (code and _NOT_STARTED.search(said)):
            return Status.USAGE, "the command could not start"
        # What cc says about bad C can look like a usage error or a crash of the compiler under test.
        if code and _search(self._invalid_c, said):
            return Status.INVALID_C, "the C does not compile"
        if complaint := self._complaint(said):
            return complaint
        opening = finished.stdout[:200].partition(b"\n")[0].decode(errors="replace")
        if found := _search(self._usage, opening):
            return Status.USAGE, _line_of(found)
        return (Status.REJECTED if code else Status.OK), ""

    def program(self, finished: Finished, *, interpreted: bool = False) -> Ending:
        """How a program ended. Its exit status is data; an interpreter can still crash or be misused."""
        code = finished.exit_code
        if stopped := _stopped(finished):
            return stopped
        said = _ends(finished.stderr)
        if report := _sanitizer_report(said):
            return Status.CRASHED, report
        if code < 0 and -code not in self._program_signals:
            return Status.CRASHED, _signal_name(-code)
        if code > 0 and not finished.stdout and _NOT_STARTED.match(said):
            return Status.USAGE, "the command could not start"
        if code in _SHELL_SIGNALS and re.search(
            r"\b(Segmentation fault|Bus error|Illegal instruction)", said
        ):
            return Status.CRASHED, _signal_name(code - 128)
        return (self._complaint(said) if interpreted else None) or (Status.OK, "")

    def _complaint(self, said: str) -> Ending | None:
        if not said:
            return None
        if report := _sanitizer_report(said):
            return Status.CRASHED, report
        if found := _search(self._crash, said):
            return Status.CRASHED, _exception(said) or _line_of(found)
        if found := _search(self._usage, said):
            return Status.USAGE, _line_of(found)
        return None


def _compiled(patterns: Iterable[str]) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.MULTILINE) for pattern in patterns]


def _search(patterns: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def _ends(stream: bytes) -> str:
    """The start and the end of a stream, with long lines cut so that no pattern takes long."""
    if len(stream) > 2 * _SEARCHED_BYTES:
        stream = stream[:_SEARCHED_BYTES] + b"\n" + stream[-_SEARCHED_BYTES:].partition(b"\n")[2]
    lines = (line if len(line) < 1000 else line[:800] + line[-200:] for line in stream.split(b"\n"))
    return b"\n".join(lines).decode(errors="replace")


def _stopped(finished: Finished) -> Ending | None:
    if finished.over_limit:
        return Status.CRASHED, finished.over_limit
    return (Status.TIMEOUT, "timed out") if finished.timed_out else None


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"


def _sanitizer_report(said: str) -> str:
    found = _SANITIZER.search(said)
    return (found[1] or found[2] or found[3]) if found else ""


def _exception(said: str) -> str:
    """The class of an uncaught exception and the function that raised it."""
    if python := _PYTHON_EXCEPTION.findall(said):
        last_frame = said.rfind('\n  File "')
        innermost = _PYTHON_EXCEPTION.search(said, last_frame + 1)
        function, name = innermost.groups() if innermost else python[-1]
        return f"{name} in {function}"
    ruby = _RUBY_EXCEPTION.search(said[:4000])
    if ruby and ruby[2] == "SystemStackError":
        return ruby[2]  # where the stack runs out is chance
    return f"{ruby[2]} in {ruby[1]}" if ruby else ""


def _line_of(found: re.Match[str]) -> str:
    start = found.string.rfind("\n", 0, found.start()) + 1
    line = found.string[start:].partition("\n")[0]
    return one_line(_VARYING.sub(lambda part: "" if part[0].startswith(" -- ") else "…", line).strip(), 100)
