"""A one-hour campaign on mtc 0.4.23 (PHASEDIFF_MTC_HEAD), killed with `kill -9` five times.

The kills come early, so that the last process runs for most of the hour and a leak would have time to show.
"""

import argparse
import os
import statistics
import time
from contextlib import suppress
from pathlib import Path

import psutil
from campaign_support import cpu_seconds, family, start_campaign

from phasediff.campaign.store import open_store

KILLS = (2, 4, 6, 8, 20)  # sixtieths of the time
SECONDS_TO_END = 5


def resident_mb(pid: int) -> float:
    """Of the coordinator, the workers and the warm servers; compiler calls come and go."""
    total = 0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            if pid in (process.pid, process.ppid(), psutil.Process(process.ppid()).ppid()):
                total += process.memory_info().rss
    return total / 2**20


def left_behind(processes: list[psutil.Process], scratch: Path) -> set[int]:
    """Those that were seen, and any other that was started in the campaign's scratch space."""
    left = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_ours = process in processes or process.cwd().startswith(str(scratch))
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                left.add(process.pid)
    return left


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a new directory, for the store and the log")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    options = parser.parse_args()
    project, unit = options.project.absolute(), options.minutes
    project.mkdir(parents=True)
    words = ["--reference", os.environ["PHASEDIFF_MTC_HEAD"], "--hazards", "-n", options.jobs]
    started, memory, cpu = time.monotonic(), [], 0.0

    for end in (*KILLS, 60):
        with start_campaign(project, f"{started + 60 * unit - time.monotonic():.0f}s", *words) as campaign:
            spent = 0.0
            while (now := (time.monotonic() - started) / unit) < end and campaign.poll() is None:
                memory.append((now, resident_mb(campaign.pid)))
                spent = max(spent, cpu_seconds(campaign.pid))
                time.sleep(unit / 12)
            cpu += spent
            processes = family(campaign.pid)
            if end in KILLS:
                campaign.kill()
            status = campaign.wait()
        time.sleep(SECONDS_TO_END)
        lines = [line.split() for line in (project / "log").read_text().splitlines()]
        announced = {line[2] for line in lines if line[1:2] == ["found"]}
        with open_store(project / "store") as store:
            print(
                f"minute {end * unit / 60:g}: status {status}, {store.totals.programs} programs, "
                f"{len(store.findings)} findings, {len(announced - set(store.findings))} lost, "
                f"{len(left_behind(processes, project / 'scratch'))} processes and "
                f"{len(list((project / 'scratch').iterdir()))} scratch files left",
                flush=True,
            )

    early, late = (statistics.median(mb for at, mb in memory if end - 1 <= at <= end) for end in (10, 60))
    print(
        f"memory: {early:.0f} MB at a sixth of the time, {late:.0f} MB at the end ({late / early - 1:+.1%})"
    )
    print(f"CPU: {cpu / 60:.1f} minutes")


if __name__ == "__main__":
    main()
