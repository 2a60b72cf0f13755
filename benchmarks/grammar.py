"""How soon `pytest --fuzz` finds and shrinks a precedence bug in the calc example, from its grammar alone.

python benchmarks/grammar.py [SEED...]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CALC = Path(__file__).parents[1] / "docs/examples/calc"
LEVELS = '("+", "-"), ("*",)'
BUGS = {
    "one level": (LEVELS, '("+", "-", "*"),'),
    "minus binds tighter": (LEVELS, '("+",), ("-",), ("*",)'),
    "groups to the right": (
        "right = expression(tokens, line, level + 1)",
        "right = expression(tokens, line, level)",
    ),
}


def hunt(bug: str, seed: str) -> str:
    with tempfile.TemporaryDirectory() as directory:
        project = Path(shutil.copytree(CALC, Path(directory, "calc")))
        (project / "new.py").write_text((CALC / "new.py").read_text().replace(*BUGS[bug]))
        fuzz = ["-m", "fuzz", "--fuzz", "50", "--fuzz-source", "grammar", "--fuzz-seed", seed]
        cpu, wall = sum(os.times()[2:4]), time.monotonic()
        run = subprocess.run(
            [sys.executable, "-m", "pytest", *fuzz], cwd=project, capture_output=True, text=True
        )
        cpu, wall = sum(os.times()[2:4]) - cpu, time.monotonic() - wall
        found = [file.read_text() for file in project.glob(".phasediff/fuzz/*/generated.calc")]
        (programs,) = re.findall(r"fuzzed \d+ programs?", run.stdout)
        return (
            f"{bug:<20} seed {seed}: {cpu:.1f} s of CPU, {wall:.1f} s in all, {programs}: {found or 'missed'}"
        )


if __name__ == "__main__":
    for name in BUGS:
        for each in sys.argv[1:] or ["101", "102", "103"]:
            print(hunt(name, each), flush=True)
