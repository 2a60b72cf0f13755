"""Finds programs: whole files, and those embedded in tests and documents."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from phasediff.config.language import Language
from phasediff.config.program_flags import flags_file
from phasediff.errors import PhasediffError
from phasediff.grow.modules import Draft, Modules

LARGEST_PROGRAM = 256 * 1024
LARGEST_FILE = 8 * 1024 * 1024
_NEARBY = 3000  # characters between an embedded program and a module that it imports


class Snippet(NamedTuple):
    text: bytes
    start: int
    end: int
    label: str  # the words of the line that opens it, joined by dots


def embeddings(language: Language, suffix: str, patterns: Sequence[str]) -> list[re.Pattern[str]]:
    """Heredocs and fenced blocks that are tagged with the language, and the user's own patterns."""
    tag = "|".join(re.escape(tag) for tag in (suffix[1:], language.name, *language.tags) if tag)
    body = r"[^\n]*\n(?P<{}>(?:[^\n]*\n)*?)[ \t]*"
    usual = (
        rf"<<[~-]?(?P<tag>(?i:{tag}))\b{body.format('escaped')}(?P=tag)\r?$",
        rf"""<<[~-]?['"](?P<tag>(?i:{tag}))['"]{body.format("program")}(?P=tag)\r?$""",
        rf"^[ \t]*(?P<fence>```+|~~~+) ?(?i:{tag})(?![\w+-]){body.format('program')}(?P=fence)",
    )
    return [checked(pattern, "--embedded", "program", "escaped") for pattern in (*usual, *patterns)]


def checked(pattern: str, flag: str, *groups: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise PhasediffError(f"{flag}: {pattern!r} is not a regular expression: {error}") from None
    if not compiled.groupindex.keys() & groups:
        raise PhasediffError(f"{flag}: {pattern!r} needs a group such as (?P<{groups[0]}>...)")
    return compiled


class Harvester:
    """`library` is the compiler's own tree. It finds the modules there by itself."""

    def __init__(
        self,
        modules: Modules,
        patterns: Sequence[re.Pattern[str]],
        roots: Sequence[Path],
        library: Path | None,
    ) -> None:
        self._modules, self._patterns, self._roots, self._library = modules, patterns, roots, library

    def harvest(self, path: Path, leave: Path) -> dict[str, list[Draft]]:
        """The programs under a path but not under `leave`, by the folder just below the path.

        Those that import the compiler's library are listed apart, since they may take far longer.
        """
        if not path.exists():
            raise PhasediffError(f"--from {path}: no such file or directory")
        found: dict[str, list[Draft]] = {}
        for file in _files(path, leave.resolve()):
            folder = path.joinpath(*file.relative_to(path).parts[:-1][:1])
            for draft in [self.read(file)] if file.suffix == self._modules.suffix else self._embedded(file):
                if draft.size <= LARGEST_PROGRAM and any(map(bytes.strip, draft.files.values())):
                    kind = " (with library)" if self._modules.uses_library(draft) else ""
                    found.setdefault(f"{folder}{kind}", []).append(draft)
        return found

    def read(self, file: Path) -> Draft:
        flags = flags_file(file).read_bytes() if flags_file(file).is_file() else None
        return Draft(self._modules.gather(file.read_bytes(), partial(self._on_disk, file), flags), str(file))

    def _on_disk(self, importer: Path, name: str) -> bytes | None:
        relative = self._modules.path(name)
        for root in (*importer.absolute().parents, *self._roots):
            if os.path.isfile(root / relative) and root.resolve() != self._library:  # noqa: PTH113 (never raises)
                return (root / relative).read_bytes()
        return None

    def _embedded(self, file: Path) -> Iterator[Draft]:
        text = file.read_text("utf-8-sig", "surrogateescape")
        snippets = [_snippet(found) for pattern in self._patterns for found in pattern.finditer(text)]
        for snippet in snippets:
            files = self._modules.gather(snippet.text, partial(self._beside, file, snippet, snippets))
            yield Draft(files, f"{file}:{text.count(chr(10), 0, snippet.start) + 1}")

    def _beside(self, file: Path, importer: Snippet, snippets: list[Snippet], name: str) -> bytes | None:
        """The nearest snippet that is introduced by the module's path, or whose first line names it."""
        path = _dotted(self._modules.path(name))
        heading = re.compile(rb"[^\n]*(?<![\w.])%s[ \t]*\n" % re.escape(name.encode()))

        def distance(other: Snippet) -> int:
            return max(other.start - importer.end, importer.start - other.end)

        near = sorted((other for other in snippets if 0 <= distance(other) < _NEARBY), key=distance)
        for other in near:
            first = heading.match(other.text)
            if path in other.label or (first and not self._modules.imports(first[0])):
                return other.text
        return self._on_disk(file, name)


def _snippet(found: re.Match[str]) -> Snippet:
    groups, whole = found.groupdict(), found.string
    text = groups.get("program") or re.sub(r"\\([^\w\s])", r"\1", groups.get("escaped") or "")
    opening = whole[whole.rfind("\n", 0, found.start()) + 1 : found.start()] + found[0].partition("\n")[0]
    return Snippet(textwrap.dedent(text).encode(errors="surrogateescape"), *found.span(), _dotted(opening))


def _dotted(text: str) -> str:
    return "." + ".".join(re.findall(r"\w+", text)) + "."


def _files(path: Path, leave: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(n for n in folders if n[0] != "." and Path(folder, n).resolve() != leave)
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if file.is_file() and file.stat().st_size <= LARGEST_FILE)
