"""One run, in a process of its own so that it can be abandoned at any moment."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Protocol

import psutil

from phasediff.compare.engine import Engine
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.model import Result
from phasediff.suite.check import process_context
from phasediff.suite.last_run import load_last_run
from phasediff.suite.run import Run
from phasediff.system.janitor import end_with_parent

# Told to end, make removes the file that it was writing; killed, it would take that for finished next time.
_GRACE_SECONDS = 0.2


class Check(Protocol):
    """`check`, with the user's choices filled in."""

    def __call__(
        self,
        config: Config,
        *,
        progress: Callable[[int, int], None],
        earlier: Sequence[Result],
        on_result: Callable[[Result], None],
    ) -> Run: ...


@dataclass(frozen=True)
class Built:
    """Both compilers are up to date."""


@dataclass(frozen=True)
class Advanced:
    done: int
    total: int


# A Result is one that fails. A Run or an error is the last.
News = Built | Advanced | Result | Run | PhasediffError


class Attempt:
    def __init__(self, check: Check, config: Config, unfinished: Sequence[Result]) -> None:
        """`unfinished`: the failures seen by the attempts that were abandoned since the last run."""
        context = process_context()
        self._pipe, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(check, config, unfinished, sender))
        self._process.start()
        sender.close()
        self.is_building, self.is_over = True, False

    def news(self) -> Iterator[News]:
        """All that has come, without waiting."""
        while not self.is_over and self._pipe.poll():
            try:
                news: News = self._pipe.recv()
            except (EOFError, OSError):
                news = PhasediffError("the run's process ended early; if memory ran out, lower -n")
            self.is_building, self.is_over = False, isinstance(news, Run | PhasediffError)
            yield news

    def end(self) -> None:
        """Its janitors then kill the compilers that are left, and remove the scratch files."""
        if self._process.is_alive():
            assert self._process.pid
            # Stopped first, so that it records no compiler as having crashed.
            self._signal(signal.SIGSTOP)
            try:
                with suppress(psutil.Error):
                    for descendant in psutil.Process(self._process.pid).children(recursive=True):
                        with suppress(psutil.Error):
                            descendant.terminate()
                time.sleep(_GRACE_SECONDS * self.is_building)
            finally:
                self._signal(signal.SIGKILL)
        self._process.join()
        self._pipe.close()

    def _signal(self, number: int) -> None:
        assert self._process.pid
        for send in (os.kill, os.killpg):  # it may not have its group yet
            with suppress(ProcessLookupError, PermissionError):
                send(self._process.pid, number)


def _work(check: Check, config: Config, unfinished: Sequence[Result], pipe: Connection) -> None:
    os.setpgid(0, 0)  # Ctrl-C is for the parent
    end_with_parent()
    try:
        last = load_last_run(config)
        with Engine(config) as engine:
            engine.prepare()
        pipe.send(Built())
        run = check(
            config,
            progress=lambda done, total: pipe.send(Advanced(done, total)),
            earlier=[*(last.results if last else ()), *unfinished],
            on_result=lambda result: None if result.verdict.passes else pipe.send(result),
        )
        pipe.send(run)
    except (PhasediffError, OSError) as error:
        with suppress(BrokenPipeError):
            pipe.send(PhasediffError(str(error)))
