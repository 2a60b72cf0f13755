"""Runs a side's `build` command: once for all workers, and again only when its sources change."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from phasediff.cache.digests import DIRECTORY, digest, expand, file_digest, tree_digests
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.running.command import fill, named_paths, project_values, resolve, root_words
from phasediff.running.process import run_process
from phasediff.running.state import locked, state_directory, write_atomically
from phasediff.text import printable

BUILD_SECONDS = 3600.0
BUILD_MEMORY_MB = 32_768
_STAMP_VERSION = 1
_BUILD_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")


def build(config: Config, side: Side, env: Mapping[str, str]) -> bool:
    """Bring the side's compiler up to date; true if that took a build.

    Without `sources` nothing says when a build is due, so there is one in every run.
    """
    if not side.build:
        return False
    words = fill(side.build, project_values(config), root_words(config, config.roots))
    state = state_directory(config)
    stamp_file = state / f"build-{digest(words)[:16]}.json"
    with locked(stamp_file.with_suffix(".lock")):
        stamp = _read_stamp(stamp_file)
        sources = _sources_digest(config, side, words, env)
        # A build may write among its own sources. Only within one run is that taken for no change.
        is_same_run = stamp.get("run") == config.run_id and stamp.get("sources afterwards") == sources
        if is_same_run and stamp.get("failure"):
            raise PhasediffError(stamp["failure"])
        is_current = is_same_run or (side.sources is not None and stamp.get("sources") == sources)
        if is_current and not stamp.get("failure") and stamp.get("product") == _product(config, side, env):
            return False
        stamp_file.unlink(missing_ok=True)
        failure = _run(config, side, words, env)
        stamp = {
            "version": str(_STAMP_VERSION),
            "run": config.run_id,
            "sources": sources,
            "sources afterwards": _sources_digest(config, side, words, env),
            "product": _product(config, side, env),
            "failure": failure,
        }
        write_atomically(stamp_file, json.dumps(stamp).encode())
    if failure:
        raise PhasediffError(failure)
    return True


def _read_stamp(file: Path) -> dict[str, str]:
    try:
        stamp = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return stamp if isinstance(stamp, dict) and stamp.get("version") == str(_STAMP_VERSION) else {}


def _own_files(config: Config, side: Side, env: Mapping[str, str]) -> list[Path]:
    return [path for path in named_paths(resolve(side.command, side.base, config, env)) if path.is_file()]


def _product(config: Config, side: Side, env: Mapping[str, str]) -> str:
    return digest([(str(path), file_digest(path)) for path in _own_files(config, side, env)])


def _sources_digest(config: Config, side: Side, words: tuple[str, ...], env: Mapping[str, str]) -> str:
    """The declared sources, and the builder: the files that its command names or its profile knows."""
    command = resolve(words, config.project, config, env)
    builder = [path for path in named_paths(command) if path.is_file()]
    builder += config.language.compiler_files(command, env) or ()
    if Path(command[0]).name in ("make", "gmake"):
        builder.append(config.project / "Makefile")
    declared = expand(side.sources or (), config.project)
    # The product may be among these, but is no source of itself; an interpreted one is in the stamp anyway.
    products = set(map(str, _own_files(config, side, env)))
    files = [entry for entry in tree_digests([*declared, *builder]) if entry[0] not in products]
    files = [entry for entry in files if entry[1] != DIRECTORY]
    return digest(files, [env.get(name) for name in _BUILD_VARIABLES], sorted(side.env.items()))


def _run(config: Config, side: Side, words: tuple[str, ...], env: Mapping[str, str]) -> str:
    """Why the build failed, or nothing."""
    program = Path(resolve(side.command, side.base, config, env)[0])
    if program.is_relative_to(config.project):
        try:
            program.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            return f"the {side.name}'s build needs the directory {program.parent}: {error.strerror}"
    limits = replace(
        config.limits,
        timeout=max(config.limits.timeout, BUILD_SECONDS),
        memory_mb=max(config.limits.memory_mb, BUILD_MEMORY_MB),
    )
    finished = run_process(words, cwd=config.project, env=env, limits=limits)
    if finished.succeeded:
        return ""
    ending = finished.over_limit or ("timed out" if finished.timed_out else f"exit {finished.exit_code}")
    lines = printable((finished.stdout + finished.stderr)[-20_000:]).strip().splitlines()
    return "\n".join([f"the {side.name}'s build failed ({ending}): {shlex.join(words)}", *lines[-40:]])
