"""A cut that gives a C program undefined behaviour is never kept."""

import shutil
from dataclasses import replace

import pytest

from phasediff.config.sample import Sample
from phasediff.reduce.holding import Held, find_witness
from phasediff.trial.bench import Bench

SETTINGS = """
language = "c"
reference.command = "gcc -fsigned-char"
candidate.command = "gcc -funsigned-char"
phases = { preprocess.enabled = false, compile.enabled = false }
"""
PROGRAM = 'int printf(const char *, ...);\nint main(void) { char c = 200; %s; printf("%%d", c); return 0; }\n'


def sample(statement):
    return Sample({"a.c": (PROGRAM % statement).encode()}, "a.c", "test", None)


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_only_the_cut_with_a_meaning_is_kept(project):
    project.write("phasediff.toml", SETTINGS)
    cuts = {
        "": True,
        "int unset; c += unset & 0; if (unset == 12345) c = 201": False,
        "volatile int most = 2147483647; most += 1": False,
    }
    with Bench(project.config()) as bench:
        original = sample("c += 0")
        failure = bench.attempt(original).gravest
        guard = find_witness(bench, original, failure)
        if not guard.witness:
            pytest.skip(guard.note)
        held = Held.of(failure).under(guard)
        assert {cut: bool(held.test(bench, sample(cut))) for cut in cuts} == cuts
        assert all(replace(held, witness=None).test(bench, sample(cut)) for cut in cuts if cut)
