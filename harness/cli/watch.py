"""What `check --watch` shows."""

from __future__ import annotations

import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import click

from phasediff.cli.output import in_colour, progress_bar, show
from phasediff.config.load import Flags, load_config
from phasediff.errors import PhasediffError
from phasediff.model import Result, Verdict
from phasediff.reports.publish import Reports
from phasediff.reports.terminal import first_failure
from phasediff.suite.check import Progress
from phasediff.suite.run import Run
from phasediff.suite.watching.attempt import Advanced, Built, Check
from phasediff.suite.watching.loop import Event, Ignored, Saved, Watch
from phasediff.text import first_few, printable

_WAITING = "Waiting for a save; Ctrl-C ends."


def watch(flags: Flags, project: Path, check: Check, paths: tuple[Path, ...], reports: Reports) -> None:
    loop = Watch(partial(load_config, flags), check, paths, reports.files)
    screen = _Screen(reports, project)
    with closing(loop.events()) as events, screen.bar:
        for event in events:
            screen.show(event)


class _Screen:
    def __init__(self, reports: Reports, project: Path) -> None:
        self._reports, self._project = reports, project
        self.bar = ExitStack()
        self._progress: Progress | None = None
        self._has_failed = False

    def show(self, event: Event) -> None:
        match event:
            case Advanced(done, total):
                self._progress = self._progress or self.bar.enter_context(progress_bar())
                if self._progress:
                    self._progress(done, total)
            case Built():
                self._has_failed = False
            case Result(verdict=verdict) if verdict is not Verdict.FIXED and not self._has_failed:
                self._has_failed = True
                self._say(first_failure(event, in_colour()) + "\n")
            case Saved(files, abandons):
                self._reports.clear()
                outcome = "abandoning that run for a new one" if abandons else "running again"
                self._say(f"\n== {time.strftime('%H:%M:%S')} {first_few(files)} changed; {outcome}")
            case Ignored(files):
                self._say(f"Taken for the build's own output: {first_few(files)}. If yours, save again.")
            case PhasediffError():
                self._say(f"phasediff: error: {printable(str(event))}\n{_WAITING}")
            case Run():
                self._close_bar()
                try:
                    show(event, self._reports, self._project)
                    self._say(_WAITING)
                except PhasediffError as error:
                    self.show(error)

    def _say(self, text: str) -> None:
        self._close_bar()
        click.echo(text)

    def _close_bar(self) -> None:
        self.bar.close()
        self._progress = None
