"""Runs a side's `build` command: once for all workers, and again when anything it read or wrote changes."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.running.command import fill, project_values, resolve, root_words
from phasediff.running.keys import surroundings
from phasediff.system.digests import digest, expand, settle, tree_digests
from phasediff.system.inputs import Inputs, is_steady, snapshot
from phasediff.system.observe import Trace, run_observed, why_unobservable
from phasediff.system.state import locked, state_directory, write_atomically
from phasediff.text import printable

BUILD_SECONDS = 3600.0
BUILD_MEMORY_MB = 32_768


@dataclass(frozen=True)
class Stamp:
    run: str = ""
    sources: str = ""  # those declared, as the build left them
    surroundings: str = ""
    failure: str = ""
    states: dict[str, str] = field(default_factory=dict)  # of all that it read or wrote
    is_complete: bool = False  # whether `states` can be relied on
    products: list[str] = field(default_factory=list)  # of this build and those before it


def build(config: Config, side: Side, env: Mapping[str, str]) -> bool:
    """Bring the side's compiler up to date; true if that took a build.

    Where reads cannot be observed nothing says when a build is due, so there is one in every run.
    """
    if not side.build:
        return False
    file = _stamp_file(config, side)
    with locked(file.with_suffix(".lock")):
        stamp = last_build(config, side)
        is_due = stamp.sources != _sources(config, side) or not (
            stamp.run == config.run_id
            or (stamp.is_complete and stamp.surroundings == surroundings(env) and Inputs(stamp.states).hold())
        )
        if is_due:
            file.unlink(missing_ok=True)
            stamp = _build(config, side, env, stamp.products)
            write_atomically(file, json.dumps(asdict(stamp)).encode())
    if stamp.failure:
        raise PhasediffError(stamp.failure)
    return is_due


def last_build(config: Config, side: Side) -> Stamp:
    try:
        return Stamp(**json.loads(_stamp_file(config, side).read_bytes())) if side.build else Stamp()
    except (OSError, ValueError, TypeError):
        return Stamp()


def _words(config: Config, side: Side) -> tuple[str, ...]:
    return fill(side.build or (), project_values(config), root_words(config, config.roots))


def _stamp_file(config: Config, side: Side) -> Path:
    name = digest(_words(config, side), str(config.project), sorted(side.env.items()))
    return state_directory(config) / f"build-{name[:16]}.json"


def _sources(config: Config, side: Side) -> str:
    return digest(tree_digests(expand(side.sources or (), config.project)))


def _build(config: Config, side: Side, env: Mapping[str, str], earlier_products: list[str]) -> Stamp:
    program = Path(resolve(side.command, side.base, config, env)[0]) if side.command else Path()
    if program.is_relative_to(config.project):
        try:
            program.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            complaint = f"the {side.name}'s build needs the directory {program.parent}: {error.strerror}"
            raise PhasediffError(complaint) from None
    settle()
    trace = None if why_unobservable() else Trace()
    failure = _run(config, side, env, trace)
    if trace and trace.disturbed:
        failure, trace = _run(config, side, env, None), None
    stamp = Stamp(config.run_id, _sources(config, side), surroundings(env), failure)
    if not trace:
        return stamp
    inputs = snapshot(trace, with_written=True)
    return replace(
        stamp,
        states=dict(inputs.states),
        is_complete=not failure and is_steady(trace, inputs, with_written=True),
        products=sorted(
            {*map(os.path.realpath, filter(os.path.isfile, [*trace.written, *earlier_products]))}
        ),
    )


def _run(config: Config, side: Side, env: Mapping[str, str], trace: Trace | None) -> str:
    """Why the build failed, or nothing."""
    words = _words(config, side)
    limits = replace(
        config.limits,
        timeout=max(config.limits.timeout, BUILD_SECONDS),
        memory_mb=max(config.limits.memory_mb, BUILD_MEMORY_MB),
    )
    finished = run_observed(words, trace, cwd=config.project, env=env, limits=limits)
    if finished.succeeded:
        return ""
    ending = finished.over_limit or ("timed out" if finished.timed_out else f"exit {finished.exit_code}")
    lines = printable((finished.stdout + finished.stderr)[-20_000:]).strip().splitlines()
    return "\n".join([f"the {side.name}'s build failed ({ending}): {shlex.join(words)}", *lines[-40:]])
