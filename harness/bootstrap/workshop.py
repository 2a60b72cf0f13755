"""Runs the builds, each from nothing, and keeps the stages in the build directory."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from phasediff.bootstrap.recipe import RUNNING_VARIABLE, Recipe, Words, mentions
from phasediff.compare.dumps.listing import notation_of
from phasediff.config.settings import Config, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Status
from phasediff.running.build import BUILD_MEMORY_MB
from phasediff.running.classify import Classifier
from phasediff.running.command import (
    anchor,
    fill,
    project_values,
    require,
    resolve,
    root_words,
    side_environment,
)
from phasediff.system.janitor import scratch_directory
from phasediff.system.mirror import mirror, mirrored
from phasediff.system.process import MEGABYTE, run_process
from phasediff.system.state import write_atomically

_RECORD_VERSION = 1


@dataclass(frozen=True)
class Build:
    """One compiler's attempt at the compiler's source."""

    outcome: Outcome
    output: bytes = b""  # the code or, from a compiler that emits none, the executable
    is_c: bool = False
    calls: tuple[Words, ...] = ()  # the arguments with which a build tool ran the compiler
    started: int = 0  # as the file system tells the time, in nanoseconds

    @property
    def succeeded(self) -> bool:
        return self.outcome.status is Status.OK

    @property
    def language(self) -> str:
        """Of the code, if `is_c`: a back end may also emit assembly or LLVM IR."""
        return notation.name if (notation := notation_of(self.output)) else "C"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.output).hexdigest()


class Workshop:
    """`prefix` starts the names of its files, so that pytest's stages never replace a candidate in use."""

    def __init__(self, config: Config, recipe: Recipe, prefix: str = "") -> None:
        self.config, self.recipe, self._prefix = config, recipe, prefix
        # Every build has the same paths, which a compiler may well write into its output.
        self._work = self._path("bootstrap-work")
        self._record = self._path("bootstrap.json")
        self.lock = self._path("bootstrap.lock")
        self.stage0: Side | None = None  # once it is chosen

    def executable(self, stage: int | None) -> Path:
        """None is the hybrid. It lies as deep as a stage: a compiler may find files from its own path."""
        return self._path("bootstrap-hybrid" if stage is None else f"stage{stage}") / self.recipe.name

    def kept_c(self, stage: int) -> Path:
        return self._path(f"stage{stage}.c")

    def side(self, stage: int | None) -> Side:
        """A stage, called as the candidate is."""
        executable, candidate = self.executable(stage), self.config.candidate
        return Side(
            "candidate",
            self._fill(self.recipe.command, {"compiler": str(executable)}),
            self.config.project,
            calls=candidate.calls if candidate else {},
            home=executable.parent,
            env=candidate.env if candidate else {},
            warm=False,
        )

    def compile(self, side: Side, words: Words, timeout: float, install: Path | None = None) -> Build:
        """Have a compiler build the compiler's source, and put the product at `install` if that worked."""
        env = self._fresh_start(side)
        command = resolve(side.command, side.base, self.config, env)
        out, c_file = self._work / self.recipe.name, self._work / "compiler.c"
        values = {"file": str(self.recipe.source), "out": str(out), "c": str(c_file)}
        started = self._next_tick()
        if mentions(words, "compiler"):
            # Outside the project, where a build that searches for its sources will not meet it.
            with scratch_directory() as scratch:
                argv = self._fill(words, {**values, "compiler": str(_write_launcher(scratch, command))})
                outcome = self._run(argv, self.config.project, env, timeout)
                notes = [os.fsdecode(note.read_bytes()) for note in sorted(scratch.glob("call-*"))]
            calls = tuple(tuple(note.split("\0")[1:-1]) for note in notes)
        else:
            argv = (*command, *self._fill(anchor(words, self.config.project), values))
            outcome, calls = self._run(argv, self._work, env, timeout), ()

        links_itself = mentions(words, "out")
        is_c = mentions(words, "c") or not links_itself
        if not links_itself and not mentions(words, "c"):
            c_file.write_bytes(outcome.stdout)
        output = self._read(c_file if is_c else out)
        if outcome.status is Status.OK and not output.strip():
            outcome = replace(outcome, status=Status.CRASHED, detail="succeeded with empty output")
        if outcome.status is Status.OK and not links_itself:
            linked = self._link(output, env)
            outcome = replace(linked, seconds=outcome.seconds + linked.seconds)
        if outcome.status is Status.OK and not out.is_file():
            outcome = replace(outcome, status=Status.CRASHED, detail="succeeded without writing {out}")
        if outcome.status is Status.OK and install:
            self._install(install)
        return Build(outcome, output, is_c, calls, started)

    def link_hybrid(self, code: bytes) -> Outcome:
        env = self._fresh_start(self.side(None))
        (self._work / "compiler.c").write_bytes(code)
        outcome = self._link(code, env)
        if outcome.status is Status.OK:
            self._install(self.executable(None))
        return outcome

    def test(self, stage: int | None) -> Outcome:
        """Run the project's own test command. Any exit status but 0 counts as a rejection."""
        env = self._fresh_start(self.side(stage))
        argv = self._fill(self.recipe.test, {"compiler": str(self.executable(stage))})
        require(resolve(argv, self.config.project, self.config, env), "bootstrap.test", self.config.project)
        return self._run(argv, self.config.project, env, failing=Status.REJECTED)

    def record(self, stage: int, build: Build) -> None:
        """Note what a stage was made from. What is known of later stages no longer holds."""
        for later in range(stage, 4):
            self.kept_c(later).unlink(missing_ok=True)
        digests = [*(self.recorded()[1][: stage - 1] if stage > 1 else ()), build.digest]
        data = {"version": _RECORD_VERSION, "profile": self.recipe.profile, "digests": digests}
        write_atomically(self._record, json.dumps(data).encode())

    def recorded(self) -> tuple[str, list[str]]:
        """The profile of the stages on disk, and the digest of each one's output."""
        try:
            data = json.loads(self._record.read_bytes())
            if data["version"] != _RECORD_VERSION:
                raise PhasediffError(f"{self._record} is from another version of phasediff; bootstrap again")
            return str(data["profile"]), [str(digest) for digest in data["digests"]]
        except FileNotFoundError:
            return self.recipe.profile, []
        except (ValueError, KeyError, TypeError):
            raise PhasediffError(f"{self._record} is damaged; bootstrap again") from None

    def tidy(self) -> None:
        for directory in (self._work, self.executable(None).parent):
            shutil.rmtree(directory, ignore_errors=True)

    def _path(self, name: str) -> Path:
        return self.recipe.directory / (self._prefix + name)

    def _fresh_start(self, side: Side) -> dict[str, str]:
        """Empty the work directory, and give an environment whose caches are all inside it."""
        shutil.rmtree(self._work, ignore_errors=True)
        cache, temporary = self._work / ".cache", self._work / ".tmp"
        cache.mkdir(parents=True)
        temporary.mkdir()
        return side_environment(self.config, side) | {
            "XDG_CACHE_HOME": str(cache),
            "TMPDIR": str(temporary),
            "CCACHE_DISABLE": "1",
            RUNNING_VARIABLE: "1",
        }

    def _next_tick(self) -> int:
        """A time stamp later than that of any file written so far."""
        clock = self._work / ".clock"
        clock.touch()
        before = clock.stat().st_ctime_ns
        while clock.stat().st_ctime_ns == before:
            time.sleep(0.002)
            clock.touch()
        return clock.stat().st_ctime_ns

    def _fill(self, words: Words, values: Mapping[str, str]) -> Words:
        c_compiler = _c_compiler()
        conventions = self.config.language.conventions
        lists = {
            "optimise": conventions.release if self.recipe.profile == "release" else conventions.debug,
            "includes": self._includes() if mentions(words, "includes") else (),
        }
        spread = {f"{{{name}}}": flags for name, flags in lists.items()}
        words = tuple(part for word in words for part in spread.get(word, (word,)))
        shared = {
            **{name: shlex.join(flags) for name, flags in lists.items()},
            "profile": self.recipe.profile,
            "cc": c_compiler[0] if len(c_compiler) == 1 else shlex.join(c_compiler),
        }
        runs_cc = words[0] == "{cc}"
        roots = root_words(self.config, self.recipe.roots)
        filled = fill(words[runs_cc:], {**project_values(self.config), **shared, **values}, roots)
        return (*c_compiler, *filled) if runs_cc else filled

    def _includes(self) -> Words:
        """The standard library's headers: in a module root, above the source, or in a compiler's tree."""
        config, reference = self.config, self.config.reference
        places = [*self.recipe.roots, *self.recipe.source.parents]
        for side in filter(None, (self.stage0, reference)):
            command = side.command and resolve(
                side.command, side.base, config, side_environment(config, side)
            )
            places += filter(None, [side.home or config.language.compiler_home(command)])
        found = (place / name for place in places for name in config.language.conventions.headers)
        return tuple(f"-I{directory}" for directory in dict.fromkeys(found) if directory.is_dir())

    def _link(self, code: bytes, env: Mapping[str, str]) -> Outcome:
        out, file = self._work / self.recipe.name, self._work / "compiler.c"
        if notation := notation_of(code):
            file = Path(shutil.copy(file, file.with_suffix(notation.suffix)))
        words = anchor(self.recipe.link, self.config.project)
        argv = self._fill(words, {"c": str(file), "out": str(out)})
        require(resolve(argv, self._work, self.config, env), "the C compiler", self.config.project)
        outcome = self._run(argv, self._work, env, failing=Status.INVALID_C)
        if outcome.status is Status.OK and not out.is_file():
            raise PhasediffError("bootstrap.link succeeded without writing {out}")
        return outcome

    def _run(
        self,
        argv: Words,
        cwd: Path,
        env: Mapping[str, str],
        timeout: float = 0,
        failing: Status | None = None,
    ) -> Outcome:
        """A compiler's ending is classified. Any other command's is `failing`, unless it succeeds."""
        limits = replace(self.config.limits, timeout=timeout or self.recipe.timeout)
        if cwd != self._work:  # a make or a test suite, which runs many compilers at once
            limits = replace(limits, memory_mb=max(limits.memory_mb, BUILD_MEMORY_MB))
        ran = run_process(argv, cwd=cwd, env=env, limits=limits)
        if failing is None:
            status, detail = Classifier(self.config).compiler(ran)
        elif ran.timed_out and failing is Status.REJECTED:
            status, detail = Status.TIMEOUT, ""
        else:
            status, detail = Status.OK if ran.succeeded else failing, ran.over_limit
        return Outcome(
            status, ran.exit_code, ran.stdout, ran.stderr, detail=detail, command=argv, seconds=ran.seconds
        )

    def _read(self, path: Path) -> bytes:
        if not path.is_file():
            return b""
        limit = self.config.limits.output_mb
        if path.stat().st_size > limit * MEGABYTE:
            raise PhasediffError(f"a stage's output is over the limit of {limit} MB; `output_mb` raises it")
        return path.read_bytes()

    def _install(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        (self._work / self.recipe.name).replace(path)


def _c_compiler() -> Words:
    chosen = os.environ.get("CC", "").strip() or "cc"
    if "/" in chosen and Path(chosen).is_file():
        return (str(Path(chosen).absolute()),)
    try:
        return tuple(shlex.split(chosen))
    except ValueError as error:
        raise PhasediffError(f"$CC cannot be split into words: {error}") from None


def _write_launcher(scratch: Path, command: Words) -> Path:
    """The script that a build tool gets as {compiler}: it notes each call, then starts the stage.

    To a tool that looks at its path, its date or its bytes, each is a new compiler.
    """
    # It takes the compiler's place in a mirror, for builds that look for files beside the compiler.
    root, place = scratch / "root", Path(command[0] if len(command) == 1 else "/compiler")
    mirror(root, (), kept=[place])
    note = f"""printf '%s\\0' call "$@" >>{shlex.quote(str(scratch))}/call-$$"""
    launcher = mirrored(root, place)
    launcher.write_bytes(os.fsencode(f'#!/bin/sh\n{note}\nexec {shlex.join(command)} "$@"\n'))
    launcher.chmod(0o755)
    return launcher
