"""Failures that pass only if they are the program's: real interpreters, and scripts for the rest."""

import shutil
import sys

import pytest

from phasediff.compare.engine import Engine
from phasediff.config.corpus import program_at

REFUSES = 'grep -q ! "$1" && { echo "$1:1:1: error: bad token" >&2; exit 1; }; cat "$1"'
BARE = 'grep -q ! "$1" && { echo "bad token"; exit 1; }; echo fine'
ANY_MESSAGE = "[phases.p]\nmessages = false\n"


def compare(project, phase="p", name="a.src"):
    config = project.config()
    with Engine(config) as engine:
        return engine.compare(program_at(config, project.root / "cases" / name), config.phase(phase))


def with_candidate(project, interpreter, name, text):
    if not shutil.which(interpreter):
        pytest.skip(f"no {interpreter}")
    project.set_up({"a.src": "!\n"}, REFUSES, phases=ANY_MESSAGE)
    project.write(name, text)
    settings = project.root / "phasediff.toml"
    settings.write_text(settings.read_text().replace("./candidate", f"'{interpreter}' {name}"))
    return project


@pytest.mark.parametrize(
    ("interpreter", "name", "text"),
    [
        (sys.executable, "new.py", "def unfinished(\n"),
        ("perl", "new.pl", "use Not::Installed;\n"),
        ("perl", "new.pl", "if (<> =~ /!/) { my $node; $node->kind }\n"),
        ("ruby", "new.rb", "def unfinished(\n"),
        ("node", "new.js", "throw 'no';\n"),
        ("sh", "new.sh", "if then\n"),
        ("sh", "new.sh", 'set -u; grep -q ! "$1" && echo "$unset"\n'),
        ("sh", "new.sh", 'echo "Error 5 in process $$: no licence to compile $1"; exit 1\n'),
        ("sh", "new.sh", 'echo "error: no back end" >&2; exit 1\n'),
        ("sh", "new.sh", 'echo "compiler.src:9:1: error: unknown name" >&2; exit 1\n'),
        ("sh", "new.sh", "exit 1\n"),
    ],
)
def test_a_compiler_that_cannot_load_or_dies_has_refused_nothing(project, interpreter, name, text):
    result = compare(with_candidate(project, interpreter, name, text))
    assert (result.verdict.passes, result.candidate_status) == (False, "crashed")


@pytest.mark.parametrize(
    ("reference", "candidate", "verdict"),
    [
        (BARE, BARE, "both-reject"),
        (BARE, REFUSES, "both-reject"),
        ("echo error: no prelude; exit 1", "echo error: no prelude; exit 1", "crash"),
        ('cat "$1" >/dev/null; echo no; exit 1', 'cat "$1" >/dev/null; echo no; exit 1', "both-reject"),
        (
            REFUSES,
            f'grep -q deep "$1" && {{ echo "Runtime error 202 at 0x41"; exit 1; }}; {REFUSES}',
            "crash",
        ),
        (REFUSES, f'grep -q deep "$1" && {{ echo "error: too deep"; exit 1; }}; {REFUSES}', "both-reject"),
    ],
)
def test_a_refusal_of_no_known_form_is_held_against_controls(project, reference, candidate, verdict):
    project.set_up({"a.src": "deep !\n"}, reference, candidate, phases=ANY_MESSAGE)
    assert compare(project).verdict == verdict


def test_one_message_for_every_error_is_no_sign_of_a_broken_compiler(project):
    strict = 'grep -q good "$1" || { echo no; exit 1; }; echo fine'
    project.set_up({"a.src": "!\n", "b.src": "good\n"}, REFUSES, strict, phases=ANY_MESSAGE)
    result = compare(project)
    assert result.verdict == "both-reject"
    assert result.warnings == ("the candidate fails without a diagnostic, so its refusal may be a crash",)


