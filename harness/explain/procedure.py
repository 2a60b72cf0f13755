"""Answers where a cause comes from, step by step, in the time allowed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from phasediff.compare.engine import Engine
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.explain.allowance import TimeAllowed
from phasediff.explain.examples import cut_down, still_failing
from phasediff.explain.imitation import same_bug
from phasediff.explain.namesakes import namesakes
from phasediff.explain.question import Question, ask
from phasediff.explain.spectrum import Witnesses
from phasediff.explain.suspects import Inquiry
from phasediff.model import SIDES, Cause, Program, SideName
from phasediff.probe.probe import Probe
from phasediff.suite.ranking import RankedCause
from phasediff.suite.run import Answer, Run, Suspect
from phasediff.text import excerpt

MOST_SUSPECTS, _MOST_OF_THE_CANDIDATE = 10, 5
_CONFIRMING = 4  # failing programs on which a slip must imitate the candidate


def explain_cause(config: Config, run: Run, ranked: RankedCause, time: TimeAllowed, jobs: int = 1) -> Answer:
    question = ask(config, run, ranked)
    notes = (
        [f"this cause follows {ranked.leader.id}, which is the better one to explain"]
        if ranked.leader
        else []
    )
    with ExitStack() as stack:
        probes, obstacles = _probes(stack, config, question.failing)
        answer = inquire(config, question, probes, time, jobs)
    if "reference" in obstacles:
        notes.append(obstacles["reference"])
    return replace(answer, notes=(*notes, *answer.notes))


def inquire(
    config: Config, question: Question, probes: Mapping[SideName, Probe], time: TimeAllowed, jobs: int = 1
) -> Answer:
    """Measures only the sides in `probes`."""
    cause, notes = question.cause, []
    with ExitStack() as stack:
        engine = stack.enter_context(Engine(config))
        failing = still_failing(engine, question, _CONFIRMING, time.share(0.15))
        example = failing[0]
        smallest, neighbours = stack.enter_context(cut_down(engine, question, example, time.share(0.12)))
        failing = failing if smallest is example else [smallest, *failing]
        calls = Witnesses(
            question.phase,
            list(dict.fromkeys([*(each.program for each in failing), *question.failing])),
            [*neighbours, *question.passing],
            [config.phase(name) for name in question.agreed_before(example.program)],
        )
        inquiries = {side: Inquiry(probe, cause, failing, calls, jobs) for side, probe in probes.items()}
        found: list[Suspect] = []
        also: list[Cause] = []
        if reference := inquiries.get("reference"):
            reference.cover(time.share(0.2))
            # Only Ruby and Python can be slipped.
            with suppress(PhasediffError):
                reference.imitate(time.share(0.3), time.share(0.85 if "candidate" in probes else 1))
            found = reference.suspects(MOST_SUSPECTS)
            overtime = time.extra(0.25)
            gives = (list(same_bug(reference.probe, slip, question, overtime)) for slip in reference.matches)
            also = max(gives, key=len, default=[])
        own = list(namesakes(engine.compilers["candidate"], found[:_MOST_OF_THE_CANDIDATE]))
        if "candidate" in inquiries and not (own and reference and reference.matches):
            try:
                inquiries["candidate"].cover(time.share(1))
                own += inquiries["candidate"].suspects(_MOST_OF_THE_CANDIDATE)
            except PhasediffError as error:
                if not found:
                    raise
                notes.append(str(error))
        reduced = "" if smallest is example else excerpt(smallest.program.path.read_bytes(), 200)
    if also:
        notes.append(f"one slip gives this cause and {', '.join(each.id for each in also)}: they are one bug")
    if not own:
        notes.append(
            "to see the candidate's functions too, list its source in `sources` under [candidate], or set"
            " `lcov` under [candidate.coverage]"
        )
    once = {(each.side, each.file, each.function): each for each in reversed([*found, *own])}
    suspects = [each for each in (*found, *own) if once[each.side, each.file, each.function] is each]
    ids = tuple(each.id for each in also)
    return Answer(cause.id, tuple(suspects), example.program.name, reduced, tuple(notes), ids)


def _probes(
    stack: ExitStack, config: Config, samples: Sequence[Program]
) -> tuple[dict[SideName, Probe], dict[SideName, str]]:
    """Those of the sides that can be measured, and for the others what to configure."""
    probes, obstacles = {}, {}
    for side in SIDES:
        try:
            probes[side] = stack.enter_context(Probe(config, side, samples[:1]))
        except PhasediffError as error:
            obstacles[side] = str(error)
    if not probes:
        raise PhasediffError(f"`explain` needs the coverage of a compiler, and {obstacles['reference']}")
    return probes, obstacles
