"""How soon a campaign with no corpus finds the bug that one commit of mtc fixed.

DIR holds two checkouts for each fix, COMMIT-parent and COMMIT-fix. Two moments are reported: the first
finding on which they differ, and the first on which the parent is shown to be wrong and the fix right.
"""

import argparse
import os
import shlex
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from campaign_support import cpu_seconds, start_campaign

from phasediff.campaign.store import open_store
from phasediff.errors import PhasediffError

# What a finding's `wrong` may be at each moment. The parent is the reference.
MOMENTS = {"difference": (None, "reference"), "blame": ("reference",)}


def look(directory: Path) -> tuple[int, dict[str, str]]:
    """The number of programs so far, and a finding for each moment that has come."""
    with suppress(PhasediffError), open_store(directory) as store:
        return store.totals.programs, {
            moment: f"{finding.cause} {finding.phase}: {finding.title}"
            for finding in reversed(store.findings.values())
            for moment, wrong in MOMENTS.items()
            if finding.wrong in wrong
        }
    return 0, {}


def measure(commit: str, project: Path, options: argparse.Namespace) -> None:
    project.mkdir(parents=True)
    words = ["--seed", options.seed, "-n", options.jobs]
    for flag, end in (("--reference", "parent"), ("--candidate", "fix")):
        words += [flag, shlex.join(["ruby", f"{options.checkouts.absolute()}/{commit}-{end}/bin/mtc"])]
    started, spent, figures = time.monotonic(), 0.0, ""
    reached: set[str] = set()
    with start_campaign(project, "1d", *words) as campaign:
        while options.until not in reached and spent < options.cpu_minutes * 60 and campaign.poll() is None:
            time.sleep(2)
            programs, found = look(project / "store")
            spent = max(spent, cpu_seconds(campaign.pid))
            figures = f"{programs} programs, {spent:.0f} s of CPU, {time.monotonic() - started:.0f} s in all"
            for moment in MOMENTS:
                if moment in found and moment not in reached:
                    reached.add(moment)
                    print(f"{commit}: {moment} after {figures}: {found[moment]}", flush=True)
    if options.until not in reached:
        print(f"{commit}: no {options.until} after {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, metavar="DIR")
    parser.add_argument("commits", nargs="*")
    parser.add_argument("--until", choices=MOMENTS, default="blame")
    parser.add_argument("--cpu-minutes", type=float, default=20, help="10 minutes on 2 cores, by default")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path, help="a directory for the stores")
    options = parser.parse_args()
    every_fix = sorted(path.name.removesuffix("-fix") for path in options.checkouts.glob("*-fix"))
    with tempfile.TemporaryDirectory() as scratch:
        for commit in options.commits or every_fix:
            measure(commit, (options.keep or Path(scratch)) / commit, options)


if __name__ == "__main__":
    main()
