"""The flags of one program, which a phase passes to the compilers as {flags}."""

import os
import re
import shlex
from pathlib import Path

from phasediff.config.settings import Config
from phasediff.errors import PhasediffError


def flags_file(program: Path) -> Path:
    return program.with_suffix(".flags")


def program_flags(config: Config, program: Path) -> list[str]:
    """Those in the file beside it, then those in its own comments."""
    beside = flags_file(program)
    found = [(beside, line) for line in _text(beside).splitlines()]
    for pattern in config.flags_pattern:
        matches = re.finditer(pattern, _text(program), re.MULTILINE)
        found += [(program, match[match.lastindex or 0]) for match in matches]
    words = []
    for file, line in found:
        try:
            words += shlex.split(line.replace("\0", ""))
        except ValueError as error:
            name = os.path.relpath(file, config.project)
            raise PhasediffError(f"{name}: cannot read the flags {line!r}: {error}") from None
    return words


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "surrogateescape") if path.is_file() else ""
