"""The bisection, on hybrids whose behaviour is a function of which declarations came from stage 2."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phasediff.bootstrap.failure import Stage2Fault
from phasediff.bootstrap.search import CannotMix, HybridSearch

KEYS = [("function", str(number), 0) for number in range(40)]


def culprits(symptom):
    from_bad = set()

    def link(from_good):
        from_bad.clear()
        from_bad.update(int(key[1]) for key in KEYS if key not in from_good)

    good, bad = dict.fromkeys(KEYS, b"good"), dict.fromkeys(KEYS, b"bad")
    search = HybridSearch(good, bad, link, Stage2Fault("crash", lambda: symptom(from_bad)), lambda line: None)
    return {int(key[1]) for key in search.culprits()}


@given(st.sets(st.integers(0, 39), min_size=1, max_size=4))
def test_exactly_the_functions_that_the_fault_needs_are_named(needed):
    assert culprits(lambda bad: "crash" if needed <= bad else "") == needed


def test_a_function_with_another_symptom_is_not_blamed():
    assert culprits(lambda bad: "crash" if 30 in bad else "hang" if 2 in bad else "") == {30}


def test_a_fault_that_shows_in_half_the_runs_is_still_found():
    found = []
    for seed in range(200):
        chance = random.Random(seed)
        try:
            found.append(
                culprits(lambda bad, chance=chance: "crash" if 17 in bad and chance.random() < 0.5 else "")
            )
        except CannotMix:
            continue
    assert all(17 in named for named in found)
    assert found.count({17}) > 170


@pytest.mark.parametrize(
    "symptom", [lambda bad: "", lambda bad: "crash", lambda bad: "crash" * (len(bad) > 20)]
)
def test_no_function_is_named_without_evidence(symptom):
    with pytest.raises(CannotMix):
        culprits(symptom)
