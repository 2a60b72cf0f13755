"""The profile's reading of the real mtc."""

import pytest

from phasediff.model import Program
from phasediff.suite.check import check
from phasediff_oracles.milktea.profile import PROFILE

MAIN = b"function main() -> int:\n    return 3\n"


def verdicts(project, reference, candidate, source):
    path = project.write("program.mt", source)
    config = project.config(language="milktea", reference=reference, candidate=candidate)
    return [result.verdict for result in check(config, [path]).results]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (MAIN, ["agree"] * 6),
        (MAIN.replace(b"3", b"y"), ["agree"] * 2 + ["both-reject"] * 4),
        (MAIN + b"# \xff\n", ["crash"] * 6),
        (b'static_assert(size_of(int) == 3, "no")\n' + MAIN, ["agree"] * 5 + ["crash"]),
    ],
    ids=["valid", "ill-typed", "ruby-exception", "invalid-c"],
)
def test_mtc_against_itself(project, mtc, source, expected):
    assert verdicts(project, mtc, mtc, source) == expected
    assert {path.name for path in project.root.iterdir()} <= {"program.mt", ".phasediff"}


def test_an_internal_error_is_one_cause_whatever_name_it_holds(project):
    said = 'echo "error[lowering/internal]: unknown identifier $(cat "$3") -- $3:1:1" >&2; exit 1'
    project.script("reference", "echo '(tree)'")
    project.script("candidate", said)
    paths = [project.write(f"{name}.mt", f"{name}\n") for name in ("door", "Cup")]
    config = project.config(language="milktea", reference="./reference", candidate="./candidate")
    titles = [cause.title for result in check(config, paths, ("lower",)).results for cause in result.causes]
    assert titles == ["candidate crashes: unknown identifier _"] * 2


def test_two_installs_differ_by_no_path(project, mtc, mtc_head):
    source = b"function main() -> int:\n    let o = Option[int].some(value = 3)\n    return o.unwrap()\n"
    path = project.write("program.mt", source)
    config = project.config(language="milktea", reference=mtc, candidate=mtc_head)
    (result,) = check(config, [path], ("lower",)).results
    assert result.normalised == ("directories in :path",)
    assert not [difference for difference in result.differences if difference.path.endswith("path")]


@pytest.mark.parametrize(
    ("source", "skipped"),
    [
        (MAIN, []),
        (b"function helper() -> int:\n    return 3\n", ["run"]),
        (b'# bindings\r\nexternal\r\n\r\ninclude "stdio.h"\r\n', ["lower", "emit-c", "run"]),
        (b"external function puts(text: cstr) -> int\n" + MAIN, []),
    ],
)
def test_phases_that_make_no_sense_are_skipped(project, source, skipped):
    program = Program(project.write("program.mt", source), "program.mt")
    assert [phase.name for phase in PROFILE.phases if PROFILE.skip_reason(program, phase)] == skipped
