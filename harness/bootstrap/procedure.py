"""The steps of a bootstrap, in order. The first that fails ends it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from phasediff.bootstrap import explain
from phasediff.bootstrap.behaviour import compare_stages
from phasediff.bootstrap.failure import BootstrapFailure, Stage2Fault
from phasediff.bootstrap.hybrids import blame
from phasediff.bootstrap.recipe import RUNNING_VARIABLE, Words, choose_stage0, mentions
from phasediff.bootstrap.rehearsal import Work, rehearse
from phasediff.bootstrap.workshop import Build, Workshop
from phasediff.compare.symptoms import symptom
from phasediff.config.settings import Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Status, Verdict
from phasediff.reports.terminal import render
from phasediff.running.build import build as build_side
from phasediff.running.command import fill, project_values, require, resolve, side_environment
from phasediff.suite.check import Progress, check, exit_status
from phasediff.system.state import locked
from phasediff.text import counted

# Stage 2 does the work that stage 1 has just done. Taking this much longer, it hangs.
_SLOWDOWN, _LEAST_SECONDS = 20, 30.0
_REBUILDS = 3


@dataclass(frozen=True)
class BootstrapSteps:
    stage0: str | None = None  # as typed
    last_stage: int = 3
    verify: bool = True
    reuse: bool = False  # verify the stages on disk, and replace none
    self_test: bool = False
    keep_c: bool = False
    phases: tuple[str, ...] = ()
    jobs: int = 1


class Bootstrap:
    def __init__(
        self,
        workshop: Workshop,
        plan: BootstrapSteps,
        tell: Callable[[str], None],
        progress_bar: Callable[[], AbstractContextManager[Progress | None]] = nullcontext,
    ) -> None:
        self._workshop, self._plan, self._tell, self._progress_bar = workshop, plan, tell, progress_bar
        self._config, self._recipe = workshop.config, workshop.recipe
        # By the stage that each one makes.
        self.builds: dict[int, Build] = {}
        self.warnings: list[str] = []
        self._from_scratch = Work()

    def run(self) -> BootstrapFailure | None:
        if os.environ.get(RUNNING_VARIABLE):
            raise PhasediffError("a bootstrap's own build or test command must not start another bootstrap")
        if not self._recipe.source.exists():
            raise PhasediffError(f"the compiler's source is missing: {self._recipe.source}")
        self._config.select(self._plan.phases)
        self._recipe.directory.mkdir(parents=True, exist_ok=True)
        with locked(self._workshop.lock):
            try:
                failure = self._first_failure()
            finally:
                self._workshop.tidy()
            kept = self._keep_c() if not self._plan.reuse and (failure or self._plan.keep_c) else []
        if kept:
            self._tell(f"kept     {', '.join(kept)}")
        return failure

    def _first_failure(self) -> BootstrapFailure | None:
        try:
            if self._plan.reuse:
                self._reuse_stages()
            else:
                for stage in range(1, self._plan.last_stage + 1):
                    self._workshop.record(stage, self._build(stage, self._workshop.executable(stage)))
            self._verify()
        except BootstrapFailure as failure:
            if not failure.fault:
                return failure
            language = self.builds[2].language
            self._tell(f"stage 2 misbehaves where stage 1 does not; building hybrids of their {language}")
            stages = (self.builds.get(1) or self._compile(self._stage0(), 1), self.builds[2])
            return blame(failure, failure.fault, self._workshop, stages, lambda line: self._tell(f"  {line}"))
        return None

    def _reuse_stages(self) -> None:
        """Stages 1 and 2 compile the source again, since what they emitted once says nothing of today's."""
        workshop = self._workshop
        digests = workshop.recorded()[1]
        if len(digests) < 2 or not all(workshop.executable(stage).is_file() for stage in (1, 2)):
            raise PhasediffError(
                f"no stages 1 and 2 to verify in {self._recipe.directory}: run `phasediff bootstrap` first"
            )
        kept = [workshop.kept_c(stage) for stage in (2, 3)]
        if all(path.is_file() for path in kept):
            second, third = (Build(Outcome(Status.OK, 0), path.read_bytes(), is_c=True) for path in kept)
            if second.output != third.output:
                raise explain.broken_fixed_point(second, third)
        if self._build(2).digest != digests[1]:
            self._require_steady(1)
            raise PhasediffError(
                "stage 2 is not what stage 1 makes of today's source: bootstrap again without --verify-only"
            )
        self._build(3)

    def _build(self, stage: int, install: Path | None = None) -> Build:
        builder = self._stage0() if stage == 1 else self._workshop.side(stage - 1)
        self._tell(f"stage {stage}  {'building' if install else 'compiling again'} with stage {stage - 1}")
        build = self.builds[stage] = self._compile(builder, stage, install)
        if not build.succeeded:
            failure = explain.failed_build(stage - 1, build, self.builds.get(stage - 1))
            if stage == 1 and build.outcome.status is Status.USAGE:
                raise PhasediffError(failure.describe().removeprefix("FAILED: "))
            raise replace(failure, fault=self._self_build_fault() if stage == 3 else None)
        if skipped := self._skipped_work(builder, stage):
            if install:
                install.unlink()
            raise PhasediffError(
                f"the build of stage {stage} reused older objects: {skipped}. Make `build` under "
                "[bootstrap] start from scratch, as `make -B` does, or keep its objects under $TMPDIR"
            )
        facts = [f"{build.outcome.seconds:.1f} s"]
        if install:
            facts.append(f"{_shown(install)}, {counted(install.stat().st_size, 'byte')}")
        if build.is_c:
            facts.append(f"{build.language} {counted(len(build.output), 'byte')}")
        self._tell(f"stage {stage}  {'  '.join(facts)}  sha256 {build.digest[:16]}")
        return build

    def _skipped_work(self, builder: Side, stage: int) -> str | None:
        """What a build from scratch does, and this stage's build did not."""
        build, words = self.builds[stage], self._words(stage)
        if mentions(words, "compiler"):
            if not build.calls:
                return f"it never ran stage {stage - 1}"
        # Only its own cache could serve stage 0 here. A profile's arguments turn every stage's off.
        elif stage == 1 or words == tuple(shlex.split(self._config.language.conventions.build or "")):
            return None
        if stage < 3:
            self._tell(f"stage {stage}  rehearsing in a copy, to see whether anything was reused")
            self._from_scratch = rehearse(self._workshop, builder, words)
            if not self._from_scratch.is_complete:
                self.warnings.append(f"stage {stage} does not build in a copy, so reuse may go unnoticed")
        before = self.builds.get(stage - 1) if words == self._words(stage - 1) else None
        return self._from_scratch.with_calls(before.calls if before else ()).skipped_by(build)

    def _words(self, stage: int) -> Words:
        return self._recipe.stage0_build if stage == 1 else self._recipe.build

    def _stage0(self) -> Side:
        side, origin = choose_stage0(self._config, self._recipe, self._plan.stage0)
        env = side_environment(self._config, side)
        build_side(self._config, side, env)
        require(resolve(side.command, side.base, self._config, env), f"stage 0 ({origin})", side.base)
        command = shlex.join(fill(side.command, project_values(self._config)))
        self._tell(f"stage 0  {command} ({origin})")
        self._workshop.stage0 = side
        return side

    def _compile(self, builder: Side, stage: int, install: Path | None = None) -> Build:
        timeout = self._recipe.timeout
        if stage == 3:
            timeout = min(timeout, max(_LEAST_SECONDS, _SLOWDOWN * self.builds[2].outcome.seconds))
        return self._workshop.compile(builder, self._words(stage), timeout, install)

    def _verify(self) -> None:
        plan = self._plan
        stage = min(plan.last_stage, 2)
        is_verified = plan.verify and stage == 2
        if is_verified:
            if plan.last_stage == 3:
                self._fixed_point()
            self._corpus()
        if self._recipe.test and (is_verified or plan.self_test):
            self._test_command(stage)
        elif plan.self_test:
            self._against_reference(stage)

    def _fixed_point(self) -> None:
        second, third = self.builds[2], self.builds[3]
        if second.output != third.output:
            self._require_steady(1)
            self._require_steady(2, self._self_build_fault())
            raise replace(explain.broken_fixed_point(second, third), fault=self._self_build_fault())
        self._tell(
            f"fixed point: stages 2 and 3 have the same {second.language if second.is_c else 'executable'}"
        )

    def _require_steady(self, builder: int, fault: Stage2Fault | None = None) -> None:
        self._tell(f"stage {builder}  compiling again, to see whether it agrees with itself")
        first = self.builds[builder + 1]
        for _ in range(_REBUILDS):
            again = self._compile(self._workshop.side(builder), builder + 1)
            if not again.succeeded or again.output != first.output:
                raise replace(explain.not_deterministic(builder, first, again), fault=fault)

    def _corpus(self) -> None:
        if not self._config.corpus:
            self.warnings.append("there is no corpus, so stage 2 was not compared with stage 1")
            return
        self._tell("corpus   comparing stage 2 with stage 1")
        with self._progress_bar() as progress:
            agreement = compare_stages(self._workshop, self._plan.phases, self._plan.jobs, progress)
        self._tell(f"corpus   {agreement}")

    def _test_command(self, stage: int) -> None:
        self._tell(f"tests    running on stage {stage}")
        outcome = self._workshop.test(stage)
        if outcome.status is not Status.OK:
            ending = b"\n".join((outcome.stdout + outcome.stderr).splitlines()[-20:])
            sections = (explain.transcript(outcome, ending),)
            if stage == 1 or self._workshop.test(1).status is not Status.OK:
                raise BootstrapFailure(
                    f"the project's tests fail on stage 1{' and on stage 2' * (stage == 2)}", sections
                )
            fault = Stage2Fault(
                "fails", lambda: "" if self._workshop.test(None).status is Status.OK else "fails"
            )
            raise BootstrapFailure(
                "the project's tests fail on stage 2, and pass on stage 1", sections, fault=fault
            )
        self._tell(f"tests    passed in {outcome.seconds:.1f} s")

    def _against_reference(self, stage: int) -> None:
        """The self-test of a project that has no test command."""
        self._tell(f"tests    comparing stage {stage} with the reference")
        side = self._workshop.side(stage)
        flags = (*self._config.flags, "--candidate", shlex.join(side.command))
        with self._progress_bar() as progress:
            config = replace(self._config, candidate=side, flags=flags)
            run = check(config, (), self._plan.phases, self._plan.jobs, progress=progress, to_merge=False)
        if status := exit_status(run):
            title = f"stage {stage} does not match the reference"
            raise BootstrapFailure(
                title, (("The run", render(run)),), Verdict.ERROR if status == 2 else Verdict.DIVERGE
            )
        self.warnings += run.warnings
        self._tell("tests    passed")

    def _self_build_fault(self) -> Stage2Fault:
        def describe(build: Build) -> str:
            if not build.succeeded:
                return f"{build.outcome.status}: {symptom(build.outcome, self._config.language)}"
            return "" if build.output == self.builds[2].output else "another output"

        hybrid = self._workshop.side(None)
        return Stage2Fault(describe(self.builds[3]), lambda: describe(self._compile(hybrid, 3)))

    def _keep_c(self) -> list[str]:
        kept = []
        for stage, build in self.builds.items():
            if build.is_c and build.output:
                self._workshop.kept_c(stage).write_bytes(build.output)
                kept.append(_shown(self._workshop.kept_c(stage)))
        return kept


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
