"""Hypothesis's database, examples, seeds and reports, as `--fuzz` uses them."""

import re
import shutil
from contextlib import closing

import pytest
from hypothesis import reproduce_failure, settings
from hypothesis.database import InMemoryExampleDatabase

from phasediff.fuzz.batches import Batches

DEFER = "function main() -> int:\n    defer:\n        pass\n    return 0\n"
COMPILER = '{ cat "$2"; echo @; } >> "${0%/*}/calls"; grep -q defer: "$2" && kill -SEGV $$; echo ok'
SETTINGS = """language = "milktea"
reference = { command = "./compiler", features = ["defer"] }
phases.lex = { args = "lex {file}", format = "text" }
"""
STEERING = """from hypothesis import assume, event, example, target
from phasediff import Sample

def pytest_phasediff_fuzz(test):
    @example(Sample({"a.mt": b"mine"}, "a.mt", "example"))
    def steered(sample):
        assume("defer" not in sample.source)
        event("one of ours")
        target(len(sample.source), label="length")
        test(sample)
    return steered
"""


@pytest.fixture
def compiled(project):
    """Gives the programs that the compiler has had since the last call."""
    project.script("compiler", COMPILER)
    project.write("phasediff.toml", SETTINGS)

    def take():
        programs = (project.root / "calls").read_text().split("@\n")[:-1]
        project.write("calls", "")
        return programs

    return take


@pytest.fixture
def remembering():
    before = settings.get_current_profile_name()
    settings.register_profile("kept", derandomize=False, database=InMemoryExampleDatabase(), print_blob=True)
    settings.load_profile("kept")
    yield
    settings.load_profile(before)


def test_a_failure_is_shrunk_then_reduced_and_comes_back_from_database_and_blob(
    project, compiled, remembering
):
    config = project.config()

    def run(count, replay=False, **options):
        if not replay:
            shutil.rmtree(config.state / "fuzz", ignore_errors=True)
        with closing(Batches(config, config.phases[:1], None, ["valid"], False)) as batches:
            for name in batches.begin():
                batches.replay(name)
            return batches.run("1", count, recall=True, **options)[1], compiled()

    complaint, programs = run(20, use_database=True)
    assert DEFER in programs and "SIGSEGV\n\ndefer:\n" in complaint
    assert "another item shows it" in run(1, replay=True, use_database=True)[0]
    assert run(1, use_database=True)[1][0] == DEFER

    blob = eval(re.search(r"@reproduce_failure(\(.*\))", complaint)[1])
    assert run(1, decorate=reproduce_failure(*blob))[1][0] == DEFER


def test_hypothesis_options_and_a_hook_steer_the_run(project, compiled):
    project.write("conftest.py", STEERING)
    fuzz = ("--fuzz", 3, "--fuzz-source", "valid", "--phase", "lex")
    output = project.pytest(*fuzz, "--hypothesis-seed", 7, "--hypothesis-show-statistics").output
    programs = compiled()
    assert programs[0] == "mine" and len(set(programs)) == 4
    for part in ("--fuzz-seed 7", "fuzz::batch[0]:", "one of ours", "origin: generator", "label='length'"):
        assert part in output
