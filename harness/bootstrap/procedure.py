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
from phasediff.bootstrap.failure import Failure
from phasediff.bootstrap.hybrids import blame
from phasediff.bootstrap.recipe import RUNNING_VARIABLE, Words, choose_stage0, mentions
from phasediff.bootstrap.rehearsal import Work, rehearse
from phasediff.bootstrap.search import Probe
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
class Plan:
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
        plan: Plan,
        tell: Callable[[str], None],
        progress_bar: Callable[[], AbstractContextManager[Progress | None]] = nullcontext,
    ) -> None:
        self._workshop, self._plan, self._tell, self._progress_bar = workshop, plan, tell, progress_bar
        self._config, self._recipe = workshop.config, workshop.recipe
        # By the stage that each one makes.
        self.builds: dict[int, Build] = {}
        self.warnings: list[str] = []
        self._from_scratch = Work()

    def run(self) -> Failure | None:
        if os.environ.get(RUNNING_VARIABLE):
            raise PhasediffError("a bootstrap's own build or test command must not start another bootstrap")
        if not self._recipe.source.exists():
            raise PhasediffError(f"the compiler's source is missing: {self._recipe.source}")
        self._config.select(self._plan.phases)
        self._recipe.directory.mkdir(parents=True, exist_ok=True)
        with locked(self._workshop.lock):
            try:
                failure = self._reuse_stages() if self._plan.reuse else self._build_stages()
                failure = failure or self._verify()
            finally:
                self._workshop.tidy()
            kept = self._keep_c() if not self._plan.reuse and (failure or self._plan.keep_c) else []
        if kept:
            self._tell(f"kept     {', '.join(kept)}")
        return failure

    def _build_stages(self) -> Failure | None:
        for stage in range(1, self._plan.last_stage + 1):
            executable = self._workshop.executable(stage)
            if failure := self._build(stage, executable):
                return failure
            self._workshop.record(stage, self.builds[stage])
        return None

    def _reuse_stages(self) -> Failure | None:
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
                return explain.broken_fixed_point(second, third)
        if failure := self._build(2):
            return failure
        if self.builds[2].digest == digests[1]:
            return self._build(3)
        if failure := self._unsteady(1):
            return failure
        raise PhasediffError(
            "stage 2 is not what stage 1 makes of today's source: bootstrap again without --verify-only"
        )

    def _build(self, stage: int, install: Path | None = None) -> Failure | None:
        builder = self._stage0() if stage == 1 else self._workshop.side(stage - 1)
        self._tell(f"stage {stage}  {'building' if install else 'compiling again'} with stage {stage - 1}")
        build = self.builds[stage] = self._compile(builder, stage, install)
        if build.succeeded:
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
                facts.append(f"C {counted(len(build.output), 'byte')}")
            self._tell(f"stage {stage}  {'  '.join(facts)}  sha256 {build.digest[:16]}")
            return None
        failure = explain.failed_build(stage - 1, build, self.builds.get(stage - 1))
        if stage == 1 and build.outcome.status is Status.USAGE:
            raise PhasediffError(failure.describe().removeprefix("FAILED: "))
        return self._blame(failure, self._self_build_probe()) if stage == 3 else failure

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

    def _verify(self) -> Failure | None:
        plan = self._plan
        steps: list[Callable[[], Failure | None]] = []
        if plan.verify and plan.last_stage == 3:
            steps.append(self._fixed_point)
        if plan.verify and plan.last_stage >= 2:
            steps.append(self._corpus)
        if self._recipe.test and (steps or plan.self_test):
            steps.append(self._test_command)
        elif plan.self_test:
            steps.append(self._against_reference)
        return next(filter(None, (step() for step in steps)), None)

    def _fixed_point(self) -> Failure | None:
        second, third = self.builds[2], self.builds[3]
        if second.output == third.output:
            self._tell(f"fixed point: stages 2 and 3 have the same {'C' if second.is_c else 'executable'}")
            return None
        if failure := self._unsteady(1):
            return failure
        failure = self._unsteady(2) or explain.broken_fixed_point(second, third)
        return self._blame(failure, self._self_build_probe())

    def _unsteady(self, builder: int) -> Failure | None:
        self._tell(f"stage {builder}  compiling again, to see whether it agrees with itself")
        first = self.builds[builder + 1]
        for _ in range(_REBUILDS):
            again = self._compile(self._workshop.side(builder), builder + 1)
            if not again.succeeded or again.output != first.output:
                return explain.not_deterministic(builder, first, again)
        return None

    def _corpus(self) -> Failure | None:
        if not self._config.corpus:
            self.warnings.append("there is no corpus, so stage 2 was not compared with stage 1")
            return None
        self._tell("corpus   comparing stage 2 with stage 1")
        with self._progress_bar() as progress:
            survey = compare_stages(self._workshop, self._plan.phases, self._plan.jobs, progress)
        if survey.failure:
            return self._blame(survey.failure, survey.probe) if survey.probe else survey.failure
        known = f", and fail alike on {counted(survey.known, 'known gap')}" if survey.known else ""
        self._tell(f"corpus   they agree in {counted(survey.compared, 'comparison')}{known}")
        return None

    def _test_command(self) -> Failure | None:
        stage = min(self._plan.last_stage, 2)
        self._tell(f"tests    running on stage {stage}")
        outcome = self._workshop.test(stage)
        if outcome.status is Status.OK:
            self._tell(f"tests    passed in {outcome.seconds:.1f} s")
            return None
        ending = b"\n".join((outcome.stdout + outcome.stderr).splitlines()[-20:])
        sections = (explain.transcript(outcome, ending),)
        if stage == 1 or self._workshop.test(1).status is not Status.OK:
            return Failure(f"the project's tests fail on stage 1{' and on stage 2' * (stage == 2)}", sections)
        failure = Failure("the project's tests fail on stage 2, and pass on stage 1", sections)
        probe = Probe("fails", lambda: "" if self._workshop.test(None).status is Status.OK else "fails")
        return self._blame(failure, probe)

    def _against_reference(self) -> Failure | None:
        """The self-test of a project that has no test command."""
        stage = min(self._plan.last_stage, 2)
        self._tell(f"tests    comparing stage {stage} with the reference")
        side = self._workshop.side(stage)
        flags = (*self._config.flags, "--candidate", shlex.join(side.command))
        with self._progress_bar() as progress:
            config = replace(self._config, candidate=side, flags=flags)
            run = check(config, phases=self._plan.phases, jobs=self._plan.jobs, progress=progress)
        if status := exit_status(run):
            verdict = Verdict.ERROR if status == 2 else Verdict.DIVERGE
            return Failure(
                f"stage {stage} does not match the reference", (("The run", render(run)),), verdict
            )
        self.warnings += run.warnings
        self._tell("tests    passed")
        return None

    def _blame(self, failure: Failure, probe: Probe) -> Failure:
        self._tell("stage 2 misbehaves where stage 1 does not; building hybrids of their C")
        first = self.builds.get(1) or self._compile(self._stage0(), 1)
        return blame(
            failure, self._workshop, first, self.builds[2], probe, lambda line: self._tell(f"  {line}")
        )

    def _self_build_probe(self) -> Probe:
        def describe(build: Build) -> str:
            if not build.succeeded:
                return f"{build.outcome.status}: {symptom(build.outcome, self._config.language)}"
            return "" if build.output == self.builds[2].output else "another output"

        hybrid = self._workshop.side(None)
        return Probe(describe(self.builds[3]), lambda: describe(self._compile(hybrid, 3)))

    def _keep_c(self) -> list[str]:
        kept = []
        for stage, build in self.builds.items():
            if build.is_c and build.output:
                self._workshop.kept_c(stage).write_bytes(build.output)
                kept.append(_shown(self._workshop.kept_c(stage)))
        return kept


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
