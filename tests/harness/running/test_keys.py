"""The cache where reads cannot be observed."""

import os
import shutil

import pytest
from calls import calling

from phasediff.errors import PhasediffError
from phasediff.model import Status

SETTINGS = {
    "top": 'imports = ["modules", "*.inc"]',
    "side": 'sources = ["lib", "rules/*.txt"]',
    "phase": 'args = "{file} options.cfg"',
}


@pytest.fixture
def declared(project, unobserved):
    project.script("compiler", 'cat "$1"')
    for name in (
        "lib/deep/part",
        "rules/a.txt",
        "modules/m",
        "a.inc",
        "options.cfg",
        "outside/target",
        "notes",
    ):
        project.write(name, "aaaa")
    (project.root / "lib/link").symlink_to("../outside/target")
    return project


def rewrite_in_disguise(path):
    """Other content of the same size, with the same modification time."""
    before = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b" ")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def is_hit(project, **changes):
    with calling(project, changes.pop("command", "./compiler"), **{**SETTINGS, **changes}) as caller:
        return caller.run_and_keep().stored


@pytest.mark.parametrize(
    "name",
    [
        "cases/a.src",
        "compiler",
        "lib/deep/part",
        "outside/target",
        "rules/a.txt",
        "modules/m",
        "a.inc",
        "options.cfg",
    ],
)
def test_an_edit_that_keeps_size_and_time_is_a_miss_at_once(declared, name):
    with calling(declared, "./compiler", **SETTINGS) as caller:
        assert [caller.run_and_keep().stored for _ in range(2)] == [False, True]
        rewrite_in_disguise(declared.root / name)
        assert [caller.run_and_keep().stored for _ in range(2)] == [False, True]


@pytest.mark.parametrize("name", ["lib/deep/new", "lib/new/new", "rules/b.txt", "modules/new", "b.inc"])
def test_a_new_file_is_a_miss_and_removing_it_a_hit(declared, name):
    with calling(declared, "./compiler", **SETTINGS) as caller:
        caller.run_and_keep()
        declared.write(name, "")
        assert not caller.run().stored
        (declared.root / name).unlink()
        shutil.rmtree(declared.root / "lib/new", ignore_errors=True)
        assert caller.run().stored


@pytest.mark.parametrize(
    "changes",
    [
        {"command": "./compiler --fast"},
        {"phase": 'args = "{file} options.cfg -O2"'},
        {"side": SETTINGS["side"] + '\nenv = { MODE = "strict" }'},
        {"top": SETTINGS["top"] + '\nroots = ["modules"]'},
        {"top": SETTINGS["top"] + '\ncrash_patterns = ["text"]'},
        {"timeout": 5.0},
        {"no_cache": True},
    ],
)
def test_another_configuration_is_a_miss(declared, changes):
    assert [is_hit(declared), is_hit(declared), is_hit(declared, **changes)] == [False, True, False]


def test_the_environment_counts_but_its_noise_and_other_files_do_not(declared, monkeypatch):
    is_hit(declared)
    monkeypatch.setenv("PYTEST_XDIST_WORKER", "gw7")
    monkeypatch.setenv("SHLVL", "9")
    declared.write("notes", "edited")
    assert is_hit(declared)
    monkeypatch.setenv("MY_COMPILER_MODE", "strict")
    assert not is_hit(declared)


def test_a_reference_without_sources_is_not_cached_and_the_notes_say_how(declared):
    with calling(declared, "./compiler", **{**SETTINGS, "side": ""}) as caller:
        assert [caller.run_and_keep().stored for _ in range(2)] == [False, False]
        assert "strace" in caller.compiler.notes()[0] and "`sources = " in caller.compiler.notes()[0]


@pytest.mark.parametrize(
    ("top", "name"), [("", "cases/sibling"), ('imports = []\nroots = ["modules"]', "modules/m")]
)
def test_the_roots_count_and_without_imports_so_does_the_programs_directory(declared, top, name):
    assert [is_hit(declared, top=top), is_hit(declared, top=top)] == [False, True]
    declared.write(name, "new")
    assert not is_hit(declared, top=top)


def test_the_candidate_is_never_cached(project, unobserved):
    cached_pair(project, 'cat "$2"', 'cat "$2"')
    assert cached_pair(project, 'cat "$2"', 'cat "$2"')[1] == ["candidate"] * 2


def test_a_misspelt_source_is_an_error(declared):
    with pytest.raises(PhasediffError, match=r"reference\.sources: 'lbi' matches nothing"):
        is_hit(declared, side='sources = ["lbi"]')


@pytest.mark.parametrize("body", ["sleep 100", "kill -9 $$", "yes", "exit 127"])
def test_what_the_machine_may_have_caused_is_not_kept(declared, body):
    declared.script("compiler", body)
    with calling(
        declared, "./compiler", **{**SETTINGS, "top": "imports = []\noutput_mb = 1"}, timeout=0.2
    ) as caller:
        assert caller.run_and_keep().status is not Status.OK
        assert not caller.run().stored


def test_an_outcome_is_not_kept_if_an_input_changed_during_the_call(declared):
    declared.script("compiler", 'echo edited > "$1"; cat "$1"')
    with calling(declared, "./compiler", **SETTINGS) as caller:
        caller.run_and_keep()
        assert not caller.run().stored
        declared.write("cases/a.src", "text\n")
        assert not caller.run().stored


def test_a_fingerprint_follows_content_and_not_place(declared, tmp_path):
    copy = type(declared)(shutil.copytree(declared.root, tmp_path / "copy", symlinks=True))
    with (
        calling(declared, "./compiler", **SETTINGS) as first,
        calling(copy, "./compiler", **SETTINGS) as second,
    ):
        assert first.compiler.fingerprint() == second.compiler.fingerprint()
        rewrite_in_disguise(copy.root / "lib/deep/part")
        assert first.compiler.fingerprint() != second.compiler.fingerprint()


def cached_pair(project, reference, candidate):
    log = 'basename "$0" >> "$(dirname "$0")/calls"; '
    project.set_up({"a.src": "(a)", "b.src": "(b)"}, log + reference, log + candidate, top="imports = []")
    configuration = (project.root / "phasediff.toml").read_text()
    project.write("phasediff.toml", configuration.replace("command =", "sources = []\ncommand ="))
    project.write("calls", "")
    return project.check(), (project.root / "calls").read_text().split()


def test_after_an_edit_to_the_candidate_only_the_candidate_runs(project, observed):
    assert len(cached_pair(project, 'cat "$2"', 'cat "$2"')[1]) == 4
    assert cached_pair(project, 'cat "$2"', 'cat "$2"')[1] == []
    finished, calls = cached_pair(project, 'cat "$2"', 'echo "(a)" | tr -d "\\n"')
    assert set(calls) == {"candidate"}
    assert finished.verdicts() == {"cases/a.src::parse": "agree", "cases/b.src::parse": "diverge"}
    assert (project.root / ".phasediff/.gitignore").read_text() == "*\n"


def test_a_flaky_outcome_is_not_kept(project):
    for _ in range(2):
        finished, _ = cached_pair(project, 'cat "$2"', 'echo "($$)"')
        assert set(finished.verdicts().values()) == {"flaky"}


def test_a_project_that_cannot_hold_state_is_cached_elsewhere(declared, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    declared.write(".phasediff", "a file in the way, which stops even root")
    assert [is_hit(declared), is_hit(declared)] == [False, True]
