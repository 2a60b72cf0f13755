"""Marks a call that left nothing to compare: a crash, a refusal, a timeout, or the other side of one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from phasediff.compare.diff.marks import line_places, mark
from phasediff.compare.normalise import Normaliser
from phasediff.model import Outcome, Program, Status
from phasediff.system.process import BROKEN_LIMIT

_DIRECTORIES = re.compile(rb"(?<![\w.>/-])(?:<\w+>|\.{0,2})(?:/[^\s/:'\"`()]+)*/(?=[\w.-])")
# What moves when a compiler is edited, or from one run to the next: positions, addresses and process ids.
_MOVING = re.compile(
    rb"(line(?:no)?|offset|pos|start|end|pid|goroutine|thread '[^']*')\W{1,3}\d+|(?<=[\w\"]):\d+|\d+(?=:\d)"
    rb"|0x[0-9a-fA-F]+|==\d+==|(?<=: ) *\d+(?= [A-Z])|\(core dumped\)"
)
_GUTTER = re.compile(rb"^ *\d+ ?\|")
_C_ERROR = re.compile(rb"(?:error: |undefined reference|multiple definition).*")
_LETTER = re.compile(rb"[A-Za-z]")
_READ_BYTES = 100_000


def ending_marks(
    reference: Outcome, candidate: Outcome, program: Program, normaliser: Normaliser
) -> list[int]:
    """The reference counts only if it crashed; anything else about it is in the cause's title."""
    reader = _Reader(program, normaliser)
    marks = [mark(candidate.status.value, part) for part in reader.parts(candidate)]
    if reference.status is Status.CRASHED:
        marks += [mark("reference", part) for part in reader.parts(reference)]
    return marks


class _Reader:
    def __init__(self, program: Program, normaliser: Normaliser) -> None:
        self._normaliser = normaliser
        self._place = line_places(program.path.read_bytes() if program.path.is_file() else b"")
        self._name = re.escape(program.path.name.encode(errors="surrogateescape"))

    def parts(self, outcome: Outcome) -> list[object]:
        """One for each error of a refusal, so that fewer errors are fewer marks; otherwise just one."""
        if outcome.status is Status.TIMEOUT or BROKEN_LIMIT.fullmatch(outcome.detail):
            return [""]  # how far it got is chance
        code = outcome.exit_code
        if outcome.status is Status.REJECTED:
            lines = self._plain(self._normaliser.output(outcome)).splitlines()
            in_program = rb"(?:%b[:(]|\bline |^(?=\d+:))" % self._name
            return [(code, self._placed(_GUTTER.sub(b"", line), in_program)) for line in lines] or [code]
        if outcome.status is Status.INVALID_C:
            errors = _C_ERROR.findall(self._plain(outcome.stdout + b"\n" + outcome.stderr))
            return [_MOVING.sub(rb"\1", error) for error in errors] or [code]
        if outcome.status is Status.OK:
            printed = self._normaliser.anonymous(self._normaliser.output(outcome))
            return [(code, printed if outcome.executed else _MOVING.sub(rb"\1", printed))]
        printed, said = self._plain(outcome.stdout), self._plain(outcome.stderr)
        if not outcome.executed:
            printed = _MOVING.sub(rb"\1", printed if said.strip() else b"\n".join(_without_callers(printed)))
        pieces = self._placed(b"\n".join(_without_callers(said)), self._name + b":")
        gist = [_MOVING.sub(rb"\1", piece) if isinstance(piece, bytes) else piece for piece in pieces]
        return [(code, printed, gist)]

    def _plain(self, text: bytes) -> bytes:
        """Files go by their names alone, since even an interpreter's own differ between machines."""
        text = self._normaliser.anonymous(text)
        start, end = text[:_READ_BYTES], text[_READ_BYTES:]
        return _DIRECTORIES.sub(b"", start) + end

    def _placed(self, text: bytes, before_number: bytes) -> list[object]:
        """The text in pieces, with the program's lines in place of their numbers."""
        pieces = re.split(rb"(%b)(\d{1,9})" % before_number, text)
        return [self._place(int(piece)) if at % 3 == 2 else piece for at, piece in enumerate(pieces)]


def _without_callers(said: bytes) -> Iterator[bytes]:
    """The messages, and the innermost frame of each backtrace. Its callers change with every refactoring."""
    frames: list[bytes] = []
    heading = b""
    for line in [*filter(_LETTER.search, said.splitlines()), b""]:
        if line[:1].isspace():
            frames.append(line.strip())
            continue
        if b"most recent call last" in heading:
            innermost = max((at for at, frame in enumerate(frames) if frame.startswith(b"File ")), default=0)
            yield from frames[innermost:]
        elif b":in " not in heading:  # Ruby's message names the innermost frame itself
            yield from frames[:1]
        if line.startswith(b"Shadow bytes"):
            return  # a sanitizer's picture of the memory
        yield line
        frames, heading = [], line
