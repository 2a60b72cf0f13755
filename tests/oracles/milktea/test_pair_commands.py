"""The command line of the bundled compilers, their modules, and their bootstrap."""

import shlex
from pathlib import Path

import pytest
from pair import STAGE0, both, build_compiler, call, stage1

from phasediff_oracles.milktea.planted import SOURCES

BRACKETS = Path(__file__).parent / "data/pair/brackets.mt"
EXIT_7 = "function main() -> int:\n    return 7\n"
OWN_C = ("emit-c", SOURCES / "main.mt", "-I", SOURCES)


def test_stage_2_writes_the_c_that_it_was_built_from(tmp_path):
    status, text, _ = both(*OWN_C)
    assert status == 0
    assert call(build_compiler(stage1(), SOURCES, tmp_path / "stage2"), *OWN_C) == (0, text, "")


def test_paths_reach_the_c_compiler_as_they_are(project):
    source = project.write('it\'s "$1".mt', EXIT_7)
    output, kept = project.root / "new folder/a;b", project.root / "kept.c"
    for compiler in (STAGE0, stage1()):
        assert call(compiler, "build", source, "-o", output, "--keep-c", kept, "-q") == (0, "", "")
        assert call([output])[0] == 7
        assert kept.read_text() == both("emit-c", source)[1]
        assert list(output.parent.iterdir()) == [output]
        output.unlink()


def test_the_c_compiler_is_chosen_by_flag_then_by_environment(project):
    source = project.write("seven.mt", EXIT_7)
    broken = project.script("broken cc", "echo no >&2; exit 1")
    assert both("build", source, env={"CC": str(broken)}) == (1, "", "C compiler failed:\nno\n")
    assert both("build", source, "--cc", "cc -g", env={"CC": str(broken)})[0] == 0
    assert both("build", source, "--cc", "absent-cc") == (1, "", "C compiler not found: absent-cc\n")


def test_modules_are_named_from_the_longest_root_and_may_import_each_other(project):
    project.write(
        "src/game/ping.mt", "import game.pong\npublic const A: int = pong.B\npublic const C: int = 1\n"
    )
    project.write("src/game/pong.mt", "this is not read")
    project.write("src/game/pong.linux.mt", "import game.ping\r\npublic const B: int = ping.C\r\n")
    outcome = both("check", "src/game/ping.mt", "-I", ".", "-I", "src", cwd=project.root)
    assert outcome == (0, "checked src/game/ping.mt as game.ping\n", "")
    outcome = both("check", "src/game/ping.mt", cwd=project.root)
    assert outcome == (1, "", "module not found: game.pong\n\n1 error found\n")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("", "usage: mtc"),
        ("parse library.mt", "usage: mtc"),
        ("lex --sexpr library.mt -I .", "unknown lex option -I"),
        ("lex --sexpr .", "source file not found: ."),
        ("build seven.mt -o", "missing value for -o"),
        ("build seven.mt -o seven.mt", "the output would overwrite"),
        ("build seven.mt -o seven.mt/inside", "cannot write"),
        ("build library.mt", "no executable entrypoint found"),
        ("check seven.windows.mt", "source file targets platform windows"),
    ],
)
def test_mistakes_are_named(project, arguments, error):
    project.write("library.mt", "var a: int\n")
    project.write("seven.mt", EXIT_7)
    status, output, errors = both(*arguments.split(), cwd=project.root)
    assert (status, output) == (1, "")
    assert errors.startswith(error)


def test_mtc_builds_a_stage_1_that_writes_the_same_c(mtc, tmp_path):
    built = build_compiler(shlex.split(mtc), SOURCES, tmp_path / "stage1")
    assert call(built, *OWN_C) == call(stage1(), *OWN_C)


@pytest.mark.parametrize("phase", ["lex", "parse"])
def test_dumps_are_those_of_mtc(mtc, phase):
    for path in (SOURCES / "check_statements.mt", SOURCES / "libc.mt", BRACKETS):
        assert both(phase, "--sexpr", path) == call(shlex.split(mtc), phase, "--sexpr", path)
