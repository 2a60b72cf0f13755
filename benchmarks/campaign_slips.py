"""How many slips campaigns with no corpus find in a copy of mtc (PHASEDIFF_MTC), in equal processor time.

Each seed draws its own slips, as `strength` does. One that fails the emptiest program is passed over, as it
would hide the rest. A finding counts for one slip at most, and that slip alone must fail its program.
"""

import argparse
import json
import os
import shlex
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

from campaign_support import run_for

from phasediff.campaign.store import open_store
from phasediff.config.load import Flags, load_config
from phasediff.model import Program
from phasediff.probe.model import Slip
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import Case, change, first_catch, write_copy
from phasediff.probe.strength import draw

MTC = os.environ["PHASEDIFF_MTC"]
SETTINGS = f'[reference]\nfeatures = ["mtc-0.3"]\ncommand = {shlex.split(MTC)}\n'
EMPTIEST = "function main() -> int:\n    return 0\n"


def choose_slips(probe: Probe, count: int, seed: int) -> list[Slip]:
    with probe.written(EMPTIEST) as program:
        phases = [phase for phase in probe.config.phases if phase.format != "run"]
        seen = {phase: probe.infection(program, phase, cached=False)[1] for phase in phases}

        def is_subtle(slip: Slip) -> bool:
            cases = [Case(program, phase) for phase in phases if seen[phase].infects(slip)]
            return not first_catch(probe, slip, cases)

        return list(islice(filter(is_subtle, draw(probe.slips, 5 * count, seed)), count))


def run(python: str, project: Path, candidate: str, seed: int, options: argparse.Namespace) -> None:
    project.mkdir()
    words = ["--reference", MTC, "--candidate", candidate, "--seed", str(seed << 24), "-n", options.jobs]
    run_for(options.cpu_seconds, project, python, *words)


def score(probe: Probe, slips: list[Slip], project: Path) -> dict[str, object]:
    shown: dict[str, list[int]] = {}
    with open_store(project / "store") as store:
        for name, finding in store.findings.items():
            evidence, root = store.examples(finding)[0].evidence, project / name
            if not evidence.failure.is_shared:
                program = Program(evidence.sample.write(root), evidence.sample.entry, (root,))
                case = Case(program, probe.config.phase(finding.phase))
                infection = probe.infection(program, case.phase, cached=False)[1]
                shown[name] = [
                    s.number for s in slips if infection.infects(s) and first_catch(probe, s, [case])
                ]
        programs, findings = store.totals.programs, len(store.findings)
    owners: dict[int, str] = {}

    def match(name: str, taken: set[int]) -> bool:
        for slip in shown[name]:
            if slip not in taken:
                taken.add(slip)
                if slip not in owners or match(owners[slip], taken):
                    owners[slip] = name
                    return True
        return False

    for name in shown:
        match(name, set())
    found = sorted(f"{s.file}:{s.line} {change(probe, s)}" for s in slips if s.number in owners)
    return {"programs": programs, "findings": findings, "slips": found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+", metavar="PYTHON", help="each with a phasediff installed")
    parser.add_argument("--cpu-seconds", type=float, default=1200, help="10 minutes on 2 cores, by default")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--slips", type=int, default=20)
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--keep", type=Path, help="a new directory for the copies and the stores")
    options = parser.parse_args()
    totals = dict.fromkeys(options.pythons, 0)
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).absolute()
        home.mkdir(exist_ok=True)
        (home / "phasediff.toml").write_text(SETTINGS)
        config = load_config(Flags(language="milktea", reference=MTC), home)
        with Probe(replace(config, limits=replace(config.limits, timeout=20))) as probe:
            for seed in options.seeds:
                slips = choose_slips(probe, options.slips, seed)
                candidate = shlex.join(write_copy(probe, slips, home / f"mtc-{seed}").command)
                for number, python in enumerate(options.pythons):
                    project = home / f"{seed}-{number}"
                    run(python, project, candidate, seed, options)
                    result = score(probe, slips, project)
                    totals[python] += len(result["slips"])
                    print(json.dumps({"seed": seed, "python": python, **result}, indent=1), flush=True)
    for python, total in totals.items():
        print(f"{python}: {total} of {options.slips * len(options.seeds)} slips")


if __name__ == "__main__":
    main()
