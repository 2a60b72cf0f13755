import shutil
import subprocess

import pytest
from calls import calling

from phasediff.model import Status

RUBY = "/lib/a.rb:12:in 'Lexer#scan': invalid byte sequence (ArgumentError)\n\tfrom bin/c:3:in '<main>'"
PYTHON = (
    'Traceback (most recent call last):\n  File "/c.py", line 9, in <module>\n    main()\n'
    '  File "/c.py", line 4, in parse\n    table[name]\nKeyError: 17'
)
EXECUTED = 'args = "{file} {out}"\nexecute = "{out}"'


def saying(text, code):
    return f"cat >&2 <<'END'\n{text}\nEND\nexit {code}"


def outcome_of(project, body, **settings):
    project.script("compiler", body)
    with calling(project, "./compiler", **settings) as caller:
        return caller.run()


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("echo dump", Status.OK, ""),
        (saying("a.src:1:2: warning: unused", 0), Status.OK, ""),
        (saying("a.src:1:2: error: no", 1), Status.REJECTED, ""),
        (saying("a.src:1: error: no\n  1 | Traceback (most recent call last):", 1), Status.REJECTED, ""),
        (saying("a.src:1:2: error: module x: not found", 1), Status.REJECTED, ""),
        ("printf '(a\\nusage: quoted)'", Status.OK, ""),
        ("kill -SEGV $$", Status.CRASHED, "SIGSEGV"),
        ("exit 134", Status.CRASHED, "SIGABRT"),
        (saying(RUBY, 1), Status.CRASHED, "ArgumentError in Lexer#scan"),
        (saying(RUBY, 0), Status.CRASHED, "ArgumentError in Lexer#scan"),
        (
            saying(RUBY.replace("/lib/a.rb", "<internal:io>"), 1),
            Status.CRASHED,
            "ArgumentError in Lexer#scan",
        ),
        (saying(PYTHON, 1), Status.CRASHED, "KeyError in parse"),
        (f"echo warning >&2; exec 2>&1; {saying(PYTHON, 1)}", Status.CRASHED, "KeyError in parse"),
        (
            saying("cc1: internal compiler error: at /a/b.c:12", 4),
            Status.CRASHED,
            "cc1: internal compiler error: at …",
        ),
        ("echo 'Usage: compiler FILE'", Status.USAGE, "Usage: compiler FILE"),
        (saying("compiler: unknown option --sexpr", 1), Status.USAGE, "compiler: unknown option --sexpr"),
        ("no-such-compiler", Status.USAGE, "the command could not start"),
        ("exit 126", Status.USAGE, "the command could not start"),
        ("sh /absent/script.sh", Status.USAGE, "the command could not start"),
        (
            saying("ruby: No such file or directory -- c.rb (LoadError)", 1),
            Status.USAGE,
            "the command could not start",
        ),
        ("yes", Status.CRASHED, "output over 1 MB"),
    ],
)
def test_how_a_compiler_ends(project, body, status, detail):
    outcome = outcome_of(project, body, top="output_mb = 1")
    assert (outcome.status, outcome.detail, outcome.executed) == (status, detail, False)


def test_a_phase_has_its_own_timeout(project):
    assert outcome_of(project, "sleep 100", phase='args = "{file}"\ntimeout = 0.1').status is Status.TIMEOUT


def test_the_configuration_adds_patterns(project):
    top = 'crash_patterns = ["^BUG"]\nusage_patterns = ["^try --help"]'
    assert outcome_of(project, saying("BUG here", 1), top=top).status is Status.CRASHED
    assert outcome_of(project, saying("try --help", 1), top=top).status is Status.USAGE


@pytest.mark.parametrize(
    ("program", "status", "exit_code"),
    [
        ("exit 3", Status.OK, 3),
        ("exit 127", Status.OK, 127),
        ("exit 139", Status.OK, 139),
        (saying("usage: program N", 64), Status.OK, 64),
        (saying("a.src:1:2: runtime error: index out of range", 1), Status.OK, 1),
        ("kill -SEGV $$", Status.CRASHED, -11),
        ("kill -ABRT $$", Status.CRASHED, -6),
        (saying("a.c:3:5: runtime error: signed integer overflow: 1 + 2", 0), Status.CRASHED, 0),
    ],
)
def test_how_a_compiled_program_ends(project, program, status, exit_code):
    project.write("cases/a.src", f"#!/bin/sh\n{program}\n")
    outcome = outcome_of(project, 'cp "$1" "$2"; chmod +x "$2"', phase=EXECUTED)
    assert (outcome.status, outcome.exit_code, outcome.executed) == (status, exit_code, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("exit 1", Status.OK),
        (saying(PYTHON, 1), Status.CRASHED),
        (saying("usage: run FILE", 2), Status.USAGE),
    ],
)
def test_an_interpreters_call_is_the_run(project, body, status):
    outcome = outcome_of(project, body, phase='args = "{file}"\nformat = "run"')
    assert (outcome.status, outcome.executed) == (status, True)


@pytest.mark.parametrize("phase", [EXECUTED, 'args = "{file} {out}"'])
def test_success_without_the_output_file_is_a_crash(project, phase):
    assert outcome_of(project, "echo done", phase=phase).status is Status.CRASHED


def test_a_dump_can_be_left_in_a_file(project):
    outcome = outcome_of(project, 'echo chatter; cp "$1" "$2"', phase='args = "{file} {out}"')
    assert (outcome.status, outcome.stdout) == (Status.OK, b"text\n")


def test_a_missing_runner_is_no_result_of_the_program(project):
    phase = 'args = "{file} {out}"\nexecute = "no-such-runner {out}"'
    assert outcome_of(project, 'cp "$1" "$2"', phase=phase).status is Status.USAGE


def test_a_sanitized_program_runs_under_the_memory_limit(project):
    source = project.write(
        "cases/a.src", "#include <stdlib.h>\nint main(void) { return ((char *)malloc(1))[1]; }"
    )
    build = ["cc", "-fsanitize=address", "-xc", source, "-o", project.root / "built"]
    if not shutil.which("cc") or subprocess.run(build, capture_output=True).returncode:
        pytest.skip("no C compiler with AddressSanitizer")
    outcome = outcome_of(project, 'cp "$(dirname "$0")/built" "$2"', phase=EXECUTED, top="memory_mb = 200")
    assert (outcome.status, outcome.detail) == (Status.CRASHED, "AddressSanitizer: heap-buffer-overflow")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("Aborted", "line 1: unknown name\nAborted"),
        ("x: Aborted", "error: Aborted is not declared\n  1 | x: Aborted"),
        ("usage: x", "bad label\nusage: x"),
        ("import b", "b.src:4: error: no\nTraceback (most recent call last):\n^"),
        ("#error internal error", "a.src:1:2: error: internal error"),
        ("*1", "a.src:1:2: error: invalid type argument of unary '*'"),
        ("f[1]", "error: invalid type argument"),
        ("f(1)", "error: invalid argument"),
        ("flag", "unknown name flag"),
        ("option fast", "error: unknown option fast"),
        ("x", "a.src: line 1: x: not found"),
    ],
)
def test_what_a_refusal_quotes_is_no_evidence(project, source, said):
    project.write("cases/a.src", f"{source}\r\n")
    assert outcome_of(project, saying(said, 1)).status is Status.REJECTED


def test_a_comment_that_tells_of_a_crash_does_not_hide_it(project):
    project.write("cases/a.src", "f()\n# once gave: a.src:1: internal error: no type\n")
    assert outcome_of(project, saying("a.src:1: internal error: no type", 1)).status is Status.CRASHED
