"""What a call read, as it was then, and whether all of it is still so."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from phasediff.system.digests import ABSENT, DIRECTORY, digest, file_digest, tick
from phasediff.system.observe import Trace
from phasediff.system.watch import watched

LISTING = "\0"  # after a directory's name: its entries count, and not just that it is there
SYSTEM = re.compile(r"/(usr(?!/local/)|lib\w*|s?bin|etc|var/(lib|cache)|nix)/")


@dataclass(frozen=True, eq=False)
class Inputs:
    states: Mapping[str, str]

    @cached_property
    def id(self) -> str:
        return digest(sorted(self.states.items()))

    def hold(self) -> bool:
        return all(state(name) == then for name, then in self.states.items())

    def still_hold(self) -> bool:
        """For the thousands of paths that many calls share. Each object looks for itself the first time."""
        return watched(self, self._directories(), self.hold)

    def files(self) -> Iterator[tuple[str, str]]:
        """Those that were there, each with the digest of its content."""
        for name, then in self.states.items():
            content = then.rpartition(" ")[2]
            if content not in (ABSENT, DIRECTORY) and not name.endswith(LISTING):
                yield name, content

    def _directories(self) -> Iterator[str]:
        yield from {os.path.dirname(name) for name, _ in self.files() if not SYSTEM.match(name)}


@dataclass
class Reads:
    """Filled in while a call runs."""

    trace: Trace = field(default_factory=Trace)
    loaded: tuple[Inputs, ...] = ()  # by a warm server, beforehand


def state(name: str) -> str:
    """All that a process can learn about a path, but for times. It ends with what `file_digest` says.

    A file that was only examined counts by content too: Python and make go by its size and time.
    """
    if name.endswith(LISTING):
        with suppress(OSError), os.scandir(name[:-1]) as entries:
            return digest(sorted((entry.name, entry.is_dir(), entry.is_symlink()) for entry in entries))
        return ABSENT
    if not os.access(name, os.F_OK, follow_symlinks=False):
        return ABSENT
    try:
        status, link = os.lstat(name), ""
        if stat.S_ISLNK(status.st_mode):
            link = f"{os.readlink(name)} {os.path.realpath(name)} "
            status = os.stat(name) if os.path.exists(name) else status
    except OSError:
        return ABSENT
    return f"{link}{status.st_mode:o} {file_digest(name, None if link else status)}"


def snapshot(trace: Trace, *, with_written: bool = False) -> Inputs:
    names = trace.looked_at | (trace.written if with_written else set())
    return Inputs({name: state(name) for name in (*names, *(name + LISTING for name in trace.listed))})


def is_steady(trace: Trace, inputs: Inputs, *, with_written: bool = False) -> bool:
    """Whether a snapshot, taken after the call, shows what the call saw.

    `with_written`: the call's own changes are its product, as in a build, and no disturbance.
    """
    if trace.blind or trace.disturbed:
        return False
    products = {os.path.realpath(name) for name in trace.written} if with_written else set()
    holders = {os.path.dirname(name) + LISTING for name in products}
    return all(
        _is_as_seen(trace, name, now) or name in holders or os.path.realpath(name.rstrip(LISTING)) in products
        for name, now in inputs.states.items()
    )


def _is_as_seen(trace: Trace, name: str, now: str) -> bool:
    if now == ABSENT:
        return name not in trace.found or name in trace.written  # a temporary file
    if now.endswith("special"):
        return False  # a pipe or a device, which may give anything
    path = name.rstrip(LISTING)
    try:
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode) and path == name:
            return name not in trace.missed
        changes = [status.st_ctime_ns]
        if stat.S_ISLNK(status.st_mode) and os.path.isfile(path):
            changes.append(os.stat(path).st_ctime_ns)
    except OSError:
        return False
    return all(change + tick(change) < trace.started for change in changes)
