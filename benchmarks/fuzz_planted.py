"""How many planted bugs the fuzzer catches within a minute with no corpus, and how small the findings get.

    python benchmarks/fuzz_planted.py [--directory DIR] [--programs N] [BUG...]

A minute is counted in programs, so that other load does not matter: as many as 60 seconds of CPU try on the
healthy pair in every phase. Each bug is then planted alone and looked for in its own phase only, which is
cheaper and no easier. A finding counts only if the healthy pair passes it, before and after reduction.
"""

import argparse
import os
import statistics
import tempfile
from functools import cache
from pathlib import Path

from campaign_support import cpu_seconds
from planted_pair import STAGE0_COMMAND, pair, stage1

from phasediff.config.sample import Sample
from phasediff.fuzz.sources import Sources
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.search import Budget
from phasediff.trial.bench import Bench
from phasediff.trial.failure import Failure
from phasediff_oracles.milktea.planted import BUGS

PROGRAMS_TIMED = 40
MOST_CALLS = 1000  # for one reduction


class Hunt:
    def __init__(self, directory: Path, healthy: Bench) -> None:
        self._directory = directory
        self._healthy = healthy
        self._sample = cache(Sources(healthy.config, features=["core"]).sample)

    def programs_a_minute(self) -> int:
        before = cpu_seconds(os.getpid())
        for seed in range(PROGRAMS_TIMED):
            for failure in self._healthy.attempt(self._sample(seed)).failures:
                print(f"with no bug planted, seed {seed} fails: {failure.cause}")
        return int(60 * PROGRAMS_TIMED / (cpu_seconds(os.getpid()) - before))

    def lines_of_finding(self, name: str, programs: int) -> int | None:
        config = pair(self._directory, STAGE0_COMMAND, stage1(self._directory, name))
        with Bench(config, [config.phase(BUGS[name].phase)]) as bench:
            for seed in range(programs):
                failure = bench.attempt(self._sample(seed)).gravest
                if failure and self._is_planted(self._sample(seed), failure):
                    break
            else:
                print(f"{name:<28} missed", flush=True)
                return None
        # The healthy self-hosted compiler answers as stage0 does, and several times as fast.
        with Bench(pair(self._directory, stage1(self._directory), stage1(self._directory, name))) as bench:
            reduction = reduce_sample(bench, self._sample(seed), failure, budget=Budget(calls=MOST_CALLS))
        (self._directory / name / "finding.mt").write_text(reduction.sample.source)
        lines = len(reduction.sample.source.splitlines())
        row = f"{name:<28} {seed + 1:>7} {self._sample(seed).origin:<10} {lines:>5} {reduction.calls:>5}"
        if not self._is_planted(reduction.sample, failure):
            print(f"{row}  reduced onto another bug", flush=True)
            return None
        print(f"{row}  {failure.cause.title[:70]}", flush=True)
        return lines

    def _is_planted(self, sample: Sample, failure: Failure) -> bool:
        return self._healthy.recheck(sample, failure.cause) is None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugs", nargs="*", default=list(BUGS))
    parser.add_argument("--directory", type=Path, help="keep the compilers and the findings here")
    parser.add_argument("--programs", type=int, help="how many make a minute; measured by default")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        directory = (arguments.directory or Path(scratch)).absolute()
        with Bench(pair(directory, STAGE0_COMMAND, stage1(directory))) as healthy:
            hunt = Hunt(directory, healthy)
            programs = arguments.programs or hunt.programs_a_minute()
            print(f"a minute of one core is {programs} programs")
            print(
                f"{'planted bug':<28} {'program':>7} {'source':<10} {'lines':>5} {'calls':>5}  cause",
                flush=True,
            )
            findings = [hunt.lines_of_finding(name, programs) for name in arguments.bugs]
    sizes = [lines for lines in findings if lines is not None]
    print(f"caught {len(sizes)} of {len(findings)} ({len(sizes) / len(findings):.0%})")
    if sizes:
        print(f"lines of a reduced finding: median {statistics.median(sizes):g}, most {max(sizes)}")


if __name__ == "__main__":
    main()
