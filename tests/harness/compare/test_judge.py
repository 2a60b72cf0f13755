import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from phasediff.compare.judge import judge
from phasediff.config.language import Language
from phasediff.config.load import Flags, load_config
from phasediff.config.settings import FORMATS, Call, Phase, Rule
from phasediff.model import Outcome, Program, Result, Status

PROGRAM = Program(Path(__file__), "a.mt")
MILK_TEA = load_config(Flags(language="milktea"), Path("/"))
PLAIN = replace(MILK_TEA, language=Language())

# Spellings that a careless reader takes for one another.
PIECES = '( ) ( ) [ ] { } nil t 1 007 7 1.0 nan "a" a :k " \\ \\\\ \\n ; , : #'.split()  # noqa: SIM905
dumps = st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "\r\n", "\0"]), max_size=12).map(
    lambda pieces: ("(" + "".join(pieces) + ")").encode()
) | st.binary(max_size=12)


def succeeded(output, home="/nowhere", **fields):
    return Outcome(Status.OK, 0, output, places=(("<compiler>", home), ("<project>", "/project")), **fields)


def verdict(config, phase, reference, candidate):
    return judge(config, PROGRAM, phase, reference, candidate).verdict


@settings(max_examples=600)
@given(dumps, dumps, st.sampled_from(FORMATS), st.data())
def test_different_bytes_never_pass_in_exact_mode(dump, other, output_format, data):
    start = data.draw(st.integers(0, len(dump)))
    end = data.draw(st.integers(start, min(len(dump), start + 2)))
    edited = data.draw(st.sampled_from([other, dump[:start] + other[1:3] + dump[end:], dump + b"\n"]))
    assume(edited != dump)
    config = PLAIN if output_format == "diagnostics" else data.draw(st.sampled_from([PLAIN, MILK_TEA]))
    phase = Phase("parse", Call(()), output_format)
    result = judge(config, PROGRAM, phase, succeeded(dump), succeeded(edited))
    assert not result.verdict.passes
    assert result.causes
    assert Result.from_data(json.loads(json.dumps(result.to_data()))) == result


def lowered(home, literal):
    dump = f'(Function :body ((StringLiteral :value "{literal}" :c false)) :path "{home}/std/a.mt")'
    return succeeded(dump.encode(), home)


def test_install_paths_are_normalised_and_the_result_says_so():
    result = judge(MILK_TEA, PROGRAM, MILK_TEA.phase("lower"), lowered("/old", "x"), lowered("/né w", "x"))
    assert (result.verdict, result.normalised) == ("agree", ("directories in :path",))


@pytest.mark.parametrize("literal", ["{}/std/a.mt", ' :path \\"{}/std/a.mt', "{}/\\"])
def test_paths_in_a_programs_literals_are_left_alone(literal):
    outcomes = [lowered(home, literal.format(home)) for home in ("/old", "/new")]
    assert verdict(MILK_TEA, MILK_TEA.phase("lower"), *outcomes) == "diverge"


def test_a_literal_that_ends_in_a_backslash_does_not_hide_the_next_path():
    outcomes = [lowered(home, "C:\\") for home in ("/old", "/new")]
    assert verdict(MILK_TEA, MILK_TEA.phase("lower"), *outcomes) == "agree"


def test_a_directory_is_matched_whole():
    other = replace(lowered("/older", "x"), places=(("<compiler>", "/new"),))
    assert verdict(MILK_TEA, MILK_TEA.phase("lower"), lowered("/old", "x"), other) == "diverge"


def test_the_project_may_be_the_references_own_tree():
    outcomes = [lowered(home, "x") for home in ("/project", "/new")]
    assert verdict(MILK_TEA, MILK_TEA.phase("lower"), *outcomes) == "agree"


@pytest.mark.parametrize(
    ("output_format", "field", "noise", "literal"),
    [
        ("sexpr", None, '(a :id {} :text "x")', '(a :text "{}")'),
        ("sexpr", "id", "(a :id {})", '(a :text "b :id {}")'),
        ("sexpr", "id", '(a :id "{}")', "(a :valid {0} :idle {0} x:id {0})"),
        ("json", "id", '{{"id": {}}}', '{{"text": "\\"id\\": {}"}}'),
        ("c", None, "/* it's */ int t{};", 'char q = \'"\'; char *s = "{}";'),
    ],
)
def test_a_users_rule_spares_string_literals(output_format, field, noise, literal):
    phase = Phase("parse", Call(()), output_format, normalise=(Rule("numbers", r"\d+", "0", field),))
    for template, expected in ((noise, "agree"), (literal, "diverge")):
        outcomes = [succeeded(template.format(number).encode()) for number in (1, 2)]
        assert verdict(PLAIN, phase, *outcomes) == expected


def rejected(home, message="unknown name y", position="2:12", caret="^"):
    text = f"error[sema/error]: {message} -- {home}/std/a.mt:{position}\n   |\n    2 | y\n      | {caret}\n"
    return replace(succeeded(b"", home, stderr=text.encode()), status=Status.REJECTED, exit_code=1)


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (rejected("/new"), "both-reject"),
        (rejected("/new", caret="^~~"), "both-reject"),
        (rejected("/new", position="2:13"), "diverge"),
        (rejected("/new", message="unknown name z"), "diverge"),
    ],
)
def test_diagnostics_are_compared_as_records(candidate, expected):
    assert verdict(MILK_TEA, MILK_TEA.phase("check"), rejected("/old"), candidate) == expected


def test_lint_warnings_can_be_left_out():
    warning = b"warning[unused-local]: unused local 'x' -- /project/a.mt:3:9\n\n1 warning; 2 notes\n"
    outcomes = succeeded(b"", stderr=warning), succeeded(b"checked /project/a.mt as a\n")
    phase = MILK_TEA.phase("check")
    assert verdict(MILK_TEA, phase, *outcomes) == "diverge"
    result = judge(MILK_TEA, PROGRAM, replace(phase, warnings=False), *outcomes)
    assert result.verdict == "agree"
    assert "warnings left out" in result.normalised


def test_invalid_c_on_both_sides_fails():
    invalid = Outcome(Status.INVALID_C, 1, stderr=b"C compiler failed:\n/tmp/x1.c:2:3: error: expected ';'\n")
    result = judge(MILK_TEA, PROGRAM, MILK_TEA.phase("run"), invalid, invalid)
    assert result.verdict == "crash"
    assert result.summary.startswith("each side emits C that does not compile: expected")
