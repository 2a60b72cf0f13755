"""Diagnostics in each compiler's style, and the noise in refusals."""

import pytest
from accepting import compared, refused
from projects import ECHO, PHASES

from phasediff.errors import PhasediffError
from phasediff.suite.check import check
from phasediff.suite.parity import parity_of

STYLES = (
    "{path}:3:{column}: error: no name x\n    3 | x\n",
    "{path}:3.{column}-9: error: no name x\n",
    "error[E0425]: no name x\n --> {path}:3:{column}\n  |\n3 | x\n\nerror: aborting due to 1 error\n",
    "{path}:3:{column}: error[E0425]: no name x\n",
    "{path}(3,{column}): error TS2304: no name x\n",
    "{path}(3,{column}): fatal error C1083: no name x\r\n",
    "{path}:3:{column} - error TS2304: no name x\n",
)


@pytest.fixture
def program(project):
    return project.write("a.src", "\n\nx\n")


def differences(program, reference, candidate):
    result = compared("diagnostics", refused(reference), refused(candidate), program)
    return [(each.line, each.title) for each in result.differences]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("spelling", "line"),
    [("{}", 3), ("a.src", 3), ("./a.src", 3), ("..\\a.src", 3), ("file://{}", 3), ("lib/data.src", None)],
)
def test_a_wrong_column_is_one_cause_at_its_line_in_the_program(program, style, spelling, line):
    said = (style.format(path=spelling.format(program), column=column) for column in (5, 6))
    assert differences(program, *said) == [(line, "diagnostic column differs")]


def test_a_difference_in_the_details_has_the_line_of_its_diagnostic(program):
    said = (f"a.src(3,1): error TS2322: not assignable\n  Type {name} differs.\n" for name in "AB")
    assert differences(program, *said) == [(3, "details differ under error[TS2322]: not assignable")]


@pytest.mark.parametrize(
    "layout",
    ["{}int x;\n    ^\n1 error generated.\n", "a.src: In function 'f':\n{}", "{}int x;\n    ^\n1 error\n"],
)
def test_what_surrounds_a_diagnostic_counts_only_if_the_diagnostics_agree(program, layout):
    ours, theirs = (f"a.src:3:{column}: error: no name x\n" for column in (5, 6))
    assert differences(program, ours, layout.format(theirs)) == [(3, "diagnostic column differs")]
    assert differences(program, ours, layout.format(ours))


@pytest.mark.parametrize(
    ("place", "titles"),
    [
        ("3,1", ["error[TS1] became error[TS2]"]),
        ("3,2", ["error[TS1] became error[TS2]"]),
        (
            "2,1",
            ["extra error[TS2]: it is missing the following members: _", "missing error[TS1]: no module"],
        ),
    ],
)
def test_another_error_on_the_same_line_is_one_cause(program, place, titles):
    theirs = f"a.src({place}): error TS2: it is missing the following members: a, b\n"
    found = differences(program, "a.src(3,1): error TS1: no module\n", theirs)
    assert sorted(title for _, title in found) == titles


def test_a_pattern_reads_any_other_style(project):
    top = r"diagnostic_pattern = '(?P<message>.*) @ row (?P<line>\d+), col (?P<column>\d+)'"
    sides = (f'grep -q x "$2" && echo "no name @ row 2, col {column}" && exit 1' for column in (5, 6))
    (result,) = check(project.set_up({"a.src": "\nx\n"}, *sides, top=top).config()).results
    assert [(each.line, each.title) for each in result.differences] == [(2, "diagnostic column differs")]


@pytest.mark.parametrize(
    ("pattern", "complaint"),
    [("(", "regular expression"), ("(?P<line>.)", "needs a group"), ("(?P<mesage>.)", "message")],
)
def test_a_wrong_pattern_is_refused(project, pattern, complaint):
    with pytest.raises(PhasediffError, match=f"diagnostic_pattern.*{complaint}"):
        project.set_up({"a.src": ""}, top=f"diagnostic_pattern = '{pattern}'").config()


@pytest.mark.parametrize(
    ("ours", "theirs", "rule", "verdict"),
    [
        ("cannot link $PWD/out", "cannot link $PWD/out", "", "both-reject"),
        ("cannot link $PWD/out", "cannot link $PWD/other", "", "diverge"),
        ("bad t1", "bad t2", r"t\d", "both-reject"),
        ("bad t1", "worse t2", r"t\d", "diverge"),
        ("bad", "worse", r"^[^(].*", "diverge"),
    ],
)
def test_refusals_are_normalised_but_never_to_nothing(project, ours, theirs, rule, verdict):
    rules = f"normalise = [{{ name = 'noise', pattern = '{rule}', replace = '' }}]" if rule else ""
    sides = (f'echo "a.src:1: error: {message}" >&2; exit 1' for message in (ours, theirs))
    (result,) = check(project.set_up({"a.src": "x"}, *sides, phases=PHASES + rules).config()).results
    assert result.verdict == verdict


@pytest.mark.parametrize(("output_format", "agreeing", "compared"), [("diagnostics", 2, 3), ("text", 1, 2)])
def test_matching_refusals_count_toward_parity_where_they_are_the_output(
    project, output_format, agreeing, compared
):
    reference = f'grep -q bad "$2" && echo "$2:1: error: bad" >&2 && exit 1; {ECHO}'
    programs = {"a.src": "bad", "b.src": "fine", "c.src": "odd"}
    project.set_up(
        programs, reference, f"{reference} | tr o O", phases=PHASES.replace("sexpr", output_format)
    )
    parity = parity_of(check(project.config()), "parse")
    assert (parity.agreeing, parity.compared) == (agreeing, compared)
