"""Shows the cause again, and cuts its example down. The cuts that pass are the closest passing programs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from phasediff.compare.engine import Engine
from phasediff.config.sample import Sample
from phasediff.config.settings import Phase
from phasediff.errors import PhasediffError
from phasediff.explain.allowance import Spent
from phasediff.explain.question import Question
from phasediff.model import Outcome, Program, Result, SideName, Status
from phasediff.reduce.inputs import read_input
from phasediff.reduce.reducer import reduce_text
from phasediff.reduce.search import OutOfBudget, Search
from phasediff.system.janitor import scratch_directory
from phasediff.trial.failure import Failure
from phasediff.trial.settings import read_fuzz_settings

_MOST_CUTS, _MOST_NEIGHBOURS = 80, 6
# A call hangs if it takes this long, and also this many times as long as the reference.
_HANG_SECONDS, _HANG_FACTOR = 3.0, 10


@dataclass(frozen=True)
class Shown:
    """What the two compilers do with a program now."""

    program: Program
    phase: Phase  # with no more patience than the program needs
    result: Result
    reference: Outcome
    candidate: Outcome


def show(engine: Engine, program: Program, phase: Phase, *, may_hang: bool = True) -> Shown:
    """A candidate that is not expected to hang gets the whole `timeout`: it may just be slow."""
    reference = engine.call("reference", program, phase)
    limit = engine.config.timeout(phase)
    patience = min(limit, max(_HANG_SECONDS, _HANG_FACTOR * reference.seconds))
    candidate = engine.call("candidate", program, replace(phase, timeout=patience if may_hang else limit))
    phase = replace(phase, timeout=patience if may_hang else min(limit, max(patience, 2 * candidate.seconds)))
    called: dict[SideName, Outcome] = {"reference": reference, "candidate": candidate}
    return Shown(program, phase, *engine.examine(program, phase, called=called, rerun=False))


def still_failing(engine: Engine, question: Question, most: int, spent: Spent) -> list[Shown]:
    """The first of its programs that have the cause today."""
    found: list[Shown] = []
    for program in question.failing:
        if len(found) == most or (found and spent()):
            break
        shown = show(engine, program, question.phase, may_hang=question.is_hang)
        if question.cause in shown.result.causes:
            found.append(shown)
        elif spent():
            break
    if not found:
        run = question.run
        raise PhasediffError(
            f"{question.failing[0].name} no longer has cause {question.cause.id}. Run `phasediff check` again"
            f" or, if these are other compilers, name those of the last run:"
            f" {run.reference} and {run.candidate}"
        )
    return found


@contextmanager
def cut_down(
    engine: Engine, question: Question, example: Shown, spent: Spent
) -> Iterator[tuple[Shown, list[Program]]]:
    """The smallest version found, and passing versions close to it. Their files last as long as the block."""
    with scratch_directory() as scratch:
        cutter = _Cutter(engine, question, example, scratch)
        # A cut program may do anything when it is run.
        if question.phase.format != "run":
            with suppress(OutOfBudget, PhasediffError):
                cutter.cut(spent)
        yield cutter.smallest, cutter.passing[: -_MOST_NEIGHBOURS - 1 : -1]


class _Cutter:
    def __init__(self, engine: Engine, question: Question, example: Shown, scratch: Path) -> None:
        self._engine, self._cause, self._scratch = engine, question.cause, scratch
        self._example = self.smallest = example
        self._tried = 0
        self.passing: list[Program] = []

    def cut(self, spent: Spent) -> None:
        config, example = self._engine.config, self._example
        given = read_input(config, example.program.path, text=example.program.path.read_bytes())
        search = Search(
            given.sample,
            Failure(example.result, self._cause, {}),
            self._test,
            jobs=1,
            spent=lambda: spent() or self._tried >= _MOST_CUTS,
            watch=lambda _: None,
        )
        grammar = read_fuzz_settings(config).tree_sitter
        reduce_text(search, config.language.line_comment, given.surroundings, grammar)

    def _test(self, sample: Sample) -> Failure | None:
        self._tried += 1
        directory, example = self._scratch / str(self._tried), self._example
        program = Program(sample.write(directory), example.program.name, (directory,))
        shown = show(self._engine, program, example.phase)
        causes = set(shown.result.causes)
        if self._cause in causes and causes <= set(example.result.causes):
            self.smallest = shown
            return Failure(shown.result, self._cause, {})
        # One that is no longer valid runs too little of the compiler to clear any of it.
        if shown.result.verdict.matches and shown.reference.status in (Status.OK, example.reference.status):
            self.passing.append(program)
        return None
