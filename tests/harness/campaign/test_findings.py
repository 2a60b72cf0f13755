"""The morning after."""

import shutil
import subprocess

import pytest
from campaigns import TWO_BUGS, WRONG_OPERATOR, findings, fuzz, set_up
from projects import Project

HOSTILE = "<script>alert(1)</script>\x1b[2J```"


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    candidate = TWO_BUGS.replace("kill", f"echo '{HOSTILE}' >&2 && kill")
    project = set_up(Project(tmp_path_factory.mktemp("night")), candidate)
    found = fuzz(project, programs=7).report["findings"]
    return project, {"crash" if "crash" in each["title"] else "operator": each["cause"] for each in found}


@pytest.fixture
def morning(night, project):
    shutil.copytree(night[0].root, project.root, dirs_exist_ok=True)
    return project


@pytest.fixture
def ids(night):
    return night[1]


def statuses(finished):
    return {finding["cause"]: finding["status"] for finding in finished.report["findings"]}


def test_list_and_show_need_only_the_store(morning, ids):
    (morning.root / "phasediff.toml").unlink()
    listed = findings(morning, "--html", "page.html")
    assert (listed.status, statuses(listed)) == (1, dict.fromkeys(ids.values(), "open"))
    shown = findings(morning, "show").output
    assert "(plus :operator add)" in shown
    assert "alert(1)" in shown and "\x1b" not in shown

    page = (morning.root / "page.html").read_text()
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page
    for plot in ("Programs: from 0 to 7", "Node kinds: from 0 to 8", "Distinct causes: from 0 to 2"):
        assert plot in page


def test_replay_marks_the_fixed_and_reopens_what_comes_back(morning, ids):
    morning.script("candidate", WRONG_OPERATOR)
    replayed = findings(morning, "replay")
    assert (replayed.status, statuses(replayed)) == (1, {ids["crash"]: "fixed", ids["operator"]: "open"})

    morning.script("candidate", TWO_BUGS)
    assert statuses(fuzz(morning, programs=7))[ids["crash"]] == "open"

    morning.script("candidate", 'cat "$2"')
    assert findings(morning, "replay").status == 0


def test_a_compiler_that_is_broken_in_another_way_has_fixed_nothing(morning):
    morning.script("candidate", "kill -ABRT $$")
    replayed = findings(morning, "replay")
    assert set(statuses(replayed).values()) == {"open"}
    assert "now fails in another way" in replayed.output


def test_a_promoted_finding_fails_the_check_until_it_is_fixed(morning, ids):
    assert findings(morning, "promote", ids["operator"]).status == 0
    name = f"cases/finding_{ids['operator']}.src"
    assert [(cause["id"], cause["files"]) for cause in morning.check().report["causes"]] == [
        (ids["operator"], [name])
    ]
    morning.write(name, "edited")
    assert findings(morning, "promote", ids["operator"]).status == 2
    assert (morning.root / name).read_text() == "edited"


def test_the_commands_of_an_exported_report_reproduce_it(morning, ids):
    findings(morning, "export", ids["operator"], "--to", "bugs")
    folder = morning.root / "bugs" / ids["operator"]
    lines = (folder / "report.md").read_text().splitlines()
    commands = [line for line in lines if line.endswith(("# reference", "# candidate"))]
    outputs = [subprocess.check_output(line, shell=True, cwd=folder).strip() for line in commands]
    assert outputs == [b"(plus :operator add)", b"(plus :operator sub)"]


def test_an_unknown_finding_is_named(morning, ids):
    finished = findings(morning, "show", "zzz")
    assert finished.status == 2
    assert "unknown finding 'zzz'" in finished.output and ids["crash"] in finished.output
