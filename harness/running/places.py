"""Names for the files that a side reads, which mean the same in another checkout or on another machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from phasediff.config.settings import Config, Side
from phasediff.running.command import INTERPRETER
from phasediff.running.installation import Installation
from phasediff.running.warm import SERVERS
from phasediff.system.inputs import LISTING, SYSTEM

_DERIVED = re.compile(r"/(__pycache__|\.git|\.phasediff)(/|$)")


def is_within(name: str, directories: Iterable[str | Path]) -> bool:
    return f"{name}/".startswith(tuple(f"{os.fspath(each).rstrip('/')}/" for each in directories))


class Places:
    def __init__(self, config: Config, side: Side, env: Mapping[str, str]) -> None:
        commands = filter(None, (side.command, *(call.command for call in side.calls.values())))
        installations = [Installation(config, side, words, env) for words in commands]
        home = installations[0].home if installations else None
        declared = [path for installation in installations for path in installation.paths()]
        roots = {f"{{root{number}}}": root for number, root in enumerate(config.roots, 1)}
        self._bases = {"{project}": config.project, **roots, **({"{home}": home} if home else {})}
        self._declared = [path for path in declared if not INTERPRETER.fullmatch(path.name)]
        self._machine = set(map(str, SERVERS.values()))

    def named(self, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each path with its name, less those of the system and of interpreters, which vary by machine."""
        paths = list(paths)
        for directory, program in map(os.path.split, paths):
            if INTERPRETER.fullmatch(program) and directory.endswith("/bin"):
                installed = (os.path.dirname(each) for each in (directory, os.path.realpath(directory)))
                self._machine.update(each for each in installed if not self._holds_a_base(each))
        for path in paths:
            plain = os.path.normpath(path)
            name = self._name(plain)
            is_machine = is_within(plain, self._machine) or (name == plain and SYSTEM.match(plain))
            if not _DERIVED.search(name) and (not is_machine or self.is_declared(plain)):
                yield path, name

    def is_declared(self, path: str) -> bool:
        """As part of the compiler, by its command, its `sources` or its profile."""
        return is_within(path, self._declared)

    def holds_the_compiler(self, directory: str) -> bool:
        return any(path.is_relative_to(directory) for path in self._declared)

    def path(self, name: str) -> str:
        label, brace, rest = name.partition("}")
        return f"{self._bases[label + brace]}{rest}" if label + brace in self._bases else name

    def _name(self, path: str) -> str:
        for label, base in self._bases.items():
            if is_within(path.rstrip(LISTING), [base]):
                return label + path[len(str(base).rstrip("/")) :]
        return path

    def _holds_a_base(self, directory: str) -> bool:
        return any(is_within(str(base), [directory]) for base in self._bases.values())
