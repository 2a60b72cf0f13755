"""How small a program `hypothesis.find` ends on, and at what cost, for each of some constructs.

python benchmarks/hypothesis_shrinking.py --seeds 3 match defer '>>'
"""

from __future__ import annotations

import argparse
import random
import time

from hypothesis import find, settings

from phasediff import Sample
from phasediff_oracles.milktea.strategies import programs


def measure(construct: str, seed: int) -> tuple[str, float, int]:
    """The program, the CPU seconds, and the calls of the condition from the first that held."""
    held: list[bool] = []

    def has_construct(sample: Sample) -> bool:
        held.append(construct in sample.source)
        return held[-1]

    start = time.process_time()
    fresh = settings(database=None, max_examples=2000)
    found = find(programs(), has_construct, settings=fresh, random=random.Random(f"{construct} {seed}"))
    return found.source, time.process_time() - start, len(held) - held.index(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("constructs", nargs="+", help="text that the program must hold")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each program")
    options = parser.parse_args()
    for construct in options.constructs:
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            source, seconds, calls = measure(construct, seed)
            lines = len(source.splitlines())
            print(
                f"{construct!r:16} seed {seed}: {lines:3} lines {seconds:5.1f} s {calls:4} calls", flush=True
            )
            print(source if options.show else "", end="")


if __name__ == "__main__":
    main()
