"""Times `check --watch` on the demo, from the end of each build to the first failure shown.

python benchmarks/watch.py [--saves N] [--directory DIR] [--jobs N] [--phase P]...
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from campaign_support import cpu_seconds

PHASEDIFF = (sys.executable, "-m", "phasediff")
RIGHT, WRONG = "binary(level + 1)", "binary(level)"


def until(watch: subprocess.Popen[str], text: str) -> float:
    for line in watch.stdout:
        if line.startswith(text):
            return time.time()
    sys.exit(f"the watch ended before it said {text!r}")


def save(watch: subprocess.Popen[str], directory: Path, text: str) -> tuple[float, float]:
    """The seconds, elapsed and of the processor, from the compiler's being written to the first failure."""
    compiler = directory / "build/stage1/mtc"
    before = compiler.stat().st_mtime
    (directory / "selfhost/parse_expressions.mt").write_text(text)
    while not compiler.exists() or compiler.stat().st_mtime == before:
        time.sleep(0.01)
    spent = cpu_seconds(watch.pid)
    shown = until(watch, "First failure")
    return shown - compiler.stat().st_mtime, cpu_seconds(watch.pid) - spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saves", type=int, default=3)
    parser.add_argument("--directory", type=Path, help="keeps the demo, and its cache, between runs")
    parser.add_argument("--jobs", default="auto")
    parser.add_argument("--phase", action="append", default=[])
    options = parser.parse_args()
    flags = ["-n", options.jobs, *(f"--phase={phase}" for phase in options.phase)]
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.directory or Path(scratch)).resolve()
        if not (directory / "phasediff.toml").exists():
            subprocess.run([*PHASEDIFF, "demo", directory, *flags], check=True, stdout=subprocess.DEVNULL)
        source = directory / "selfhost/parse_expressions.mt"
        original = source.read_text()
        command = [*PHASEDIFF, "check", "--watch", *flags]
        with subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE, text=True) as watch:
            try:
                until(watch, "Waiting")
                times = []
                for number in range(options.saves + 1):
                    times.append(save(watch, directory, f"{original.replace(RIGHT, WRONG)}# {number}\n"))
                    if not number:
                        until(watch, "Waiting")
            finally:
                watch.terminate()
                watch.wait()
                source.write_text(original)
    for name, sample in (
        ("a new bug, after a green run", times[:1]),
        ("a bug that is still there", times[1:]),
    ):
        elapsed, processor = map(statistics.median, zip(*sample, strict=True))
        print(f"{name}: {elapsed:.2f} s ({processor:.2f} s of the processor)")


if __name__ == "__main__":
    main()
