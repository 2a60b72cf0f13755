"""Minimums, shards and merging."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from projects import PHASES, Project
from runs import diverging, plain, run_of

from phasediff.errors import PhasediffError
from phasediff.model import Verdict
from phasediff.suite.check import check
from phasediff.suite.gates import in_shard, parse_shard, shortfalls
from phasediff.suite.merge import merge_runs
from phasediff.suite.run import Minimum

PROGRAMS = {f"p{index}.src": f"(Number :value {index})" for index in range(6)}
WRONG_ON_ONE = 'sed s/3/4/ "$2"'
WORKFLOW = Path(__file__).parents[3] / "docs/examples/github/phasediff.yml"


def merged(*runs):
    return merge_runs([(f"{index}.json", run) for index, run in enumerate(runs, 1)])


def shard(project, index, count=2, **options):
    return check(project.config(), shard=(index, count), **options)


@pytest.mark.parametrize("text", ["0/4", "5/4", "1/0", "2", "a/b", "-1/2", "1/2/3", "9" * 5000 + "/1"])
def test_a_bad_shard_is_refused(text):
    with pytest.raises(PhasediffError, match="such as 2/4"):
        parse_shard(text)


def test_shards_split_the_programs_about_evenly_and_take_each_once():
    names = [f"corpus/p{index}.mt" for index in range(1000)]
    shards = [[name for name in names if in_shard(name, parse_shard(f"{index}/4"))] for index in range(1, 5)]
    assert sorted(name for part in shards for name in part) == sorted(names)
    assert all(200 < len(part) < 300 for part in shards)


def test_minimums_are_met_exactly_and_rejected_programs_do_not_help():
    run = run_of(plain("a", "lex"), diverging("b", "lex", "bug"), plain("c", "lex", Verdict.BOTH_REJECT))
    assert shortfalls(run, [Minimum("lex", 2, 50), Minimum("parse", 9, 100)]) == []
    assert shortfalls(run, [Minimum("lex", 3, 50.1)]) == [
        "lex: compared 2 programs, and min_programs is 3",
        "lex: parity is 50%, and min_parity is 50.1%",
    ]
    assert shortfalls(run_of(plain("c", "lex", Verdict.BOTH_REJECT)), [Minimum("lex", 0, 1)])


def test_shards_from_pytest_and_from_another_checkout_merge_into_the_report_of_one_run(project, tmp_path):
    elsewhere = Project(tmp_path / "elsewhere")
    for checkout in (project, elsewhere):
        checkout.set_up(PROGRAMS, candidate=WRONG_ON_ONE)
    whole = project.check()
    project.pytest("--shard", "1/2", "--json", "first.json")
    elsewhere.check("--shard", "2/2")
    both = project.phasediff("merge", elsewhere.root / "report.json", "first.json", "--json", "report.json")
    assert (both.status, both.output, both.report["causes"]) == (1, whole.output, whole.report["causes"])
    alone = project.phasediff("merge", "first.json")
    assert alone.status == 2
    assert "missing shard 2/2" in alone.output


@pytest.mark.parametrize(("minimum", "failures"), [(6, 0), (7, 1)])
def test_minimums_are_judged_on_the_merged_run(project, minimum, failures):
    project.set_up(PROGRAMS, phases=f"{PHASES}min_programs = {minimum}")
    shards = [shard(project, 1), shard(project, 2)]
    assert [run.failures for run in shards] == [(), ()]
    assert len(merged(*shards).failures) == failures


def test_a_repeated_a_foreign_and_an_unfinished_shard_are_refused(project):
    project.set_up(PROGRAMS)
    first, second = shard(project, 1), shard(project, 2)
    for runs, complaint in [
        ((first, second, first), "1/2 of parse is repeated"),
        ((first, shard(project, 2, 3)), "of 2 and of 3 shards"),
        ((first, replace(second, results=second.results[1:])), "did one stop early"),
        ((first, replace(second, candidate="other")), "the candidate differs"),
    ]:
        with pytest.raises(PhasediffError, match=complaint):
            merged(*runs)


@pytest.mark.parametrize(
    ("file", "addition", "complaint"),
    [
        ("cases/new.src", "(a)", "list of programs"),
        ("cases/p0.src", " ", "text of the programs"),
        ("candidate", "# edited", "candidate compiler"),
        ("phasediff.toml", "min_parity = 5", "configuration"),
        ("phasediff.ledger", '# phasediff ledger, version 1\nparse 000000 cases/p0.src ""', "ledger"),
    ],
)
def test_shards_from_before_and_after_an_edit_are_refused(project, file, addition, complaint):
    project.set_up(PROGRAMS)
    first = shard(project, 1)
    with (project.root / file).open("a") as edited:
        edited.write(addition)
    with pytest.raises(PhasediffError, match=f"different runs: the {complaint} differs"):
        merged(first, shard(project, 2))


def test_a_compiler_is_also_known_by_its_declared_sources(project):
    project.set_up(PROGRAMS, phases=f'sources = ["lib"]\n{PHASES}')
    project.write("lib/parser.rb", "before")
    first = shard(project, 1)
    assert len(merged(first, shard(project, 2)).results) == 6
    project.write("lib/parser.rb", "after")
    with pytest.raises(PhasediffError, match="the candidate compiler differs"):
        merged(first, shard(project, 2))


def test_runs_of_separate_phases_merge_in_the_configured_order(project):
    project.set_up(PROGRAMS, candidate=WRONG_ON_ONE, phases=PHASES + '[phases.check]\nargs = "check {file}"')
    run = merged(*(check(project.config(), phases=(phase,)) for phase in ("check", "parse")))
    assert (run.phases, len(run.results)) == (("parse", "check"), 12)


def test_the_example_workflow_passes_actionlint():
    actionlint = shutil.which("actionlint") or pytest.skip("no actionlint on PATH")
    linted = subprocess.run([actionlint, WORKFLOW], capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")
