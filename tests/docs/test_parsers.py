"""docs/examples/ruby: Ripper against Prism, as it stands and with a bug put in by a wrapper."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs/examples/ruby"
CONFIG = (EXAMPLE / "phasediff.toml").read_text()


@pytest.fixture
def parsers(project):
    recent = "exit RUBY_VERSION >= '3.4'"
    if not shutil.which("ruby") or subprocess.run(["ruby", "-e", recent]).returncode:
        pytest.skip("needs Ruby 3.4")
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    return project


def differences(run):
    return [difference for result in run.report["results"] for difference in result["differences"]]


def test_the_example_is_short():
    assert len(CONFIG.splitlines()) <= 20


def test_differences_have_lines_and_a_planted_bug_is_one_more_cause(parsers):
    before = parsers.check()
    assert set(before.verdicts().values()) == {"agree", "diverge"}, before.output
    assert all(difference["line"] for difference in differences(before))

    command = tomllib.loads(CONFIG)["candidate"]["command"]
    parsers.script("wrapper", f"""{command} "$@" | sed 's/],"\\*",/],"+",/g'""")
    after = parsers.check("--candidate", "./wrapper")
    known = {cause["id"] for cause in before.report["causes"]}
    [cause] = [cause for cause in after.report["causes"] if cause["id"] not in known]
    assert cause["title"] == "binary.operator differs"
    planted = [difference for difference in differences(after) if difference["title"] == cause["title"]]
    assert [difference["source_line"].strip() for difference in planted] == [
        "deposit += deposit * rate / 100.0",
        "width * height",
        "2 * (width + height)",
    ]
