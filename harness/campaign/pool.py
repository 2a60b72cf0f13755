"""Where tasks run: on this machine, or on those of a dask cluster.

Either way a thread passes each task to a worker process, which keeps its compilers warm between tasks.
A worker may die at any moment, and dask may run a task twice: only the coordinator records anything.
"""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from weakref import WeakSet

from phasediff.campaign.tasks import Plan, Reply, Setback, Task
from phasediff.config.relocate import relocate
from phasediff.errors import PhasediffError

PROJECT_VARIABLE = "PHASEDIFF_PROJECT"
SECONDS_TO_LEAVE = 5
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_COUNTS = 2
SECONDS_IDLE = 60  # after which a worker process is let go, since its coordinator may have been killed


class Pool(ABC):
    def __init__(self) -> None:
        self.running: dict[Any, Task] = {}  # by future
        self._done: SimpleQueue[Any] = SimpleQueue()

    def submit(self, task: Task) -> None:
        future = self._start(task)
        self.running[future] = task
        future.add_done_callback(self._done.put)

    def collect(self, seconds: float) -> list[tuple[Task, Reply]]:
        """The tasks that have ended, after waiting this long at most for the first."""
        ended: list[tuple[Task, Reply]] = []
        with suppress(Empty):
            while True:
                future = self._done.get(timeout=0 if ended else seconds)
                try:
                    reply = future.result(timeout=SECONDS_TO_CONNECT)
                except Exception as error:  # dask passes on whatever went wrong on the other machine
                    reply = Setback(f"a worker failed: {type(error).__name__}: {error}")
                ended.append((self.running.pop(future), reply))
        return ended

    @abstractmethod
    def size(self) -> int:
        """How many tasks it can perform at once, now."""

    @abstractmethod
    def close(self) -> None:
        """Abandon whatever is running."""

    @abstractmethod
    def _start(self, task: Task) -> Any:
        """The future of its reply."""


class LocalPool(Pool):
    def __init__(self, plan: Plan, jobs: int) -> None:
        super().__init__()
        self._jobs, self._crew, self._threads = jobs, _Crew(plan), ThreadPoolExecutor(jobs)

    def size(self) -> int:
        return self._jobs

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown()

    def _start(self, task: Task) -> Any:
        return self._threads.submit(self._crew.perform, task)


class ClusterPool(Pool):
    def __init__(self, plan: Plan, address: str) -> None:
        super().__init__()
        self._plan, self._address = plan, address
        self._threads, self._next_count = 0, 0.0
        try:
            connect = import_module("distributed").Client
            self._client = connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except ImportError:
            raise PhasediffError("--scheduler needs dask: pip install 'phasediff[dask]'") from None
        except (OSError, ValueError) as error:
            raise PhasediffError(f"cannot reach the scheduler {address}: {error}") from None

    def size(self) -> int:
        if time.monotonic() > self._next_count:
            self._threads = sum(self._ask(self._client.nthreads).values())
            self._next_count = time.monotonic() + SECONDS_BETWEEN_COUNTS
        return self._threads

    def close(self) -> None:
        with suppress(PhasediffError):
            self._ask(self._client.run, partial(_dismiss, self._plan), on_error="ignore")
        self._client.close()

    def _start(self, task: Task) -> Any:
        # Given dataclasses as arguments, dask would take them apart in search of futures.
        return self._ask(self._client.submit, partial(_perform, self._plan, task), pure=False)

    def _ask(self, method: Any, *args: Any, **options: Any) -> Any:
        if self._client.status == "running":
            with suppress(OSError, RuntimeError, CancelledError):
                return method(*args, **options)
        raise PhasediffError(f"lost the scheduler {self._address}; the same command resumes the campaign")


class _Crew:
    """One campaign's worker processes on one machine. Any number of threads may hand it tasks."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._lock = threading.Lock()
        self._workers: WeakSet[_Worker] = WeakSet()
        self._idle: dict[_Worker, threading.Timer] = {}
        self._dismissed = False

    def perform(self, task: Task) -> Reply:
        with self._lock:
            if self._dismissed:
                return Setback("the campaign has ended")
            if self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
            else:
                self._workers.add(worker := _Worker(self._plan))
        try:
            worker.connection.send(task)
            reply: Reply = worker.connection.recv()
        except (EOFError, OSError):
            return Setback(f"a worker ended with status {worker.stop()}")
        with self._lock:
            self._idle[worker] = timer = threading.Timer(SECONDS_IDLE, self._let_go, [worker])
            timer.daemon = True
            timer.start()
        return reply

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
        for worker in list(self._workers):
            worker.stop()

    def _let_go(self, worker: _Worker) -> None:
        with self._lock:
            if self._idle.pop(worker, None):
                worker.stop()


class _Worker:
    def __init__(self, plan: Plan) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # In a session of its own, so that Ctrl-C reaches the coordinator alone.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "phasediff.campaign.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.connection = Connection(ours.detach())
        self.connection.send(plan)

    def stop(self) -> int:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(SECONDS_TO_LEAVE)
        self._process.kill()
        return self._process.wait()


# The rest runs on dask's workers.

_crews: dict[str, _Crew] = {}  # by campaign


def _crew(plan: Plan) -> _Crew:
    """It works on this machine's copy of the project."""
    theirs = plan.config.project
    ours = Path(os.environ.get(PROJECT_VARIABLE) or (theirs if theirs.is_dir() else ".")).absolute()
    here = replace(plan, config=relocate(plan.config, theirs, ours))
    return _crews.setdefault(plan.config.run_id, _Crew(here))


def _perform(plan: Plan, task: Task) -> Reply:
    return _crew(plan).perform(task)


def _dismiss(plan: Plan) -> None:
    _crew(plan).dismiss()
