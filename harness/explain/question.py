"""What the last run says of one cause: the programs that have it, and similar ones that do not."""

from __future__ import annotations

import re
from dataclasses import dataclass
from math import sqrt

from phasediff.config.corpus import program_at
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Cause, Program, Result, Verdict
from phasediff.reports.detail import at_most
from phasediff.suite.ranking import RankedCause, rank_causes
from phasediff.suite.run import Run
from phasediff.text import one_line

MOST_FAILING, MOST_PASSING = 10, 40
_MOST_READ = 1000  # passing programs, to find the similar ones
_MOST_LISTED = _MOST_RIVALS = 10


@dataclass(frozen=True)
class Question:
    cause: Cause
    phase: Phase
    failing: tuple[Program, ...]  # the best example first
    passing: tuple[Program, ...]  # the most like it first
    run: Run
    is_hang: bool
    rivals: tuple[tuple[Cause, Program], ...]  # the other leading causes, each with its example

    def agreed_before(self, program: Program) -> list[str]:
        """The earlier phases in which the compilers agree on it."""
        earlier = self.run.phases[: self.run.phases.index(self.phase.name)]
        own = (each for each in self.run.results if each.file == program.name and each.verdict.matches)
        return [each.phase for each in own if each.phase in earlier]


def find_cause(run: Run, typed: str) -> RankedCause:
    """By its id or the start of it, with or without the brackets that reports put around it."""
    ranking, start = rank_causes(run), typed.strip("[]` ").lower()
    found = [ranked for ranked in ranking if start and ranked.cause.id.startswith(start)]
    if len(found) == 1:
        return found[0]
    if found:
        complaint = f"{typed!r} starts the ids of several causes:"
    elif ranking:
        complaint = f"the last run has no cause {typed!r}. Its causes are:"
    else:
        complaint = f"the last run has no cause {typed!r}: nothing failed in it"
    causes = [ranked.cause for ranked in found or ranking]
    lines = [f"{cause.id}  {cause.phase}: {one_line(cause.title)}" for cause in causes]
    raise PhasediffError("\n  ".join([complaint, *at_most(lines, _MOST_LISTED)]))


def ask(config: Config, run: Run, ranked: RankedCause) -> Question:
    def programs(results: list[Result]) -> list[Program]:
        found = (program_at(config, config.project / result.file) for result in results)
        return [program for program in found if program.path.is_file()]

    cause, example = ranked.cause, ranked.example
    verdict = example.before_ledger or example.verdict
    if verdict in (Verdict.ERROR, Verdict.FLAKY):
        raise PhasediffError(
            f"cause {cause.id} is no steady difference between the compilers, so no function can be named"
            f" for it: {one_line(example.summary, 300)}"
        )
    # Programs that are unlike each other have the least in common besides the fault.
    failing = programs(list(ranked.results[:: -(-len(ranked.results) // MOST_FAILING)]))
    if not failing:
        raise PhasediffError(f"the programs that had cause {cause.id} are gone: run `phasediff check` again")
    matching = [result for result in run.of(cause.phase) if result.verdict.matches]
    matching.sort(key=lambda result: abs(result.size - example.size))
    wanted = _vocabulary(failing[0])

    def distance(program: Program) -> float:
        words = _vocabulary(program)
        return -len(words & wanted) / sqrt(len(words | wanted | {b""}))

    passing = sorted(programs(matching[:_MOST_READ]), key=distance)[:MOST_PASSING]
    phase = config.phase(cause.phase)
    others = [each for each in rank_causes(run) if not each.leader and each.cause != cause][:_MOST_RIVALS]
    rivals = tuple((each.cause, program) for each in others for program in programs([each.example]))
    return Question(cause, phase, tuple(failing), tuple(passing), run, verdict is Verdict.TIMEOUT, rivals)


def _vocabulary(program: Program) -> set[bytes]:
    return set(re.findall(rb"\w+|[^\w\s]{1,2}", program.path.read_bytes()))
