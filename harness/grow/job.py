"""One run of `phasediff grow`: search, reduce and write, all within the time given."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from statistics import median
from typing import Any

from phasediff.config.settings import Config
from phasediff.grow.corpus import Corpus
from phasediff.grow.meter import Meter
from phasediff.grow.pool import Specimen, union
from phasediff.grow.search import Explorer
from phasediff.grow.store import VERSION
from phasediff.probe.coverage import share
from phasediff.text import counted, one_line

MOST_PROGRAMS = 1500
_REDUCING_SHARE = 0.05
_LEAST_SEARCH = 0.4  # of the time, while there is a source that has not been read
_WORTH_ANOTHER_ROUND = 0.12  # of the time, left over because writing was quicker than expected
_AFTER_INTERRUPT = 2.0  # seconds for writing the best programs
_STRAGGLER = 2.0  # seconds for which a worker waits for the call that the one before it left running
Task = Callable[[], object]
Watch = Callable[[float, Callable[[], list[str]]], None]


@dataclass(frozen=True)
class Request:
    config: Config
    out: Path
    paths: Sequence[Path]
    seconds: float
    phases: tuple[str, ...] = ()
    jobs: int = 1
    most: int = MOST_PROGRAMS
    seed: int = 0
    embedded: Sequence[str] = ()
    imports: str | None = None
    calls: int | None = None  # ends the search before the time is up
    cpu: bool = False  # whether `seconds` are of processor time, for each job


class Job:
    def __init__(self, request: Request, meter: Meter, search: Explorer, corpus: Corpus) -> None:
        self._request, self._meter, self._search, self._corpus = request, meter, search, corpus
        self._now, self._deadline = meter.clock, request.seconds
        self._before, self._known = corpus.names(), set(meter.findings)
        # Only the first to reach a line is asked for its lines, so at first they would skew the choice.
        self._marks = -1 << meter.first_mark if meter.slips else -1
        self._most_calls = math.inf if request.calls is None else request.calls
        self._activity = ""
        self._workers: list[threading.Thread] = []
        self._rehearsals: list[float] = []  # the seconds that each took to confirm, beyond its own work
        self.was_interrupted = False

    def run(self, watch: Watch) -> None:
        self._watch = watch
        try:
            adoptions = [partial(self._corpus.adopt, *each) for each in self._corpus.unmeasured]
            self._work("measuring the corpus", adoptions, self._deadline)
            has_more = not self._meter.is_stopped and self._now() < self._deadline
            while has_more:
                ran_out = self._explore()
                self._reduce()
                self._write(self._deadline)
                has_more = not ran_out and self._now() < (1 - _WORTH_ANOTHER_ROUND) * self._deadline
        except KeyboardInterrupt:
            self.was_interrupted = True
            if all(draft.id in self._meter.tried for _, draft in self._corpus.unmeasured):
                self._write(self._now() + _AFTER_INTERRUPT)
        finally:
            self._meter.is_stopped = True
        self._meter.probe.require_unedited()

    def _explore(self) -> bool:
        """Whether it ran out of sources or of calls, rather than of time."""
        seconds = self._request.seconds
        while True:
            self._search.survey()
            now = self._now()
            left = self._deadline - now - self._time_to_write() - _REDUCING_SHARE * seconds
            left = max(left, _LEAST_SEARCH * seconds - now)
            if (self._meter.pool.entries and left < seconds / 100) or now >= self._deadline:
                return False
            # Timing a few confirmations shows how much time to leave for the rest.
            unwritten = [entry for entry in self._search.chosen if not entry.name]
            rehearsals = [partial(self._rehearse, entry) for entry in unwritten[len(unwritten) // 2 :][:2]]
            until = now + min(max(left / 3, seconds / 100), 60)
            if self._work("searching", chain(rehearsals, repeat(self._step)), until, patience=0):
                return True

    def _step(self) -> bool:
        return self._meter.calls < self._most_calls and self._search.step()

    def _rehearse(self, entry: Specimen) -> None:
        start = time.monotonic()
        self._meter.confirm(entry, "program")
        seconds = (time.monotonic() - start) * self._now.pace()
        self._rehearsals.append(seconds - len(self._meter.phases) * entry.seconds)

    def _time_to_write(self) -> float:
        self._search.chosen = chosen = self._choose(self._marks)
        overhead = max(median(self._rehearsals[-15:] or [0.1]), 0.01)
        waiting = [len(self._meter.phases) * entry.seconds + overhead for entry in chosen if not entry.name]
        return 1.15 * sum(waiting) / self._request.jobs

    def _reduce(self) -> None:
        """First those with the most text for each thing that they add."""
        self._search.survey()
        until = min(self._now() + _REDUCING_SHARE * self._request.seconds, self._deadline)
        until = max(until, self._deadline - self._time_to_write())
        owned = {entry: own for entry, own in self._choose(self._marks).items() if own}
        waiting = [entry for entry in owned if not entry.name and not entry.is_reduced]
        waiting.sort(key=lambda entry: owned[entry].bit_count() ** 0.5 * entry.seconds / entry.draft.size)
        last_call = self._meter.calls + self._most_calls

        def is_late() -> bool:
            return self._now() > until or self._meter.calls > last_call

        reduce = partial(self._corpus.reduce, is_late=is_late)
        self._work("reducing", [partial(reduce, entry, owned[entry]) for entry in waiting], until)

    def _write(self, until: float) -> None:
        """Again whenever a chosen program proves unfit, or lacks a line that another has."""
        wanted = self._marks
        while self._now() < until:
            chosen = self._choose(wanted)
            tasks = [partial(self._corpus.add, entry, own) for entry, own in chosen.items() if not entry.name]
            self._corpus.keep_only(chosen)
            if not tasks and wanted == -1:
                return
            self._work("writing", tasks, until)
            wanted = -1

    def _choose(self, wanted: int) -> dict[Specimen, int]:
        with self._meter.store.lock:
            return self._meter.pool.cover(wanted, self._request.most)

    def _work(self, activity: str, tasks: Iterable[Task], until: float, patience: float = 1) -> bool:
        """Whether the tasks ran out, or one returned False. None starts after `until`, and with
        `patience`, those under way are awaited up to the deadline."""
        waiting, errors, is_over, is_done = iter(tasks), [], threading.Event(), threading.Event()

        def work(earlier: threading.Thread | None) -> None:
            if earlier:
                earlier.join(_STRAGGLER)
            try:
                while not is_over.is_set():
                    task = next(waiting, None)
                    if task is None or task() is False:
                        return is_done.set()
            except Exception as error:
                errors.append(error)

        self._activity = activity
        earlier = chain(self._workers, repeat(None))
        # As daemons, they cannot keep the command waiting for a slow call.
        self._workers = [
            threading.Thread(target=work, args=[next(earlier)], daemon=True)
            for _ in range(self._request.jobs)
        ]
        try:
            for worker in self._workers:
                worker.start()
            last = until if self.was_interrupted or not patience else self._deadline
            while (alive := [w for w in self._workers if w.is_alive()]) and not errors:
                now = self._now()
                if now >= until:
                    is_over.set()
                if now >= last:
                    break
                self._watch(now, self.progress)
                alive[0].join(min(0.25, (until if now < until else last) - now))
        finally:
            is_over.set()
        if errors:
            raise errors[0]
        return is_done.is_set()

    def progress(self) -> list[str]:
        meter = self._meter
        kept = f"{counted(meter.calls, 'call')}, {len(meter.pool.entries):,} kept"
        findings = counted(len(meter.findings), "finding")
        return [f"{self._activity}: {kept}, {findings}", *self._reach(meter.pool.seen)]

    def _figures(self, points: int) -> dict[str, int]:
        layout, meter = self._meter.probe.layout, self._meter
        lines = len(layout.lines)
        reach = layout.reach(points & (1 << lines) - 1, (points & (1 << meter.first_mark) - 1) >> lines)
        infected = meter.probe.slips.infected(points >> meter.first_mark) if meter.slips else 0
        return {
            "lines": layout.counted.bit_count(),
            "reached": (reach.lines & layout.counted).bit_count(),
            "branches": len(layout.branches),
            "taken": reach.branches.bit_count(),
            "error_sites": len(layout.errors),
            "error_sites_reached": reach.errors.bit_count(),
            "slips": len(meter.slips),
            "infected": infected.bit_count(),
        }

    def _reach(self, points: int) -> list[str]:
        numbers = list(self._figures(points).values())
        rows = zip(
            ("lines", "branches", "error sites", "slips infected"), numbers[1::2], numbers[::2], strict=True
        )
        return [f"{title} {' '.join(share(part, whole).split())}" for title, part, whole in rows if whole]

    @property
    def _written(self) -> int:
        return union(entry.points for entry in self._meter.pool.all() if entry.name)

    @property
    def has_new_findings(self) -> bool:
        return bool(self._meter.findings.keys() - self._known)

    def to_data(self) -> dict[str, Any]:
        names, meter = self._corpus.names(), self._meter
        return {
            "version": VERSION,
            "programs": len(names),
            "added": sorted(names - self._before),
            "removed": sorted(self._before - names),
            "calls": meter.calls,
            **self._figures(self._written),
            "findings": [{"title": title, "directory": folder} for title, folder in meter.findings.items()],
            "sources": {
                source.name: {
                    "turns": source.turns,
                    "gain": round(source.gained),
                    "seconds": round(source.seconds),
                }
                for source in self._search.sources
            },
        }

    def text(self) -> str:
        data, out = self.to_data(), self._request.out
        removed = f", {len(data['removed']):,} removed" if data["removed"] else ""
        lines = [
            f"{counted(data['programs'], 'program')} in {out} ({len(data['added']):,} new{removed}),"
            f" after {counted(data['calls'], 'call')} of the reference:",
            *(f"  {line}" for line in self._reach(self._written)),
        ]
        if findings := dict(self._meter.findings):
            lines.append(f"Set apart, because the reference crashes, hangs or is flaky ({len(findings):,}):")
            lines += [one_line(f"  {out / folder}  {title}", 200) for title, folder in findings.items()]
        if slow := len(self._meter.too_slow):
            lines.append(f"{counted(slow, 'program')} took too long to be worth keeping.")
        if waiting := sum(not entry.name for entry in self._choose(self._marks)):
            lines.append(
                f"{counted(waiting, 'more program')} could not be confirmed in time. Run it again to go on,"
                " or with `--calls 0` just to write them."
            )
        return "\n".join(lines)
