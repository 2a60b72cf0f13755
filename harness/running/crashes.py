"""Reads the kind and the place of a crash from what a runtime printed. The forms are in runtimes.py."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from phasediff.config.runtimes import LINE_IN_TITLE, PLACELESS, RUNTIMES, STACK_OVERFLOW, Runtime
from phasediff.running.transcript import Transcript
from phasediff.text import one_line

_FRAMES_OF_A_RECURSION = 60


class Frame(NamedTuple):
    function: str
    file: str
    line: str
    column: str

    @property
    def position(self) -> str:
        """Without directories, unless they are the same on every machine."""
        path = PurePosixPath(self.file)
        file = path.name if self.file.startswith(("/", "..", "file:")) else "/".join(path.parts)
        return ":".join(filter(None, (file, self.line, self.column)))


@dataclass(frozen=True)
class Crash:
    runtime: Runtime
    kind: str  # empty if the report does not say
    frames: tuple[Frame, ...]  # innermost first, and a library's only if there are no others
    in_library: bool
    overflowed: bool

    @property
    def place(self) -> Frame | None:
        if not self.overflowed:
            return self.frames[0] if self.frames and self.kind not in PLACELESS else None
        calls = Counter(frame.function for frame in self.frames[:_FRAMES_OF_A_RECURSION])
        recursion = [function for function, count in calls.items() if function and count > 1]
        return Frame(min(recursion), "", "", "") if recursion else None

    @property
    def is_placed(self) -> bool:
        """Whether its title is as exact as the report allows. If not, the message says more."""
        return bool(self.place) or self.overflowed or self.kind in PLACELESS or not self.runtime.frames

    @property
    def title(self) -> str:
        place, title = self.place, one_line(self.kind or self.runtime.kind, 100)
        if place and place.function:
            title += f" in {place.function}"
        if place and place.line and self.runtime.titles_line:
            title += f" at {place.position}"
        return title

    def is_the_programs(self, said: Transcript) -> bool:
        """Whether the interpreted program raised it, or nothing but that program led to it."""
        ends = (*self.frames[:1], *self.frames[-1:])
        if any(frame.file.startswith(("/", "file:")) and said.is_program(frame.file) for frame in ends):
            return True
        # A mere name, as the JVM gives, may be that of one of the interpreter's files too.
        return bool(self.frames) and all(said.is_program(frame.file) for frame in self.frames)


def crashes_in(said: Transcript) -> Iterator[Crash]:
    """One for each runtime that reports one. Of a runtime's reports, one with a frame of its own is best."""
    for runtime in RUNTIMES:
        headings = [found for found in _matches(runtime.headings, said.text) if not said.is_quoted(found)]
        ends = [*(heading.start() for heading in headings[1:]), len(said.text)]
        reports = [_read(runtime, heading, end) for heading, end in zip(headings, ends, strict=False)]
        if not runtime.first_counts:
            reports.reverse()
        if best := min(reports, key=lambda each: (not each.frames, each.in_library), default=None):
            yield best


def wherever_it_moved(title: str) -> str:
    """The title of a cause, less a crash's line in the compiler."""
    return re.sub(LINE_IN_TITLE, r"\1", title)


def _read(runtime: Runtime, heading: re.Match[str], end: int) -> Crash:
    report = heading.string[heading.start() : end]
    found = _matches(runtime.frames, report)
    if runtime.innermost_last:
        found.reverse()
    own = [frame for frame in found if not re.search(runtime.library, frame[0])]
    frames = (Frame(*(frame.groupdict().get(name) or "" for name in Frame._fields)) for frame in own or found)
    kind = heading.groupdict().get("kind") or ""
    overflowed = re.search(STACK_OVERFLOW, kind) or re.match(STACK_OVERFLOW, report)
    return Crash(runtime, kind, tuple(frames), not own, bool(overflowed))


def _matches(patterns: Iterable[str], text: str) -> list[re.Match[str]]:
    """In the order of the text. Where two start together, the earlier pattern wins."""
    found: dict[int, re.Match[str]] = {}
    for pattern in patterns:
        for match in re.finditer(pattern, text, re.MULTILINE):
            found.setdefault(match.start(), match)
    return [found[start] for start in sorted(found)]
