"""Each way two compilers can end, through real processes."""

import pytest
from projects import ECHO, PHASES

from phasediff.suite.check import check, exit_status

PROGRAM = {"a.src": '(Call :name "f" :line 1)\n'}
REJECT = 'echo "a.src:1:2: error: no such name x" >&2; exit 1'
SEGFAULT = "kill -SEGV $$"
RUBY_CRASH = """echo "/lib/parser.rb:12:in 'Parser#call': undefined method 'x' (NoMethodError)" >&2; exit 1"""
USAGE = "echo 'Usage: compiler FILE' >&2; exit 1"
RUN = '[phases.run]\nargs = "build {file} {out}"\nexecute = "sh {out}"\n'


def only_result(project, **set_up):
    run = check(project.set_up(PROGRAM, **set_up).config())
    (result,) = run.results
    return result, exit_status(run)


@pytest.mark.parametrize(
    ("reference", "candidate", "verdict", "status", "why"),
    [
        (ECHO, ECHO, "agree", 0, ""),
        (REJECT, REJECT, "both-reject", 2, ""),
        (ECHO, 'sed s/f/g/ "$2"', "diverge", 1, "Call.name"),
        (ECHO, REJECT, "diverge", 1, "only the candidate rejects it"),
        (REJECT, ECHO, "diverge", 1, "only the reference rejects it"),
        (REJECT, REJECT.replace("1:2", "1:3"), "diverge", 1, "column"),
        (REJECT, REJECT.replace("exit 1", "exit 3"), "diverge", 1, "exit status differs"),
        (REJECT, REJECT.replace(" >&2", ""), "diverge", 1, "another stream"),
        (ECHO, "true", "diverge", 1, "candidate succeeds with empty output"),
        (ECHO, 'head -c 12 "$2"', "diverge", 1, "truncated"),
        (ECHO, USAGE, "diverge", 1, "candidate does not understand its command line"),
        (ECHO, SEGFAULT, "crash", 1, "candidate crashes: SIGSEGV"),
        (ECHO, f"{ECHO}; {SEGFAULT}", "crash", 1, "candidate crashes"),
        (SEGFAULT, SEGFAULT, "crash", 1, "each side crashes: SIGSEGV"),
        (RUBY_CRASH, RUBY_CRASH, "crash", 1, "NoMethodError in Parser#call"),
        (USAGE, USAGE, "error", 2, "each side does not understand its command line"),
        ("true", "true", "error", 2, "empty on both sides"),
        ("echo", "echo", "error", 2, "empty on both sides"),
        ("exit 1", "exit 1", "error", 2, "failed without a message"),
        (ECHO, 'echo "(Call :pid $$)"', "flaky", 1, "candidate disagrees with itself"),
        ('echo "(Call :pid $$)"', ECHO, "flaky", 1, "reference disagrees with itself"),
    ],
)
def test_verdict(project, reference, candidate, verdict, status, why):
    result, exit_code = only_result(project, reference=reference, candidate=candidate)
    assert (result.verdict, exit_code) == (verdict, status)
    assert why in result.summary
    assert bool(result.causes) == bool(result.reproduce) == (verdict not in ("agree", "both-reject"))


def test_two_hangs_fail(project):
    result, status = only_result(project, reference="sleep 60", candidate="sleep 60", top="timeout = 0.2")
    assert (result.verdict, result.summary, status) == ("timeout", "each side times out", 1)


@pytest.mark.parametrize(
    ("reference", "candidate", "verdict", "summary"),
    [
        ("exit 3", "exit 3", "agree", ""),
        ("exit 3", "exit 4", "diverge", "exit status differs"),
        ("echo 1", "echo 2", "diverge", "program output differs"),
        ("printf 1", "echo 1", "diverge", "program output differs"),
        ("echo 1 >&2", "echo 2 >&2", "diverge", "program error output differs"),
        (SEGFAULT, SEGFAULT, "crash", "each side gives a program that crashes: SIGSEGV"),
    ],
)
def test_running_the_program(project, reference, candidate, verdict, summary):
    builds = [f"echo '{program}' > \"$3\"" for program in (reference, candidate)]
    result, _ = only_result(project, reference=builds[0], candidate=builds[1], phases=RUN)
    assert (result.verdict, result.summary) == (verdict, summary)


def test_a_build_that_leaves_no_program_is_no_agreement(project):
    phases = RUN.replace('"sh {out}"', '"{out}"')
    result, status = only_result(project, reference="true", candidate="true", phases=phases)
    assert not result.verdict.passes
    assert status != 0


def test_rejections_may_differ_when_messages_are_left_out(project):
    other = REJECT.replace("no such name", "unknown")
    result, _ = only_result(project, reference=REJECT, candidate=other, phases=PHASES + "messages = false")
    assert result.verdict == "both-reject"
    assert result.normalised == ("messages of rejections left out",)


def test_a_rule_that_erases_both_dumps_is_no_agreement(project):
    phases = '[phases.parse]\nargs = "parse {file}"\nnormalise = [{pattern = ".+"}]'
    result, status = only_result(project, candidate="echo other", phases=phases)
    assert (result.verdict, status) == ("error", 2)


def test_warns_when_both_sides_are_one_program(project):
    project.set_up(PROGRAM)
    assert check(project.config()).warnings == ()
    (project.root / "link").symlink_to("reference")
    (warning,) = check(project.config(candidate="./link")).warnings
    assert "the same program" in warning


def test_a_run_that_skips_everything_fails(project):
    run = check(project.set_up(PROGRAM, top='skip = [{files = ["cases"], reason = "later"}]').config())
    assert [(result.verdict, result.summary) for result in run.results] == [("skipped", "later")]
    assert exit_status(run) == 2


def test_programs_reach_the_compiler_byte_for_byte(project):
    text = b"\xef\xbb\xbf(a \xff\x00)\r\n"
    project.set_up({"é 'x'.src": text}, candidate=f'cmp "$2" "{project.write("copy", text)}" && {ECHO}')
    assert [result.verdict for result in check(project.config()).results] == ["agree"]


def test_a_rule_may_name_the_groups_after_its_directory(project):
    rule = r"normalise = [{pattern = '{dir}/(\w+)', replace = '\2'}]"
    result, _ = only_result(
        project, reference='echo "($PWD/a)"', candidate="echo '(a)'", phases=PHASES + rule
    )
    assert result.verdict == "agree"


@pytest.mark.parametrize("mode", ["exact", "structural"])
@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [("part1", "(a t7)", "agree"), ("part1", "(b t1)", "diverge"), ("part0", "(a t1)", "diverge")],
)
def test_a_rule_sees_the_files_of_a_directory_and_not_their_names(project, mode, name, text, verdict):
    writes = 'mkdir "$2"; echo "{}" > "$2/{}"; echo "(c)" > "$2/part2"'.format
    phases = f"""[phases.p]
        args = "{{file}} {{out}}"
        format = "sexpr"
        compare = "{mode}"
        normalise = [{{pattern = 't[0-9]', replace = 't0'}}]"""
    sides = {"reference": writes("(a t1)", "part1"), "candidate": writes(text, name)}
    assert only_result(project, **sides, phases=phases)[0].verdict == verdict
