"""What a campaign finds, and what it makes of it."""

import campaigns
import pytest
from campaigns import TWO_BUGS, WRONG_OPERATOR, fuzz, set_up

from phasediff.campaign.progress import parse_duration, show_duration
from phasediff.errors import PhasediffError

LOWER = campaigns.PARSE + '[phases.lower]\nargs = "lower {file}"\nformat = "sexpr"\n'


def by_title(finished):
    return {finding["title"]: finding for finding in finished.report["findings"]}


def test_each_bug_is_one_reduced_finding_and_the_search_goes_on(project):
    finished = fuzz(set_up(project, TWO_BUGS), programs=22, jobs=2)
    found = by_title(finished)
    assert (finished.status, finished.report["version"], finished.report["programs"]) == (1, 1, 22)
    assert {title: (each["hits"], each["program"].strip()) for title, each in found.items()} == {
        "plus.operator differs": (4, "(plus :operator add)"),
        "candidate crashes: SIGSEGV": (3, "boom"),
    }
    assert set(found["plus.operator differs"]["fingerprints"]) == {"reference", "candidate"}
    assert finished.report["node_kinds"] == 8


def test_equal_compilers_give_nothing_and_a_second_run_adds_to_the_store(project):
    set_up(project, 'cat "$2"')
    assert fuzz(project, programs=3).status == 0
    again = fuzz(project, programs=4)
    assert (again.status, again.report["programs"], again.report["findings"]) == (0, 7, [])


def test_a_compiler_alone_is_tested(project):
    set_up(project, "", reference=TWO_BUGS)
    settings = (project.root / "phasediff.toml").read_text()
    project.write("phasediff.toml", settings.replace('[candidate]\ncommand = "./candidate"\n', ""))
    (finding,) = fuzz(project, programs=7).report["findings"]
    assert (finding["wrong"], finding["program"].strip()) == ("reference", "boom")


def test_a_difference_that_the_last_dump_hides_is_found_all_the_same(project):
    project.script("reference", 'echo "(token :type name)"')
    project.script("candidate", '[ $1 = lex ] && echo "(token :type word)" || echo "(token :type name)"')
    sides = ("--language", "milktea", "--reference", "./reference", "--candidate", "./candidate")
    finished = fuzz(project, *sides, "--source", "valid", "--phase", "lex", "--phase", "lower", programs=6)
    assert [(each["phase"], each["hits"]) for each in finished.report["findings"]] == [("lex", 1)]


def test_a_later_phase_that_only_follows_is_no_second_finding(project):
    candidate = WRONG_OPERATOR + """ | if [ $1 = lower ]; then sed s/boom/bang/; else cat; fi"""
    generator = 'echo "(module (plus :operator add)"; [ $1 = 3 ] && echo "(boom)"; echo ")"'
    found = fuzz(set_up(project, candidate, generator=generator, phases=LOWER), programs=4).report["findings"]
    assert [(each["phase"], "boom" in each["program"]) for each in found] == [
        ("parse", False),
        ("lower", True),
    ]


def test_two_miscompilations_are_two_findings(project):
    generator = """
        echo "echo $1"
        [ $(($1 % 2)) = 0 ] && echo "expr $(($1 + 3)) / 2"
        [ $(($1 % 3)) = 0 ] && echo "expr $(($1 + 8)) % 5"
        exit 0
    """
    candidate = """sed 's, / , + ,; s, % , - ,' "$2" | sh"""
    phases = '[phases.run]\nargs = "run {file}"\nformat = "run"\nstderr = false\n'
    set_up(project, candidate, 'sh "$2"', generator, phases)
    found = fuzz(project, programs=12).report["findings"]
    assert sorted(("/" in each["program"], "%" in each["program"]) for each in found) == [
        (False, True),
        (True, False),
    ]
    assert sum(each["hits"] for each in found) == 8
    assert len({each["title"] for each in found}) == 2


def test_a_cause_in_the_ledger_is_counted_and_is_not_news(project):
    set_up(project, WRONG_OPERATOR).write("cases/gap.src", "(plus :operator add)\n")
    assert project.phasediff("accept", "-n", 1).status == 0
    finished = fuzz(project, programs=10)
    assert (finished.status, finished.report["findings"]) == (0, [])
    assert [(each["title"], each["hits"]) for each in finished.report["known"]] == [
        ("plus.operator differs", 2)
    ]

    project.script("candidate", TWO_BUGS)
    assert list(by_title(fuzz(project, programs=7))) == ["candidate crashes: SIGSEGV"]


def test_a_flaky_compiler_is_flaky_as_in_the_corpus_and_stays_open_on_replay(project):
    set_up(project, 'grep -q plus "$2" && echo "(process $$)"; cat "$2"')
    (finding,) = fuzz(project, programs=5).report["findings"]
    assert (finding["title"], finding["result"]["verdict"]) == ("candidate disagrees with itself", "flaky")
    assert finding["program"].strip() == "plus"

    # From now on only every fifth call goes wrong.
    rarely = 'echo >> "${0%/*}/calls"; [ $(($(wc -l < "${0%/*}/calls") % 5)) = 0 ] && echo "(odd)"; cat "$2"'
    project.script("candidate", rarely)
    assert "still fails" in campaigns.findings(project, "replay").output


def test_a_failure_that_does_not_happen_again_is_counted_apart(project):
    once = project.root / "once"
    finished = fuzz(set_up(project, f'mkdir "{once}" 2>/dev/null && kill -SEGV $$\ncat "$2"'), programs=2)
    assert finished.report["findings"] == []
    assert "1 program that failed once" in finished.output


@pytest.mark.parametrize(
    ("compiler", "generator", "complaint"),
    [
        ("true", campaigns.GENERATOR, "could not be judged"),
        ('cat "$2"', "echo out of ideas >&2; exit 3", "out of ideas"),
    ],
)
def test_finding_nothing_because_nothing_could_be_judged_is_an_error(project, compiler, generator, complaint):
    finished = fuzz(set_up(project, compiler, compiler, generator), programs=3)
    assert finished.status == 2
    assert complaint in finished.output.splitlines()[-1]


def test_a_missing_compiler_is_an_error_at_once(project):
    (set_up(project, "").root / "candidate").unlink()
    finished = fuzz(project)
    assert finished.status == 2
    assert "the candidate compiler is missing" in finished.output


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("10m", 600), ("8H", 28_800), ("1h 30m", 5400)])
def test_durations(text, seconds):
    assert parse_duration(text) == seconds
    assert parse_duration(show_duration(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "8", "0s", "-5m", "soon", "1h30", "infh", "9" * 400 + "s"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(PhasediffError, match="such as 90s"):
        parse_duration(text)
