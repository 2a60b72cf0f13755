"""Runs the compiler with one slip in it, and says whether the project's comparison notices."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from phasediff.compare.judge import judge
from phasediff.config.settings import Phase, Side
from phasediff.model import Outcome, Program, Result, Status
from phasediff.probe.agent import NO_SLIP, Agent, script_of
from phasediff.probe.model import Slip
from phasediff.probe.probe import Probe, output_digest
from phasediff.text import one_line

# A slip hangs if it takes this long, and also this many times as long as the compiler without it.
_HANG_SECONDS, _HANG_FACTOR = 4.0, 20
_NOT_COPIED = shutil.ignore_patterns(".git", "__pycache__", ".phasediff")


class Case(NamedTuple):
    program: Program
    phase: Phase
    output: str = ""  # from its `Infection`. It saves running the compiler without the slip.


def first_catch(probe: Probe, slip: Slip, cases: Iterable[Case]) -> Result | None:
    """The first failed comparison of the compiler with its slipped self."""
    with Slipped(probe, slip) as slipped:
        return next(filter(None, map(slipped.catch, cases)), None)


class Slipped:
    """A fork of the warm server takes the edited function. A slip that acts during loading gets a server."""

    def __init__(self, probe: Probe, slip: Slip) -> None:
        self._probe = probe
        fields = (probe.files[slip.file], slip.start, slip.end, slip.text, *slip.definition)
        self.word = b"\0".join(os.fsencode(str(field)) for field in fields).hex()
        self._own_server: Agent | None = None

    def __enter__(self) -> Slipped:
        return self

    def __exit__(self, *error: object) -> None:
        if self._own_server:
            self._own_server.close()

    def run(self, program: Program, phase: Phase) -> Outcome:
        shared = self._probe.agent("slip")
        if not self._own_server:
            outcome, reports = shared.run(program, phase, slip=self.word)
            if "reload" not in reports:
                return outcome
            self._own_server = Agent(self._probe.compiler, "slip", env={"PHASEDIFF_PROBE_SLIP": self.word})
        return self._own_server.run(program, phase)[0]

    def catch(self, case: Case) -> Result | None:
        """None too where the comparison fails without the slip, as when the compiler crashes or is flaky."""
        program, phase, expected = case
        config, compiler = self._probe.config, self._probe.compiler
        limit = config.timeout(phase)
        slipped = self.run(program, replace(phase, timeout=min(limit, _HANG_SECONDS)))
        if output_digest(slipped) == expected and not compiler.side.call(phase).execute:
            return None
        plain = compiler.run(program, phase, fresh=slipped.status is Status.TIMEOUT)
        patience = min(limit, plain.seconds * _HANG_FACTOR)
        if slipped.status is Status.TIMEOUT and patience > _HANG_SECONDS:
            slipped = self.run(program, replace(phase, timeout=patience))
        result = self._judge(case, plain, slipped, self.word)
        if result.verdict.matches:
            compiler.keep(program, phase, plain)
            return None
        control = self._probe.agent("slip").run(program, phase)[0]
        return result if self._judge(case, plain, control, NO_SLIP).verdict.matches else None

    def _judge(self, case: Case, plain: Outcome, other: Outcome, word: str) -> Result:
        probe = self._probe

        def recompile(side: str, text: bytes) -> Outcome:
            with probe.written(text, case.program.path.name) as written:
                program = replace(case.program, path=written.path)
                if side == "reference" or word == NO_SLIP:
                    return probe.compiler.run(program, case.phase, fresh=True)
                return self.run(program, case.phase)

        return judge(probe.config, case.program, case.phase, plain, other, recompile)


def change(probe: Probe, slip: Slip) -> str:
    """Such as "boundary: `a < b` -> `a <= b`"."""
    source = probe.files[slip.file].read_bytes()
    old, new = source[slip.start : slip.end].decode(errors="replace"), slip.text
    if old.strip(", \r\n").isidentifier() or not any(map(str.isspace, old)):
        # A single word says little, so show the line.
        head = source[source.rfind(b"\n", 0, slip.start) + 1 : slip.start].decode(errors="replace")[-40:]
        tail = source[slip.end :].partition(b"\n")[0].decode(errors="replace")[:20]
        if not slip.kind.startswith("dropped"):
            old, new = head + old + tail, head + new + tail
    old, new = (one_line(" ".join(text.split()).strip(", "), 100) for text in (old, new))
    is_removal = new.strip("() ") in ("", "nil", "pass") and slip.kind.startswith("dropped")
    return f"{slip.kind}: `{old}`" if is_removal else f"{slip.kind}: `{old}` -> `{new}`"


def write_copy(probe: Probe, slips: Iterable[Slip], directory: Path) -> Side:
    """Copy the compiler into a new directory, and edit the copy. Returns it as a candidate.

    Slips in one file must not overlap. What is copied is the side's home or else the directory that holds
    its source and its script.
    """
    compiler = probe.compiler
    side, script = compiler.side, script_of(compiler)
    home = side.home or probe.config.language.compiler_home(compiler.command)
    places = [path.parent for path in probe.files.values()]
    if not script.is_module:
        places.append(Path(script.target).resolve().parent)
    root = home.resolve() if home else Path(os.path.commonpath(places))
    # A module keeps its place in its packages, which are found through PYTHONPATH.
    parts = script.target.split(".") if script.is_module and not home else []
    if parts:
        main = next(path for path in probe.files.values() if parts[-1] in (path.stem, path.parent.name))
        depth = len(parts) - (main.parent.name != parts[-1])
        root = main.parents[depth - 1] if depth else main.parent
        parts = parts[:1] if depth else []
    copy = directory.joinpath(*parts)
    shutil.copytree(root, copy, ignore=_NOT_COPIED, copy_function=shutil.copy)
    for slip in sorted(slips, key=lambda slip: -slip.start):
        file = copy / probe.files[slip.file].relative_to(root)
        source = file.read_bytes()
        file.chmod(file.stat().st_mode | 0o200)
        file.write_bytes(source[: slip.start] + slip.text.encode() + source[slip.end :])

    def moved(word: str) -> str:
        before, slash, rest = word.partition("/")
        path = Path(slash + rest).resolve()
        return f"{before}{copy / path.relative_to(root)}" if slash and path.is_relative_to(root) else word

    env = {name: os.pathsep.join(map(moved, compiler.env[name].split(os.pathsep))) for name in side.env}
    if script.is_module:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(directory), env.get("PYTHONPATH")]))
    interpreter, *options = script.interpreter
    target = ("-m", script.target) if script.is_module else (moved(script.target),)
    return replace(
        side,
        name="candidate",
        command=(interpreter, *map(moved, options), *target, *script.args),
        env=env,
        home=side.home and copy,
        sources=None if side.sources is None else (str(copy),),
        preload=side.preload and tuple(map(moved, side.preload)),
        build=None,
        coverage=type(side.coverage)(),
    )
