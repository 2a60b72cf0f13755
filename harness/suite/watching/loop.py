"""Starts a run on each save, and abandons one that a save outdates."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.model import Result
from phasediff.suite.run import Run
from phasediff.suite.shards import files_behind
from phasediff.suite.watching.attempt import Attempt, Check, News
from phasediff.suite.watching.files import WatchedFiles
from phasediff.system.observe import why_unobservable

# A file that changes during a build may be the build's own, and then each build would start another.
_MOST_BUILDS_CUT_SHORT = 3
_MOST_DOUBTS = 2
# Loaded once, and not between a build's end and the first failure.
_PRELOADED = ("diff.explain", "diff.tree", "endings")


@dataclass(frozen=True)
class Saved:
    """A new run begins."""

    files: tuple[str, ...]  # relative to the working directory
    abandons: bool


@dataclass(frozen=True)
class Ignored:
    """Files that have changed during several builds in a row, and so are taken for the build's own."""

    files: tuple[str, ...]


Event = News | Saved | Ignored


class Watch:
    def __init__(
        self, load: Callable[[], Config], check: Check, paths: Sequence[Path], outputs: Iterable[Path]
    ) -> None:
        self._load, self._check, self._config = load, check, load()
        candidate = self._config.side("candidate")
        if candidate.build and candidate.sources is None and why_unobservable():
            raise PhasediffError("nothing says what to watch: list its files as `sources` under [candidate]")
        self._files = WatchedFiles(self._config, paths, outputs)
        self._edited: set[str] = set()  # seen to change while no build ran
        self._doubts: Counter[str] = Counter()  # the builds during which each changed, since it was edited
        self._cut_short = 0  # builds in a row
        self._unfinished: dict[tuple[str, str], Result] = {}

    def events(self) -> Generator[Event, None, None]:
        """Without end."""
        for module in _PRELOADED:
            import_module(f"phasediff.compare.{module}")
        while True:
            try:
                self._config = self._load()
            except PhasediffError as error:
                self._files.start(self._config)
                yield error
                yield Saved(_as_typed(self._next_save()), abandons=False)
                continue
            self._files.start(self._config)
            attempt = Attempt(self._check, self._config, list(self._unfinished.values()))
            try:
                saved = yield from self._follow(attempt)
            finally:
                attempt.end()
            yield Saved(_as_typed(saved or self._next_save()), abandons=not attempt.is_over)

    def _follow(self, attempt: Attempt) -> Generator[Event, None, set[str]]:
        """Until it is over, or until a save outdates it; then gives the files that were saved."""
        while not attempt.is_over:
            is_stirring, was_building = self._files.wait(), attempt.is_building
            # Looked at before the news is, so that what a build writes is never taken for a later save.
            changed = self._files.changed() if is_stirring else set()
            if changed and not was_building:
                return self._note_edits(changed)
            if changed & self._edited and self._cut_short < _MOST_BUILDS_CUT_SHORT:
                self._cut_short += 1
                return changed & self._edited
            for news in attempt.news():
                if was_building:
                    was_building = False
                    if saved := (yield from self._after_build()):
                        return saved
                self._learn(news)
                yield news
        return set()

    def _after_build(self) -> Generator[Event, None, set[str]]:
        self._cut_short = 0
        self._files.add_builds()
        changed = self._files.changed()
        builds = any(side and side.build for side in (self._config.reference, self._config.candidate))
        self._doubts.update(changed - (self._edited & self._files.read_by_builds) if builds else ())
        if own := {name for name in changed if self._doubts[name] > _MOST_DOUBTS}:
            self._files.forgive(own)
            self._edited -= own
            yield Ignored(_as_typed(own))
        return changed - own

    def _learn(self, news: News) -> None:
        if isinstance(news, Result):
            self._unfinished[news.file, news.phase] = news
        elif isinstance(news, Run):
            self._unfinished.clear()
            self._files.add(files_behind(self._config, news.digests))

    def _next_save(self) -> set[str]:
        while not (changed := self._files.changed()):
            while not self._files.wait():
                pass
        return self._note_edits(changed)

    def _note_edits(self, changed: set[str]) -> set[str]:
        self._edited |= changed
        for name in changed:
            del self._doubts[name]
        return changed


def _as_typed(files: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(map(os.path.relpath, files)))
