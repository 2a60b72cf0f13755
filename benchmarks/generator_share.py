"""The share of CPU time that goes to generating, when fuzzing mtc 0.4.23 in the cheapest way there is.

That is one warm compiler and one build for each program. Two compilers and six phases cost far more.
"""

import argparse
import os
import time

from campaign_support import cpu_seconds
from generator_support import default_programs, mtc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=100)
    count = parser.parse_args().programs
    with mtc() as bench:
        for _, sample in default_programs(bench, range(count, count + 2)):
            bench.attempt(sample)
        started = time.process_time()
        samples = [sample for _, sample in default_programs(bench, range(count))]
        generating = time.process_time() - started
        started = cpu_seconds(os.getpid())
        for sample in samples:
            bench.attempt(sample)
        testing = cpu_seconds(os.getpid()) - started
    for label, seconds in (("generate", generating), ("test", testing)):
        print(f"CPU to {label} one program: {1000 * seconds / count:.0f} ms")
    print(f"generating takes {generating / (generating + testing):.1%}")


if __name__ == "__main__":
    main()
