"""Makes the failing runs that explain.py scores, and keeps each in DIR. Run it in a project.

python explain_trials.py slips DIR SEED COUNT        # the first COUNT slips of `strength` that are caught
python explain_trials.py pairs DIR                   # those slips, two at a time
python explain_trials.py planted DIR [BUG]...        # in a project whose reference is stage0
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from phasediff.compare.engine import Engine
from phasediff.compare.judge import judge
from phasediff.config.corpus import find_programs
from phasediff.config.load import load_config
from phasediff.config.settings import Config, Phase
from phasediff.model import Program, Result, Status, Verdict
from phasediff.probe.model import Slip
from phasediff.probe.observe import Observed, likeliest_first, shuffled
from phasediff.probe.probe import Probe, output_digest
from phasediff.probe.slipped import Case, Slipped, change, first_catch, write_copy
from phasediff.probe.strength import draw
from phasediff.suite.run import Run
from phasediff_oracles.milktea.planted import BUGS, plant

TRIES = 10  # calls in which a slip must be caught
MOST_PROGRAMS = 30  # of those that a slip infects; the others are left out of its trial
MOST_HANGS = 2  # after these, the rest of a trial's calls are left out
PATIENCE = 15  # seconds


def save(path: Path, config: Config, results: Iterable[Result], **facts: object) -> None:
    phases = [phase.name for phase in config.phases]
    ordered = sorted(results, key=lambda result: (result.file, phases.index(result.phase)))
    path.write_text(json.dumps({**facts, "phases": phases, "results": [each.to_data() for each in ordered]}))
    print(path.name, sum(not each.verdict.passes for each in ordered), "failures", flush=True)


def load(path: Path) -> tuple[dict[str, Any], Run]:
    facts = json.loads(path.read_text())
    results = {(each.file, each.phase): each for each in map(Result.from_data, facts.pop("results"))}
    return facts, Run(tuple(facts["phases"]), tuple(completed(results, facts["phases"])))


def completed(results: dict[tuple[str, str], Result], phases: list[str]) -> Iterator[Result]:
    """With what trials leave out: a side that gave up does so in later phases, and a dump has a digest."""
    for file in dict.fromkeys(file for file, _ in results):
        last = None
        for phase in (phase for phase in phases if phase != "run" or (file, phase) in results):
            if last := results.get((file, phase), last if last and last.causes else None):
                causes = tuple(replace(cause, phase=phase) for cause in last.causes)
                is_dump = phase != "check" and last.verdict is Verdict.AGREE
                yield replace(last, phase=phase, causes=causes, output="agreed" if is_dump else "")


@contextmanager
def with_candidate(config: Config, probe: Probe, facts: dict[str, Any]) -> Iterator[Config]:
    """The project with a real compiler that has the trial's faults."""
    if "slips" in facts:
        with tempfile.TemporaryDirectory() as directory:
            made = [Slip(*slip) for slip in facts["slips"]]
            yield replace(config, candidate=write_copy(probe, made, Path(directory, "copy")))
        return
    sound, sources = config.side("candidate"), config.project / "planted" / facts["bug"]
    program = sources.with_suffix(".exe")
    if not program.exists():
        plant([facts["bug"]], sources)
        build = [*sound.command, "build", "-q", "-I", sources, sources / "main.mt", "-o", program]
        subprocess.run(build, cwd=config.project, check=True)
    yield replace(config, candidate=replace(sound, command=(str(program),), sources=(str(sources),)))


def infections(config: Config, probe: Probe) -> Observed:
    """Of each program, up to the phase in which the reference refuses it."""
    observed: Observed = []
    for program in find_programs(config):
        for phase in probe.phases_for(program):
            outcome, infection = probe.infection(program, phase)
            observed.append((Case(program, phase, infection.output), infection))
            if outcome.status is not Status.OK:
                break
    return observed


def slips(config: Config, probe: Probe, directory: Path, seed: str, count: str) -> None:
    observed = infections(config, probe)
    for number, slip in enumerate(draw(probe.slips, 2000, int(seed))):
        path, missed = directory / f"slip-{number:03}.json", directory / f"missed-{number:03}"
        if sum(made < path for made in directory.glob("slip-*.json")) >= int(count):
            return
        if path.exists() or missed.exists():
            continue
        caught = first_catch(probe, slip, likeliest_first(slip, observed)[:TRIES])
        results = list(slipped_run(config, probe, slip, observed, caught.file)) if caught else []
        if any(each.causes for each in results):
            save(path, config, results, slips=[slip], change=change(probe, slip))
        else:
            missed.touch()


