"""The files that a run depends on, and which of them have changed.

No other file starts a run, so reports, logs and the cache never do.
"""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from phasediff.config.corpus import find_programs, sources_under
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.running.build import last_build
from phasediff.running.command import side_environment
from phasediff.running.installation import Installation
from phasediff.running.places import is_within
from phasediff.system.digests import ABSENT, expand, walk
from phasediff.system.inputs import SYSTEM, Inputs

_POLL_MS = 20
_LONGEST_BURST_MS = 200
# Hidden files and directories, what editors keep beside a file, logs, and Python's bytecode.
_NOISE = re.compile(r"/(\.[^/]|#|__pycache__)|(~|\.log|\.tmp|/4913|___jb_\w+___)$")


class WatchedFiles:
    def __init__(self, config: Config, paths: Sequence[Path], outputs: Iterable[Path]) -> None:
        self._config, self._paths = config, paths
        self._outputs = set(map(os.path.realpath, outputs))  # the reports, and all that builds have made
        self._read: set[str] = set()
        self.read_by_builds: set[str] = set()
        self._times: dict[str, int] = {}
        self._since = 0
        self._directories: set[str] = set()
        self._events: Iterator[set[tuple[Change, str]]] = iter(())
        self._is_new_watch = False

    def start(self, config: Config) -> None:
        """Changes count from now."""
        self._config, self._since = config, time.time_ns()
        self._times = self._scan()

    def add(self, names: Iterable[str]) -> None:
        """Files that the run has turned out to read. Those saved since it began count as changed."""
        new = {name for name in names if not SYSTEM.match(name) and not self._is_noise(name)} - self._read
        self._read |= new
        self._times = {name: then for name, then in _times(new).items() if then < self._since} | self._times

    def add_builds(self) -> None:
        stamps = [last_build(self._config, side) for side in self._sides()]
        self._outputs.update(name for stamp in stamps for name in stamp.products)
        read = (name for stamp in stamps for name, _ in Inputs(stamp.states).files())
        self.read_by_builds = set(map(os.path.normpath, read))
        self.add(self.read_by_builds)
        # What mends a failed build may be a new file, such as a header that it could not find.
        sought = (
            name for each in stamps if each.failure for name, was in each.states.items() if was == ABSENT
        )
        self.add(name for name in map(os.path.normpath, sought) if is_within(name, [self._config.project]))

    def wait(self) -> bool:
        """For a moment. True if something may have happened to the files."""
        events = next(self._events, None)
        # A directory that is removed takes its watch with it, even if another takes its name.
        if events is None or any(
            kind is Change.deleted and name in self._directories for kind, name in events
        ):
            self._watch(self._directories)
        was_blind, self._is_new_watch = self._is_new_watch, False
        return was_blind or bool(events)

    def changed(self) -> set[str]:
        now = self._scan()
        names = {name for name, _ in now.items() ^ self._times.items()}
        return {name for name in names if os.path.realpath(name) not in self._outputs}

    def forgive(self, names: set[str]) -> None:
        self._times = {name: then for name, then in self._times.items() if name not in names} | _times(names)

    def _scan(self) -> dict[str, int]:
        names = {*self._read, *self._declared()}
        places = {*names, *map(os.path.realpath, filter(os.path.islink, names))}
        directories = {self._nearest_directory(name) for name in places}
        project = self._config.project
        # A new directory of programs shows only in the one above it.
        above = {each for name in directories for each in Path(name).parents if each.is_relative_to(project)}
        directories |= {str(project), *map(str, above)}
        if not directories <= self._directories:
            self._watch(directories | self._directories)
        return _times(names)

    def _watch(self, directories: set[str]) -> None:
        self._directories = set(filter(os.path.isdir, directories))
        self._events = watch(
            *self._directories,
            watch_filter=None,
            recursive=False,
            debounce=_LONGEST_BURST_MS,
            step=_POLL_MS,
            rust_timeout=_POLL_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        # It begins only when asked. If a directory has just gone, `wait` will find it ended and try again.
        with suppress(FileNotFoundError):
            next(self._events)
        self._is_new_watch = True

    def _declared(self) -> Iterator[str]:
        config = self._config
        yield from map(str, filter(None, (config.file, config.ledger, *map(os.path.abspath, self._paths))))
        with suppress(PhasediffError):
            yield from (str(program.path) for program in find_programs(config, self._paths))
        if config.language.suffix:
            # A root that holds the project holds much else. What is imported from it is learnt by reading.
            roots = [root for root in config.roots if not config.project.is_relative_to(root)]
            yield from (str(module) for root in roots for module in sources_under(config, root))
        compilers = [path for side in self._sides() for path in self._made_of(side)]
        for top in map(str, (*compilers, *expand(config.imports or (), config.project))):
            yield from (name for name, _ in walk([top]) if not _NOISE.search(name[len(top) :]))

    def _made_of(self, side: Side) -> list[Path]:
        config = self._config
        if side.recording:
            return [side.recording]
        if side.build:
            return expand(side.sources or (), config.project)
        commands = {side.call(phase).command or side.command for phase in config.phases}
        env = side_environment(config, side)
        return [path for words in commands for path in Installation(config, side, words, env).paths()]

    def _sides(self) -> list[Side]:
        return [side for side in (self._config.reference, self._config.candidate) if side]

    def _is_noise(self, name: str) -> bool:
        return bool(_NOISE.search(name.removeprefix(str(self._config.project))))

    @staticmethod
    def _nearest_directory(name: str) -> str:
        while not os.path.isdir(name):
            name = os.path.dirname(name)
        return name


def _times(names: Iterable[str]) -> dict[str, int]:
    """When each last changed, if it is a file."""
    found = {}
    for name in names:
        with suppress(OSError):
            if stat.S_ISREG((status := os.stat(name)).st_mode):
                found[name] = status.st_ctime_ns
    return found
