"""`phasediff reduce`, as a person runs it."""

import signal
import subprocess
import sys
import time

import pytest
from shell_compilers import STAGE0, shell_project

PROGRAM = b"\xef\xbb\xbfone\r\nif two:\r\n    three(bug, \xff)\r\nfour\r\n"
CRASHES = 'cat "${file%/*}"/*.mt | grep -q bug && [ $command = parse ] && kill -SEGV $$'


@pytest.fixture
def crashing(project):
    project.write("a b.mt", PROGRAM)
    return shell_project(project, "", CRASHES)


def test_it_writes_the_result_and_leaves_its_input_alone(crashing):
    finished = crashing.phasediff("reduce", "a b.mt", "-o", "out/small.mt", "-n", "2")
    assert finished.status == 0
    assert "in parse: candidate crashes: SIGSEGV" in finished.output
    assert "1 line, 4 bytes, from 4 lines" in finished.output
    assert (crashing.root / "out/small.mt").read_bytes() == b"bug\n"
    assert (crashing.root / "a b.mt").read_bytes() == PROGRAM


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["a b.mt", "-o", "link.mt"], "is an input, which is never changed"),
        (["a b.mt", "--phase", "lex"], "does not fail, so there is nothing to reduce"),
        (["a b.mt", "--cause", "123456"], "has no cause 123456. It has:\n  cause "),
        (["a b.mt", "--with", "huge.mt"], "over 2 MB"),
        (["missing.mt"], "no such file"),
    ],
)
def test_what_cannot_be_reduced_is_refused(crashing, args, complaint):
    (crashing.root / "link.mt").symlink_to("a b.mt")
    crashing.write("huge.mt", b"x" * (2**21 + 1))
    finished = crashing.phasediff("reduce", *args)
    assert (finished.status, complaint in finished.output) == (2, True), finished.output
    assert (crashing.root / "a b.mt").read_bytes() == PROGRAM
    assert not list(crashing.root.glob("*_reduced*"))


def test_other_modules_are_reduced_beside_the_result(crashing):
    crashing.write("main.mt", "one\ntwo\n")
    assert crashing.phasediff("reduce", "main.mt", "--with", "a b.mt").status == 2
    assert crashing.phasediff("reduce", "main.mt", "--with", "a b.mt", "-o", "out/main.mt").status == 0
    assert {path.name: path.read_bytes() for path in (crashing.root / "out").iterdir()} == {
        "main.mt": b"",
        "a b.mt": b"bug\n",
    }


def test_a_program_in_a_package_keeps_its_manifest_and_its_imports(project):
    project.write("pack/package.toml", '[package]\nsource_root = "src"\n')
    project.write("pack/src/other.mt", "needed\nidle\n")
    project.write("pack/src/main.mt", "import other\nbug\nidle\n")
    shell_project(project, "", f'grep -q idle "${{file%/*}}/other.mt" && {CRASHES}')
    assert project.phasediff("reduce", "pack/src/main.mt", "-o", "out/small.mt").status == 0
    assert [path.read_bytes() for path in (project.root / "out").iterdir()] == [b"bug\n"]


def test_a_program_that_is_not_clean_is_not_reduced_unless_asked(project):
    shell_project(project, "[ $build = sanitized ] && edit=s/7/9/", "[ $build = sanitized ] || edit=s/7/8/")
    project.write("p.mt", ": function main\necho 7\n")
    refused = project.phasediff("reduce", "p.mt")
    assert (refused.status, "--no-sanitize" in refused.output) == (2, True)
    assert project.phasediff("reduce", "p.mt", "--no-sanitize", "--max-calls", "4").status == 0


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_the_best_so_far(project, ending):
    shell_project(
        project, "", f'grep -q one "$file" || {{ touch "${{0%/*}}/waiting"; sleep 600; }}; {CRASHES}'
    )
    project.write("p.mt", "one\nbug\nthree\nfour\n")
    words = [sys.executable, "-m", "phasediff", "reduce", "p.mt", "--phase", "parse", "-n", "2"]
    with subprocess.Popen(words, cwd=project.root, stderr=subprocess.PIPE) as process:
        out = project.root / "p_reduced.mt"
        while process.poll() is None and not (
            (project.root / "waiting").exists() and b"four" not in out.read_bytes()
        ):
            time.sleep(0.02)
        process.send_signal(ending)
        assert b"the best so far is in p_reduced.mt" in process.stderr.read()
    assert process.returncode == 130
    assert b"bug" in out.read_bytes() and b"four" not in out.read_bytes()


def test_the_script_for_other_reducers_tells_the_cause_from_anything_else(crashing, tmp_path):
    crashing.script(
        "candidate", f'grep -q other "$3" && kill -BUS $$\n{(crashing.root / "candidate").read_text()}'
    )
    assert crashing.phasediff("reduce", "a b.mt", "--script", "test.sh").status == 0

    def status(text, *args):
        (tmp_path / "a b.mt").write_text(text)
        return subprocess.run([crashing.root / "test.sh", *args], cwd=tmp_path).returncode

    assert [status("bug"), status("bug", tmp_path / "a b.mt"), status("fine"), status("other")] == [
        0,
        0,
        1,
        1,
    ]


def test_a_generated_file_is_reduced_on_its_tree_with_one_compiler(project):
    project.phasediff(
        "generate", "--count", "1", "--seed", "1", "--out", ".", "--features", "while,functions"
    )
    program = project.root / "program_0001.mt"
    shell_project(project, 'grep -q " printf(c" "$file" && refuse "no printing"')
    finished = project.phasediff("reduce", program, "-o", "small.mt", "--phase", "check")
    assert "a valid program is rejected: no printing" in finished.output
    small = (project.root / "small.mt").read_text()
    assert len(small.splitlines()) <= 7 < len(program.read_text().splitlines())
    assert project.check(
        "small.mt", "--phase", "lower", "--reference", STAGE0, "--candidate", STAGE0
    ).verdicts() == {"small.mt::lower": "agree"}

    program.write_text("# edited\n" + program.read_text())
    edited = project.phasediff("reduce", program, "--phase", "check")
    assert (edited.status, "its recipe no longer gives this text" in edited.output) == (2, True)
