"""What one call said, with the means to tell its own words from those that it quotes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from phasediff.config.language import Language
from phasediff.config.runtimes import ANY_ERROR, CARET, ERROR_LABEL, GUTTER, LINE_NUMBER

_SEARCHED_BYTES = 1 << 16


class Transcript:
    """With `prints`, the program ran, and so may have printed any part of its text."""

    def __init__(
        self,
        streams: Iterable[bytes],
        language: Language,
        program: Path | None,
        command: Sequence[str] = (),
        prints: bool = False,
    ) -> None:
        self.text = "\n".join(_ends(stream) for stream in streams if stream)
        self._language, self._program, self._prints = language, program, prints
        self._runs_itself = command.count(str(program)) > 1
        # Only the script itself can be in the program's language; any other such file is an input.
        inputs = [word for word in command[2:] if program and Path(word).suffix == program.suffix]
        self._own_files = [word for word in command if "/" in word and word not in (str(program), *inputs)]

    @cached_property
    def lines(self) -> list[str]:
        return [line for line in self.text.split("\n") if line.strip()]

    @cached_property
    def source(self) -> str:
        is_there = self._program and self._program.is_file()
        return self._program.read_bytes().decode(errors="replace") if self._program and is_there else ""

    @cached_property
    def is_located(self) -> bool:
        """Whether it points at a line of the program, or of a file in the same language."""
        return any(map(self._position, self.lines))

    @property
    def points_at_program(self) -> bool:
        """Whether it gives a line of the program itself, which only a compiler that has read it can."""
        name = self._program and re.escape(self._program.name)
        return bool(name and re.search(rf"(?<![\w.-]){name}{LINE_NUMBER}", self.text))

    def is_program(self, file: str) -> bool:
        """Whether a frame's file is the program. Some runtimes give only its name, or the end of its path."""
        if not self._program or not file or self._runs_itself:
            return False
        file = unquote(file.removeprefix("file://")) if file.startswith("file://") else file
        if file.startswith("/"):
            return os.path.realpath(file) == os.path.realpath(self._program)
        return f"/{self._program}".endswith("/" + re.sub(r"^(\.*/)+", "", file))

    @cached_property
    def has_diagnostic(self) -> bool:
        """Whether any line has the form of an error, located or not."""
        forms = (ERROR_LABEL, *self._language.refusal_patterns)
        declared = self._language.declared_diagnostic
        if declared and any(map(declared.match, self.lines)):
            return True
        return self.is_located or any(re.search(form, self.text, re.MULTILINE) for form in forms)

    def find(self, patterns: Iterable[str]) -> re.Match[str] | None:
        """The first match that is not quoted from the program, and does not point into it."""
        for pattern in patterns if self.text else ():
            for found in re.finditer(pattern, self.text, re.MULTILINE):
                file = found.groupdict().get("file")
                if not (file and self._is_source_file(file)) and not self.is_quoted(found):
                    return found
        return None

    def first_error(self) -> str:
        """The message of the first diagnostic of severity error."""
        for line in self.lines:
            found = self._language.match_diagnostic(line)
            record = found.groupdict() if found else {}
            severity = (record.get("severity") or "").lower()
            is_error = "error" in severity if severity else re.match(ANY_ERROR, line)
            if is_error and line.strip() not in self._source_lines:
                return record.get("message") or line
        return ""

    def own_position(self) -> str:
        """A line that points into the compiler's own script, which is how any interpreter reports a death."""
        positions = [f"{re.escape(file)}{LINE_NUMBER}([:.,]|$)" for file in self._own_files]
        for line in self.lines[-1:] if self.has_diagnostic else self.lines:
            is_own = any(re.search(position, line) for position in positions)
            if is_own and not re.search(r"^error\b|(?i:warning)", line) and not self._position(line):
                return line
        return ""

    def _position(self, line: str) -> re.Match[str] | None:
        if not self._program or self._program.suffix not in line:
            return None
        found = re.search(re.escape(self._program.suffix or self._program.name) + LINE_NUMBER, line)
        is_own = found and line[: found.start() + len(self._program.suffix)].endswith(tuple(self._own_files))
        return None if is_own else found

    def _is_source_file(self, file: str) -> bool:
        program = self._program
        if not program or file in self._own_files:
            return False
        return file.endswith(program.suffix or program.name)

    def is_quoted(self, found: re.Match[str]) -> bool:
        start = self.text.rfind("\n", 0, found.start()) + 1
        line, below, *_ = *self.text[start : start + 2002].split("\n", 2), ""
        if re.match(GUTTER, line) or (re.match(CARET, below) and not self._position(line)):
            return True
        if line.strip() in (self.source if self._prints else self._source_lines):
            return True
        # A message may repeat the line that it points at, as that of `#error` does.
        position = self._position(line)
        if not position or not (diagnostic := self._language.match_diagnostic(line)):
            return False
        pointed_at = self._source_lines[int(position["line"]) - 1 :][:1]
        message = diagnostic.groupdict().get("message")
        return bool(message and pointed_at and pointed_at[0].rstrip("\"');").endswith(message.strip('"')))

    @cached_property
    def _source_lines(self) -> list[str]:
        return [line.strip() for line in self.source.split("\n")]


def _ends(stream: bytes) -> str:
    """The start and the end of a stream, with long lines cut so that no pattern takes long."""
    if len(stream) > 2 * _SEARCHED_BYTES:
        stream = stream[:_SEARCHED_BYTES] + b"\n" + stream[-_SEARCHED_BYTES:].partition(b"\n")[2]
    lines = (line if len(line) < 1000 else line[:800] + line[-200:] for line in stream.split(b"\n"))
    return b"\n".join(lines).decode(errors="replace")
