"""Runs one phase of one side on a program: the compiler's call and, if there is one, the program's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Config, Phase, Side
from phasediff.model import Outcome, Program, Status
from phasediff.running.classify import Classifier, Ending
from phasediff.running.command import anchor, fill, project_values, resolve, root_words
from phasediff.running.installation import Installation
from phasediff.running.janitor import scratch_directory
from phasediff.running.process import MEGABYTE, Finished, run_process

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
        self.args = anchor(fill(call.args, project_values(config), ["{roots}"]), config.project)
        self.execute = resolve(call.execute, config.project, config, env) if call.execute else ()
        self.limits = replace(config.limits, timeout=config.timeout(phase))
        self._config, self._env = config, env
        self._classifier = Classifier(config)
        self._is_interpreted = phase.format == "run" and not self.execute
        self._writes_dump = phase.format != "run" and any("{out}" in word for word in self.args)
        has_placeholder = any(re.search(r"\{(file|out|roots)\}", word) for word in installation.command)
        self._can_be_warm = bool(installation.pools) and not has_placeholder

    def run(self, program: Program, cold: bool, is_rerun: bool) -> Outcome:
        outcome = self._attempt(program, True, is_rerun) if self._can_be_warm and not cold else None
        if outcome is None or outcome.detail.startswith(_STACK_OVERFLOWS):
            outcome = self._attempt(program, False, is_rerun)
        assert outcome
        return outcome

    def _attempt(self, program: Program, warm: bool, is_rerun: bool) -> Outcome | None:
        installation = self.installation
        roots = root_words(self._config, (*program.roots, *self._config.roots))
        with scratch_directory() as scratch:
            values = {"file": str(program.path), "out": str(scratch / OUT)}
            args = fill(self.args, values, roots)
            argv = (*fill(installation.command, values, roots), *args)
            if warm:
                finished = installation.call_warm(args, scratch, self.limits, is_rerun)
            else:
                finished = installation.call_cold(argv, scratch, self.limits)
            if finished is None:
                return None
            seconds, executed = finished.seconds, self._is_interpreted
            if executed:
                ending = self._classifier.program(finished, program.path, argv, interpreted=True)
            else:
                ending = self._classifier.compiler(finished, program.path, argv)
            if ending[0] is Status.OK and self._writes_dump:
                finished, ending = self._read_dump(finished, scratch / OUT)
            elif ending[0] is Status.OK and self.execute:
                if any("{out}" in word for word in self.args) and not any(scratch.iterdir()):
                    ending = Status.CRASHED, "succeeded without writing its output file"
                else:
                    compiled, finished = finished, self._execute(fill(self.execute, values, roots), scratch)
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

    def _execute(self, words: tuple[str, ...], scratch: Path) -> Finished:
        # Both sides' programs get the same argv[0].
        program = words[0].replace(f"{scratch}/", "./", 1)
        env = {**self._env, "TMPDIR": str(scratch)}
        return run_process((program, *words[1:]), cwd=scratch, env=env, limits=self.limits)

    def _read_dump(self, finished: Finished, out: Path) -> tuple[Finished, Ending]:
        if not out.is_file():
            return finished, (Status.CRASHED, "succeeded without writing its output file")
        if out.stat().st_size > self.limits.output_mb * MEGABYTE:
            return finished, (Status.CRASHED, f"output over {self.limits.output_mb} MB")
        return replace(finished, stdout=out.read_bytes()), (Status.OK, "")
