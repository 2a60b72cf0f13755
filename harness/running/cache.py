"""One side's cache: an outcome is reused while all that its call read is unchanged."""

from __future__ import annotations

import weakref
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from phasediff.config.settings import Config, Side
from phasediff.model import Outcome, Program, Status
from phasediff.running.keys import Keys
from phasediff.running.places import is_within
from phasediff.running.store import Entry, Store
from phasediff.system.digests import ABSENT
from phasediff.system.inputs import LISTING, Inputs, Reads, is_steady, snapshot
from phasediff.system.observe import why_unobservable
from phasediff.system.process import BROKEN_LIMIT, MEGABYTE
from phasediff.system.state import state_directory

Call = Callable[[Reads | None], Outcome]
# Sent from outside: by the user, or by a system that ran out of memory.
_OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")
# Observing adds some 4 ms to a call. A reference's outcome is reused for months, so that always pays. A
# candidate's seldom is, unless it has been found unchanged since an earlier run.
_SECONDS_WORTH_OBSERVING = {"changing": 0.03, "unchanged": 0.006}
_CALLS_TIMED = 64


class Cache:
    def __init__(self, config: Config, side: Side, always_observe: bool) -> None:
        self.last_doubt = ""  # why the latest call that could not be cached was not
        self._config, self._side = config, side
        self._wants_reads = config.cache or always_observe
        self.pays_at_any_speed = always_observe or side.name == "reference"
        self._habit = "changing"
        self._seconds: dict[Keys, deque[float]] = defaultdict(lambda: deque(maxlen=_CALLS_TIMED))
        # By the identity of each outcome that is still in use: its key, its inputs, and if they are sure.
        self._given: dict[int, tuple[str, Entry, bool]] = {}

    def outcome(self, keys: Keys, program: Program, call: Call) -> Outcome:
        key = self._key(keys, program) if self._wants_reads else None
        if not key:
            return call(None)
        entry = self._store.find(key) if self._config.cache else None
        if entry and not entry.is_flaky:
            self._habit = "unchanged"
            return self._give(key, entry, is_sure=True)
        if not self._can_observe:
            return self._give(key, Entry(call(None), is_flaky=bool(entry)), is_sure=True)
        if self._is_too_quick(keys):
            outcome = call(None)
        else:
            fresh, is_sure = self._observed(program, call)
            outcome = self._give(key, replace(fresh, is_flaky=bool(entry)), is_sure)
        self._seconds[keys].append(outcome.seconds)
        return outcome

    def inputs(self, outcome: Outcome) -> tuple[Inputs, ...] | None:
        """What the call behind an outcome read, if that is known for sure."""
        _, entry, is_sure = self._given.get(id(outcome), ("", None, False))
        return (entry.own, *entry.shared) if entry and is_sure and self._can_observe else None

    def keep(self, keys: Keys, program: Program, outcome: Outcome) -> None:
        key, entry, is_sure = self._given.get(id(outcome), ("", None, False))
        is_wanted = self._config.cache and is_sure and is_worth_keeping(outcome)
        if is_wanted and entry and not entry.is_flaky and key == self._key(keys, program):
            self._store.add(key, replace(entry, outcome=outcome))

    def distrust(self, keys: Keys, program: Program, outcome: Outcome, call: Call) -> None:
        """Even a run without the cache does so, or the next would be served what it has seen to be luck."""
        key, entry, _ = self._given.get(id(outcome), (self._key(keys, program), None, False))
        if key and not entry:
            entry = self._store.find(key)
            entry = entry or (self._observed(program, call)[0] if self._can_observe else Entry(outcome))
        if key and entry:
            self._store.add(key, replace(entry, outcome=_NO_OUTCOME, is_flaky=True))

    def note(self) -> str:
        if not self._config.cache:
            return "not cached: the cache is turned off"
        if self._can_observe:
            return f"not cached: {self.last_doubt}" if self.last_doubt else "cached on all that it reads"
        advice = (
            f"its reads cannot be observed ({why_unobservable()}); on Linux, strace 5.3 or later does that"
        )
        if self._side.name == "candidate":
            return f"not cached: {advice}"
        if self._side.sources is None:
            return f"not cached: {advice}. Or list its files as `sources = [...]` under [reference]"
        return f"cached on its `sources` alone: {advice}"

    @cached_property
    def _can_observe(self) -> bool:
        return not why_unobservable()

    @cached_property
    def _store(self) -> Store:
        return Store(state_directory(self._config) / "cache", self._config.cache_mb * MEGABYTE)

    def _key(self, keys: Keys, program: Program) -> str | None:
        if self._can_observe:
            return keys.key(program)
        is_declared = self._side.name == "reference" and self._side.sources is not None
        return keys.declared_key(program) if is_declared else None

    def _is_too_quick(self, keys: Keys) -> bool:
        """Whether the latest calls of a phase cost less than observing them would save."""
        seconds, least = self._seconds[keys], _SECONDS_WORTH_OBSERVING[self._habit]
        is_quick = len(seconds) == _CALLS_TIMED and sum(seconds) < least * _CALLS_TIMED
        return is_quick and not self.pays_at_any_speed

    def _observed(self, program: Program, call: Call) -> tuple[Entry, bool]:
        reads = Reads()
        outcome, trace = call(reads), reads.trace
        inputs = snapshot(trace)
        if not (is_sure := is_steady(trace, inputs)):
            disturbed = "it does not run under strace as it does alone" if trace.disturbed else ""
            self.last_doubt = trace.blind or disturbed or "something that it reads changed during a call"
        near = (self._config.project, program.path.parent, *program.roots, *self._config.roots)
        own: dict[str, str] = {}
        far: dict[str, str] = {}
        for name, state in inputs.states.items():
            is_own = is_within(name.rstrip(LISTING), near) or (state == ABSENT and name in trace.written)
            (own if is_own else far)[name] = state
        return Entry(outcome, Inputs(own), (*reads.loaded, Inputs(far))), is_sure

    def _give(self, key: str, entry: Entry, is_sure: bool) -> Outcome:
        outcome = entry.outcome
        self._given[id(outcome)] = (key, replace(entry, outcome=_NO_OUTCOME), is_sure)
        weakref.finalize(outcome, self._given.pop, id(outcome), None)
        return outcome


_NO_OUTCOME = Outcome(Status.CRASHED, 1)


def is_worth_keeping(outcome: Outcome) -> bool:
    """Not if it may say more about the machine than about the compiler."""
    if outcome.status is Status.CRASHED:
        return not BROKEN_LIMIT.fullmatch(outcome.detail) and outcome.detail not in _OUTSIDE_SIGNALS
    return outcome.status not in (Status.TIMEOUT, Status.USAGE)
