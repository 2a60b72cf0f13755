"""`phasediff generate`, as a person runs it."""

import subprocess
import sys

import pytest

from phasediff_oracles.milktea.generator.features import FEATURES
from phasediff_oracles.milktea.generator.hazards.registry import HAZARDS


def contents(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*.*")}


def test_a_seed_gives_the_same_programs_with_no_configuration(project):
    for out, seed, hash_seed in (("a", 3, "1"), ("b", 3, "2"), ("c", 4, "1")):
        args = ("generate", "--count", 3, "--seed", seed, "--out", out)
        assert project.phasediff(*args, env={"PYTHONHASHSEED": hash_seed}).status == 0
    first, again, other = (contents(project.root / out) for out in "abc")
    assert sorted(first) == [f"program_000{n}.{suffix}" for n in "123" for suffix in ("expected", "mt")]
    assert first == again
    assert not {text for name, text in first.items() if name.endswith(".mt")} & set(other.values())


def test_each_program_builds_as_it_stands_and_prints_what_is_expected(project):
    project.phasediff("generate", "--count", 3, "--seed", 1, "--features", "modules,functions,structs,while")
    programs = sorted((project.root / "generated").glob("*.mt"))
    assert len(programs) == 3
    for program in programs:
        build = [sys.executable, "-m", "phasediff_oracles.milktea.stage0", "build", program]
        subprocess.run([*build, "-o", project.root / "out"], check=True, capture_output=True)
        assert (
            subprocess.check_output([project.root / "out"]) == program.with_suffix(".expected").read_bytes()
        )


@pytest.mark.parametrize(("source", "suffix"), [("ill-formed", "error"), ("layout", "original")])
def test_other_sources_write_what_they_know(project, source, suffix):
    project.phasediff("generate", "--count", 1, "--seed", 1, "--source", source)
    assert set(contents(project.root / "generated")) == {"program_0001.mt", f"program_0001.{suffix}"}


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["--features", "core,flaots"], "did you mean 'floats'"),
        (["--source", "mutation"], "no `corpus` to mutate"),
        (["--language", "c"], "has no generator"),
        (["--count", "0"], "not in the range"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(project, args, complaint):
    finished = project.phasediff("generate", *args)
    assert (finished.status, complaint in finished.output) == (2, True), finished.output
    assert not list(project.root.iterdir())


def test_describe_says_what_every_feature_and_hazard_is(project):
    finished = project.phasediff("generate", "--language", "milktea", "--describe")
    rows = [line.split(maxsplit=1) for line in finished.output.splitlines() if line.startswith("  ")]
    assert dict(rows) == FEATURES | HAZARDS
    assert "the set core: " in finished.output
