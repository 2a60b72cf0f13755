"""Keeps a program together with the modules that it imports."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phasediff.config.corpus import MODULES
from phasediff.config.program_flags import flags_file
from phasediff.config.sample import Sample
from phasediff.system.digests import digest

MAIN = ""  # the program's own key among its files
FLAGS = ".flags"  # that of the file beside it, which is never edited
# A wrong guess is harmless, since a module counts only if it is found.
USUAL_IMPORT = r"""^[ \t]*#?(?:import|include|require|use|from)[ \t]+["'<]?(?P<module>\w[\w./]*)"""


@dataclass(frozen=True, eq=False)
class Draft:
    """A program that has no name yet. Its modules are keyed by the names that import them."""

    files: Mapping[str, bytes]
    origin: str
    is_mutant: bool = False

    @cached_property
    def id(self) -> str:
        return digest(ascii(sorted(self.files.items())))[:20]

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


@dataclass(frozen=True)
class Modules:
    suffix: str
    pattern: re.Pattern[bytes]  # of an import; its group `module` is a dotted name or a path
    can_nest: bool = False  # a module may move into a directory, and keep the name that its importer uses

    def imports(self, text: bytes) -> list[re.Match[bytes]]:
        return list(self.pattern.finditer(text))

    def uses_library(self, draft: Draft) -> bool:
        return any(
            _name(found) not in draft.files for text in draft.files.values() for found in self.imports(text)
        )

    def path(self, name: str) -> str:
        return name if self._is_path(name) else name.replace(".", "/") + self.suffix

    def gather(
        self, text: bytes, find: Callable[[str], bytes | None], flags: bytes | None = None
    ) -> dict[str, bytes]:
        """The program and all that it imports. What `find` lacks is left to the compiler's own library."""
        files, pending = {MAIN: text}, [text]
        if flags:
            files[FLAGS] = flags
        while pending:
            for name in map(_name, self.imports(pending.pop())):
                stays_inside = not name.startswith(("/", ".")) and ".." not in name
                if name not in files and stays_inside and (module := find(name)) is not None:
                    files[name] = module
                    pending.append(module)
        return files

    def draft(self, sample: Sample) -> Draft:
        flags = sample.files.get(str(flags_file(Path(sample.entry))))
        files = self.gather(sample.files[sample.entry], lambda name: sample.files.get(self.path(name)), flags)
        return Draft(files, sample.origin)

    def sample(self, draft: Draft, origin: str) -> Sample:
        """For a directory of its own, where nothing need be renamed. Nobody vouches for what it does."""
        own = {MAIN: f"generated{self.suffix}", FLAGS: f"generated{FLAGS}"}
        files = {
            own.get(name) or self.path(name): text for name, text in sorted(draft.files.items(), reverse=True)
        }
        return Sample(files, own[MAIN], origin, safe_to_run=False)

    def placed(self, draft: Draft, stem: str) -> dict[str, bytes]:
        """The files by path, the program last. Two programs may mean different modules by one name, so
        each set of modules gets a prefix of its own, and the program is rewritten to match."""
        own = {name: text for name, text in draft.files.items() if name not in (MAIN, FLAGS)}
        home = MODULES + Draft(own, "").id[:8]

        def moved(found: re.Match[bytes]) -> bytes:
            name, at = _name(found), found.start("module") - found.start()
            joint = "_" if not self.can_nest else "/" if self._is_path(name) else "."
            return found[0][:at] + ((home + joint).encode() if name in own else b"") + found[0][at:]

        uses = self.pattern
        if own and not self.can_nest:
            names = b"|".join(re.escape(name.encode()) for name in sorted(own, key=len, reverse=True))
            uses = re.compile(rb"(?<![\w./])(?P<module>%s)(?!\w)" % names)
        files = {
            f"{home}{'/' if self.can_nest else '_'}{self.path(name)}": text for name, text in own.items()
        }
        files[stem + self.suffix] = draft.files[MAIN]
        flags = {stem + FLAGS: draft.files[FLAGS]} if FLAGS in draft.files else {}
        return flags | {path: uses.sub(moved, text) for path, text in files.items()}

    def _is_path(self, name: str) -> bool:
        return "/" in name or name.endswith(self.suffix)


def _name(found: re.Match[bytes]) -> str:
    return (found["module"] or b"").decode(errors="replace")
