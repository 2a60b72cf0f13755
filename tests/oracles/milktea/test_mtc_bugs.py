"""Every program in docs/mtc-bugs.md still does to mtc 0.4.23 what the page says."""

import re
import shlex
import signal
from pathlib import Path

import pytest

from phasediff.config.settings import Limits
from phasediff.system.process import run_process

PAGE = Path(__file__).parents[3] / "docs" / "mtc-bugs.md"
BUG = re.compile(
    r"^### (?P<title>.+?)\n.*?^```mt\n(?P<program>.*?)^```\n\n"
    r"Expected: .*? Actual, from `(?P<command>[^`]+)`: .*?(?:nothing|`(?P<actual>[^`]+)`)",
    re.MULTILINE | re.DOTALL,
)
BUGS = list(BUG.finditer(PAGE.read_text()))


def test_every_bug_on_the_page_is_tried():
    headings = re.findall(r"^#+ (\d+\. .+)", PAGE.read_text(), re.MULTILINE)
    assert headings
    assert [bug["title"] for bug in BUGS] == headings


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug["title"].split(".")[0])
def test_the_bug_is_live(bug, mtc_head, tmp_path):
    parts = ["main.mt", *re.split(r"^# (\w+\.mt)\n", bug["program"], flags=re.MULTILINE)]
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        (tmp_path / name).write_text(text)
    words = [*shlex.split(mtc_head), *bug["command"].split(), "main.mt"]
    if bug["command"] == "build":
        words += ["--no-cache", "-o", "main"]
    if len(parts) > 2:
        words += ["-I", tmp_path]
    finished = run_process(words, cwd=tmp_path, limits=Limits())
    if finished.succeeded and bug["command"] == "build":
        finished = run_process([tmp_path / "main"], cwd=tmp_path, limits=Limits())
    if finished.succeeded:
        assert finished.stdout.decode() == (bug["actual"] or "").replace("\\n", "\n")
    else:
        ending = signal.Signals(-finished.exit_code).name if finished.exit_code < 0 else ""
        assert bug["actual"] in finished.stderr.decode() + ending
