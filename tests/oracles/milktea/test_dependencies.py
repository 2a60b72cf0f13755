"""The files that go with a Milk Tea program, and warm calls against cold ones."""

import os
import shlex
import shutil
from contextlib import closing

import pytest
from calls import Caller, observable
from pair import CORPUS, STAGE0

from phasediff.config.corpus import program_at
from phasediff.running.compiler import Compiler
from phasediff_oracles.milktea.profile import PROFILE

EVERY_PHASE = "parse lower run"


@pytest.fixture
def files(project):
    project.write("src/app/main.mt", "import lib.direct as d\r\nimport lib.unwritten\r\n")
    project.write("src/lib/direct.mt", "import lib.deep\nimport app.main\n")
    project.write("src/lib/deep.mt", 'external\ninclude "own.h"\n')
    project.write("src/lib/own.h", '#include "nested.h"\n')
    project.write("first/.keep", "")
    project.write("phasediff.toml", 'language = "milktea"\nroots = ["first", "src"]')
    config = project.config()
    program = program_at(config, project.root / "src/app/main.mt")
    return lambda phase: PROFILE.program_files(program, config.phase(phase), config.roots)


@pytest.mark.parametrize(
    ("name", "phases"),
    [
        ("src/app/main.linux.mt", EVERY_PHASE),
        ("src/lib/deep.mt", EVERY_PHASE),
        ("src/lib/unwritten.mt", EVERY_PHASE),
        ("first/lib/deep.mt", EVERY_PHASE),
        ("package.toml", EVERY_PHASE),
        ("src/.mt-lint.yml", EVERY_PHASE),
        ("src/lib/nested.h", "run"),
        ("src/lib/unrelated.mt", ""),
    ],
)
def test_a_file_goes_with_a_program_in_the_phases_that_may_read_it(project, files, name, phases):
    assert [phase for phase in EVERY_PHASE.split() if project.root / name in files(phase)] == phases.split()


def test_a_packages_source_root_is_searched_and_its_dependencies_are_unknown(project, files):
    project.write("package.toml", '[package]\nsource_root = "other"')
    assert project.root / "other/lib/deep.mt" in files("lower")
    project.write("package.toml", '[dependencies]\nother = { path = "../other" }')
    assert files("lower") is None


def test_a_compiler_is_known_and_a_launcher_is_not(project):
    wrapper = project.script("wrapper", 'exec mtc "$@" # lex --sexpr emit-c')
    assert PROFILE.compiler_files([str(wrapper)], {}) is None
    assert PROFILE.compiler_files([shutil.which("env")], {}) is None
    assert PROFILE.compiler_files(STAGE0, {})


def test_mtcs_files_are_worked_out_from_its_command(project, mtc, observed):
    config = project.config(language="milktea", reference=mtc)
    home = PROFILE.compiler_home(Compiler(config, config.reference).command)
    for name in ("bin", "lib", "std", "config"):
        shutil.copytree(home / name, project.root / name)
    program = project.write("a.mt", "const A: int = 1\n")
    with closing(
        Caller(project.config(language="milktea", reference=f"{shlex.split(mtc)[0]} -Ilib bin/mtc"), program)
    ) as caller:
        assert caller.run_and_keep("lex").stdout.startswith(b"((token")
        assert caller.run("lex").stored
        assert caller.compiler.notes() == [
            "warm: loaded once, and forked for each call",
            "cached on all that it reads",
        ]
        entry = project.root / "lib/milk_tea.rb"
        before = entry.stat()
        entry.write_bytes(b"puts 1; exit".ljust(before.st_size))
        os.utime(entry, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert caller.run("lex").stdout == b"1\n"


@pytest.fixture(params=["stage0", "mtc"])
def interpreted(request):
    return shlex.join(STAGE0) if request.param == "stage0" else request.getfixturevalue("mtc")


def test_warm_and_cold_outcomes_are_equal_over_the_corpus(project, interpreted):
    """On a sample, for its cost; PHASEDIFF_STRIDE=1 takes every program and phase."""
    config = project.config(language="milktea", reference=interpreted, roots=(CORPUS,), no_cache=True)
    paths = sorted(set(CORPUS.rglob("*.mt")) - set(CORPUS.glob("mtc_only/**/*.mt")))
    programs = [program_at(config, path) for path in paths]
    items = [(program, phase) for program in programs for phase in config.phases]
    # One more than a multiple of six, so that each phase has its turn.
    items = items[:: int(os.environ.get("PHASEDIFF_STRIDE", 6 * 22 + 1))]
    items.append((program_at(config, project.write("invalid.mt", b"# \xff\n")), config.phases[0]))
    with closing(Compiler(config, config.reference)) as compiler:
        for program, phase in items:
            warm, cold = (observable(compiler.run(program, phase, cold=cold)) for cold in (False, True))
            # A failed build quotes temporary files, whose names are random.
            compared = 2 if warm[0] == "invalid-c" else None
            assert warm[:compared] == cold[:compared], (program.name, phase.name)
        assert compiler.notes()[0].startswith("warm")
