"""Planting bugs. benchmarks/planted_bugs.py builds and hunts every one; a few are sampled here."""

import sys

import pytest
from pair import CORPUS, build_compiler, call, stage1

from phasediff.errors import PhasediffError
from phasediff_oracles.milktea.planted import BUGS, SOURCES, plant

COMMAND = (sys.executable, "-m", "phasediff_oracles.milktea.planted")
DUMPS = {
    "lex": "lex --sexpr",
    "parse": "parse --sexpr",
    "check": "check",
    "lower": "lower --sexpr",
    "emit-c": "emit-c",
}


def texts(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def first_phase_to_differ(candidate, program, scratch):
    for phase, command in DUMPS.items():
        arguments = [*command.split(), program, *([] if phase == "lex" else ["-I", CORPUS])]
        if call(candidate, *arguments) != call(stage1(), *arguments):
            return phase
    outcomes = set()
    for compiler in (candidate, stage1()):
        assert call(compiler, "build", program, "-I", CORPUS, "-o", scratch / "program")[0] == 0
        outcomes.add(call([scratch / "program"]))
    return "run" if len(outcomes) > 1 else None


def test_every_phase_has_bugs_and_all_can_be_planted_together(tmp_path):
    assert len(BUGS) >= 32
    assert {bug.phase for bug in BUGS.values()} == {*DUMPS, "run"}
    plant(BUGS, tmp_path)
    assert call(stage1(), "check", tmp_path / "main.mt", "-I", tmp_path)[0] == 0
    changed = {name for name, text in texts(tmp_path).items() if text != (SOURCES / name).read_bytes()}
    assert changed == {bug.file for bug in BUGS.values()}


def test_bugs_show_first_at_their_own_phase(tmp_path):
    witnesses = {
        "tab-escape": "core/escapes.mt",
        "precedence": "core/precedence_bits.mt",
        "let-is-mutable": "refused/check_assigning_let.mt",
        "defer-order": "core/defer_order.mt",
        "packed-structs": "core/sizes.mt",
    }
    plant(witnesses, tmp_path / "sources")
    candidate = build_compiler(stage1(), tmp_path / "sources", tmp_path / "candidate")
    found = {
        name: first_phase_to_differ(candidate, CORPUS / path, tmp_path) for name, path in witnesses.items()
    }
    assert found == {name: BUGS[name].phase for name in witnesses}


def test_a_miscompiled_stage_2_fails_where_stage_1_works(tmp_path):
    plant(["dropped-pointer-store"], tmp_path / "sources")
    first = build_compiler(stage1(), tmp_path / "sources", tmp_path / "stage1")
    second = build_compiler(first, tmp_path / "sources", tmp_path / "stage2")
    arguments = ("lex", "--sexpr", CORPUS / "core/hello.mt")
    assert call(first, *arguments) == call(stage1(), *arguments) != call(second, *arguments)


@pytest.mark.parametrize(
    ("name", "error"), [("precedence", "already"), ("absent", "no planted bug is called 'absent'")]
)
def test_nothing_is_written_if_one_bug_cannot_be_planted(tmp_path, name, error):
    plant(["precedence"], tmp_path)
    before = texts(tmp_path)
    with pytest.raises(PhasediffError, match=error):
        plant(["wrong-column", name], tmp_path)
    assert texts(tmp_path) == before


def test_the_bundled_sources_are_never_edited():
    with pytest.raises(PhasediffError, match="plant bugs in a copy"):
        plant([], SOURCES)


def test_the_command_lists_and_plants(tmp_path):
    assert [line.split()[0] for line in call(COMMAND, "--list")[1].splitlines()] == list(BUGS)
    assert call(COMMAND, "eof-line", tmp_path / "copy")[0] == 0
    assert BUGS["eof-line"].correct not in (tmp_path / "copy/lexer.mt").read_text()
    status, _, errors = call(COMMAND, "eof-line", tmp_path)
    assert status == 2
    assert "cannot plant bugs in" in errors
