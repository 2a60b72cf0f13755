"""Keeps a program together with the modules that it imports."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from phasediff.system.digests import digest

MAIN = ""  # the program's own key among its files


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
    pattern: re.Pattern[bytes] | None  # of an import; its group `module` is a dotted name or a path

    def imports(self, text: bytes) -> list[re.Match[bytes]]:
        return list(self.pattern.finditer(text)) if self.pattern else []

    def path(self, name: str) -> str:
        return name if self._is_path(name) else name.replace(".", "/") + self.suffix

    def gather(self, text: bytes, find: Callable[[str], bytes | None]) -> dict[str, bytes]:
        """The program and all that it imports. What `find` lacks is left to the compiler's own library."""
        files, pending = {MAIN: text}, [text]
        while pending:
            for name in map(_name, self.imports(pending.pop())):
                stays_inside = not name.startswith(("/", ".")) and ".." not in name
                if name not in files and stays_inside and (module := find(name)) is not None:
                    files[name] = module
                    pending.append(module)
        return files

    def placed(self, draft: Draft, stem: str) -> dict[str, bytes]:
        """The files by path, the program last. Two programs may mean different modules by one name, so
        each set of modules gets a directory of its own, and the imports are rewritten to match."""
        own = {name: text for name, text in draft.files.items() if name != MAIN}
        home = f"modules_{Draft(own, '').id[:8]}"

        def moved(found: re.Match[bytes]) -> bytes:
            name, at = _name(found), found.start("module") - found.start()
            prefix = f"{home}{'/' if self._is_path(name) else '.'}" if name in own else ""
            return found[0][:at] + prefix.encode() + found[0][at:]

        files = {f"{home}/{self.path(name)}": text for name, text in own.items()}
        files[stem + self.suffix] = draft.files[MAIN]
        return {path: self.pattern.sub(moved, text) if self.pattern else text for path, text in files.items()}

    def _is_path(self, name: str) -> bool:
        return "/" in name or name.endswith(self.suffix)


def _name(found: re.Match[bytes]) -> str:
    return (found["module"] or b"").decode(errors="replace")
