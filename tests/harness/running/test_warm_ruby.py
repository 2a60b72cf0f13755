"""The warm server on a whole compiler in Ruby: several files, refusals and imports."""

from contextlib import closing

import pytest
from calls import Caller, observable
from ruby_compiler import REFUSED, needs_ruby, set_up

from phasediff.config.corpus import program_at
from phasediff.model import Status

pytestmark = needs_ruby


@pytest.fixture
def caller(project):
    with closing(Caller(set_up(project).config(), project.root / "cases/fits.tally")) as caller:
        yield caller


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_dumps_and_refusals_are_those_of_a_cold_call(project, caller):
    for phase in ("lex", "parse", "check"):
        warm = caller.run(phase)
        assert (warm.status, observable(warm)) == (Status.OK, observable(caller.run(phase, cold=True)))
    assert warm.stdout == b"(check (side int) (area int) (fits bool))\n"
    for name, (_, phase, message) in REFUSED.items():
        caller.program = program_at(caller.config, project.root / f"cases/{name}.tally")
        warm = caller.run(phase)
        assert (warm.status, observable(warm)) == (Status.REJECTED, observable(caller.run(phase, cold=True)))
        assert warm.stderr.decode().endswith(f"{name}.tally:{message}\n")


def test_it_is_loaded_once_and_again_after_an_edit(project, caller):
    checker, loads = project.root / "reference/lib/tally/checker.rb", project.root / "loads"
    edit(checker, "module Tally", f"File.write('{loads}', 'x', mode: 'a')\nmodule Tally")
    assert b"(fits bool)" in caller.run("check").stdout
    edit(project.root / "cases/shapes.tally", "let area", "let edge = 1\nlet area")
    assert b"(edge int)" in caller.run("check").stdout
    assert loads.read_text() == "x"

    edit(checker, ":bool", ":flag")
    assert b"(fits flag)" in caller.run("check").stdout
    assert loads.read_text() == "xx"


def test_a_slip_in_a_warm_candidate_is_found(project):
    edit(set_up(project).root / "candidate/lib/tally/parser.rb", "less plus times", "less times plus")
    run = project.check()
    failed = {name for name, verdict in run.verdicts().items() if verdict not in ("agree", "both-reject")}
    assert (run.status, failed) == (1, {"cases/fits.tally::parse"}), run.output
