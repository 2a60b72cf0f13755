"""The example that compares tsc with tsgo."""

import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs/examples/typescript"


@pytest.mark.skipif(not (shutil.which("tsc") and shutil.which("tsgo")), reason="needs tsc and tsgo")
def test_a_bug_planted_in_tsgo_is_one_new_cause_with_its_lines(project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    programs = ("cases/assignments.ts", "cases/calls.ts")
    before = {cause["id"] for cause in project.check(*programs).report["causes"]}
    project.script("planted", r"""tsgo "$@" | sed -E 's/,([0-9]+)\): /,1\1): /'""")
    report = project.check(*programs, "--candidate", "./planted").report
    new = [(cause["title"], cause["files"]) for cause in report["causes"] if cause["id"] not in before]
    assert new == [("diagnostic column differs", [*programs])]
    assert all(each["line"] for result in report["results"] for each in result["differences"])
