"""Runs a compiler with one of the scripts in agents/ inside or around it.

The script reports on standard error, so what it found is cached with the outcome, and is taken out here.
"""

from __future__ import annotations

import json
import re
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Call, Phase, Side
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program
from phasediff.running.command import Script, named_paths, read_script, require, resolve
from phasediff.running.compiler import Compiler
from phasediff.system.observe import why_unobservable

AGENTS = Path(__file__).resolve().parent / "agents"
NO_SLIP = "none"
_SCRIPTS = {"ruby": ("call.rb", str(AGENTS / "agent.rb")), "python": ("call.py", "phasediff_agent")}
_REPORT = re.compile(rb"\0phasediff:([^\0]*)\0\n")


def script_of(compiler: Compiler, words: tuple[str, ...] | None = None) -> Script:
    side = compiler.side
    words = words or side.command
    script = (
        read_script(resolve(words, side.base, compiler.config, compiler.env), compiler.env) if words else None
    )
    if script is None or script.runtime not in _SCRIPTS:
        raise PhasediffError(
            f"the {side.name} cannot be instrumented, because its command does not start Ruby or Python on a"
            f" script. If it is written in one of them, make `command` under [{side.name}] start the"
            f" interpreter itself. Otherwise build it with coverage, and set `lcov` under"
            f" [{side.name}.coverage] to a command that prints LCOV from the counters in {{out}}."
            " `strength` needs Ruby or Python."
        )
    return script


class Agent:
    """`mode` is files, cover, infect, slip or lcov. `plan` is a directory that says what to look at."""

    def __init__(
        self, plain: Compiler, mode: str, plan: Path | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        config = plain.config
        self._plain, self._mode = plain, mode
        self._phases: dict[Phase, Phase] = {}
        variables = {"PHASEDIFF_PROBE_MODE": mode, **({"PHASEDIFF_PROBE_PLAN": str(plan)} if plan else {})}
        # The profile would not recognise the wrapped command.
        known = config.language.compiler_files(plain.command, plain.env)
        side = self._wrapped_side({**variables, **(env or {})}, list(known or ()))
        can_cache = known is not None or plain.side.sources is not None or not why_unobservable()
        phases = tuple(map(self._phase, config.phases))
        # This limit is now only for loading, which instrumenting slows. A slip, though, may load for ever.
        limits = replace(config.limits, timeout=config.limits.timeout * (1 if mode == "slip" else 10))
        config = replace(config, phases=phases, limits=limits, cache=config.cache and can_cache)
        self._compiler = Compiler(config, side, always_observe=True)

    def run(
        self, program: Program, phase: Phase, *, cached: bool = False, slip: str = NO_SLIP
    ) -> tuple[Outcome, list[str]]:
        """The compiler's own outcome, and a report from each of its processes that ended in order."""
        wrapped = self._phase(phase)
        if slip != NO_SLIP:
            # A compiler prepares one call for each name, and each thread has a slip of its own.
            call = replace(wrapped.call, args=(slip, *wrapped.call.args[1:]))
            wrapped = replace(wrapped, name=f"{phase.name}-{threading.get_ident()}", call=call)
        outcome = self._compiler.run(program, wrapped, fresh=not cached)
        reports = [report.decode() for report in _REPORT.findall(outcome.stderr)]
        if cached and reports and not outcome.stored:
            self._compiler.keep(program, wrapped, outcome)
        return replace(outcome, stderr=_REPORT.sub(b"", outcome.stderr)), reports

    def files_read(self) -> dict[str, str]:
        compiler = self._compiler
        return {compiler.places.path(name): found for name, found in compiler.files_read().items()}

    def close(self) -> None:
        self._compiler.close()

    def _wrapped_side(self, variables: dict[str, str], known: list[Path]) -> Side:
        plain = self._plain
        config, side, language = plain.config, plain.side, plain.config.language
        command = self._resolved(side.coverage.command or side.command)
        preload: tuple[str, ...] | None = None
        if self._mode == "lcov":
            words = self._resolved(side.coverage.lcov or (), config.project)
            require(words, "the `lcov` command", config.project)
            require(command, f"the {side.name}'s build with coverage", side.base)
            variables = {"PHASEDIFF_PROBE_LCOV": json.dumps([str(config.project), words])}
            command = (*command, *words)
        else:
            script = script_of(plain)
            own = language.preload(command, plain.env) if side.preload is None else side.preload
            preload = (_SCRIPTS[script.runtime][1], *(own or ()))
            if script.runtime == "python" and not script.is_module:
                target = Path(script.target).resolve()
                variables["PHASEDIFF_PROBE_DIRECTORY"] = str(target if target.is_dir() else target.parent)
        if "PYTHONPATH" in plain.env:
            variables["PYTHONPATH"] = plain.env["PYTHONPATH"]
        files = (*known, *named_paths(command), AGENTS)
        return replace(
            side,
            command=self._phase(config.phases[0]).call.command or (),
            calls={},
            build=None,
            recording=None,
            home=side.home or language.compiler_home(command),
            env={**side.env, **variables},
            preload=preload,
            sources=(*(side.sources or ()), *(str(file) for file in files if file.exists())),
        )

    def _resolved(self, words: tuple[str, ...], base: Path | None = None) -> tuple[str, ...]:
        plain = self._plain
        return resolve(words, base or plain.side.base, plain.config, plain.env)

    def _phase(self, phase: Phase) -> Phase:
        if phase not in self._phases:
            side = self._plain.side
            call = side.call(phase)
            # What a program does when it is run adds nothing to what the compiler ran.
            execute = call.execute if self._mode == "slip" else None
            if self._mode == "lcov":
                words = self._resolved(call.command or side.coverage.command or side.command)
                command, args = (sys.executable, "-I", "-S", str(AGENTS / "lcov_call.py"), *words), call.args
            else:
                script = script_of(self._plain, call.command)
                command = (*script.interpreter, str(AGENTS / _SCRIPTS[script.runtime][0]))
                kind = "module" if script.is_module else "file"
                args = (NO_SLIP, kind, script.target, *script.args, *call.args)
            timeout = self._plain.config.timeout(phase)
            self._phases[phase] = replace(phase, call=Call(args, execute, command, call.cwd), timeout=timeout)
        return self._phases[phase]
