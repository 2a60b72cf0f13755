"""Programs a second in a campaign on mtc (PHASEDIFF_MTC) against itself, and with a process for each call.

Both use every core, on valid programs. The baseline is handed its programs, and compares nothing.
With --beside, it is measured against another installation's campaign instead, in equal processor time.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from campaign_support import cpu_seconds, run_for, start_campaign

from phasediff.campaign.store import open_store
from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.fuzz.sources import Sources
from phasediff.running.command import fill
from phasediff.trial.bench import Bench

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
MEAN_LINES = """
from phasediff.config.load import Flags, load_config
from phasediff.fuzz.sources import Sources
sources = Sources(load_config(Flags(language="milktea")))
print(sum(sources.sample(seed).source.count("\\n") for seed in range(100)) / 100)
"""


def measure_beside(python: str, options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        (project / "phasediff.toml").write_text(SETTINGS)
        run_for(options.seconds, project, python, "--seed", "0", "-n", options.jobs)
        lines = subprocess.check_output([python, "-c", MEAN_LINES], cwd=project, text=True).strip()
        with open_store(project / "store") as store:
            print(f"{python}: {store.totals.programs} programs, of about {lines} lines", flush=True)


def in_new_processes(config: Config, sample: Sample) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        values = {"file": str(sample.write(Path(scratch))), "out": f"{scratch}/out"}
        for phase in config.phases * 2:
            words = fill((*shlex.split(MTC), *phase.call.args), values, ["-I", scratch])
            built = subprocess.run(words, capture_output=True, env={**os.environ, "LANG": "C.UTF-8"})
            if phase.call.execute and built.returncode == 0:
                subprocess.run(values["out"], capture_output=True, timeout=20)


def cost(programs: int, started: float, cpu: float) -> tuple[float, float]:
    """Seconds for each program, by the clock and of CPU. On a busy machine only the second means much."""
    return (time.monotonic() - started) / programs, cpu / programs


def show(label: str, measured: tuple[float, float], baseline: tuple[float, float]) -> None:
    print(
        f"{label}: {1 / measured[0]:.3f} programs a second ({baseline[0] / measured[0]:.1f} times), "
        f"{measured[1]:.2f} s of CPU each ({baseline[1] / measured[1]:.1f} times)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="of the campaign")
    parser.add_argument("--programs", type=int, default=4, help="of the baseline")
    parser.add_argument("--beside", metavar="PYTHON", help="one with another phasediff installed")
    parser.add_argument("--jobs", default=str(CORES), help="of each campaign, with --beside")
    options = parser.parse_args()
    if options.beside:
        with ThreadPoolExecutor() as pool:
            list(pool.map(measure_beside, (sys.executable, options.beside), [options] * 2))
        return
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CORES) as pool:
        project = Path(scratch)
        (project / "phasediff.toml").write_text(SETTINGS)
        config = load_config(Flags(language="milktea"), project)
        samples = [Sources(config).sample(seed) for seed in range(options.programs * 4)]

        started, before = time.monotonic(), cpu_seconds(os.getpid())
        list(pool.map(lambda sample: in_new_processes(config, sample), samples[: options.programs]))
        baseline = cost(options.programs, started, cpu_seconds(os.getpid()) - before)
        show("a process for each side and phase", baseline, baseline)

        with Bench(config) as bench:
            started, before = time.monotonic(), cpu_seconds(os.getpid())
            list(pool.map(bench.attempt, samples))
            warm = cost(len(samples), started, cpu_seconds(os.getpid()) - before)
        show("every phase, on warm compilers", warm, baseline)

        started, spent = time.monotonic(), 0.0
        with start_campaign(project, f"{options.seconds}s", "--seed", "0") as campaign:
            while campaign.poll() is None:
                spent = max(spent, cpu_seconds(campaign.pid))
                time.sleep(0.5)
        with open_store(project / "store") as store:
            label = f"a campaign of {store.totals.programs} programs and {len(store.findings)} findings"
            show(label, cost(store.totals.programs, started, spent), baseline)


if __name__ == "__main__":
    main()
