"""The example of two real back ends, as it is and with a bug planted by a wrapper."""

import shutil
import tomllib
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs/examples/back-ends"

pytestmark = pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")


@pytest.fixture
def example(project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    return project


def test_the_differences_have_source_lines(example):
    results = example.check().report["results"]
    assert {each["verdict"] for each in results} == {"diverge"}
    lines = [difference["line"] for each in results for difference in each["differences"]]
    assert sum(map(bool, lines)) >= 0.9 * len(lines) > 0


def test_a_planted_bug_is_one_cause_at_its_own_lines(example):
    reference = tomllib.loads((EXAMPLE / "phasediff.toml").read_text())["reference"]["command"]
    example.write("wrapper.sh", f'{reference} "$@" | sed "s/^\tsub\t/\tadd\t/"\n')
    report = example.check("--candidate", "sh wrapper.sh").report
    assert [cause["title"] for cause in report["causes"]] == ["`sub` became `add`"]
    quoted = {difference["source_line"] for each in report["results"] for difference in each["differences"]}
    assert "    return height(node->left) - height(node->right);" in quoted
