"""One side's compiler: prepared once, then asked for the outcome of a program in a phase."""

from __future__ import annotations

from dataclasses import replace

from phasediff.cache.digests import digest, expand, tree_digests
from phasediff.config.settings import Config, Phase, Side
from phasediff.model import Outcome, Program, Status
from phasediff.running.build import build
from phasediff.running.classify import Classifier
from phasediff.running.command import (
    anchor,
    fill,
    named_paths,
    project_values,
    require,
    resolve,
    root_words,
    side_environment,
)
from phasediff.running.janitor import scratch_directory
from phasediff.running.process import run_process


class Compiler:
    def __init__(self, config: Config, side: Side) -> None:
        self.config = config
        self.side = side
        self.env = side_environment(config, side)
        self._classifier = Classifier(config)
        self._prepared = False

    @property
    def command(self) -> tuple[str, ...]:
        return resolve(self.side.command, self.side.base, self.config, self.env)

    def prepare(self) -> None:
        if not self._prepared:
            build(self.config, self.side, self.env)
            require(self.command, f"the {self.side.name} compiler", self.side.base)
            self._prepared = True

    def fingerprint(self) -> str:
        paths = [*named_paths(self.command), *expand(self.side.sources or (), self.config.project)]
        return digest(self.command, tree_digests(paths))

    def run(self, program: Program, phase: Phase, *, fresh: bool = False, cold: bool = False) -> Outcome:
        self.prepare()
        config, call = self.config, self.side.call(phase)
        command = resolve(call.command or self.side.command, self.side.base, config, self.env)
        limits = replace(config.limits, timeout=config.timeout(phase))
        roots = root_words(config, (*program.roots, *config.roots))
        with scratch_directory() as scratch:
            out = scratch / "out"
            values = {**project_values(config), "file": str(program.path), "out": str(out)}
            argv = fill((*command, *anchor(call.args, config.project)), values, roots)
            env = {**self.env, "TMPDIR": str(scratch)}
            finished = run_process(argv, cwd=scratch, env=env, limits=limits)
            executed = phase.format == "run" and not call.execute
            if executed:
                status, detail = self._classifier.program(finished, interpreted=True)
            else:
                status, detail = self._classifier.compiler(finished)
            if status is Status.OK and call.execute:
                words = fill(resolve(call.execute, config.project, config, self.env), values, roots)
                finished = run_process(words, cwd=scratch, env=env, limits=limits)
                status, detail = self._classifier.program(finished)
                executed = True
            elif status is Status.OK and not executed and any("{out}" in word for word in call.args):
                finished = replace(finished, stdout=out.read_bytes() if out.is_file() else b"")
        home = self.side.home or config.language.compiler_home(command)
        places = [("<scratch>", scratch), ("<compiler>", home), ("<project>", config.project)]
        places += [("<program>", root) for root in program.roots]
        return Outcome(
            status,
            finished.exit_code,
            finished.stdout,
            finished.stderr,
            executed,
            detail,
            argv,
            tuple((label, str(path)) for label, path in places if path),
            finished.seconds,
        )

    def keep(self, program: Program, phase: Phase, outcome: Outcome) -> None:
        pass

    def notes(self) -> list[str]:
        return []

    def close(self) -> None:
        pass
