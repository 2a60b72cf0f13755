"""Names for the files that a side reads, which mean the same in another checkout or on another machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from phasediff.config.settings import Config, Side
from phasediff.model import Program
from phasediff.running.command import INTERPRETER
from phasediff.running.installation import Installation
from phasediff.running.warm import SERVERS
from phasediff.system.digests import file_digest
from phasediff.system.inputs import LISTING, SYSTEM, Inputs, state
from phasediff.system.watch import content_digest

_WHOLE = "/**"
_DERIVED = re.compile(r"/(__pycache__|\.git|\.phasediff)(/|$)")


def is_within(name: str, directories: Iterable[str | Path]) -> bool:
    return f"{name}/".startswith(tuple(f"{os.fspath(each).rstrip('/')}/" for each in directories))


class Places:
    def __init__(self, config: Config, side: Side, env: Mapping[str, str]) -> None:
        self._config = config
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
            if not _DERIVED.search(name) and (not is_machine or is_within(plain, self._declared)):
                yield path, name

    def sort(
        self, program: Program, inputs: Sequence[Inputs] | None
    ) -> tuple[dict[str, str], dict[str, str]]:
        """What a call read for the program's sake, and the files of the compiler, by name and content."""
        config = self._config
        if inputs is None:
            roots = (str(root) for root in config.roots if not config.project.is_relative_to(root))
            return {name + _WHOLE: content_digest(root) for root, name in self.named(roots)}, {}
        states = {path: then for each in inputs for path, then in each.states.items()}
        files = {path for each in inputs for path, _ in each.files()}
        reads, compiler_files = {}, {}
        for path, name in self.named(sorted(states)):
            plain, content = os.path.normpath(path.rstrip(LISTING)), states[path].rpartition(" ")[2]
            if is_within(plain, (program.path.parent, *config.roots)) and not is_within(
                plain, self._declared
            ):
                # A directory above these holds other things in each checkout, or is not there at all.
                is_busy = any(each.is_relative_to(plain) for each in (config.project, *self._declared))
                if name.startswith("{") and not is_busy:
                    reads[name] = content
            elif path in files:
                compiler_files[name] = content
        return reads, compiler_files

    def content(self, name: str) -> str:
        """As `sort` would give it now."""
        path = self.path(name.removesuffix(_WHOLE))
        if name.endswith(_WHOLE):
            return content_digest(path)
        return state(path) if name.endswith(LISTING) else file_digest(path)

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
