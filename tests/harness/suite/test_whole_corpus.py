"""A run that compared nothing, or only a part, never passes for the whole."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from projects import ECHO, PHASES
from runs import plain, run_of

from phasediff.errors import PhasediffError
from phasediff.reports.data import load_run, to_json
from phasediff.suite.check import check, exit_status
from phasediff.suite.gates import idle_phases
from phasediff.suite.ledger import Ledger
from phasediff.suite.ledger.accept import Request, save, updated
from phasediff.suite.merge import merge_runs
from phasediff.suite.summary import suspicions
from phasediff.system.observe import why_unobservable

PROGRAMS = {"a.src": "(a)", "b.src": "(b)", "bad.src": "(bad)"}
REFUSE = 'echo "$2:1:1: error: no" >&2; exit 1'
REFUSE_BAD = f'grep -q bad "$2" && {{ {REFUSE}; }}; {ECHO}'
LEX = '[phases.lex]\nargs = "lex {file}"\n'
OLD_SHARDS = sorted((Path(__file__).parent / "data").glob("version-1-shard-*.json"))


def merged(*runs):
    return merge_runs([(f"{index}.json", run) for index, run in enumerate(runs, 1)])


def accept_all(project):
    config = project.config()
    save(updated(Ledger().document, check(config).results, (), Request()), config.ledger)


@pytest.mark.parametrize(
    ("cwd", "paths"),
    [
        (".", ["."]),
        (".", [".."]),
        (".", ["cases/a.src", "cases/b.src", "cases/bad.src"]),
        (".", ["{root}/cases", "extra.src"]),
        (".", ["{root}/../project-link/cases"]),
        (".", ["cases-link"]),
        (".", ["links"]),
        (".", ["links/first.src", "cases-link/b.src", "cases"]),
        ("cases", ["."]),
        ("links", ["../cases"]),
    ],
)
def test_any_way_of_naming_the_corpus_meets_its_gates(project, monkeypatch, cwd, paths):
    root = project.set_up(PROGRAMS, phases=PHASES + "min_programs = 4").root
    project.write("extra.src", "(extra)")
    (root.parent / "project-link").symlink_to(root)
    (root / "cases-link").symlink_to("cases")
    (root / "links").mkdir()
    for link, name in zip(("first", "second", "third"), PROGRAMS, strict=True):
        (root / f"links/{link}.src").symlink_to(f"../cases/{name}")
    monkeypatch.chdir(root / cwd)
    run = check(project.config(), [Path(path.format(root=root)) for path in paths])
    assert run.failures == ("parse: compared 3 programs, and min_programs is 4",)
    assert {result.file for result in run.results} - {"extra.src"} == {f"cases/{name}" for name in PROGRAMS}


@pytest.mark.parametrize(
    ("set_up", "why"),
    [
        ({"reference": REFUSE, "candidate": REFUSE}, "both sides rejected every program"),
        ({"top": 'skip = [{files = ["cases"], phases = ["parse"], reason = "later"}]'}, "was skipped"),
        ({"candidate": REFUSE}, "gave no output"),
        ({"candidate": "kill -SEGV $$"}, "gave no output"),
        ({"candidate": "true"}, "gave no output"),
    ],
)
def test_a_phase_that_compared_nothing_is_an_error_whole_or_in_shards(project, set_up, why):
    accept_all(project.set_up(PROGRAMS, phases=PHASES + LEX, **set_up))
    config = project.config()
    shards = [check(config, shard=(index, 2)) for index in (1, 2)]
    assert [exit_status(shard) for shard in shards] == [0, 0]
    for run in (check(config), merged(*shards)):
        assert exit_status(run) == 2
        assert run.failures[0].startswith("parse compared nothing") and why in run.failures[0]
        assert why in idle_phases(run)["parse"]
    part = check(config, [project.root / "cases/a.src", project.root / "cases/b.src"])
    assert exit_status(part) == 0 and why in part.warnings[0]


@pytest.mark.parametrize("key", ["expect_rejections = true", 'format = "diagnostics"'])
def test_refusals_may_be_expected_but_not_of_a_candidate_that_refuses_everything(project, key):
    project.set_up(PROGRAMS, REFUSE, REFUSE, phases=LEX + key)
    assert exit_status(check(project.config())) == 0
    accept_all(project.set_up(PROGRAMS, REFUSE_BAD, REFUSE, phases=LEX + key))
    run = check(project.config())
    assert [result.verdict for result in run.results] == ["known", "known", "error"]
    assert exit_status(run) == 2


def test_one_dump_for_many_programs_and_their_own_warnings_are_summed_up():
    results = [
        replace(plain(f"p{index}", "lex"), output="same", warnings=(f"it complains: of {index}",))
        for index in range(5)
    ]
    constant, complaint = suspicions(replace(run_of(*results), whole=("lex",)))
    assert constant.startswith("lex: 5 of 5 programs give one and the same dump")
    assert complaint == "lex: it complains: of 0 (5 programs, first p0)"
    varied = [replace(result, output=result.file, warnings=()) for result in results]
    assert suspicions(replace(run_of(*varied), whole=("lex",))) == []


def test_merge_refuses_a_part_and_phases_from_different_builds(project):
    project.set_up(PROGRAMS, phases=PHASES + LEX)
    parse, lex = (check(project.config(), phases=(phase,)) for phase in ("parse", "lex"))
    assert exit_status(merged(merged(parse), lex)) == 0
    part = check(project.config(), [project.root / "cases/a.src"], phases=("lex",))
    with pytest.raises(PhasediffError, match="json leaves out part of the corpus"):
        merged(part)
    with pytest.raises(PhasediffError, match="lex is incomplete: it leaves out cases/b"):
        merged(parse, replace(part, partial=(), digests=()))
    project.script("candidate", f"{ECHO} # edited")
    with pytest.raises(PhasediffError, match="the candidate compiler differs"):
        merged(parse, check(project.config(), phases=("lex",)))


def test_a_compiler_found_on_the_path_is_known_by_its_content(project, monkeypatch):
    project.set_up(PROGRAMS)
    monkeypatch.setenv("PATH", f"{project.root}/bin", prepend=":")
    runs = []
    for index in (1, 2):
        project.script("bin/port", f"{ECHO} # {index}")
        runs.append(check(project.config(candidate="port"), shard=(index, 2)))
    with pytest.raises(PhasediffError, match=r"different runs: the .*candidate"):
        merged(*runs)


@pytest.mark.skipif(bool(why_unobservable()), reason="reads cannot be observed here")
def test_merge_refuses_shards_from_two_builds_behind_a_launcher(project):
    project.set_up(PROGRAMS, candidate=f'exec "{project.root}/lib/real" "$@"', phases=PHASES + LEX)
    project.script("lib/real", ECHO)
    first, same = (check(project.config(), shard=(index, 2), jobs=2) for index in (1, 2))
    assert first.results and same.results and exit_status(merged(first, same)) == 0
    project.script("lib/real", f"{ECHO} # built again")
    with pytest.raises(PhasediffError, match=r"the candidate's .*lib/real differs"):
        merged(first, check(project.config(), shard=(2, 2), jobs=2))


def test_reports_of_the_first_release_open_whole_and_merge():
    runs = list(map(load_run, OLD_SHARDS))
    for path, run in zip(OLD_SHARDS, runs, strict=True):
        old = json.loads(path.read_bytes())
        for cause in old["causes"]:
            cause.update(after=cause["follows"], follows=bool(cause["follows"]))
        assert holds(json.loads(to_json(run)), old)
    run = merged(*runs)
    assert [result.verdict for result in run.results] == ["both-reject", "agree", "agree", "known", "diverge"]
    assert run.failures == ("parse: compared 4 programs, and min_programs is 5",)


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    "command", ["phasediff check --json=a --html=b --junit=c", "pytest --json=a --html=b --junitxml=c"]
)
def test_a_run_that_cannot_start_leaves_no_earlier_report(project, command):
    project.set_up(PROGRAMS, top="misspelt = 1")
    reports = [project.write(name, "of the last run") for name in "abc"]
    module, *arguments = command.split()
    assert "misspelt" in getattr(project, module)(*arguments).output
    assert [path for path in reports if path.exists()] == []
