"""The plugin, through real pytest runs."""

from xml.etree import ElementTree

import pytest
from projects import PHASES

TWO_PHASES = '[phases.lex]\nargs = "lex {file}"\nformat = "sexpr"\n' + PHASES.replace("parse]", "emit-c]")
PROGRAMS = {"good.src": '(Op :sign "*" :line 1)\n', "bad é.src": '(Op :sign "+" :line 1)\n'}
FLIP_AFTER_LEX = 'if [ "$1" = lex ]; then cat "$2"; else tr + - < "$2"; fi'
VERDICTS = {
    "cases/bad é.src::lex": "agree",
    "cases/bad é.src::emit-c": "diverge",
    "cases/good.src::lex": "agree",
    "cases/good.src::emit-c": "agree",
}
JSON = ("--json", "report.json")


@pytest.fixture
def port(project):
    return project.set_up(PROGRAMS, candidate=FLIP_AFTER_LEX, phases=TWO_PHASES)


def test_xdist_a_plain_run_and_the_command_give_the_same_results(port):
    runs = [port.pytest(*JSON), port.pytest("-n", "2", *JSON), port.check("-n", "2")]
    for finished in runs:
        assert (finished.status, finished.verdicts()) == (1, VERDICTS)
        assert finished.report["causes"] == runs[0].report["causes"]
        assert finished.output.count('candidate: "-"') == 1
        assert "reproduce: phasediff check 'cases/bad é.src' --phase emit-c" in finished.output
        assert "50" in finished.output.partition("parity")[2]
    assert "1 failed, 3 passed" in runs[1].output


@pytest.mark.parametrize(
    ("arguments", "selected"),
    [
        (["--phase", "lex"], [0, 2]),
        (["-m", "emit_c"], [1, 3]),
        (["-k", "good and lex"], [2]),
        (["cases/good.src::emit-c"], [3]),
        (["cases", "cases/good.src"], [0, 1, 2, 3]),
    ],
)
def test_selecting(port, arguments, selected):
    listed = port.pytest("--collect-only", "-q", "--strict-markers", *arguments).output.splitlines()
    assert sorted(line for line in listed if "::" in line) == sorted(
        list(VERDICTS)[index] for index in selected
    )


def test_shards_split_the_files_named_on_the_command_line(port):
    files = [f"cases/{name}" for name in PROGRAMS]
    for index in (1, 2):
        port.pytest(*files, f"--shard={index}/2", f"--json={index}.json")
    assert port.phasediff("merge", "1.json", "2.json", *JSON).verdicts() == VERDICTS


def test_an_item_that_agrees_and_that_pytest_fails_is_shown_by_pytest(port):
    port.write(
        "conftest.py",
        "import pytest\ndef pytest_itemcollected(item): item.add_marker(pytest.mark.xfail(strict=True))",
    )
    finished = port.pytest("--phase", "lex")
    assert "XPASS(strict)" in finished.output and "Traceback" not in finished.output
    assert (finished.status, "2 failed" in finished.output) == (1, True)


def test_stop_at_first_failure_then_rerun_it_alone(port):
    stopped = port.pytest("-x", *JSON)
    assert "1 failed, 1 passed" in stopped.output
    assert "the run stopped early" in stopped.output
    assert port.pytest("--lf", *JSON).verdicts() == {"cases/bad é.src::emit-c": "diverge"}


def test_junit_holds_failures_and_skips(project):
    project.set_up(
        PROGRAMS, candidate='tr + - < "$2"', top='skip = [{files = ["**/good.src"], reason = "later"}]'
    )
    project.pytest("--junitxml", "junit.xml")
    suite = ElementTree.parse(project.root / "junit.xml")
    assert 'candidate: "-"' in suite.find(".//failure").text
    assert suite.find(".//skipped").get("message") == "later"


def test_the_corpus_runs_beside_the_projects_own_tests_and_a_phase_gates_alone(port):
    port.write("pytest.ini", "[pytest]\ntestpaths = tests")
    port.write("tests/test_own.py", "def test_own(): assert False")
    assert "2 failed, 3 passed" in port.pytest().output
    assert port.pytest("--phase", "lex").status == 0
    assert "= 1 failed in" in port.pytest("tests").output


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["-n", "2", "--phase", "lx"], "unknown phase 'lx'; did you mean 'lex'?"),
        (["--candidate=./nowhere -x"], "candidate compiler is missing"),
    ],
)
def test_a_wrong_set_up_fails_and_says_why(port, arguments, complaint):
    finished = port.pytest(*arguments)
    assert finished.status in (1, 4)
    assert complaint in finished.output
    assert "Traceback" not in finished.output


def test_an_empty_corpus_fails_even_beside_passing_tests(project):
    project.set_up({}).write("test_own.py", "def test_own(): assert 1 + 1 == 2")
    finished = project.pytest("-n", "2")
    assert finished.status == 4
    assert "no programs" in finished.output


def test_a_missed_minimum_fails_a_run_whose_items_pass(project):
    finished = project.set_up(PROGRAMS, phases=PHASES + "min_programs = 3").pytest()
    assert finished.status == 1
    assert "2 passed" in finished.output


def test_does_nothing_in_a_project_without_a_configuration(project):
    project.write("conftest.py", "def pytest_addoption(parser): parser.addoption('--phase')")
    project.write(
        "test_own.py",
        "import sys\n"
        "def test_own(request):\n"
        "    assert request.config.getoption('--phase') == 'mine'\n"
        "    assert not {'deepdiff', 'sexpdata', 'phasediff.engine'} & set(sys.modules)\n",
    )
    finished = project.pytest("--phase", "mine")
    assert finished.status == 0, finished.output
    assert "parity" not in finished.output


def test_the_fixture_compares_a_snippet(port):
    port.write(
        "test_own.py",
        """
def test_agrees(phasediff):
    assert len(phasediff.assert_agree('(Op :sign "*")')) == 2

def test_result(phasediff):
    (difference,) = phasediff.compare('(Op :sign "+")', "emit-c").differences
    assert (difference.reference, difference.candidate) == ('"+"', '"-"')

def test_diverges(phasediff):
    phasediff.assert_agree('(Op :sign "+")')

def test_is_not_refused(phasediff):
    phasediff.assert_both_reject("(Op)", "lex")
""",
    )
    output = port.pytest("test_own.py").output
    assert "2 failed, 2 passed" in output
    assert 'candidate: "-"' in output
    assert "expected both-reject, got agree" in output
