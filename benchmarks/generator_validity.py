"""How many default programs mtc 0.4.23 accepts, and runs under ASan and UBSan with the expected output."""

import argparse
import statistics
from collections import Counter
from pathlib import Path

from generator_support import default_programs, head_of_mtc, on_disk

from phasediff.trial.faults import find_fault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a directory for the programs that fail")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    lengths = []
    with head_of_mtc() as bench:
        language, check, run = bench.config.language, bench.config.phase("check"), bench.config.phase("run")
        sanitized = next(variant for variant in language.variants if variant.sanitizes)
        seeds = range(options.first_seed, options.first_seed + options.programs)
        for seed, sample in default_programs(bench, seeds):
            with on_disk(bench, sample) as attempt:
                checked = attempt.call("reference", check)
                outcome = attempt.call("reference", run, sanitized)
            refusal = find_fault(language, check, checked, sample.expected)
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
    for label, key in (("checked and built", "accepted"), ("right and clean under the sanitizers", "right")):
        print(f"{label}: {counts[key]} ({counts[key] / len(lengths):.2%})")


if __name__ == "__main__":
    main()
