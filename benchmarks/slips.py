"""Checks `phasediff strength` against copies of the reference that really have each edit.

Run it in a project, on the JSON of a run: python slips.py strength.json [CALLS]
A caught slip must fail where it was caught. A survivor must pass in CALLS of the calls that reach it.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from phasediff.compare.engine import Engine
from phasediff.config.corpus import find_programs
from phasediff.config.load import load_config
from phasediff.probe.observe import observe, shuffled
from phasediff.probe.probe import Probe
from phasediff.probe.slipped import change, write_copy
from phasediff.probe.strength import draw


def main(file: str, count: str = "10") -> int:
    report = json.loads(Path(file).read_text())
    catches = {(found["file"], found["line"], found["change"]): found for found in report["catches"]}
    config = load_config()
    config = replace(config, reruns=0, limits=replace(config.limits, timeout=20))
    programs = {program.name: program for program in find_programs(config)}
    wrong = 0
    with Probe(config) as probe:
        observed = observe(probe, list(programs.values()))
        for slip in draw(probe.slips, report["slips"], report["seed"]):
            catch = catches.get((slip.file, slip.line, change(probe, slip)))
            calls = [
                case[:2] for case, found in observed if found.reaches(slip) and case.phase.format != "run"
            ]
            calls = sorted(calls, key=lambda call: shuffled(slip.number, call[0].name))[: int(count)]
            if catch:
                calls = [(programs[catch["program"]], config.phase(catch["phase"]))]
            if not calls:
                continue
            with tempfile.TemporaryDirectory() as directory:
                copy = write_copy(probe, [slip], Path(directory, "copy"))
                with Engine(replace(config, candidate=copy, cache=False)) as engine:
                    fails = any(not engine.compare(*call).verdict.matches for call in calls)
            wrong += fails != bool(catch)
            print(
                "ok   " if fails == bool(catch) else "WRONG", "caught  " if catch else "survived", slip[1:5]
            )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
