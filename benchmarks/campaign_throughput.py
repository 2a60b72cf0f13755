"""Programs a second in a campaign on mtc (PHASEDIFF_MTC) against itself, and with a process for each call.

Both use every core, on valid programs. The baseline is handed its programs, and compares nothing.
"""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from campaign_support import start_campaign

from phasediff.campaign.store import open_store
from phasediff.config.load import Flags, load_config
from phasediff.config.settings import Config
from phasediff.fuzz.sample import Sample
from phasediff.fuzz.sources import Sources
from phasediff.fuzz.trial import Bench
from phasediff.running.command import fill

CORES = os.cpu_count() or 1
MTC = os.environ["PHASEDIFF_MTC"]
SETTINGS = f"""
[reference]
features = ["mtc-0.3"]
command = {shlex.split(MTC)}
[candidate]
command = {shlex.split(MTC)}
[fuzz]
sources = ["valid"]
hazards = false
"""


def in_new_processes(config: Config, sample: Sample) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        values = {"file": str(sample.write(Path(scratch))), "out": f"{scratch}/out"}
        for phase in config.phases * 2:
            words = fill((*shlex.split(MTC), *phase.call.args), values, ["-I", scratch])
            built = subprocess.run(words, capture_output=True, env={**os.environ, "LANG": "C.UTF-8"})
            if phase.call.execute and built.returncode == 0:
                subprocess.run(values["out"], capture_output=True, timeout=20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="of the campaign")
    parser.add_argument("--programs", type=int, default=4, help="of the baseline")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as pool:
        project = Path(scratch)
        (project / "phasediff.toml").write_text(SETTINGS)
        config = load_config(Flags(language="milktea"), project)
        samples = [Sources(config).sample(seed) for seed in range(options.programs * 4)]

        started = time.monotonic()
        list(pool.map(lambda sample: in_new_processes(config, sample), samples[: options.programs]))
        baseline = options.programs / (time.monotonic() - started)
        print(f"a process for each side and phase: {baseline:.3f} programs a second")

        with Bench(config) as bench:
            started = time.monotonic()
            list(pool.map(bench.attempt, samples))
        rate = len(samples) / (time.monotonic() - started)
        print(f"every phase, on warm compilers: {rate:.2f} ({rate / baseline:.1f} times)")

        started = time.monotonic()
        with start_campaign(project, f"{options.seconds}s", "--seed", "0") as campaign:
            campaign.wait()
        seconds = time.monotonic() - started
        with open_store(project / "store") as store:
            rate = store.totals.programs / seconds
            print(f"a campaign, with its start and {len(store.findings)} findings to reduce: ", end="")
        print(f"{rate:.2f} ({rate / baseline:.1f} times)")


if __name__ == "__main__":
    main()
