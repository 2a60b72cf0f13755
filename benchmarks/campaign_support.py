"""Starts and watches the campaigns that the campaign_*.py benchmarks measure."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


@contextmanager
def start_campaign(
    project: Path, duration: str, *words: str, python: str = sys.executable
) -> Iterator[subprocess.Popen[bytes]]:
    """Its store, its log and its scratch directory are in `project`."""
    (project / "scratch").mkdir(exist_ok=True)
    command = [python, "-m", "phasediff", "fuzz", "--language", "milktea", "--store", "store"]
    env = {**os.environ, "TMPDIR": str(project.absolute() / "scratch")}
    with (
        (project / "log").open("ab") as log,
        subprocess.Popen(
            [*command, "--time", duration, *words], cwd=project, env=env, stdout=log, stderr=log
        ) as run,
    ):
        try:
            yield run
        finally:
            run.terminate()


def run_for(seconds: float, project: Path, python: str, *words: str) -> None:
    """A campaign that is stopped once it has had so much processor time, start-up included."""
    with start_campaign(project, "1d", *words, python=python) as campaign:
        while cpu_seconds(campaign.pid) < seconds:
            if campaign.poll() is not None:
                sys.exit((project / "log").read_text())
            time.sleep(1)


def family(pid: int) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        leader = psutil.Process(pid)
        return [leader, *leader.children(recursive=True)]
    return []


def cpu_seconds(pid: int) -> float:
    """Of a process and all that it has started, ended or not."""
    total = 0.0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total
