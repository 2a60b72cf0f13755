"""Scores the trials that explain_trials.py kept. Run it in the same project.

python explain.py groups TRIAL...          # one fault should give one leading cause, and two faults two
python explain.py places SECONDS TRIAL...  # where `explain` ranks the function that has the fault

SECONDS are of CPU, for each trial. The trials share the reference's instrumented servers.
"""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from campaign_support import cpu_seconds
from explain_trials import load, project, with_candidate

from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.explain.allowance import TimeAllowed
from phasediff.explain.procedure import inquire
from phasediff.explain.question import ask
from phasediff.probe.model import Slip
from phasediff.probe.probe import Probe
from phasediff.suite.ranking import rank_causes
from phasediff.suite.run import Answer
from phasediff_oracles.milktea.planted import BUGS, SOURCES


def share(name: str, outcomes: list[bool]) -> None:
    if outcomes:
        print(f"{name}: {sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})")


def groups(paths: list[Path]) -> None:
    single, both, visible = [], [], []
    for path in paths:
        facts, run = load(path)
        ranking = rank_causes(run)
        leaders = {ranked.cause for ranked in ranking if not ranked.follows}
        if "alone" in facts:
            own = [{each.cause for each in rank_causes(load(path.with_name(n))[1])} for n in facts["alone"]]
            both.append(all(causes & leaders for causes in own) and len(leaders & (own[0] | own[1])) > 1)
            # One slip may stop the compiler before the other shows, or give the very same causes.
            if all((own[side] - own[1 - side]) & {each.cause for each in ranking} for side in (0, 1)):
                visible.append(both[-1])
        elif ranking:
            single.append(len(leaders) == 1)
        print(f"{path.stem:40} {len(ranking):3} causes, {len(leaders):3} leading")
    share("one leading cause", single)
    share("both lead", both)
    share("both lead, where each has a cause of its own", visible)


def cpu_time() -> float:
    return cpu_seconds(os.getpid())


def place_of_fault(facts: dict[str, Any]) -> tuple[str, str]:
    """The file, and the function there. A bug in a constant is in none."""
    if "slips" in facts:
        slip = Slip(*facts["slips"][0])
        return slip.file, slip.function
    bug = BUGS[facts["bug"]]
    before, found, _ = (SOURCES / bug.file).read_text().partition(bug.correct)
    kind, function = re.findall(r"(?m)^(?:public )?(function|const|var) (\w+)", before + found.rstrip())[-1]
    return bug.file, function if kind == "function" else ""


def answered(config: Config, probe: Probe, path: Path, allowed: float) -> tuple[Answer, float]:
    """For the trial's first cause, with the CPU seconds that it took. It is kept beside the trial."""
    kept = path.with_name(f"answer-{path.name}")
    if not kept.exists():
        facts, run = load(path)
        with with_candidate(config, probe, facts) as faulty:
            start = cpu_time()
            question = ask(faulty, run, rank_causes(run)[0])
            answer = inquire(faulty, question, {"reference": probe}, TimeAllowed(allowed, cpu_time))
            kept.write_bytes(msgspec.json.encode((answer, cpu_time() - start)))
    return msgspec.json.decode(kept.read_bytes(), type=tuple[Answer, float])


def places(allowed: float, paths: list[Path]) -> None:
    config, ranks, seconds, single = project(), [], [], []
    with Probe(config) as probe:
        for path in paths:
            facts, run = load(path)
            try:
                answer, took = answered(config, probe, path, allowed)
            except PhasediffError as error:
                print(f"{path.stem:36} no answer: {error}", flush=True)
                answer, took = Answer("", ()), 0
            seconds.append(took)
            single.append(sum(not each.follows for each in rank_causes(replace(run, answers=(answer,)))) == 1)
            file, function = place_of_fault(facts)
            named = [(Path(each.file).stem, each.function) for each in answer.suspects]
            sides = [each.side for each in answer.suspects]
            # A planted bug counts in either side's list: stage0 has most of the same functions.
            found = [
                sides[: index + 1].count(sides[index])
                for index, name in enumerate(named)
                if name == (Path(file).stem, function) and ("bug" in facts or sides[index] == "reference")
            ]
            ranks.append(min(found, default=99))
            print(
                f"{path.stem:36} rank {ranks[-1]:2} {seconds[-1]:4.0f} s  {function}: {named[:1]}", flush=True
            )
    share("one leading cause, once it is explained", single)
    share("first", [rank == 1 for rank in ranks])
    share("in the top five", [rank <= 5 for rank in ranks])
    print(f"CPU seconds: {sum(seconds) / len(seconds):.0f} on average, {max(seconds):.0f} at most")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["groups", *trials] if trials:
            groups(list(map(Path, trials)))
        case ["places", seconds, *trials] if trials:
            places(float(seconds), list(map(Path, trials)))
        case _:
            sys.exit(__doc__)
