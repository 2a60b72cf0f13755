"""Reach and strength in the reports and gates of later runs."""

import shutil
from pathlib import Path

import pytest

from phasediff.reports.data import load_run, to_json
from phasediff.reports.html import to_html
from phasediff.reports.markdown import to_markdown
from phasediff.reports.terminal import render
from phasediff.suite.check import check, exit_status
from phasediff.suite.gates import weaknesses
from phasediff.suite.measures import current_measures, saving
from phasediff.suite.merge import merge_runs
from phasediff.suite.run import Measure
from phasediff.system.observe import why_unobservable

# Five lines count, and a program without an x runs four.
COMPILER = """import sys
class Compiler:
    @staticmethod
    def main():
        text = open(sys.argv[1]).read()
        if "x" in text:
            text = "y"
        print(text)
if sys.argv:
    Compiler.main()
"""
CONFIG = """corpus = ["cases/*.src"]
imports = ["lib"]
{}
[phases.p]
args = "{{file}}"
[reference]
command = "{{python}} -S old.py"
sources = ["old.py", "data"]
[candidate]
command = "{{python}} -S new.py"
"""
REACH = Measure("reach", 4, 5, phases=(("p", 4),))


@pytest.fixture
def port(project):
    files = {"old.py": COMPILER, "new.py": COMPILER, "cases/a.src": "a", "lib/m": "", "data/table": ""}
    for name, text in {**files, "phasediff.toml": CONFIG.format("min_reach = 80")}.items():
        project.write(name, text)
    return project


def keep(project, *measures):
    with saving(project.config(), [project.root / "old.py"], True) as saved:
        saved += measures


def test_a_gate_fails_until_reach_is_measured_and_enough(port):
    run = check(port.config())
    assert exit_status(run) == 1 and "run `phasediff coverage`" in run.failures[0]
    assert "reach  " not in render(run)

    port.write("phasediff.toml", CONFIG.format("min_reach = 80.1"))
    measured = port.phasediff("coverage", "-n", "1")
    assert measured.status == 1 and "FAILED: min_reach is 80.1%, and only 80% of" in measured.output
    assert exit_status(check(port.config())) == 1

    port.write("phasediff.toml", CONFIG.format("min_reach = 80"))
    keep(port, Measure("strength", 1, 2, (0.0945, 0.9055)))
    run = check(port.config())
    assert exit_status(run) == 0 and run.measures[0] == REACH
    assert "parity  reach" in render(run) and "100%    80%" in render(run)
    for report in (render(run), to_html(run), to_markdown(run)):
        assert "run by the corpus (4 of 5)" in report and "(1 of 2; likely 9% to 91%)" in report
    assert load_run(port.write("report.json", to_json(run))).measures == run.measures


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("old.py", COMPILER + "pass\n"),
        ("data/more", ""),
        ("cases/a.src", "b"),
        ("cases/b.src", "a"),
        ("lib/m", "edited"),
        ("phasediff.toml", CONFIG.format('[[skip]]\nfiles = ["cases/a.src"]')),
        ("phasediff.toml", CONFIG.format("").replace("[phases.p]", "[phases.p]\nexit_status = false")),
        ("phasediff.toml", CONFIG.format('crash_patterns = ["oops"]')),
        ("phasediff.toml", CONFIG.format('[dialect]\nline_fields = ["row"]')),
        (".phasediff/reach.json", '{"version": 1'),
        (".phasediff/reach.json", "[]"),
    ],
)
def test_a_measure_ends_with_what_it_was_taken_on(port, name, text):
    keep(port, REACH)
    port.write("new.py", "")
    assert current_measures(port.config()) == (REACH,)
    port.write(name, text)
    assert current_measures(port.config()) == ()


@pytest.mark.skipif(bool(why_unobservable()), reason="needs strace")
@pytest.mark.parametrize("command", [["coverage", "--no-cache"], ["strength", "--slips", "1"]])
def test_a_measure_ends_with_a_file_that_nobody_declared(port, command):
    prelude = port.write("prelude", "")
    port.write("old.py", f"open({str(prelude)!r}).read()\n{COMPILER}")
    port.write("phasediff.toml", CONFIG.format(""))
    assert port.phasediff(*command, "-n", "1").status == 0
    port.write("new.py", "")
    assert len(current_measures(port.config())) == 1
    port.write("prelude", "edited")
    assert current_measures(port.config()) == ()


def test_a_measure_says_nothing_of_another_reference_or_of_some_programs(port):
    port.write("cases/b.src", "b")
    keep(port, REACH)
    assert current_measures(port.config(reference="{python} -S new.py")) == ()
    run = check(port.config(), [Path(port.root / "cases/a.src")])
    assert (run.measures, exit_status(run)) == ((), 0)


def test_shards_leave_the_gate_to_merge_which_needs_the_measure_from_only_one(port):
    keep(port, REACH)
    measured = check(port.config(), shard=(1, 2))
    shutil.rmtree(port.root / ".phasediff")
    first, second = (check(port.config(), shard=(index, 2)) for index in (1, 2))
    assert not first.failures and not second.failures
    assert exit_status(merge_runs([("1", first), ("2", second)])) == 1
    assert exit_status(merge_runs([("1", measured), ("2", second)])) == 0


def test_a_lucky_handful_of_slips_does_not_meet_a_gate():
    assert weaknesses([Measure("strength", 2, 2, (0.3424, 1.0))], [("strength", 50)])
    assert not weaknesses([Measure("strength", 60, 100, (0.502, 0.6906))], [("strength", 50)])
