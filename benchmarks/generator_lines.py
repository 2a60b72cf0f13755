"""How much of mtc 0.3.27's core generated programs run, as `phasediff coverage` counts it.

Ill-formed programs go to `check` and the others to `emit-c`, which does the work of the phases before it.
"""

import argparse
import tempfile
from pathlib import Path

from generator_support import default_programs, mtc

from phasediff.model import Program
from phasediff.probe.coverage import measure_coverage, share
from phasediff.probe.model import Reach
from phasediff.probe.probe import Probe

# Each source's phase, and its turns in six.
SOURCES = {"valid": ("emit-c", 3), "concurrent": ("emit-c", 1), "ill-formed": ("check", 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    first, total = options.first_seed, Reach()
    with mtc("0.3.27") as bench, Probe(bench.config) as probe, tempfile.TemporaryDirectory() as scratch:
        for source, (phase, turns) in SOURCES.items():
            programs = []
            # A derivation is given half the seed.
            seeds = range(first, first + 2 * (options.programs * turns // 6), 2)
            first = seeds.stop
            for seed, sample in default_programs(bench, seeds, source):
                root = Path(scratch, str(seed))
                programs.append(Program(sample.write(root), f"{seed}/{sample.entry}", (root,)))
            measured = measure_coverage(probe, programs, [bench.config.phase(phase)])
            total |= measured.total
            lines, reached, branches, taken, *_ = measured.figures(total).values()
            shares = f"lines {share(reached, lines)}, branches {share(taken, branches)}"
            print(f"with {len(programs)} {source}: {shares}", flush=True)


if __name__ == "__main__":
    main()
