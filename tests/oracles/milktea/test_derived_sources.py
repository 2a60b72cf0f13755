"""Ill-formed programs are refused in their phase, and new layouts keep their tree."""

import pytest
from shell_compilers import STAGE0

from phasediff.config.sample import Sample
from phasediff.trial.bench import Bench
from phasediff_oracles.milktea.illformed import with_mistake
from phasediff_oracles.milktea.illformed_catalogue import MISTAKES
from phasediff_oracles.milktea.layout import relaid
from phasediff_oracles.milktea.stage0.vocabulary import CONTINUING

PROGRAM = b"""\
function add(a: int, b: int) -> int:
    return a + b - (a * b) / 3 % 5 | 1 & 2 ^ (a << 1) + (b >> 1)

function main() -> int:
    var cells: array[long, 2]
    let text = "a + b # (c"
    for index in 0..2:
        if index == 0 and index != 1 or index < 1 or index <= 1 or index > 1 or index >= 1:
            cells[index] = long<-add(-index, 2)
        else:
            return 1
    return 0
"""
VALID = Sample({"p.mt": PROGRAM}, "p.mt", "test")


@pytest.fixture(params=["stage0", "mtc", "mtc_head"])
def bench(request, project):
    command = STAGE0 if request.param == "stage0" else request.getfixturevalue(request.param)
    with Bench(project.config(language="milktea", reference=command)) as bench:
        yield bench


def test_every_mistake_is_refused_in_its_phase(bench):
    assert "check" in bench.attempt(VALID, phases=bench.config.select(("check",))).dumps
    samples = [with_mistake(VALID, mistake, seed) for seed, mistake in enumerate(MISTAKES)]
    assert [sample.expected for sample in samples if bench.attempt(sample).failures] == []


def test_every_rewrite_keeps_the_tree(bench):
    samples = {
        sample.expected.rewrite: sample
        for sample in (relaid(VALID, seed, frozenset()) for seed in range(300))
    }
    assert {f"continuation after `{operator}`" for operator in CONTINUING - {"is"}} < set(samples)
    assert {"CRLF line endings", "comments", "trailing commas", "line breaks in brackets"} < set(samples)
    for rewrite, sample in samples.items():
        trial = bench.attempt(sample)
        assert sample.files != VALID.files
        assert (trial.failures, list(trial.dumps)) == ((), ["parse"]), rewrite


def test_nothing_is_put_beside_a_continued_string():
    valid = Sample({"p.mt": b'const A: str = "a"\n    "b"\nconst B: int = 1\n'}, "p.mt", "test")
    samples = [relaid(valid, seed, frozenset()) for seed in range(100)]
    assert "comments" in {sample.expected.rewrite for sample in samples}
    assert all('"a"\n    "b"\n' in sample.source.replace("\r", "") for sample in samples)


def test_a_mistake_never_goes_where_it_might_not_be_checked():
    text = (
        b"function generic[T](a: T) -> int:\n    return 1\n"
        b"function main() -> int:\n    inline if true:\n        return 1\n    else:\n        return 2\n"
    )
    for seed in range(20):
        broken = with_mistake(Sample({"p.mt": text}, "p.mt", "test"), MISTAKES[-1], seed).source
        assert "function main() -> int:\n    if true:" in broken
