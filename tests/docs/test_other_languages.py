"""The examples of the guides to your own compilers and profiles, run as they are and with a bug put in."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
CALC = CHECKOUT / "docs/examples/calc"
PAGE = "".join((CHECKOUT / "docs/guides" / name).read_text() for name in ("own-compilers.md", "profiles.md"))


@pytest.fixture
def calc(project):
    shutil.copytree(CALC, project.root, dirs_exist_ok=True)
    return project


def group_to_the_right(calc):
    source = (calc.root / "new.py").read_text()
    calc.write(
        "new.py",
        source.replace(
            "right = expression(tokens, line, level + 1)", "right = expression(tokens, line, level)"
        ),
    )


def test_the_readme_shows_the_reach_and_strength_of_calc(calc):
    for command in ("coverage", "strength", "check"):
        finished = calc.phasediff(command, "-n", "1")
        assert finished.status == 0, finished.output
    (shown,) = re.findall(r"```text\n(phase .*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)
    assert "strength:" in shown and shown in finished.output


def test_the_page_quotes_the_files_that_are_run():
    texts = [file.read_text() for file in (*CALC.rglob("*.toml"), CALC / "profile/calc_profile.py")]
    quoted = re.findall(r"```(?:toml|python)\n(.*?)```", PAGE, re.DOTALL)
    assert quoted
    assert [block for block in quoted if not any(block in text for text in texts)] == []


@pytest.mark.parametrize(
    ("config", "phase", "refused"),
    [
        ("phasediff.toml", "parse", "both-reject"),
        ("json.toml", "parse", "both-reject"),
        ("interpreter.toml", "run", "skipped"),
    ],
)
def test_an_example_passes_until_the_candidate_is_broken(calc, config, phase, refused):
    run = calc.check("--config", config)
    assert run.status == 0, run.output
    assert run.verdicts() == {
        f"cases/precedence.calc::{phase}": "agree",
        f"cases/refused.calc::{phase}": refused,
    }

    group_to_the_right(calc)
    run = calc.check("--config", config)
    assert run.status == 1
    assert ("line 3" if phase == "run" else "3 | 10 - 4 - 3") in run.output


def test_the_profile_is_found_through_its_entry_point(calc):
    declared = tomllib.loads((CALC / "profile/pyproject.toml").read_text())["project"]["entry-points"]
    ((group, entries),) = declared.items()
    calc.write("profile/calc_profile-1.dist-info/METADATA", "Name: calc-profile\nVersion: 1\n")
    calc.write("profile/calc_profile-1.dist-info/entry_points.txt", f"[{group}]\ncalc = {entries['calc']}\n")
    (calc.root / "phasediff.toml").unlink()
    sides = ("--reference", "{python} old.py", "--candidate", "{python} new.py")
    run = calc.check("cases", "--language", "calc", *sides, env={"PYTHONPATH": str(calc.root / "profile")})
    assert run.status == 0, run.output
    assert run.verdicts()["cases/precedence.calc::parse"] == "agree"
