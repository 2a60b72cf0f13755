import shutil

import pytest
import ruby_compiler
from projects import Project

pytestmark = ruby_compiler.needs_ruby


def edit(project, file, old, new):
    path = project.root / file
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def leading_cause(project):
    (cause,) = (cause for cause in project.check().report["causes"] if not cause["follows"])
    return cause["id"]


def explain(project, cause, *flags):
    return project.phasediff("explain", cause, "-n", "1", "--json", "report.json", *flags)


def named(finished, side):
    return [each["function"] for each in finished.report["suspects"] if each["side"] == side]


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    """The candidate finds 7 too large. No slip of the reference does that, and its file has another name."""
    project = ruby_compiler.set_up(Project(tmp_path_factory.mktemp("explained") / "é d"))
    project.write("cases/seven.tally", "let a = 1\nlet b = a * 2\nlet c = 7\n")
    edit(project, "candidate/lib/tally/checker.rb", "parts[0] > LARGEST", "parts[0] == 7")
    cause = leading_cause(project)
    return project, cause, explain(project, cause[:4])


def test_it_names_the_function_on_both_sides_once_each(explained):
    _, _, finished = explained
    assert (finished.status, finished.report["version"]) == (0, 1)
    for side in ("reference", "candidate"):
        functions = named(finished, side)
        assert functions[0] == "type"
        places = {
            (each["file"], each["function"]) for each in finished.report["suspects"] if each["side"] == side
        }
        assert len(places) == len(functions)


def test_it_shows_a_link_the_source_and_the_example_cut_down(explained, prism):
    _, _, finished = explained
    assert " 1. reference/lib/tally/checker.rb:33  type" in finished.output
    assert ">   33 | when :number then parts[0] > LARGEST" in " | ".join(
        part.lstrip() for part in finished.output.split(" | ")
    )
    assert finished.report["program"].count("let") == 1


def test_later_runs_carry_the_answer_until_a_file_that_it_quotes_is_edited(explained, tmp_path):
    project, cause, _ = explained
    finished = project.check()
    assert f"explain: phasediff explain {cause}" in finished.output
    assert [answer["cause"] for answer in finished.report["answers"]] == [cause]
    edit(project, "candidate/lib/tally/checker.rb", "class Checker", "class Checker # edited")
    assert project.check().report["answers"] == []


def test_a_slip_that_imitates_the_candidate_gives_the_very_line(project, prism):
    ruby_compiler.set_up(project)
    edit(
        project,
        "candidate/lib/tally/parser.rb",
        "left, expression(level + 1)]",
        "left, expression(level + 2)]",
    )
    cause = leading_cause(project)
    finished = explain(project, cause)
    first = finished.report["suspects"][0]
    assert (first["file"], first["line"]) == ("reference/lib/tally/parser.rb", 34)
    assert "does just what the candidate does" in first["why"]

    shutil.copy(project.root / "reference/lib/tally/parser.rb", project.root / "candidate/lib/tally")
    stale = explain(project, cause)
    assert (stale.status, stale.report) == (2, None)
    assert f"no longer has cause {cause}" in stale.output


def test_causes_that_one_slip_gives_become_one_and_another_bug_stays_apart(project, prism):
    ruby_compiler.set_up(project)
    project.write("cases/times.tally", "let a = (1 < 2) * 3\n")
    edit(project, "candidate/lib/tally/checker.rb", "unless parts.all?", "unless parts.any?")
    edit(project, "candidate/lib/tally/checker.rb", "no module", "no such module")
    causes = project.check().report["causes"]
    plus, times = (cause["id"] for cause in causes if "two numbers" in cause["title"])
    assert [cause["follows"] for cause in causes] == [False] * 3
    assert f"one slip gives this cause and {times}" in explain(project, plus).output
    followers = [cause for cause in project.check().report["causes"] if cause["follows"]]
    assert [{cause["id"], cause["leader"]} for cause in followers] == [{plus, times}]


def test_without_a_run_a_cause_or_coverage_it_says_what_to_do(project):
    project.set_up({"a.src": "(Sum plus)"}, candidate='sed s/plus/minus/ "$2"')
    assert "run `phasediff check` first" in explain(project, "abc").output
    cause = leading_cause(project)
    unknown = explain(project, "zzz")
    assert (unknown.status, f"Its causes are:\n  {cause}  parse" in unknown.output) == (2, True)
    unmeasured = explain(project, cause)
    assert (unmeasured.status, "set `lcov` under [reference.coverage]" in unmeasured.output) == (2, True)
