"""How many default programs mtc builds and runs with the expected output, under ASan and UBSan."""

import argparse
import statistics
from collections import Counter
from pathlib import Path

from generator_support import VERSIONS, default_programs, mtc, on_disk

from phasediff.trial.faults import find_fault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a directory for the programs that fail")
    parser.add_argument("--mtc", choices=VERSIONS, default="0.4.23")
    parser.add_argument("--plain", action="store_true", help="one ordinary build: no `check`, no sanitizers")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    lengths = []
    with mtc(options.mtc) as bench:
        language, check, run = bench.config.language, bench.config.phase("check"), bench.config.phase("run")
        sanitized = next(variant for variant in language.variants if variant.sanitizes)
        seeds = range(options.first_seed, options.first_seed + options.programs)
        for seed, sample in default_programs(bench, seeds):
            with on_disk(bench, sample) as attempt:
                checked = None if options.plain else attempt.call("reference", check)
                outcome = attempt.call("reference", run, None if options.plain else sanitized)
            refusal = checked and find_fault(language, check, checked, sample.expected)
            fault = refusal or find_fault(language, run, outcome, sample.expected)
            counts.update(accepted=outcome.executed and not refusal, right=fault is None)
            lengths.append(sample.source.count("\n"))
            if len(lengths) % 100 == 0:
                print(f"after {len(lengths)}: {dict(counts)}", flush=True)
            if fault:
                print(f"seed {seed}: {fault.title}", flush=True)
                if options.keep:
                    sample.write(options.keep / str(seed))
    print(f"{len(lengths)} programs, median {statistics.median(lengths):.0f} lines, longest {max(lengths)}")
    for label, key in (("built", "accepted"), ("as predicted", "right")):
        print(f"{label}: {counts[key]} ({counts[key] / len(lengths):.2%})")


if __name__ == "__main__":
    main()
