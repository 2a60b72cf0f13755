"""What a user of Hypothesis expects of `programs()`."""

import json
import re

import pytest
from hypothesis import HealthCheck, Phase, example, find, given, reproduce_failure, settings, target
from hypothesis.database import InMemoryExampleDatabase

from phasediff import Runs, Sample
from phasediff_oracles.milktea.generator import CORE_FEATURES, GENERATOR
from phasediff_oracles.milktea.strategies import programs

EMPTY = "function main() -> int:\n    return 0\n"
DEFER = "function main() -> int:\n    defer:\n        pass\n    return 0\n"


def drawn(strategy, count, score=None):
    samples = []

    @settings(max_examples=count, suppress_health_check=[HealthCheck.too_slow])
    @given(strategy)
    def keep(sample):
        samples.append(sample)
        if score:
            target(score(sample))

    keep()
    return samples


def test_programs_are_whole_distinct_and_keep_to_their_features():
    first, *others = drawn(programs(features=CORE_FEATURES, hazards=["narrow-arithmetic"]), 12)
    assert first.source == EMPTY
    assert len({sample.source for sample in others}) == 11
    for sample in others:
        assert sample.features <= CORE_FEATURES | {"narrow-arithmetic"}
        assert all(kept is None for _, kept in json.loads(sample.recipe)[2]["passages"])


def test_the_shrinker_deletes_functions_statements_and_operands():
    features = programs(features=["functions", "while", "structs"])
    smallest = find(features, lambda sample: ">>" in sample.source, settings=settings(max_examples=50))
    assert re.fullmatch(
        r"function main\(\) -> int:\n    let v1 = \S+ >> \S+\n    return 0\n", smallest.source
    )
    assert GENERATOR.rebuild(smallest.recipe) == smallest


def test_a_failure_prints_as_source_and_comes_back_from_its_text_its_blob_and_the_database():
    def failing(*decorators):
        seen = []

        @given(programs(features=["defer"]))
        def no_defer(sample):
            seen.append(sample.source)
            assert "defer" not in sample.features

        for decorator in decorators:
            no_defer = decorator(no_defer)
        with pytest.raises(AssertionError) as caught:
            no_defer()
        return seen, "\n".join(getattr(caught.value, "__notes__", ()))

    remembering = settings(derandomize=False, database=InMemoryExampleDatabase(), print_blob=True)
    remembering = settings(remembering, suppress_health_check=[HealthCheck.too_slow])
    _, report = failing(remembering)
    assert DEFER in report
    pasted = eval(
        re.search(r"sample=(Sample\(.*\)),\n\)", report, re.DOTALL)[1], {"Sample": Sample, "Runs": Runs}
    )
    blob = eval(re.search(r"@reproduce_failure(\(.*\))", report)[1])
    only_examples = settings(phases=[Phase.explicit])
    for decorators in ([remembering], [example(pasted), only_examples], [reproduce_failure(*blob)]):
        assert failing(*decorators)[0][0] == DEFER


def test_a_target_is_climbed():
    def longest(score):
        return max(len(sample.source) for sample in drawn(programs(features=[]), 24, score))

    assert longest(lambda sample: len(sample.source)) > 2 * longest(None)


@pytest.mark.parametrize("text", [b"", b"'", b"a''''\n'", b"\\\n\\'", b"\x1b[2J\r\n\xff\0", "é\n".encode()])
def test_a_sample_prints_as_harmless_python_that_makes_it_again(text):
    sample = Sample(
        {"a.mt": text, "b/c.mt": text}, "a.mt", "test", Runs(text), frozenset("x"), safe_to_run=False
    )
    assert eval(repr(sample)) == sample
    assert repr(sample).replace("\n", "").isprintable()
