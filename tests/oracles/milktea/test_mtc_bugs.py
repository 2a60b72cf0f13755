"""Every program in oracles/milktea/mtc_bugs still does to mtc 0.4.23 what its opening comment says."""

import re
import shlex
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest

from phasediff.config.settings import Limits
from phasediff.system.process import run_process

CHECKOUT = Path(__file__).parents[3]
# A bug is one file, or a directory that holds main.mt and its imports.
BUGS = sorted(CHECKOUT.glob("oracles/milktea/mtc_bugs/*/*"))
DESCRIPTION = re.compile(
    r"# Bug: .+\n# Why: .+\n# Expected: .+\n"
    r"# Actual, from `(?P<command>[^`]+)`: .*?(?:nothing|`(?P<actual>[^`]+)`)"
)


def description(bug):
    return DESCRIPTION.match((bug / "main.mt" if bug.is_dir() else bug).read_text(encoding="utf-8"))


def test_every_bug_is_described_and_the_page_counts_them():
    assert BUGS
    assert [bug.name for bug in BUGS if not description(bug)] == []
    page = (CHECKOUT / "docs/reference/mtc-bugs.md").read_text(encoding="utf-8")
    counts = {folder: int(count) for folder, count in re.findall(r"mtc_bugs/(\w+)\) \| (\d+) \|", page)}
    assert counts == Counter(bug.parent.name for bug in BUGS)


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.stem)
def test_the_bug_is_live(bug, mtc_head, tmp_path):
    command, actual = description(bug).group("command", "actual")
    words = [*shlex.split(mtc_head), *command.split(), "main.mt"]
    if command == "build":
        words += ["--no-cache", "-o", "main"]
    if bug.is_dir():
        shutil.copytree(bug, tmp_path, dirs_exist_ok=True)
        words += ["-I", tmp_path]
    else:
        shutil.copy(bug, tmp_path / "main.mt")
    finished = run_process(words, cwd=tmp_path, limits=Limits())
    if finished.succeeded and command == "build":
        finished = run_process([tmp_path / "main"], cwd=tmp_path, limits=Limits())
    if finished.succeeded:
        assert finished.stdout.decode() == (actual or "").replace("\\n", "\n")
    else:
        ending = signal.Signals(-finished.exit_code).name if finished.exit_code < 0 else ""
        assert actual in finished.stderr.decode() + ending
