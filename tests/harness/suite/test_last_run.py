from projects import PHASES

from phasediff.reports.overview import Overview
from phasediff.reports.terminal import render
from phasediff.suite.check import check
from phasediff.suite.last_run import load_last_run


def test_a_run_of_one_program_keeps_what_the_others_gave(project):
    project.set_up({"a.src": "(Sum plus)", "b.src": "(Sum plus)"}, candidate='sed s/plus/minus/ "$2"')
    config = project.config()
    assert load_last_run(config) is None
    first = check(config)
    assert load_last_run(config).results == first.results

    (config.project / first.results[0].file).write_text("(Sum one)")
    check(config, [config.project / first.results[0].file])
    assert [result.verdict for result in load_last_run(config).results] == ["agree", "diverge"]


def test_the_last_run_ranks_and_counts_as_it_did(project):
    programs = {f"p{index:02}.src": "(File (A 0))" for index in range(25)}
    refuse = 'grep -q bad "$2" && { echo "error: no" >&2; exit 1; }; '
    project.set_up(
        programs | {"both.src": "(F (A :x 1) (B :y 2))", "bad.src": "bad"},
        reference=refuse + 'cat "$2"',
        candidate=refuse + 'tr 12 34 < "$2"',
        phases=PHASES + PHASES.replace("parse]", "loose]") + 'expect_rejections = true\ncompare = "shape"',
    )
    first, loaded = Overview(check(project.config())), Overview(load_last_run(project.config()))
    assert [bool(ranked.leader) for ranked in first.causes] == [False, True]
    assert (loaded.causes, loaded.table) == (first.causes, first.table)


def test_a_run_says_what_was_fixed_what_broke_and_what_fails_differently(project):
    programs = {"a.src": "(A one)", "b.src": "(B two)", "c.src": "(C one two)", "d.src": "(D six)"}
    project.set_up(programs, candidate='sed s/one/1/ "$2"')
    assert "last run" not in render(check(project.config()))

    project.script("candidate", 'sed "s/B two/B 2/; s/C/K/" "$2"')
    said = project.pytest().output
    assert (
        "Since the last run: 1 fixed, 1 broke, 1 failing differently\n"
        "   fixed: cases/a.src::parse\n   broke: cases/b.src::parse\n"
        "   failing differently: cases/c.src::parse\n"
    ) in said
    assert "Since the last run: no change" in render(check(project.config()))


def test_a_break_that_the_reference_brought_points_to_the_old_reference(project):
    project.set_up({"a.src": "(A one)"})
    check(project.config())
    project.script("reference", 'sed s/one/1/ "$2"')
    assert "output changed in 1 of those that broke" in render(check(project.config()))


def test_an_edited_program_is_not_taken_for_a_new_reference(project):
    project.set_up({"a.src": "(A one)"}, candidate='sed s/two/2/ "$2"')
    check(project.config())
    project.write("cases/a.src", "(A two)")
    said = render(check(project.config()))
    assert "1 broke" in said and "--old-reference" not in said
