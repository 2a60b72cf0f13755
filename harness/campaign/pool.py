"""Worker processes on this machine, each of which can die at any moment and be replaced."""

from __future__ import annotations

import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Protocol

from phasediff.campaign.tasks import Lost, Plan, Reply, Task

SECONDS_TO_LEAVE = 5


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many tasks it can perform at once, now."""

    def submit(self, task: Task) -> None:
        """Start a task. Fewer than `size` must be running."""

    def collect(self, seconds: float) -> list[tuple[Task, Reply]]:
        """The tasks that have ended, after waiting this long at most for the first."""

    def close(self) -> None:
        """Abandon whatever is running."""


class LocalPool:
    def __init__(self, plan: Plan, size: int) -> None:
        self.size = size
        self._plan = plan
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Task] = {}

    def submit(self, task: Task) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._plan)
        self._busy[worker] = task
        worker.send(task)

    def collect(self, seconds: float) -> list[tuple[Task, Reply]]:
        ready = wait([worker.connection for worker in self._busy], seconds)
        ended = []
        for worker in [worker for worker in self._busy if worker.connection in ready]:
            try:
                reply = worker.connection.recv()
                self._idle.append(worker)
            except (EOFError, OSError):
                reply = Lost(f"a worker ended with status {worker.stop()}")
            ended.append((self._busy.pop(worker), reply))
        return ended

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._idle, self._busy = [], {}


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
        self.send(plan)

    def send(self, message: Plan | Task) -> None:
        with suppress(OSError):  # `collect` finds that it is dead
            self.connection.send(message)

    def stop(self) -> int:
        try:
            self._process.communicate(timeout=SECONDS_TO_LEAVE)  # closes its standard input
        except subprocess.TimeoutExpired:
            self._process.kill()
        self.connection.close()
        return self._process.wait()
