"""`phasediff show`, and the progress that a log gets."""

import pytest

from phasediff.cli.output import progress_lines

LONG = " ".join(f'(Name :id "argument_{number}" :line 3)' for number in range(5))
TREE = f"""(File :imports () :body (
  (Let :name "a" :type nil :public false :value (Number :value 1) :line 1)
  (Call :name "f" :arguments ({LONG}) :line 2)))
"""


def test_a_tree_is_laid_out_without_its_empty_fields(project):
    finished = project.set_up({"a.src": TREE}).phasediff("show", "cases/a.src")
    assert finished.status == 0
    assert finished.output.splitlines()[:7] == [
        "== cases/a.src",
        "File",
        "  body=[…]",
        '    Let(name="a" value=Number(value=1) line=1)',
        '    Call name="f" line=2',
        "      arguments=[…]",
        '        Name(id="argument_0" line=3)',
    ]


def test_one_line_in_full(project):
    project.set_up({"a.src": TREE})
    shown = project.phasediff("show", "cases/a.src", "--line", 1, "-v").output
    assert shown.splitlines()[1:] == ['Let(name="a" type=nil public=false value=Number(value=1) line=1)']
    assert "No node says that it is on line 9" in project.phasediff("show", "cases/a.src", "--line", 9).output


def test_snippets_go_to_the_side_that_is_asked(project):
    refusing = 'grep -q bad "$2" && { printf "error: no\\033[2J\\n" >&2; exit 1; }; cat "$2"'
    project.set_up({"a.src": TREE}, candidate=refusing)
    finished = project.phasediff(
        "show", "--side", "candidate", "-e", "(Café :x 1)", "-e", "(bad)", "-e", "(open"
    )
    assert finished.status == 0
    lines = finished.output.splitlines()
    assert lines[:4] == ["== (Café :x 1)", "Café(x=1)", "== (bad): rejected", "error: no\\x1b[2J"]
    assert lines[5].startswith("This is no tree") and lines[6] == "(open"


def test_a_snippet_has_the_suffix_of_the_corpus(project):
    project.set_up({"a.src": TREE}, reference='echo "(File :suffix ${2##*.})"')
    assert "File(suffix=src)" in project.phasediff("show", "-e", "x").output


def test_a_deep_tree_is_shown_whole(project):
    project.set_up({"a.src": "(A :a " * 3000 + "(Leaf :b 1)" + ")" * 3000})
    finished = project.phasediff("show", "cases/a.src")
    assert (finished.status, finished.output.count("A"), "Leaf(b=1)" in finished.output) == (0, 3000, True)


@pytest.mark.parametrize(("words", "complaint"), [([], "give one with -e"), (["nowhere"], "no such file")])
def test_it_needs_a_program(project, words, complaint):
    finished = project.set_up({"a.src": TREE}).phasediff("show", *words)
    assert finished.status == 2 and complaint in finished.output


def test_a_log_gets_a_line_of_progress_now_and_then(capsys):
    for seconds_between in (3600, 0):
        tell = progress_lines(seconds_between)
        tell(1, 2000)
        tell(2000, 2000)
    assert capsys.readouterr().err == "1 of 2,000 done\n"
