"""Source files, positions in them, and the errors that stop a compilation."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_NESTING = 500


@dataclass(frozen=True)
class Source:
    path: str
    text: str


class Position(NamedTuple):
    source: Source
    line: int
    column: int


class CompileError(Exception):
    """The first error ends the compilation. Its text is what the user sees."""


def error(code: str, message: str, at: Position) -> CompileError:
    lines = at.source.text.split("\n")
    text = lines[at.line - 1].replace("\t", " ") if at.line <= len(lines) else ""
    return CompileError(
        f"error[{code}]: {message} -- {at.source.path}:{at.line}:{at.column}\n"
        f"   |\n{at.line:>5} | {text}\n      | {' ' * (at.column - 1)}^"
    )


def type_error(message: str, at: Position) -> CompileError:
    return error("sema/error", message, at)


def unsupported(construct: str, at: Position) -> CompileError:
    return error("sema/unsupported", f"unsupported: {construct}", at)


def check_nesting(phase: str, depth: int, at: Position) -> None:
    if depth > MAX_NESTING:
        raise error(f"{phase}/error", f"nesting is deeper than {MAX_NESTING} levels", at)
