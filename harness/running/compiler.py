"""One side's compiler: prepared once, then asked for the outcome of a program in a phase."""

from __future__ import annotations

import os
import threading
from functools import cached_property, partial
from typing import TYPE_CHECKING

from phasediff.config.settings import Config, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running.build import build, last_build
from phasediff.running.cache import Cache
from phasediff.running.command import require, resolve, side_environment
from phasediff.running.installation import Installation
from phasediff.running.invocation import Invocation
from phasediff.running.keys import Keys
from phasediff.running.places import Places
from phasediff.system.digests import ABSENT, digest, expand, file_digest, settle
from phasediff.system.inputs import Inputs
from phasediff.system.observe import why_unobservable
from phasediff.system.watch import content_digest

if TYPE_CHECKING:
    from phasediff.running.recording import Replay


class Compiler:
    """It may be called from several threads. Each process needs its own."""

    def __init__(self, config: Config, side: Side, always_observe: bool = False) -> None:
        self.config = config
        self.side = side
        self.env = side_environment(config, side)
        self.cache = Cache(config, side, always_observe)
        self._lock = threading.RLock()
        self._is_prepared = False
        self._replay: Replay | None = None
        self._installations: dict[tuple[str, ...], Installation] = {}
        self._phases: dict[str, tuple[Invocation, Keys]] = {}
        self._read: dict[str, str] = {}
        self._counted: set[str] = set()  # the shared inputs that are in `_read`

    @property
    def command(self) -> tuple[str, ...]:
        """Empty for a recording that stands alone."""
        side = self.side
        return resolve(side.command, side.base, self.config, self.env) if side.command else ()

    def prepare(self) -> None:
        """Build the compiler if that is due, and make sure that it is there."""
        with self._lock:
            if self._is_prepared:
                return
            if self.side.recording:
                from phasediff.running.recording import Replay

                self._replay = Replay(self.config, self.side, self.side.recording, self.env)
            else:
                build(self.config, self.side, self.env)
                for words in self._commands():
                    command = resolve(words, self.side.base, self.config, self.env)
                    require(command, f"the {self.side.name} compiler", self.side.base)
                self._require_declared(f"{self.side.name}.sources", self.side.sources)
                self._require_declared("imports", self.config.imports)
                settle()
            self._is_prepared = True

    def fingerprint(self, anywhere: bool = False) -> str:
        """Of the compiler's content as it is now. A copy in another directory has the same one."""
        if self.side.recording:
            return digest("recording", file_digest(self.side.recording))
        parts: list[object] = [sorted(self.side.env.items()), repr(sorted(self.side.calls.items()))]
        for words in self._commands():
            installation = self._installation(words)
            paths = installation.paths()
            parts.append([word for word in installation.command if not any(str(p) in word for p in paths)])
            parts.append([found for found in map(content_digest, paths) if found != ABSENT])
            if not (installation.is_known or anywhere):
                # What such a command reads may depend on where it is.
                parts.append([os.path.realpath(word) for word in installation.command if "/" in word])
        return digest(parts)

    def run(self, program: Program, phase: Phase, *, fresh: bool = False, cold: bool = False) -> Outcome:
        """`fresh`: not from the cache. `cold`: not from a warm server."""
        self.prepare()
        if self._replay:
            return self._replay.outcome(program, phase)
        invocation, keys = self._phase(phase)
        if fresh:
            return invocation.run(program, cold, is_rerun=True)
        outcome = self.cache.outcome(keys, program, partial(invocation.run, program, cold, False))
        if inputs := self.cache.inputs(outcome):
            self._count(program, inputs)
        return outcome

    def keep(self, program: Program, phase: Phase, outcome: Outcome) -> None:
        """Cache an outcome that `run` has just given, now that it is confirmed."""
        if not outcome.stored:
            self.cache.keep(self._phase(phase)[1], program, outcome)

    def distrust(self, program: Program, phase: Phase, outcome: Outcome) -> None:
        """The compiler disagreed with itself: call it every time, until something that it reads changes."""
        invocation, keys = self._phase(phase)
        self.cache.distrust(keys, program, outcome, partial(invocation.run, program, True, False))

    def files_read(self) -> dict[str, str]:
        """The digest of each file that observed calls have read, by a name that holds in any checkout.

        What a build read stands for what it made, since two builds need not give the same bytes.
        """
        if self._replay or not self._read:
            return {}
        stamp = last_build(self.config, self.side)
        with self._lock:
            read = {**dict(Inputs(stamp.states).files()), **self._read}
        made = set(stamp.products)
        named = self.places.named(read)
        return {name: read[path] for path, name in named if not made or os.path.realpath(path) not in made}

    def notes(self) -> list[str]:
        """Whether calls are warm and cached and, if not, what would make them so."""
        if self.side.recording:
            return [f"replayed from {self.side.recording}"]
        commands = self._commands()
        notes = []
        for words in commands:
            installation = self._installation(words)
            prefix = f"{' '.join(words)}: " if len(commands) > 1 else ""
            notes += [prefix + note for note in [self._warm_note(installation)] if note]
        notes.append(self.cache.note())
        if self.side.build and why_unobservable():
            notes.append("built on every run, since what the build reads cannot be observed")
        return notes

    def close(self) -> None:
        for installation in self._installations.values():
            installation.close()

    @cached_property
    def places(self) -> Places:
        return Places(self.config, self.side, self.env)

    def _count(self, program: Program, inputs: tuple[Inputs, ...]) -> None:
        own, *shared = inputs
        with self._lock:
            self._read.update(entry for entry in own.files() if entry[0] != str(program.path))
            for each in shared:
                if each.id not in self._counted:
                    self._counted.add(each.id)
                    self._read.update(each.files())

    def _commands(self) -> list[tuple[str, ...]]:
        calls = map(self.side.call, self.config.phases)
        return list(dict.fromkeys(call.command or self.side.command for call in calls))

    def _installation(self, words: tuple[str, ...]) -> Installation:
        with self._lock:
            installation = self._installations.get(words) or Installation(
                self.config, self.side, words, self.env
            )
            if self._is_prepared:  # before the build, the command may not be there to be recognised
                self._installations[words] = installation
            return installation

    def _phase(self, phase: Phase) -> tuple[Invocation, Keys]:
        with self._lock:
            known = self._phases.get(phase.name)
            if not known or (known[0].phase is not phase and known[0].phase != phase):
                installation = self._installation(self.side.call(phase).command or self.side.command)
                # A warm compiler's quick calls would still need a server, whose start is slow.
                self.cache.pays_at_any_speed |= bool(installation.pools)
                invocation = Invocation(self.config, self.side, phase, installation, self.env)
                known = self._phases[phase.name] = (invocation, Keys(self.config, invocation, self.env))
            return known

    def _require_declared(self, key: str, patterns: tuple[str, ...] | None) -> None:
        """A misspelt name would leave the real files out of the cache key."""
        for pattern in patterns or ():
            if not any(path.exists() for path in expand([pattern], self.config.project)):
                raise PhasediffError(f"{key}: {pattern!r} matches nothing in {self.config.project}")

    def _warm_note(self, installation: Installation) -> str:
        if installation.pools:
            problem = installation.pools[0].problem
            return f"cold: {problem}" if problem else "warm: loaded once, and forked for each call"
        if not installation.can_be_warm:
            return ""
        if not self.side.warm:
            return "cold: warm servers are turned off"
        return f"cold: to keep it loaded, set `sources` and `preload` under [{self.side.name}]"
