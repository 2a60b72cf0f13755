"""Flags for one program, and a working directory."""

import pytest
from calls import calling

from phasediff.errors import PhasediffError

WITH_FLAGS = 'args = "{flags} {file}"'
PRINT_FLAGS = 'while [ $# -gt 1 ]; do echo "$1"; shift; done'


def flags(project, program, top=""):
    project.script("compiler", PRINT_FLAGS)
    project.write("cases/a.src", program)
    with calling(project, "./compiler", top=top, phase=WITH_FLAGS) as caller:
        return caller.run_and_keep().stdout.decode().splitlines()


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("// flags: -O2 'a é'\nx\n  # flags: -g\n", ["-O2", "a é", "-g"]),
        ("\ufeff//@ compile-flags: -O\r\nx\r\n", ["-O"]),
        ("/* flags: -w */\n(* flags: {file} *)", ["-w", "{file}"]),
        ("struct S:\n    flags: int\nf(\n  (flags: 3))", []),
    ],
)
def test_flags_come_from_comments(project, program, expected):
    assert flags(project, program) == expected


def test_a_pattern_reads_the_comments_of_another_suite(project):
    top = """flags_pattern = 'dg-options "(.*?)"'"""
    assert flags(project, '/* { dg-options "-O2 -w" } */', top) == ["-O2", "-w"]


def test_an_edit_of_the_file_beside_a_program_is_never_served_from_the_cache(project):
    project.write("cases/inc/a.h", "")
    assert flags(project, "# flags: -last") == ["-last"]
    project.write("cases/a.flags", "\ufeff-Iinc\r\n-b\r\n")
    assert flags(project, "# flags: -last") == [f"-I{project.root}/cases/inc", "-b", "-last"]


def test_flags_that_cannot_be_split_name_their_file(project):
    with pytest.raises(PhasediffError, match=r"cases/a\.src: cannot read the flags .* No closing quotation"):
        flags(project, "# flags: 'open")


def test_flags_outdate_a_recording_and_follow_a_reduced_program(project):
    buggy = 'test "$1" = -O && grep -q bug "$2" && echo "(wrong)" || echo "(right)"'
    project.set_up({"a.src": "one\nbug\ntwo\n"}, 'echo "(right)"', buggy, phases=f"[phases.p]\n{WITH_FLAGS}")
    assert project.phasediff("record", "-o", "r.zip").status == 0
    project.write("cases/a.flags", "-O")

    assert project.phasediff("reduce", "cases/a.src", "-o", "small.src").status == 0
    assert (project.root / "small.src").read_text().split() == ["bug"]
    assert project.check("small.src").verdicts() == {"small.src::p": "diverge"}

    settings = project.root / "phasediff.toml"
    settings.write_text(settings.read_text().replace("[reference]", '[reference]\nrecording = "r.zip"'))
    assert "r.zip is outdated" in project.check().output


@pytest.mark.parametrize(
    ("command", "side"), [("./compiler", ""), ("{python} main.py", "sources = []\npreload = []")]
)
def test_a_call_reads_in_its_working_directory_and_writes_in_its_own(project, command, side):
    project.script("compiler", 'cat data >"$3"; echo "$TMPDIR" >>"$3"')
    writes = "open(sys.argv[3], 'w').write(open('data').read() + os.environ['TMPDIR'])"
    project.write("main.py", f"import os, sys\n{writes}")
    project.write("cases/made.txt", "mine")
    phase = 'args = "{file} -o made.txt"\nexecute = "cat made.txt other"\ncwd = "{dir}"'
    project.write("cases/other", "")
    for data in ("first", "second"):
        project.write("cases/data", f"{data}\n")
        with calling(project, command, side=side, phase=phase) as caller:
            outcome = caller.run_and_keep()
        assert outcome.stdout.decode().split() == [data, dict(outcome.places)["<scratch>"]]
    assert (project.root / "cases/made.txt").read_text() == "mine"


def test_a_stale_executable_in_the_working_directory_is_never_run(project):
    project.script("compiler", "true")
    project.script("a.out", "echo stale")
    with (
        calling(project, "./compiler", phase='args = "{file}"\nexecute = "./a.out"\ncwd = "."') as caller,
        pytest.raises(PhasediffError, match="names nothing that the call wrote"),
    ):
        caller.run()


def test_a_missing_working_directory_is_named(project):
    project.set_up({"a.src": "(a)"}, phases='[phases.p]\nargs = "p {file}"\ncwd = "gone"')
    finished = project.check()
    assert finished.status == 2
    assert "phases.p.cwd" in finished.output
    assert "gone is not a directory" in finished.output
