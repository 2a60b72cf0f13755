from dataclasses import replace

import pytest

from phasediff.bootstrap.recipe import choose_stage0, read_recipe
from phasediff.bootstrap.workshop import Workshop
from phasediff.errors import PhasediffError

MILK_TEA = 'language = "milktea"\n[reference]\ncommand = "old mtc"\n[bootstrap]\nsource = "main.mt"\n'


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in ("MTC_BOOTSTRAP", "MTC_BUILD_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('tset = "x"', "did you mean 'test'"),
        ('test = "make test"', "bootstrap.test: must use {compiler}"),
        ('link = "cc {c}"', "bootstrap.link: must use {out}"),
        ('build = "build {flie}"', "did you mean 'file'"),
        ('build = "build -o {out}"', "must pass {file}"),
        ('command = ""', "bootstrap.command: is empty"),
        ('name = "../mtc"', "must be a file's name"),
        ('roots = ["absent"]', "is not a directory"),
        ('timeout = "long"', "must be a number"),
    ],
)
def test_a_wrong_key_or_value_is_named(project, line, complaint):
    project.write("phasediff.toml", MILK_TEA + line)
    with pytest.raises(PhasediffError) as error:
        read_recipe(project.config())
    assert complaint in str(error.value)


def test_stage_0_is_the_first_of_flag_variable_file_and_reference(project, monkeypatch):
    project.write("phasediff.toml", MILK_TEA)
    config = project.config()

    def chosen(typed=None):
        return choose_stage0(config, read_recipe(config), typed)[0].command

    assert chosen() == ("old", "mtc")
    project.script("bin/bootstrap-mtc", "")
    assert chosen() == ("bin/bootstrap-mtc",)
    spaced = str(project.script("a release", ""))
    monkeypatch.setenv("MTC_BOOTSTRAP", spaced)
    assert chosen() == (spaced,)
    assert chosen("ruby bin/mtc") == ("ruby", "bin/mtc")


def test_the_build_directory_follows_its_variable(project, monkeypatch, tmp_path):
    project.write("phasediff.toml", MILK_TEA)
    assert read_recipe(project.config()).directory == project.root / "build"
    monkeypatch.setenv("MTC_BUILD_DIR", str(tmp_path / "elsewhere"))
    assert read_recipe(project.config()).directory == tmp_path / "elsewhere"


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["--bootstrap", "./absent"], "stage 0 (--bootstrap) is missing"),
        (["absent.mt"], "the compiler's source is missing"),
        (["--phase", "lax"], "did you mean 'lex'"),
        (["--verify-only", "--no-verify"], "cannot go with --no-verify"),
    ],
)
def test_what_cannot_be_attempted_exits_with_2(project, args, complaint):
    project.write("phasediff.toml", MILK_TEA)
    project.write("main.mt", "")
    run = project.phasediff("bootstrap", *args)
    assert run.status == 2
    assert complaint in run.output


def test_milk_tea_is_linked_with_the_flags_and_headers_of_mtc(project, monkeypatch):
    project.write("mtc/lib/milk_tea.rb", "")
    project.write("mtc/bin/mtc", "")
    project.write("mtc/std/c/support.h", "#define STATUS 0\n")
    settings = "language = 'milktea'\nreference.command = 'ruby mtc/bin/mtc'\nbootstrap.source = 'main.mt'"
    project.write("phasediff.toml", settings)
    monkeypatch.delenv("CC", raising=False)
    config = project.config()
    for profile, flags in (("debug", ("-g", "-O0")), ("release", ("-O3", "-DNDEBUG"))):
        workshop = Workshop(config, replace(read_recipe(config), profile=profile))
        linked = workshop.link_hybrid(b'#include "support.h"\nint main(void) { return STATUS; }\n')
        assert linked.exit_code == 0, linked.stderr
        assert linked.command[1:-4] == ("-std=c11", *flags, f"-I{project.root}/mtc/std/c")
