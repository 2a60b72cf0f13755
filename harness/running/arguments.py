"""Decides which relative words of a call name files of the project, and which name files of the call's own.

A call runs in a scratch directory. What it reads in the project is made absolute; what it writes or runs
must stay in the scratch directory, even if the project has a file of that name.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.running.command import anchor, split_words
from phasediff.system.janitor import scratch_directory

_LONGEST_WRAPPER = 1 << 16


class Arguments:
    def __init__(self, words: Sequence[str], project: Path, runs_elsewhere: bool = False) -> None:
        self._runs_elsewhere = runs_elsewhere
        self.anchored = anchor(words, project)
        self._written, self._project = tuple(words), project
        self._words = split_words(words)
        inside = [index for index, word in enumerate(self._words) if _stays_inside(word.name)]
        self._outputs = {index for index in inside if self._words[index].is_output}
        # No option says whether these are read or written.
        self._doubtful = {
            index
            for index in inside
            if self.anchored[index] != words[index] and not self._words[index].is_searched
        }

    def for_call(self, scratch: Path) -> tuple[str, ...]:
        for index in self._outputs:
            if (self._project / self._words[index].name).is_dir():
                (scratch / self._words[index].name).mkdir(parents=True, exist_ok=True)
        return self._relative(self._outputs, scratch)

    def rehearse(self, call: Callable[[tuple[str, ...], Path], object]) -> None:
        """Make the call on stand-ins for the doubtful paths. Those that it changes are its outputs."""
        doubtful = self._doubtful - self._outputs
        if not doubtful:
            return
        with scratch_directory() as scratch:
            words = self._relative(self._outputs | doubtful, scratch)
            stand_ins = {index: scratch / self._words[index].name for index in doubtful}
            for index, stand_in in stand_ins.items():
                original = self._project / self._words[index].name
                if original.is_file():
                    shutil.copy(original, stand_in)
                else:
                    stand_in.mkdir(exist_ok=True)
            for stand_in in stand_ins.values():
                os.utime(stand_in, (0, 0))
            call(words, scratch)
            self._outputs |= {i for i, path in stand_ins.items() if not path.exists() or path.stat().st_mtime}

    def settle(self) -> None:
        """A call has succeeded, so what its rehearsal left alone is only read."""
        self._doubtful = set()

    def _relative(self, indices: set[int], scratch: Path) -> tuple[str, ...]:
        for index in indices:
            if "{" not in self._words[index].name:
                (scratch / self._words[index].name).parent.mkdir(parents=True, exist_ok=True)
        own = _inside(self._written, scratch) if self._runs_elsewhere else self._written
        return tuple((own if i in indices else self.anchored)[i] for i in range(len(self._words)))


def runner(
    written: Sequence[str], resolved: Sequence[str], scratch: Path, runs_elsewhere: bool = False
) -> tuple[str, ...]:
    """The `execute` command, with the files that the call has made in place of the project's."""
    is_made = [_stays_inside(word.name) and (scratch / word.name).is_file() for word in split_words(written)]
    is_made[0] &= "/" in written[0]
    if not any(is_made) and not any("{out}" in word or "{file}" in word for word in written):
        made = [path.name for path in scratch.rglob("*") if path.is_file()]
        if runs_elsewhere or not any(_mentions(word, made) for word in resolved):
            wrote = ", ".join(sorted(made)[:5]) or "it wrote no file"
            raise PhasediffError(
                f"`execute` names nothing that the call wrote ({wrote}), so no program would run"
            )
    written = _inside(written, scratch) if runs_elsewhere else written
    return tuple(own if made else found for own, found, made in zip(written, resolved, is_made, strict=True))


def _inside(words: Sequence[str], scratch: Path) -> list[str]:
    return [f"{word.prefix}{scratch / word.name}" for word in split_words(words)]


def _mentions(word: str, files: list[str]) -> bool:
    """In the word itself, as in `sh -c ./a.out` or `java Main`, or in the script that it names."""
    text = word.encode(errors="replace")
    if os.path.isabs(word):
        with suppress(OSError), open(word, "rb") as file:
            text = file.read(_LONGEST_WRAPPER)
    return b"\0" not in text and any(os.fsencode(name) in text or Path(name).stem == word for name in files)


def _stays_inside(name: str) -> bool:
    return bool(name) and not name.startswith(("/", "~", "{")) and ".." not in Path(name).parts
