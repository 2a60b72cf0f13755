"""The ledger and the report in version-1/ were written by the first release."""

import json
import shutil
from pathlib import Path

from phasediff.model import Result
from phasediff.suite.ledger import Ledger

WRITTEN = Path(__file__).parent / "version-1"


def test_it_keeps_its_verdicts_warns_once_and_is_upgraded_whole(project):
    shutil.copytree(WRITTEN, project.root, dirs_exist_ok=True)
    worse = ("--candidate", "sed -e s/plus/times/g -e s/x[)]/y)/")
    before = project.check(*worse)
    assert (before.status, set(before.verdicts().values())) == (0, {"known"})
    assert before.output.count("version 1") == 1

    assert project.phasediff("accept", "-n", "1").status == 0
    lines = (project.root / "phasediff.ledger").read_text().splitlines()
    assert lines[0] == "# phasediff ledger, version 2"
    unmarked = [" ".join(w for w in line.split(" ") if not w.startswith("differences=")) for line in lines]
    assert unmarked[1:] == (WRITTEN / "phasediff.ledger").read_text().splitlines()[1:]
    after = project.check(*worse)
    assert (after.status, set(after.verdicts().values())) == (1, {"diverge"})
    assert "version 1" not in after.output
    assert "ledger: this cause is known, but it has differences that were not accepted" in after.output


def test_its_results_open_with_their_gaps():
    results = map(Result.from_data, json.loads((WRITTEN / "report-1.json").read_text())["results"])
    entries = Ledger.load(WRITTEN / "phasediff.ledger").document.entries.values()
    assert {gap for result in results for gap in result.gaps} == {entry.gap for entry in entries}
