"""The life of a ledger, through the real commands."""

import pytest
from projects import PHASES

PROGRAMS = {"a.src": "(Sum :operator plus :left (Name :text x))", "b c.src": "(Sum :operator plus)"}
WRONG_OPERATOR = 'sed s/plus/minus/ "$2"'
TWO_PHASES = '[phases.lex]\nargs = "lex {file}"\nformat = "sexpr"\n' + PHASES


@pytest.fixture
def port(project):
    return project.set_up(PROGRAMS, candidate=WRONG_OPERATOR, phases=TWO_PHASES)


def accept(port, *args):
    return port.phasediff("accept", "-n", "1", *args)


def entries(port):
    lines = (port.root / "phasediff.ledger").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def test_accept_turns_the_gate_green_and_a_new_bug_or_a_fix_turns_it_red(port):
    assert accept(port, "--reason", "not ported").status == 0
    assert len(entries(port)) == 4
    assert [line.split()[0] for line in entries(port)] == ["lex", "lex", "parse", "parse"]
    green = port.check()
    assert (green.status, set(green.verdicts().values())) == (0, {"known"})
    assert "not ported" in green.output
    assert "4 xfailed" in port.pytest().output

    port.script("candidate", 'sed "s/plus/minus/; s/text x/text y/" "$2"')
    red = port.check("--phase", "parse")
    assert (red.status, list(red.verdicts().values())) == (1, ["diverge", "known"])
    assert "Name.text" in red.report["causes"][0]["title"]
    assert red.report["results"][0]["cause"] == red.report["causes"][0]["id"]

    port.script("candidate", 'cat "$2"')
    fixed = port.check()
    assert (fixed.status, set(fixed.verdicts().values())) == (1, {"fixed"})
    assert "4 removed" in accept(port).output
    assert (entries(port), port.check().status) == ([], 0)


def test_accept_leaves_the_phases_and_programs_that_it_did_not_run(port):
    accept(port, "--reference-at-fault")
    before = entries(port)
    assert all(line.endswith(" reference-at-fault") for line in before)
    port.script("candidate", 'cat "$2"')
    (port.root / "cases/b c.src").unlink()
    accept(port, "cases/a.src", "--phase", "lex")
    assert entries(port) == [line for line in before if line.startswith("parse") or "b c.src" in line]
    assert "cases/b c.src, which no longer exists" in port.check().output
    accept(port, "--phase", "lex")
    assert entries(port) == [line for line in before if line.startswith("parse")]


def test_a_flaky_result_is_not_accepted(project):
    project.set_up({"a.src": "(a)"}, candidate='echo "(pid $$)"')
    finished = accept(project)
    assert finished.status == 1
    assert "not accepted: cases/a.src::parse: flaky" in finished.output
    assert not (project.root / "phasediff.ledger").exists()


def test_a_ledger_that_cannot_be_read_is_not_overwritten(port):
    ledger = port.write("phasediff.ledger", "<<<<<<< HEAD\n# my notes\n")
    finished = accept(port)
    assert (finished.status, ledger.read_text()) == (2, "<<<<<<< HEAD\n# my notes\n")
    assert "phasediff.ledger:1: a merge conflict" in finished.output
