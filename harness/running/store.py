"""Outcomes on disk, one file for each key, shared by any number of processes."""

from __future__ import annotations

import fcntl
import json
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from phasediff.model import Outcome, Status
from phasediff.system.inputs import Inputs
from phasediff.system.state import write_atomically

FORMAT = 1
_BLOCK = 4096
_LEFT_AFTER_PRUNING = 0.8
_LARGEST_SHARE = 0.25


@dataclass(frozen=True)
class Entry:
    """An outcome holds for as long as its inputs do."""

    outcome: Outcome
    own: Inputs = field(default_factory=lambda: Inputs({}))
    shared: tuple[Inputs, ...] = ()  # what other calls read too, such as the compiler; stored once
    is_flaky: bool = False


def encode(outcome: Outcome, key: str, **more: object) -> bytes:
    """One line of JSON, then the two streams."""
    header = {
        **more,
        "key": key,
        "status": outcome.status,
        "exit_code": outcome.exit_code,
        "executed": outcome.executed,
        "detail": outcome.detail,
        "command": outcome.command,
        "places": outcome.places,
        "stdout_bytes": len(outcome.stdout),
    }
    return b"".join([json.dumps(header).encode(), b"\n", outcome.stdout, outcome.stderr])


def decode(content: bytes) -> tuple[dict[str, Any], Outcome]:
    """The header and the outcome. Raises ValueError for anything that `encode` did not write."""
    try:
        start = content.index(b"\n") + 1
        header = json.loads(content[:start])
        middle = start + header["stdout_bytes"]
        return header, Outcome(
            Status(header["status"]),
            header["exit_code"],
            content[start:middle],
            content[middle:],
            executed=header["executed"],
            detail=header["detail"],
            command=tuple(header["command"]),
            places=tuple((label, path) for label, path in header["places"]),
            stored=True,
        )
    except (KeyError, TypeError) as error:
        raise ValueError("not an outcome") from error


class Store:
    """No trouble with the disk is an error here: an entry that cannot be read or written is a miss."""

    def __init__(self, directory: Path, limit_bytes: int) -> None:
        self._directory = str(directory)
        self._limit = limit_bytes
        self._shared: dict[str, Inputs] = {}

    def get(self, key: str) -> Outcome | None:
        entry = self.find(key)
        return entry.outcome if entry and not entry.is_flaky else None

    def put(self, key: str, outcome: Outcome) -> None:
        self.add(key, Entry(outcome))

    def find(self, key: str) -> Entry | None:
        """The entry under this key, if all that its call read is unchanged."""
        try:
            header, outcome = decode(self._read(key))
            shared = tuple(map(self._shared_inputs, header["shared"]))
            entry = Entry(outcome, Inputs(header["own"]), shared, header["flaky"])
            # The key inside finds a file in the wrong place.
            is_valid = header["key"] == key and entry.own.hold() and all(map(Inputs.still_hold, shared))
        except (OSError, ValueError, KeyError, zlib.error):
            return None
        return entry if is_valid else None

    def add(self, key: str, entry: Entry) -> None:
        for inputs in entry.shared:
            try:
                self._shared_inputs(inputs.id)
                os.utime(self._path(inputs.id))
            except (OSError, ValueError, zlib.error):
                self._write(inputs.id, json.dumps(inputs.states).encode())
        shared = [inputs.id for inputs in entry.shared]
        self._write(
            key, encode(entry.outcome, key, own=entry.own.states, shared=shared, flaky=entry.is_flaky)
        )

    def _shared_inputs(self, name: str) -> Inputs:
        if name not in self._shared:
            inputs = Inputs(json.loads(self._read(name)))
            if inputs.id != name:
                raise ValueError("a file in the wrong place")
            self._shared[name] = inputs
        return self._shared[name]

    def _read(self, key: str) -> bytes:
        path = self._path(key)
        with open(path, "rb", buffering=0) as file:
            content = zlib.decompress(file.read())  # its checksum finds damage
        with suppress(OSError):
            os.utime(path)  # the least recently used go first
        return content

    def _write(self, key: str, data: bytes) -> None:
        content = zlib.compress(data, 1)
        if len(content) > self._limit * _LARGEST_SHARE:
            return
        path = Path(self._path(key))
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
            self._account(_on_disk(len(content)))

    def _path(self, key: str) -> str:
        return f"{self._directory}/{key[0]}/{key}"

    def _account(self, added: int) -> None:
        """Keep a running total, so that the directory is measured only when it may be full."""
        with open(os.open(f"{self._directory}/size", os.O_RDWR | os.O_CREAT, 0o644), "r+b", 0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            before = file.read()
            total = int(before) + added if before.isdigit() and len(before) == 20 else None
            if total is None or total > self._limit:
                total = self._prune()
                file.truncate(0)
            os.pwrite(file.fileno(), b"%020d" % total, 0)

    def _prune(self) -> int:
        entries = []
        for path in Path(self._directory).glob("*/*"):
            with suppress(OSError):
                status = path.stat()
                entries.append((status.st_mtime_ns, _on_disk(status.st_size), path))
        total = sum(size for _, size, _ in entries)
        for _, size, path in sorted(entries):
            if total <= self._limit * _LEFT_AFTER_PRUNING:
                break
            path.unlink(missing_ok=True)
            total -= size
        return total


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK
