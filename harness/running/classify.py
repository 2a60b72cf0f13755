"""Tells success, rejection, crash, usage error and timeout apart, from one call. See also controls.py."""

from __future__ import annotations

import re
import signal
from collections.abc import Sequence
from pathlib import Path

from phasediff.config.language import Language
from phasediff.config.runtimes import RUNTIMES, SANITIZER_REPORTS, SHELL_SIGNAL_WORDS, SIGNALLED
from phasediff.config.settings import Config, Phase
from phasediff.model import Status
from phasediff.running.crashes import crashes_in
from phasediff.running.transcript import Transcript
from phasediff.system.process import CANNOT_EXECUTE, NOT_FOUND, Finished
from phasediff.text import one_line

Ending = tuple[Status, str]  # with the Outcome's detail

_SHELL_SIGNALS = range(128 + 1, 128 + 32)
_NOT_STARTED = tuple(pattern for runtime in RUNTIMES for pattern in runtime.not_started)
_COULD_NOT_START = Status.USAGE, "the command could not start"
# A label such as `error[lowering/internal]` is no path, and marks a message whose names can be blanked.
_VARYING = re.compile(r"(^\w+\[[\w/]+\])| -- .*|[^\s'\"`(]*/[^\s'\"`)]*|\b0x[0-9a-f]+|\b\d+")


class Classifier:
    """`source` is the program that was given to the call, and `argv` is the call."""

    def __init__(self, config: Config, phase: Phase | None = None) -> None:
        self._config, self._language = config, config.language
        self._uses_defaults = not phase or phase.default_crash_patterns

    def compiler(self, finished: Finished, source: Path | None = None, argv: Sequence[str] = ()) -> Ending:
        """How a call of the compiler ended."""
        code = finished.exit_code
        if stopped := _stopped(finished):
            return stopped
        if is_signal(code):
            said = Transcript([finished.stderr], self._language, source, argv)
            return Status.CRASHED, _title(said) or signal_name(-code if code < 0 else code - 128)
        said = Transcript((finished.stderr, finished.stdout if code else b""), self._language, source, argv)
        if code in (CANNOT_EXECUTE, NOT_FOUND) or (code and said.find(_NOT_STARTED)):
            return _COULD_NOT_START
        # What cc says about bad C can look like a usage error or a crash of the compiler under test.
        if code and said.find(self._language.invalid_c_patterns):
            return Status.INVALID_C, "the C does not compile"
        if complaint := self._crash(said, code) or self._misuse(said, argv):
            return complaint
        if code:
            return Status.REJECTED, ""
        opening = Transcript([finished.stdout[:200].partition(b"\n")[0]], self._language, source, prints=True)
        return self._misuse(opening, argv) or (Status.OK, "")

    def program(
        self,
        finished: Finished,
        source: Path | None = None,
        argv: Sequence[str] = (),
        *,
        interpreted: bool = False,
        compiled: Finished | None = None,
    ) -> Ending:
        """How a program ended. Its exit status is data; an interpreter can still crash or be misused.

        The detail of a program that ran is any error that was reported as it was `compiled`, to no effect.
        """
        code = finished.exit_code
        if stopped := _stopped(finished):
            return stopped
        said = Transcript([finished.stderr], self._language, source, argv, prints=True)
        # A place in a compiled program would make a cause of each program.
        if report := self._sanitizer_report(Transcript([finished.stderr], self._language, None)):
            return Status.CRASHED, (interpreted and _title(said, True)) or report
        if code < 0 and -code not in self._language.program_signals:
            return Status.CRASHED, (interpreted and _title(said, True)) or signal_name(-code)
        if interpreted and is_signal(code) and code > 0 and (title := _title(said, True)):
            return Status.CRASHED, title
        if code > 0 and not finished.stdout and (found := said.find(_NOT_STARTED)) and not found.start():
            return _COULD_NOT_START
        is_allowed = code - 128 in self._language.program_signals
        if (
            code in _SHELL_SIGNALS
            and not is_allowed
            and re.search(SHELL_SIGNAL_WORDS, said.text, re.MULTILINE)
        ):
            return Status.CRASHED, signal_name(code - 128)
        complaint = self._crash(said, code, True) or self._misuse(said, argv) if interpreted else None
        compiling = Transcript((compiled.stderr, compiled.stdout) if compiled else (), self._language, source)
        return complaint or (Status.OK, _general(compiling.first_error()))

    def _crash(self, said: Transcript, code: int, interpreted: bool = False) -> Ending | None:
        if report := self._sanitizer_report(said):
            return Status.CRASHED, _title(said) or report
        defaults = self._language.crash_patterns if self._uses_defaults else ()
        crashes = list(crashes_in(said)) if interpreted and said.text else []
        threw = bool(crashes) and all(crash.is_the_programs(said) for crash in crashes)
        if threw:
            defaults = tuple(each for each in defaults if each not in Language.crash_patterns)
        found = said.find((*self._config.crash_patterns, *defaults, *SIGNALLED))
        # An interpreter's warnings have positions too, so those count only in a call that failed.
        if found and (code or "file" not in found.groupdict()):
            return Status.CRASHED, _title(said, interpreted) or _general(_line_of(found))
        line = said.own_position() if code and self._uses_defaults and not threw else ""
        return (Status.CRASHED, _general(line)) if line else None

    def _sanitizer_report(self, said: Transcript) -> str:
        found = said.find(SANITIZER_REPORTS) if self._uses_defaults else None
        return found["kind"] if found else ""

    def _misuse(self, said: Transcript, argv: Sequence[str]) -> Ending | None:
        found = said.find(self._config.usage_patterns)
        if not found:
            found = said.find(self._language.usage_patterns)
            # A compiler that speaks of the program has understood its command line.
            if not found or said.is_located or _is_about_the_program(found, said, argv):
                return None
        return Status.USAGE, _general(_line_of(found))


def _is_about_the_program(complaint: re.Match[str], said: Transcript, argv: Sequence[str]) -> bool:
    subject = complaint.groupdict().get("subject")
    if not subject or any(word.partition("=")[0] == subject for word in argv):
        return False
    return bool(re.search(rf"(?<!\w){re.escape(subject)}(?!\w)", said.source))


def _stopped(finished: Finished) -> Ending | None:
    if finished.over_limit:
        return Status.CRASHED, finished.over_limit
    return (Status.TIMEOUT, "timed out") if finished.timed_out else None


def signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"


def is_signal(code: int) -> bool:
    """Whether an exit status tells of a signal, directly or through a shell."""
    return code < 0 or code in _SHELL_SIGNALS


def _title(said: Transcript, interpreted: bool = False) -> str:
    """The kind and the place of the crash, if they are told. What a program throws is no such crash."""
    crashes = (crash for crash in crashes_in(said) if not (interpreted and crash.is_the_programs(said)))
    return next((crash.title for crash in crashes if crash.is_placed), "")


def _line_of(found: re.Match[str]) -> str:
    start = found.string.rfind("\n", 0, found.start()) + 1
    return found.string[start:].partition("\n")[0]


def _general(line: str) -> str:
    general = _VARYING.sub(lambda part: part[1] or ("" if part[0].startswith(" -- ") else "…"), line)
    return one_line(general.strip(), 100)
