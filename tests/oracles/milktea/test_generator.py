import os
import re
import shlex
import subprocess
import sys
from itertools import islice

import pytest
from pair import output_of, stage1

from phasediff.errors import PhasediffError
from phasediff_oracles.milktea.generator import CORE_FEATURES, GENERATOR, MTC_0_3_FEATURES
from phasediff_oracles.milktea.generator.features import FEATURES, prerequisites
from phasediff_oracles.milktea.generator.hazards.registry import HAZARDS

EVERYTHING = GENERATOR.features | GENERATOR.hazards


def reduced(sample, still_fails):
    while smaller := next(filter(still_fails, sample.smaller()), None):
        sample = smaller
    return sample


def first_with(feature, enabled, start=0):
    samples = (GENERATOR.sample(seed, enabled) for seed in range(start, start + 200))
    return next(sample for sample in samples if feature in sample.features)


@pytest.fixture(scope="module")
def samples():
    return [GENERATOR.sample(seed, GENERATOR.features) for seed in range(100)]


def test_programs_are_varied_and_print_something(samples):
    assert sum(40 <= sample.source.count("\n") <= 200 for sample in samples) > 60
    assert sum(bool(sample.expected.stdout) for sample in samples) > 90
    used = frozenset().union(*(sample.features for sample in samples))
    assert used <= GENERATOR.features
    assert len(used) > 0.9 * len(GENERATOR.features)


@pytest.mark.parametrize(
    ("feature", "pattern"),
    [
        ("defer", r"\bdefer:"),
        ("closures", r"\bproc\("),
        ("structs", r"\bstruct \w+.*:\n"),
        ("floats", r"\b(float|double)\b"),
        ("format-strings", r'[( ]f"[^\n]*#\{'),
        ("modules", r"(?m)^import (?!std\.)"),
    ],
)
def test_a_feature_that_is_off_does_not_appear(feature, pattern, samples):
    assert any(re.search(pattern, sample.source) for sample in samples)
    others = GENERATOR.features - {feature, "keyword-names", "foreign-functions"}
    for seed in range(6):
        sample = GENERATOR.sample(seed, others)
        assert sample.features <= others
        assert not re.search(pattern, sample.source)


def test_offset_of_is_never_given_a_keyword():
    enabled = frozenset({"structs", "sized-integers", "size-of", "layout", "keyword-names"})
    sources = "".join(GENERATOR.sample(seed, enabled).source for seed in range(20))
    fields = re.findall(r"offset_of\(\w+, (\w+)\)", sources)
    assert fields
    assert all(re.fullmatch(r"x\d+", field) for field in fields)


def test_a_seed_gives_the_same_program_in_every_process():
    script = (
        "from phasediff_oracles.milktea.generator import GENERATOR as G\n"
        "for seed in range(6): print(G.sample(seed, G.features | G.hazards).files)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        check=True,
    )
    expected = "".join(f"{GENERATOR.sample(seed, EVERYTHING).files}\n" for seed in range(6))
    assert printed.stdout.decode() == expected


def test_an_unknown_feature_is_named():
    with pytest.raises(PhasediffError, match="no feature or hazard 'structz'"):
        GENERATOR.sample(0, frozenset({"structz"}))


def test_features_and_hazards_are_distinct_and_described():
    assert GENERATOR.features > CORE_FEATURES | MTC_0_3_FEATURES
    assert not GENERATOR.features & GENERATOR.hazards
    assert all((FEATURES | HAZARDS).values())


def test_every_prerequisite_is_a_feature_of_the_same_sets():
    assert prerequisites("dyn") == {
        "interfaces",
        "methods",
        "generic-functions",
        "refs",
        "functions",
        "structs",
    }
    for features in (MTC_0_3_FEATURES, GENERATOR.features):
        assert all(prerequisites(name) <= features for name in features)


@pytest.mark.parametrize(
    ("features", "pattern"),
    [
        ("recursive-variants nullables", r"variant (\w+):\n(    .*\n)*    .*: \1\?"),
        ("recursive-variants arrays", r"variant (\w+):\n(    .*\n)*    .*: array\[\1, "),
        ("linked-structs", r"struct (\w+):\n(    .*\n)*    .*: ptr\[\1\]\?"),
        ("simd module-variables fixed-since-0.3", r"\nvar \w+: simd\[.* = simd\["),
        ("refs spans", r"\((\w+): ref\[array.*\n.* = \1\.as_span\(\)"),
        ("option spans", r"span\[Option\["),
        ("named-lengths", r"array\[\w+, [A-Z]"),
    ],
)
def test_types_hold_one_another_and_themselves(features, pattern):
    enabled = frozenset(features.split()).union(*map(prerequisites, features.split()))
    assert any(re.search(pattern, GENERATOR.sample(seed, enabled).source) for seed in range(200))


@pytest.mark.parametrize("seed", range(8))
def test_the_evaluator_agrees_with_the_self_hosted_compiler(seed, tmp_path):
    sample = GENERATOR.sample(seed, CORE_FEATURES)
    assert output_of(stage1(), sample, tmp_path) == sample.expected.stdout


@pytest.mark.parametrize("seed", range(6))
def test_the_evaluator_agrees_with_mtc(seed, mtc_head, tmp_path):
    sample = GENERATOR.sample(seed, GENERATOR.features)
    assert output_of(shlex.split(mtc_head), sample, tmp_path) == sample.expected.stdout


def test_smaller_programs_have_their_own_right_output(tmp_path):
    sample = first_with("structs", CORE_FEATURES)
    candidates = [each for each in islice(sample.smaller(), 60) if each.expected != sample.expected]
    assert len(candidates) > 10
    for candidate in candidates[::12]:
        assert candidate.source.count("\n") <= sample.source.count("\n")
        assert output_of(stage1(), candidate, tmp_path) == candidate.expected.stdout


def test_different_programs_with_one_fault_reduce_to_the_same_text():
    def has_defer(sample):
        return "defer" in sample.features

    texts = {reduced(first_with("defer", CORE_FEATURES, start), has_defer).source for start in (0, 20, 40)}
    assert texts == {"function main() -> int:\n    defer:\n        pass\n    return 0\n"}


def test_reduction_keeps_a_hazard_that_matters_and_adds_none():
    enabled = frozenset({"sized-integers", "consts", "const-division", "narrow-arithmetic"})
    sample = first_with("const-division", enabled)
    small = reduced(sample, lambda each: "const-division" in each.features)
    assert small.features == {"consts", "const-division"}
    assert small.source.count("\n") <= 5


def test_a_recipe_rebuilds_a_reduced_sample():
    sample = GENERATOR.sample(3, EVERYTHING)
    for _ in range(4):
        sample = next(islice(sample.smaller(), 5, None), sample)
    rebuilt = GENERATOR.rebuild(sample.recipe)
    assert rebuilt == sample
    assert next(rebuilt.smaller(), None) == next(sample.smaller(), None)


@pytest.mark.parametrize("recipe", ["", "{}", "7", "[99,[],0,[]]", '[1,["gone"],0,[]]', "[1,[],0,[[99,0]]]"])
def test_a_foreign_recipe_rebuilds_nothing(recipe):
    assert GENERATOR.rebuild(recipe) is None
