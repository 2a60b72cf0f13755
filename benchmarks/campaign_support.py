"""Starts and watches the campaigns that the campaign_*.py benchmarks measure."""

import os
import subprocess
import sys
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
