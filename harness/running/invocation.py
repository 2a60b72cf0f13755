"""Runs one phase of one side on a program: the compiler's call and, if there is one, the program's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from phasediff.config.load import absolute
from phasediff.config.program_flags import program_flags
from phasediff.config.settings import Config, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, Status
from phasediff.running.arguments import Arguments, runner
from phasediff.running.classify import Classifier, Ending
from phasediff.running.command import anchor, fill, project_values, resolve, root_words
from phasediff.running.directory import read_output
from phasediff.running.installation import Installation
from phasediff.system.inputs import Reads
from phasediff.system.janitor import scratch_directory
from phasediff.system.observe import run_observed
from phasediff.system.process import MEGABYTE, Finished

OUT = "out"
# The server's own frames are on a warm call's stack, so only a cold one says where the stack ends.
_STACK_OVERFLOWS = ("SystemStackError", "RecursionError")


class Invocation:
    def __init__(
        self, config: Config, side: Side, phase: Phase, installation: Installation, env: Mapping[str, str]
    ) -> None:
        call = side.call(phase)
        self.phase = phase
        self.installation = installation
        self._arguments = Arguments(
            fill(call.args, project_values(config), ["{roots}"]), config.project, bool(call.cwd)
        )
        self.args = self._arguments.anchored
        self._execute_as_written = fill(call.execute or (), project_values(config), ["{roots}"])
        self.execute = resolve(call.execute, config.project, config, env) if call.execute else ()
        self.cwd = call.cwd
        self._takes_flags = call.takes_flags
        self.limits = replace(config.limits, timeout=config.timeout(phase))
        self._config, self._env = config, env
        self._classifier = Classifier(config, phase)
        self._is_interpreted = phase.format == "run" and not self.execute
        self._writes_dump = phase.format != "run" and any("{out}" in word for word in self.args)
        has_placeholder = any(re.search(r"\{(file|out|roots)\}", word) for word in installation.command)
        self._can_be_warm = bool(installation.pools) and not has_placeholder
        self._minds_observation = False

    def run(self, program: Program, cold: bool, is_rerun: bool, reads: Reads | None = None) -> Outcome:
        self._arguments.rehearse(
            lambda args, scratch: self.installation.call_cold(
                self._fill((*self.installation.command, *args), program, scratch), scratch, self.limits
            )
        )
        outcome = self._observed(program, cold, is_rerun, reads)
        if outcome.status is Status.OK:
            self._arguments.settle()
        return outcome

    def _observed(self, program: Program, cold: bool, is_rerun: bool, reads: Reads | None) -> Outcome:
        if reads and not self._minds_observation:
            outcome = self._call(program, cold, is_rerun, reads)
            if not reads.trace.disturbed:
                return outcome
            self._minds_observation = outcome.status is not Status.TIMEOUT
        if reads:
            reads.trace.disturbed = True
        return self._call(program, cold, is_rerun or bool(reads), None)

    def _call(self, program: Program, cold: bool, is_rerun: bool, reads: Reads | None) -> Outcome:
        outcome = self._attempt(program, True, is_rerun, reads) if self._can_be_warm and not cold else None
        if outcome is None or outcome.detail.startswith(_STACK_OVERFLOWS):
            outcome = self._attempt(program, False, is_rerun, reads)
        assert outcome
        return outcome

    def flags(self, program: Program) -> tuple[str, ...]:
        """A relative path among them is looked for beside the program, then in the project."""
        words = program_flags(self._config, program.path) if self._takes_flags else ()
        return anchor(anchor(words, program.path.parent), self._config.project) if words else ()

    def _fill(self, words: Sequence[str], program: Program, scratch: Path) -> tuple[str, ...]:
        roots = root_words(self._config, (*program.roots, *self._config.roots))
        file = str(program.path)
        values = {"file": file, "dir": str(program.path.parent), "out": f"{scratch}/{OUT}"}
        return fill(words, values, roots, self.flags(program) if "{flags}" in words else ())

    def directory(self, program: Program) -> Path | None:
        """Where the call runs, if not in its scratch directory."""
        if not self.cwd:
            return None
        [name] = fill([self.cwd], {"dir": str(program.path.parent), **project_values(self._config)})
        if not (directory := absolute(self._config.project, name)).is_dir():
            raise PhasediffError(f"phases.{self.phase.name}.cwd: {directory} is not a directory")
        return directory

    def _attempt(self, program: Program, warm: bool, is_rerun: bool, reads: Reads | None) -> Outcome | None:
        installation, cwd = self.installation, self.directory(program)
        with scratch_directory() as scratch:
            if self._writes_dump and any("{out}/" in word for word in self.args):
                (scratch / OUT).mkdir()
            args = self._fill(self._arguments.for_call(scratch), program, scratch)
            argv = (*self._fill(installation.command, program, scratch), *args)
            if warm:
                finished = installation.call_warm(args, scratch, self.limits, is_rerun, reads, cwd)
            else:
                finished = installation.call_cold(argv, scratch, self.limits, reads, cwd)
            if finished is None:
                return None
            seconds, executed = finished.seconds, self._is_interpreted
            if executed:
                ending = self._classifier.program(finished, program.path, argv, interpreted=True)
            else:
                ending = self._classifier.compiler(finished, program.path, argv)
            if (
                ending[0] is Status.REJECTED
                and not self.phase.exit_status
                and self._answered(finished, scratch)
            ):
                ending = Status.OK, ""
            if ending[0] is Status.OK and self._writes_dump:
                finished, ending = self._read_dump(finished, scratch / OUT)
            elif ending[0] is Status.OK and self.execute:
                if any("{out}" in word for word in self.args) and not any(scratch.iterdir()):
                    ending = Status.CRASHED, "succeeded without writing its output file"
                else:
                    compiled, finished = finished, self._execute(program, scratch, reads)
                    ending = self._classifier.program(finished, program.path, compiled=compiled)
                    executed = True
                    seconds += finished.seconds
        places = [
            ("<scratch>", scratch),
            ("<compiler>", installation.home),
            ("<project>", self._config.project),
        ]
        places += [("<program>", root) for root in program.roots]
        return Outcome(
            ending[0],
            finished.exit_code,
            finished.stdout,
            finished.stderr,
            executed=executed,
            detail=ending[1],
            command=argv,
            places=tuple((label, str(path)) for label, path in places if path),
            seconds=seconds,
        )

    def _answered(self, finished: Finished, scratch: Path) -> bool:
        """Whether the call left what the phase compares. If not, it is a refusal whatever its status."""
        if self.execute or self._writes_dump:
            return (scratch / OUT).exists()
        said = finished.stderr if self.phase.format == "diagnostics" else b""
        return bool(finished.stdout.strip() or said.strip())

    def _execute(self, program: Program, scratch: Path, reads: Reads | None) -> Finished:
        words = runner(self._execute_as_written, self.execute, scratch, bool(self.cwd))
        first, *rest = self._fill(words, program, scratch)
        # Both sides' programs get the same argv[0], where it can be relative.
        argv = (first if self.cwd else first.replace(f"{scratch}/", "./", 1), *rest)
        cwd = self.directory(program) or scratch
        env = {**self._env, "TMPDIR": str(scratch)}
        return run_observed(argv, reads.trace if reads else None, cwd=cwd, env=env, limits=self.limits)

    def _read_dump(self, finished: Finished, out: Path) -> tuple[Finished, Ending]:
        if not out.is_file() and not out.is_dir():
            return finished, (Status.CRASHED, "succeeded without writing its output file")
        dump = read_output(out, self.limits.output_mb * MEGABYTE)
        if dump is None:
            return finished, (Status.CRASHED, f"output over {self.limits.output_mb} MB")
        return replace(finished, stdout=dump), (Status.OK, "")
