"""One side's compiler: prepared once, then asked for the outcome of a program in a phase."""

from __future__ import annotations

import os
import threading
from functools import cached_property
from typing import TYPE_CHECKING

from phasediff.cache.digests import ABSENT, digest, expand, file_digest
from phasediff.cache.keys import Keys
from phasediff.cache.store import Store
from phasediff.cache.watch import content_digest
from phasediff.config.settings import Config, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.language import Language
from phasediff.model import Outcome, Program, Status
from phasediff.running.build import build
from phasediff.running.command import require, resolve, side_environment
from phasediff.running.installation import Installation
from phasediff.running.invocation import Invocation
from phasediff.running.process import BROKEN_LIMIT, MEGABYTE
from phasediff.running.state import state_directory

if TYPE_CHECKING:
    from phasediff.cache.recording import Replay

_AWAITING_KEEP = 16
# Sent from outside: by the user, or by a system that ran out of memory.
_OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")


class Compiler:
    """It may be called from several threads. Each process needs its own."""

    def __init__(self, config: Config, side: Side) -> None:
        self.config = config
        self.side = side
        self.env = side_environment(config, side)
        self._lock = threading.RLock()
        self._is_prepared = False
        self._replay: Replay | None = None
        self._installations: dict[tuple[str, ...], Installation] = {}
        self._phases: dict[str, tuple[Invocation, Keys]] = {}
        self._awaiting_keep: list[tuple[Outcome, str]] = []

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
                from phasediff.cache.recording import Replay

                self._replay = Replay(self.config, self.side, self.side.recording, self.env)
            else:
                build(self.config, self.side, self.env)
                for words in self._commands():
                    command = resolve(words, self.side.base, self.config, self.env)
                    require(command, f"the {self.side.name} compiler", self.side.base)
                self._require_declared(f"{self.side.name}.sources", self.side.sources)
                self._require_declared("imports", self.config.imports)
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
        key = keys.key(program) if self.config.cache and not fresh else None
        if key and (stored := self._store.get(key)):
            return stored
        outcome = invocation.run(program, cold, is_rerun=fresh)
        if key and is_worth_keeping(outcome):
            with self._lock:
                self._awaiting_keep = [*self._awaiting_keep[-_AWAITING_KEEP:], (outcome, key)]
                if len(outcome.stdout) > MEGABYTE:  # do not hold many large dumps
                    del self._awaiting_keep[:-2]
        return outcome

    def keep(self, program: Program, phase: Phase, outcome: Outcome) -> None:
        """Cache an outcome that `run` has just given, now that it is confirmed."""
        with self._lock:
            key = next((key for waiting, key in self._awaiting_keep if waiting is outcome), None)
            self._awaiting_keep = [entry for entry in self._awaiting_keep if entry[0] is not outcome]
        # A file that changed meanwhile may or may not have been read.
        if key and key == self._phase(phase)[1].key(program):
            self._store.put(key, outcome)

    def notes(self) -> list[str]:
        """Whether calls are warm and cached and, if not, what would make them so."""
        if self.side.recording:
            return [f"replayed from {self.side.recording}"]
        commands = self._commands()
        notes = []
        for words in commands:
            installation = self._installation(words)
            prefix = f"{' '.join(words)}: " if len(commands) > 1 else ""
            found = (self._warm_note(installation), self._cache_note(installation))
            notes += [prefix + note for note in found if note]
        if self.side.build and self.side.sources is None:
            notes.append(
                f"built on every run: with `sources` under [{self.side.name}], only when they change"
            )
        return notes

    def close(self) -> None:
        for installation in self._installations.values():
            installation.close()

    @cached_property
    def _store(self) -> Store:
        return Store(state_directory(self.config) / "cache", self.config.cache_mb * MEGABYTE)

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

    def _cache_note(self, installation: Installation) -> str:
        if not self.config.cache:
            return "not cached: the cache is turned off"
        wanted = []
        if not installation.is_known:
            wanted.append(
                f"list the files that its output depends on as `sources = [...]` under [{self.side.name}]"
                " ([] if only the command's own)"
            )
        knows_imports = type(self.config.language).program_files is not Language.program_files
        if self.config.imports is None and not knows_imports:
            wanted.append(
                "list the files and directories that programs can import as `imports = [...]`"
                " at the top of the configuration ([] if none)"
            )
        return f"not cached: {', and '.join(wanted)}" if wanted else "cached by content"


def is_worth_keeping(outcome: Outcome) -> bool:
    """Not if it may say more about the machine than about the compiler."""
    if outcome.status is Status.CRASHED:
        return not BROKEN_LIMIT.fullmatch(outcome.detail) and outcome.detail not in _OUTSIDE_SIGNALS
    return outcome.status not in (Status.TIMEOUT, Status.USAGE)
