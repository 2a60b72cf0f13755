"""A directory as {out}."""

from dataclasses import replace
from pathlib import Path

import pytest
from accepting import accepting, compared, ledger_in, printed

from phasediff.model import Verdict
from phasediff.running.directory import read_output

FILES = {"a.js": b"add\n", "sub dir/é.js": b"one\ntwo\n"}


@pytest.fixture
def written(tmp_path_factory):
    def write(files):
        out = tmp_path_factory.mktemp("out")
        for name, content in files.items():
            (out / name).parent.mkdir(exist_ok=True)
            make = Path.write_bytes if isinstance(content, bytes) else Path.symlink_to
            make(out / name, content)
        return replace(printed(""), stdout=read_output(out, 10_000))

    return write


@pytest.mark.parametrize(
    ("change", "path", "title"),
    [
        ({"a.js": b"sub\n"}, "a.js, line 1", "`add` became `sub`"),
        ({"sub dir/é.js": b"one\n"}, "sub dir/é.js, line 2", "the candidate's output stops early"),
        ({"b.js": b""}, "b.js", "an output file is extra"),
        ({"a.js": "elsewhere"}, "a.js", "an output file became a link"),
    ],
)
def test_each_file_is_compared_with_its_namesake(written, change, path, title):
    (difference,) = compared("text", written(FILES), written(FILES | change)).differences
    assert (difference.path, difference.title) == (path, title)


def test_no_file_passes_for_a_directory_or_for_two_files(written, tmp_path):
    directory = written(FILES)
    (tmp_path / "out").write_bytes(directory.stdout)
    assert read_output(tmp_path / "out", 10_000) != directory.stdout
    merged = written({"a.js": directory.stdout.partition(b"a.js\n")[2]})
    assert compared("text", directory, merged).verdict is Verdict.DIVERGE


@pytest.mark.parametrize("files", [{}, {"a.js": b""}, {"sub/a.js": b"\n"}])
def test_directories_that_hold_nothing_prove_nothing(written, files):
    assert compared("text", written(files), written(files)).verdict is Verdict.ERROR


def test_a_gap_accepted_in_one_file_does_not_excuse_another(written):
    reference, wrong = written({"a": b"add\n", "b": b"add\n"}), {"a": b"sub\n", "b": b"add\n"}
    ledger = ledger_in(accepting(compared("text", reference, written(wrong))))
    results = (compared("text", reference, written(wrong | more)) for more in ({}, {"b": b"sub\n"}))
    assert [ledger.apply(result).verdict for result in results] == [Verdict.KNOWN, Verdict.DIVERGE]


def test_a_looser_comparison_applies_to_each_file(written):
    reference = written({"a.json": b'{"a": 1, "b": 2}'})
    candidates = ({"a.json": b'{"b":2,"a":1}'}, {"a.json": b'{"b":2,"a":3}'}, {"b.json": b'{"b":2,"a":1}'})
    results = (compared("json", reference, written(files), mode="structural") for files in candidates)
    assert [result.verdict for result in results] == [Verdict.AGREE, Verdict.DIVERGE, Verdict.DIVERGE]


def test_the_limit_is_on_all_the_files_together(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"x" * 600)
    assert read_output(tmp_path, 1_000) is None


def test_a_compiler_may_make_the_directory_or_be_given_it(project):
    phases = '[phases.emit]\nargs = "{file} {out}"\n[candidate.phases.emit]\nargs = "{file} {out}/"\n'
    sides = 'mkdir "$2" && cp "$1" "$2/a.js"', 'sed s/add/sub/ "$1" >"$2/a.js"'
    run = project.set_up({"a.src": "one\n", "b.src": "add\n"}, *sides, phases=phases).check()
    assert run.verdicts() == {"cases/a.src::emit": "agree", "cases/b.src::emit": "diverge"}
