"""How soon a campaign with no corpus finds the bug that one commit of mtc fixed.

Usage: campaign_rediscovery.py DIR [COMMIT...], where DIR holds two checkouts for each fix, COMMIT-parent and
COMMIT-fix. A campaign stops at its first finding on which the parent is wrong and the fix is right.
"""

import argparse
import os
import shlex
import tempfile
import time
from pathlib import Path

from campaign_support import cpu_seconds, start_campaign

from phasediff.campaign.store import open_store
from phasediff.errors import PhasediffError
from phasediff.text import excerpt


def rediscovered(directory: Path) -> tuple[int, str]:
    """The number of programs so far, and the finding if there is one. The parent is the reference."""
    try:
        with open_store(directory) as store:
            for finding in store.findings.values():
                if finding.wrong == "reference":
                    program = excerpt(store.examples(finding)[0].evidence.sample.source, 25)
                    return store.totals.programs, f"{finding.phase}: {finding.title}\n{program}"
            return store.totals.programs, ""
    except PhasediffError:
        return 0, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("commits", nargs="*")
    parser.add_argument("--cpu-minutes", type=float, default=20, help="10 minutes on 2 cores, by default")
    parser.add_argument("--jobs", default=str(os.cpu_count()))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path, help="a directory for the stores")
    options = parser.parse_args()
    checkouts = options.checkouts.absolute()
    commits = options.commits or sorted(path.name.removesuffix("-fix") for path in checkouts.glob("*-fix"))

    with tempfile.TemporaryDirectory() as scratch:
        for commit in commits:
            project = (options.keep or Path(scratch)) / commit
            project.mkdir(parents=True)
            parent, fix = (
                shlex.join(["ruby", f"{checkouts}/{commit}-{end}/bin/mtc"]) for end in ("parent", "fix")
            )
            words = ["--reference", parent, "--candidate", fix, "--seed", options.seed, "-n", options.jobs]
            started, spent, found = time.monotonic(), 0.0, ""
            with start_campaign(project, "1d", *words) as campaign:
                while not found and spent < options.cpu_minutes * 60 and campaign.poll() is None:
                    time.sleep(2)
                    programs, found = rediscovered(project / "store")
                    spent = max(spent, cpu_seconds(campaign.pid))
            figures = (
                f"{programs} programs, {spent:.0f} s of CPU, {time.monotonic() - started:.0f} s of wall time"
            )
            print(f"{commit}: {'found' if found else 'MISSED'} after {figures}\n{found}\n", flush=True)


if __name__ == "__main__":
    main()
