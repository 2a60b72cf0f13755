"""How many planted bugs the corpus catches, and at which phase.

    python benchmarks/planted_bugs.py [NAME...]

Each bug is planted alone, built, and compared with stage0 phase by phase until one fails. A bug that
miscompiles the compiler is also bootstrapped. The exit status is 1 unless each is caught at its own phase.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from phasediff.config.load import load_config
from phasediff.model import Result, Verdict
from phasediff.suite.check import check
from phasediff_oracles.milktea.planted import BUGS, plant

CORPUS = Path(__file__).resolve().parents[1] / "corpus" / "milktea"
STAGE0 = "phasediff_oracles.milktea.stage0"
CONFIGURATION = f"""
language = "milktea"
corpus = ["corpus/core/*.mt", "corpus/refused/*.mt"]
roots = ["corpus", "selfhost"]

[reference]
command = "{{python}} -m {STAGE0}"

[candidate]
command = "./stage1"

[bootstrap]
source = "selfhost/main.mt"
"""


def build(project: Path, names: list[str], compiler: list[str]) -> None:
    shutil.rmtree(project / "selfhost", ignore_errors=True)
    plant(names, project / "selfhost")
    command = [*compiler, "build", "-q", "-I", "selfhost", "selfhost/main.mt"]
    subprocess.run([*command, "-o", "stage1"], cwd=project, check=True)


def first_failures(project: Path) -> list[Result]:
    """The failures of the earliest phase that has any."""
    config = load_config(cwd=project)
    for phase in config.phases:
        results = check(config, phases=(phase.name,), jobs=os.cpu_count() or 1).results
        for result in results:
            if result.verdict is Verdict.ERROR:
                sys.exit(f"{result.file}::{phase.name} could not be compared: {result.summary}")
        if failures := [result for result in results if not result.verdict.passes]:
            return failures
    return []


def bootstrap_verdict(project: Path) -> str:
    report = project / "bootstrap.json"
    report.unlink(missing_ok=True)
    command = [sys.executable, "-m", "phasediff", "bootstrap", "--json", str(report)]
    subprocess.run(command, cwd=project, stdout=subprocess.DEVNULL, check=False)
    return json.loads(report.read_bytes())["results"][0]["summary"] or "verified"


def measure(project: Path, names: list[str]) -> int:
    build(project, [], [sys.executable, "-m", STAGE0])
    sound = shutil.copy(project / "stage1", project / "sound")  # It writes the same C as stage0, sooner.
    if failures := first_failures(project):
        sys.exit(f"the compilers disagree with no bug planted: {failures[0].file}::{failures[0].phase}")
    print(f"{'bug':<28} {'planted':<8} {'caught':<8} {'programs':>8}  commonest cause")
    caught = Counter[str]()
    at_own_phase = 0
    for name in names:
        bug = BUGS[name]
        build(project, [name], [str(sound)])
        failures = first_failures(project)
        phase = failures[0].phase if failures else "never"
        titles = Counter(cause.title for result in failures for cause in result.causes)
        commonest = titles.most_common(1)[0][0] if titles else ""
        print(f"{name:<28} {bug.phase:<8} {phase:<8} {len(failures):>8}  {commonest}", flush=True)
        if bug.miscompiles_itself:
            print(f"{'':<28} bootstrap: {bootstrap_verdict(project)}", flush=True)
        caught[phase] += 1
        at_own_phase += phase == bug.phase
    by_phase = ", ".join(f"{phase} {count}" for phase, count in caught.items())
    print(f"\n{len(names) - caught['never']} of {len(names)} caught, {at_own_phase} at their own phase")
    print(by_phase)
    return 0 if at_own_phase == len(names) else 1


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in BUGS]:
        sys.exit(f"no planted bug is called {unknown[0]}")
    with tempfile.TemporaryDirectory() as directory:
        project = Path(directory)
        (project / "phasediff.toml").write_text(CONFIGURATION)
        for folder in ("core", "refused"):
            shutil.copytree(CORPUS / folder, project / "corpus" / folder)
        return measure(project, names or list(BUGS))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