def test_controls_are_called_once_and_only_for_want_of_a_position(project):
    counted = 'echo "${0##*/} ${1##*/}" >> "${0%/*}/calls"\n'
    project.set_up({"a.src": "!\n", "b.src": "!!\n"}, counted + REFUSES, counted + BARE, phases=ANY_MESSAGE)
    config = project.config()
    with Engine(config) as engine:
        for name in ("a.src", "b.src"):
            engine.compare(program_at(config, project.root / "cases" / name), config.phase("p"))
    controls = [line for line in (project.root / "calls").read_text().splitlines() if "control" in line]
    assert controls == ["candidate empty_control.src", "candidate nonsense_control.src"]


@pytest.mark.parametrize(
    ("check", "later", "verdict"),
    [
        ("echo checked", "tuple has no C type", "crash"),
        ("echo checked", "error[lowering/unsupported]: unsupported: tuples", "both-reject"),
        ("echo checked", "no executable entrypoint found", "both-reject"),
        ("printf 'division by zero\\n\\n1 error found\\n' >&2; exit 1", "division by zero", "both-reject"),
    ],
)
def test_what_check_accepts_a_later_phase_refuses_only_with_a_diagnostic(project, check, later, verdict):
    both = f'grep -qs N "$2" || exit 0; [ $1 = check ] && {{ {check}; exit; }}; echo "{later}" >&2; exit 1'
    project.set_up({"a.mt": "N", "a.src": ""}, both, both, top='language = "milktea"', phases="")
    assert compare(project, "emit-c", "a.mt").verdict == verdict


@pytest.mark.parametrize(
    ("runner", "program", "verdict"),
    [
        ('sh "$1"', "echo out of range >&2; exit 1", "agree"),
        ('sh "$1"', "exit 1", "agree"),
        ('grep -q good "$1"', "bad", "agree"),
        ('echo VM 1.0; echo "no licence" >&2; exit 3', "", "crash"),
        ('cat "$1" >/dev/null && echo "$1: bad magic number" >&2; exit 1', "", "crash"),
        ("exit 1", "", "crash"),
    ],
)
def test_a_runner_that_never_starts_the_program_is_no_agreement(project, runner, program, verdict):
    phase = '[phases.p]\nargs = "{file} {out}"\nexecute = "./runner {out}"\n'
    project.set_up({"a.src": program}, 'cp "$1" "$2"', 'cp "$1" "$2"', phases=phase).script("runner", runner)
    assert compare(project).verdict == verdict


@pytest.mark.parametrize(("candidate", "verdict"), [('sh "$1"', "agree"), ("echo no >&2; exit 1", "crash")])
def test_an_interpreter_must_have_run_the_program_whose_failure_it_shares(project, candidate, verdict):
    phase = '[phases.p]\nformat = "run"\nstderr = false\n'
    project.set_up({"a.src": "echo 'usage: a N' >&2; exit 1"}, 'sh "$1"', candidate, phases=phase)
    assert compare(project).verdict == verdict


@pytest.mark.parametrize(("said", "count"), [("error: lost a token", 1), ("warning: an error is near", 0)])
def test_an_error_beside_a_dump_that_agrees_is_a_warning(project, said, count):
    project.set_up({"a.src": "(a)"}, candidate=f'cat "$2"; echo "$2:1:1: {said}" >&2')
    result = compare(project, "parse")
    assert (result.verdict, len(result.warnings)) == ("agree", count)


def test_an_error_while_compiling_a_program_that_runs_is_a_warning(project):
    phase = '[phases.p]\nargs = "{file} {out}"\nexecute = "sh {out}"\n'
    program = "echo 'error: the program may say so' >&2"
    project.set_up({"a.src": program}, 'cp "$1" "$2"', 'cp "$1" "$2"; echo "error: lost" >&2', phases=phase)
    assert compare(project).warnings == ("the candidate reports an error and exits with 0: error: lost",)


def test_the_digest_of_a_dump_leaves_out_the_programs_path(project):
    dump = 'echo "(file $2 $(cat "$2"))"'
    project.set_up({"a.src": "x", "b.src": "x", "c.src": "y"}, dump, dump)
    a, b, c = (compare(project, "parse", f"{name}.src").output for name in "abc")
    assert a == b != c
