"""`phasediff reduce` against C-Vise, on ten failing programs of 200 lines or more.

    python benchmarks/reduce.py [--directory DIR] [--cvise-calls N] [BUG...]

Each program is several generated ones joined, so it has no tree and is reduced as text. The compilers are
the self-hosted one with and without a planted bug. Both reducers ask the same test in this process, one
question at a time, and its compiler calls are counted. Sizes leave out blank space at the end of a file.
"""

import argparse
import math
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from planted_pair import pair, stage1

from phasediff.config.sample import Sample
from phasediff.reduce.holding import Held
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.syntax import Text, apply
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure
from phasediff_oracles.milktea.generator import CORE_FEATURES, GENERATOR
from phasediff_oracles.milktea.planted import BUGS

CHOSEN = (
    "shift-assign-split",
    "hex-digit-value",
    "right-associative",
    "cast-takes-too-much",
    "dropped-else",
    "defer-order",
    "inclusive-range",
    "lost-sign-extension",
    "string-inequality",
    "missing-zero-initialisation",
)
FEATURES = frozenset(name for name in CORE_FEATURES if name != "modules" and not name.endswith("-names"))
LEAST_LINES = 200
# It names itself and its directory, and is answered by a signal.
ASKING_SCRIPT = """#!/bin/sh
trap 'exit 0' USR1
trap 'exit 1' USR2
sleep 60 >&- 2>&- &
trap 'kill $!' EXIT
echo "$$ $PWD" > {questions}
wait
exit 1
"""


def long_program(seed: int) -> Sample:
    """Generated programs side by side, each with its own names, under one `main`."""
    externals, parts = set(), []
    while sum(part.count(b"\n") for part in parts) < LEAST_LINES:
        sample = GENERATOR.sample(100 * seed + len(parts), FEATURES)
        text = Text(sample.files[sample.entry], "#")
        edit = []
        for block in text.blocks:
            if block.header[0].text == b"external":
                externals.add(text.data[block.start : block.end].strip() + b"\n")
                edit.append((block.start, block.end, b""))
            elif block.defines:
                edit += [(use.end, use.end, b"_%d" % len(parts)) for use in text.names[block.defines]]
        parts.append(apply(text.data, edit))
    calls = b" + ".join(b"main_%d()" % number for number in range(len(parts)))
    program = b"".join([*sorted(externals), *parts, b"function main() -> int:\n    return %s\n" % calls])
    return Sample({"long.mt": program}, "long.mt", "benchmark")


def failing_program(bench: Bench, kept: Path) -> tuple[Sample, Failure]:
    """One that an earlier run kept comes first, so that runs compare across changes of the generator."""
    earlier = [Sample({kept.name: kept.read_bytes()}, kept.name, "benchmark")] if kept.exists() else []
    for sample in chain(earlier, map(long_program, count())):
        trial = bench.attempt(sample)
        if trial.failures and trial.failures[0].result.reference_status == "ok":
            sample.write(kept.parent)
            return sample, trial.failures[0]
    raise AssertionError


def run_cvise(bench: Bench, sample: Sample, failure: Failure, most_calls: float) -> tuple[bytes, int, bool]:
    """The result, the compiler calls, and whether it finished. Its script asks through a named pipe."""
    held, first_call = Held.of(failure), bench.calls
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        program, questions, script = sample.write(directory), directory / "questions", directory / "test.sh"
        os.mkfifo(questions)
        script.write_text(ASKING_SCRIPT.format(questions=shlex.quote(str(questions))))
        script.chmod(0o755)
        words = [
            "cvise",
            "--not-c",
            "--n",
            "1",
            "--tidy",
            "--skip-key-off",
            "--shaddap",
            script,
            program.name,
        ]
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with (
            questions.open("r+b", buffering=0) as pipe,
            subprocess.Popen(words, cwd=directory, process_group=0, **quiet) as cvise,
        ):
            # An empty question says that it has ended.
            watcher = threading.Thread(target=lambda: (cvise.wait(), pipe.write(b"\n")))
            watcher.start()
            while question := pipe.readline().decode().strip():
                asker, _, place = question.partition(" ")
                candidate = replace(sample, files={sample.entry: Path(place, sample.entry).read_bytes()})
                os.kill(
                    int(asker), signal.SIGUSR1 if held.test(bench, candidate, failure) else signal.SIGUSR2
                )
                if bench.calls - first_call > most_calls:
                    os.killpg(cvise.pid, signal.SIGTERM)
                    break
            watcher.join()
        return program.read_bytes(), bench.calls - first_call, cvise.returncode == 0


def size(text: bytes) -> str:
    return f"{len(text.splitlines()):>3} lines {len(text.rstrip()):>5} bytes"


def measure(directory: Path, name: str, cvise_calls: float) -> bool:
    config = pair(directory, stage1(directory), stage1(directory, name))
    with Bench(config, [config.phase(BUGS[name].phase)]) as bench:
        sample, failure = failing_program(bench, directory / name / "long.mt")
        reduction = reduce_sample(bench, sample, failure)
        ours = reduction.sample.files[sample.entry]
        (directory / name / "ours.mt").write_bytes(ours)
        same_cause = failure.cause in [each.cause for each in bench.attempt(reduction.sample).failures]
        row = f"{name:<28}{size(sample.files[sample.entry])} | {size(ours)} {reduction.calls:>5} calls"
        row += "" if same_cause else " ANOTHER CAUSE"
        met = same_cause
        if cvise_calls:
            theirs, calls, finished = run_cvise(bench, sample, failure, cvise_calls)
            (directory / name / "cvise.mt").write_bytes(theirs)
            met = met and len(ours.rstrip()) <= len(theirs.rstrip()) and 3 * reduction.calls <= calls
            row += f" | {size(theirs)} {calls:>5} calls"
            row += ("" if finished else " (stopped)") + ("" if met else " MISSED")
    print(row, flush=True)
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugs", nargs="*", default=CHOSEN)
    parser.add_argument("--directory", type=Path, help="keep the compilers and the results here")
    parser.add_argument(
        "--cvise-calls", type=int, default=math.inf, help="stop it after so many; 0 leaves it out"
    )
    arguments = parser.parse_args()
    print(f"{'planted bug':<28}{'the program':<21} | {'phasediff reduce':<33} | C-Vise")
    with tempfile.TemporaryDirectory() as scratch:
        directory = (arguments.directory or Path(scratch)).absolute()
        met = [measure(directory, name, arguments.cvise_calls) for name in arguments.bugs]
    if arguments.cvise_calls:
        print(
            f"{sum(met)} of {len(met)}: same cause, no more bytes than C-Vise, at most a third of its calls"
        )


if __name__ == "__main__":
    main()
