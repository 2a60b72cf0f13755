"""Tries each side on each phase, and says what is wrong with a set-up."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.read import TREE_FORMATS, read_tree
from phasediff.compare.dumps.survey import survey
from phasediff.compare.symptoms import said
from phasediff.config.corpus import find_programs, skip_reason
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Outcome, Program, SideName, Status
from phasediff.running.compiler import Compiler
from phasediff.suite.ledger import Ledger
from phasediff.suite.summary import same_program
from phasediff.text import counted, excerpt

# A corpus holds programs that must be refused, so a refusal is followed by another try.
_MOST_TRIES = 5
_SAMPLE_SIZE = 4_000  # bytes of source
_ADVICE = {
    Status.USAGE: "it does not understand this command line; set `args` under [{side}.phases.{phase}]",
    Status.CRASHED: "it crashed ({detail})",
    Status.TIMEOUT: "it did not finish; `timeout` raises the limit",
    Status.INVALID_C: "its C does not compile",
}


@dataclass(frozen=True)
class Remark:
    level: Literal["ok", "note", "warning", "problem"]
    subject: str
    text: str


def examine(config: Config, paths: Sequence[Path], phases: Sequence[Phase]) -> Iterator[Remark]:
    yield Remark("ok", "configuration", str(config.file or "from flags"))
    programs: list[Program] = []
    try:
        programs = sorted(find_programs(config, paths), key=_smallness)
        yield Remark("ok", "corpus", counted(len(programs), "program"))
    except PhasediffError as error:
        yield Remark("problem", "corpus", str(error))
    try:
        for warning in Ledger.load(config.ledger).stale(config):
            yield Remark("warning", "ledger", warning)
    except PhasediffError as error:
        yield Remark("problem", "ledger", str(error))
    for side in SIDES:
        try:
            yield from _examine_side(config, side, phases, programs)
        except PhasediffError as error:
            yield Remark("problem", side, str(error))
    if config.reference and config.candidate:
        yield from (Remark("warning", "compilers", warning) for warning in same_program(config, phases))


def _smallness(program: Program) -> tuple[bool, int]:
    """Small programs first, but an empty one shows nothing."""
    size = program.path.stat().st_size if program.path.exists() else 0
    return size == 0, size


def _examine_side(
    config: Config, side: SideName, phases: Sequence[Phase], programs: list[Program]
) -> Iterator[Remark]:
    with closing(Compiler(config, config.side(side))) as compiler:
        compiler.prepare()
        yield Remark("ok", side, str(compiler.side.recording or shlex.join(compiler.command)))
        for phase in phases if programs else ():
            yield (remark := _try_phase(compiler, phase, programs))
            if side == "reference" and remark.level != "warning" and not config.language.name:
                yield from _proposals(compiler, phase, programs)
        yield from (Remark("note", side, note) for note in compiler.notes())


def _try_phase(compiler: Compiler, phase: Phase, programs: list[Program]) -> Remark:
    config, side = compiler.config, compiler.side.name
    subject = f"{side} {phase.name}"
    if phase.comparison.mode != "exact":
        from phasediff.compare.modes import check_mode

        check_mode(phase, config)
    eligible = [program for program in programs if not skip_reason(config, program, phase)]
    if not eligible:
        return Remark("warning", subject, "every program is skipped")
    # The smallest programs tend to be the refused ones, so the tries spread over all sizes.
    tried = eligible[:: max(1, len(eligible) // _MOST_TRIES)][:_MOST_TRIES]
    for program in tried:
        outcome = compiler.run(program, phase, fresh=True)
        if outcome.status is not Status.REJECTED:
            break
    else:
        complaint = f"it rejected {counted(len(tried), 'program')} out of {len(tried)} tried"
        return Remark(
            "warning" if said(outcome).strip() else "problem", subject, _with_call(complaint, outcome)
        )
    if problem := _problem(config, side, phase, outcome):
        return Remark("problem", subject, _with_call(problem, outcome))
    return Remark("ok", subject, f"{program.name} in {outcome.seconds:.2f} s")


def sample_dump(
    compiler: Compiler, phase: Phase, programs: Sequence[Program]
) -> tuple[Program, bytes] | None:
    """Of a middling program: a few lines show little, and a long one takes time."""
    eligible = [program for program in programs if not skip_reason(compiler.config, program, phase)]
    eligible.sort(key=lambda program: abs(_smallness(program)[1] - _SAMPLE_SIZE))
    for program in eligible[:_MOST_TRIES]:
        outcome = compiler.run(program, phase, fresh=True)
        if outcome.status is Status.OK and outcome.stdout.strip():
            return program, outcome.stdout
        if outcome.status is not Status.REJECTED:
            break
    return None


def _proposals(compiler: Compiler, phase: Phase, programs: list[Program]) -> Iterator[Remark]:
    sample = sample_dump(compiler, phase, programs) if phase.format in (*TREE_FORMATS, "text") else None
    if not sample:
        return
    program, dump = sample
    found = survey(dump, program.path.read_bytes(), compiler.config.language.dialect())
    subject = f"dumps of {phase.name}"
    if found and found.format != phase.format:
        yield Remark("note", subject, f'they are trees; write format = "{found.format}" in the phase')
    if found and found.keys:
        yield Remark("note", subject, f"to read them better, write\n{found.table()}".rstrip())
    if found and not found.has_lines:
        yield Remark(
            "note", subject, f"no positions found in that of {program.name}; [dialect] can name them"
        )


def _problem(config: Config, side: SideName, phase: Phase, outcome: Outcome) -> str | None:
    if outcome.status is not Status.OK:
        return _ADVICE[outcome.status].format(side=side, phase=phase.name, detail=outcome.detail)
    output = outcome.stdout + (outcome.stderr if phase.format == "diagnostics" else b"")
    if not output.strip():
        return None if phase.allow_empty or phase.format == "run" else "it succeeded with empty output"
    if phase.format in TREE_FORMATS:
        try:
            read_tree(output, phase.format, config.language.dialect())
        except UnreadableError as error:
            return f"its output cannot be read as {phase.format}: {error}"
    return None


def _with_call(complaint: str, outcome: Outcome) -> str:
    return f"{complaint}\n$ {shlex.join(outcome.command)}\n{excerpt(said(outcome), lines=4)}".rstrip()
