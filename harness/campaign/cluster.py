"""A pool of dask.distributed workers. The coordinator keeps the journal, so a task may be lost or run twice.

Each dask thread passes its tasks to a local worker process, which keeps its compilers warm between them.
"""

from __future__ import annotations

import os
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from phasediff.campaign.pool import LocalPool
from phasediff.campaign.tasks import Lost, Plan, Reply, Task
from phasediff.config.relocate import relocate
from phasediff.errors import PhasediffError

PROJECT_VARIABLE = "PHASEDIFF_PROJECT"
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_COUNTS = 2
SECONDS_IDLE = 60  # after which a worker process is let go, since its coordinator may have been killed


class ClusterPool:
    def __init__(self, plan: Plan, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise PhasediffError("--scheduler needs dask: pip install 'phasediff[dask]'") from None
        self._plan = plan
        self._address = address
        self._running: dict[Any, Task] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._threads, self._counted_at = 0, -float(SECONDS_BETWEEN_COUNTS)
        try:
            self._client: Any = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PhasediffError(f"cannot reach the scheduler {address}: {error}") from None

    @property
    def size(self) -> int:
        if time.monotonic() > self._counted_at + SECONDS_BETWEEN_COUNTS:
            self._threads = sum(self._ask(self._client.nthreads).values())
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, task: Task) -> None:
        future = self._ask(self._client.submit, _perform, _Parcel(self._plan, task), pure=False)
        self._running[future] = task
        future.add_done_callback(self._done.put)

    def collect(self, seconds: float) -> list[tuple[Task, Reply]]:
        ended: list[tuple[Task, Reply]] = []
        with suppress(Empty):
            while True:
                future = self._done.get(timeout=0 if ended else seconds)
                ended.append((self._running.pop(future), _reply(future)))
        return ended

    def close(self) -> None:
        with suppress(PhasediffError):
            self._ask(self._client.run, _dismiss, self._plan.config.run_id, on_error="ignore")
        self._client.close()

    def _ask(self, method: Any, *args: Any, **options: Any) -> Any:
        if self._client.status == "running":
            with suppress(OSError, RuntimeError, CancelledError):
                return method(*args, **options)
        raise PhasediffError(f"lost the scheduler {self._address}; the same command resumes the campaign")


def _reply(future: Any) -> Reply:
    try:
        reply: Reply = future.result(timeout=SECONDS_TO_CONNECT)
    except Exception as error:  # dask passes on whatever went wrong on the other machine
        reply = Lost(f"a worker failed: {type(error).__name__}: {error}")
    future.release()
    return reply


class _Parcel:
    """Not a dataclass, which dask would take apart in search of futures."""

    def __init__(self, plan: Plan, task: Task) -> None:
        self.plan, self.task = plan, task


# The rest runs on dask's workers.

_lock = threading.Lock()
_idle: dict[LocalPool, tuple[str, threading.Timer]] = {}
_dismissed: set[str] = set()


def _perform(parcel: _Parcel) -> Reply:
    campaign = parcel.plan.config.run_id
    pool = next(filter(_take, _idle_for(campaign)), None) or LocalPool(_here(parcel.plan), 1)
    pool.submit(parcel.task)
    while not (ended := pool.collect(0.5)):
        if campaign in _dismissed:
            pool.close()
            return Lost("the campaign has ended")
    timer = threading.Timer(SECONDS_IDLE, _let_go, [pool])
    timer.daemon = True
    with _lock:
        _idle[pool] = (campaign, timer)
    timer.start()
    return ended[0][1]


def _here(plan: Plan) -> Plan:
    """The plan for this machine's copy of the project."""
    theirs = plan.config.project
    ours = Path(os.environ.get(PROJECT_VARIABLE) or (theirs if theirs.is_dir() else ".")).absolute()
    return replace(plan, config=relocate(plan.config, theirs, ours))


def _idle_for(campaign: str) -> list[LocalPool]:
    with _lock:
        return [pool for pool, (owner, _) in _idle.items() if owner == campaign]


def _take(pool: LocalPool) -> bool:
    with _lock:
        entry = _idle.pop(pool, None)
    if entry:
        entry[1].cancel()
    return entry is not None


def _let_go(pool: LocalPool) -> None:
    if _take(pool):
        pool.close()


def _dismiss(campaign: str) -> None:
    _dismissed.add(campaign)
    for pool in _idle_for(campaign):
        _let_go(pool)