def slipped_run(config: Config, probe: Probe, slip: Slip, observed: Observed, first: str) -> Iterator[Result]:
    """The slipped compiler is called only where the slip infects the call. Elsewhere it cannot differ.

    Once it gives up on a program, the later phases are left out: their causes would only follow.
    """
    calls: dict[Program, Observed] = defaultdict(list)
    for case, infection in observed:
        calls[case.program].append((case, infection))
    infected = hangs = 0
    with Slipped(probe, slip) as slipped:
        for program in sorted(calls, key=lambda each: (each.name != first, shuffled(0, each.name))):
            if any(infection.infects(slip) for _, infection in calls[program]):
                infected += 1
                if infected > MOST_PROGRAMS or hangs >= MOST_HANGS:
                    continue
            for (_, phase, expected), infection in calls[program]:
                outcome = slipped.run(program, phase) if infection.infects(slip) else None
                if outcome is None or output_digest(outcome) == expected:
                    yield Result(program.name, phase.name, Verdict.AGREE, size=program.path.stat().st_size)
                    continue
                plain = probe.compiler.run(program, phase)
                probe.compiler.keep(program, phase, plain)
                yield judge(config, program, phase, plain, outcome)
                hangs += outcome.status is Status.TIMEOUT
                if outcome.status is not Status.OK:
                    break


def compared(engine: Engine, program: Program, phases: Sequence[Phase]) -> Iterator[Result]:
    """Up to the phase in which either side gives up."""
    for phase in phases:
        yield (result := engine.compare(program, phase))
        if {result.reference_status, result.candidate_status} != {Status.OK}:
            return


def pairs(config: Config, probe: Probe, directory: Path, count: str = "20") -> None:
    """A program that one of the two slips is known to pass keeps the results of the other."""
    paths = sorted(directory.glob("slip-*.json"))[: 2 * int(count)]
    for one, other in zip(paths[::2], paths[1::2], strict=False):
        if (path := directory / one.name.replace("slip", "pair")).exists():
            continue
        (first, left), (second, right) = load(one), load(other)
        facts = {"slips": first["slips"] + second["slips"], "alone": [one.name, other.name]}
        results: list[Result] = []
        with with_candidate(config, probe, facts) as faulty, Engine(faulty) as engine:
            for program in find_programs(config):
                alone = [[each for each in run.results if each.file == program.name] for run in (left, right)]
                failing = [own for own in alone if any(each.causes for each in own)]
                if all(alone) and len(failing) < 2:
                    results += (failing or alone)[0]
                elif failing and sum(each.verdict is Verdict.TIMEOUT for each in results) < MOST_HANGS:
                    results += compared(engine, program, config.phases)
        save(path, config, results, **facts)


def planted(config: Config, probe: Probe, directory: Path, *names: str) -> None:
    programs = sorted(find_programs(config), key=lambda each: shuffled(0, each.name))
    for name in names or BUGS:
        if (path := directory / f"planted-{name}.json").exists():
            continue
        results: list[Result] = []
        phases = [phase for phase in config.phases if phase.format != "run" or phase.name == BUGS[name].phase]
        with with_candidate(config, probe, {"bug": name}) as faulty, Engine(faulty) as engine:
            for program in programs:
                results += compared(engine, program, phases)
                failing = {each.file for each in results if not each.verdict.passes}
                hangs = sum(each.verdict is Verdict.TIMEOUT for each in results)
                if len(failing) >= MOST_PROGRAMS or hangs >= MOST_HANGS:
                    break
        save(path, config, results, bug=name)


def project() -> Config:
    config = load_config()
    return replace(config, reruns=0, limits=replace(config.limits, timeout=PATIENCE))


if __name__ == "__main__":
    jobs = {"slips": slips, "pairs": pairs, "planted": planted}
    if len(sys.argv) < 3 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    job, place, *words = sys.argv[1:]
    Path(place).mkdir(exist_ok=True)
    with Probe(project()) as reference:
        jobs[job](project(), reference, Path(place), *words)
