"""One resolved command: the files behind it, and the process or warm server that runs it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from phasediff.config.settings import Config, Limits, Side
from phasediff.running.bytecode import has_stale_bytecode
from phasediff.running.command import named_paths, read_script, resolve
from phasediff.running.warm import LAUNCHER, SERVERS, WarmPool
from phasediff.system.digests import digest, expand, walk
from phasediff.system.inputs import Reads
from phasediff.system.observe import run_observed
from phasediff.system.process import Finished
from phasediff.system.watch import content_digest

# A launcher takes as long to start as strace does for this many calls.
_CALLS_BEFORE_LAUNCHER = 8


class Installation:
    def __init__(self, config: Config, side: Side, words: Sequence[str], env: Mapping[str, str]) -> None:
        language = config.language
        self.command = resolve(words, side.base, config, env)
        self.home = side.home or language.compiler_home(self.command)
        self.script = read_script(self.command, env)
        self._config, self._side, self._env = config, side, env

        from_profile = language.compiler_files(self.command, env)
        # Whether anyone has said which files make up the compiler.
        self.is_known = from_profile is not None or side.sources is not None
        named = [path for path in named_paths(self.command) if self.is_known or path.is_file()]
        self._fixed_paths = list(dict.fromkeys([*named, *(from_profile or ())]))

        preload = language.preload(self.command, env) if side.preload is None else side.preload
        self.can_be_warm = bool(self.script and self.script.runtime in SERVERS)
        # Forks share a hash seed and an address layout, so a rerun goes to a server of its own.
        self.pools: list[WarmPool] = []
        if self.script and self.can_be_warm and side.warm and self.is_known and preload is not None:
            self.pools = [WarmPool(self.script, preload, config.limits) for _ in range(2)]
        self._launcher = WarmPool(LAUNCHER, (), config.limits)
        self._observed_calls = 0
        self._bytecode_version, self._has_stale_bytecode = "", False

    def paths(self) -> list[Path]:
        return [*self._fixed_paths, *expand(self._side.sources or (), self._config.project)]

    def version(self) -> str:
        """A digest of the compiler's files as they are now."""
        return digest([(str(path), content_digest(path)) for path in self.paths()])

    def call_warm(
        self,
        args: Sequence[str],
        scratch: Path,
        limits: Limits,
        is_rerun: bool,
        reads: Reads | None = None,
        cwd: Path | None = None,
    ) -> Finished | None:
        version = self.version()
        env = self._environment(version)
        return self.pools[is_rerun].call(args, version, env, scratch, limits, reads, cwd)

    def call_cold(
        self,
        argv: Sequence[str],
        scratch: Path,
        limits: Limits,
        reads: Reads | None = None,
        cwd: Path | None = None,
    ) -> Finished:
        env = self._environment(self.version() if self.is_known else "")
        self._observed_calls += bool(reads)
        if reads and self._observed_calls > _CALLS_BEFORE_LAUNCHER:
            edition = env.get("PYTHONPYCACHEPREFIX", "")  # all that can change in it
            if finished := self._launcher.call(argv, edition, env, scratch, limits, reads, cwd):
                return finished
        env = {**env, "TMPDIR": str(scratch)}
        return run_observed(argv, reads.trace if reads else None, cwd=cwd or scratch, env=env, limits=limits)

    def close(self) -> None:
        for pool in (*self.pools, self._launcher):
            pool.close()

    def _environment(self, version: str) -> Mapping[str, str]:
        if not version or version != self._bytecode_version:
            self._has_stale_bytecode = has_stale_bytecode(self._python_directories())
            self._bytecode_version = version
        # Pointed at a place that holds nothing, Python reads no .pyc file at all.
        return {**self._env, "PYTHONPYCACHEPREFIX": os.devnull} if self._has_stale_bytecode else self._env

    def _python_directories(self) -> set[Path]:
        if self.is_known:
            return {Path(name).parent for name, _ in walk(self.paths()) if name.endswith(".py")}
        if not self.script or self.script.runtime != "python":
            return set()
        nearby = [Path(entry) for entry in self._env.get("PYTHONPATH", "").split(os.pathsep) if entry]
        if not self.script.is_module:
            nearby.append(Path(self.script.target).parent)
        caches = ("__pycache__", "*/__pycache__")
        return {
            found.parent for directory in nearby for pattern in caches for found in directory.glob(pattern)
        }
