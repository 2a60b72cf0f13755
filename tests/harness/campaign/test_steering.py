import random
from collections import Counter

from phasediff.campaign.steering import Steering, Yield

FEATURES = [f"feature {number}" for number in range(30)]


def steered(yields):
    """How often each feature is chosen, once 300 programs have been tried."""
    steering, chance = Steering({"valid": 1}), random.Random(0)
    for number in range(300):
        features = steering.next_features(FEATURES, chance)
        steering.observe("valid", features, yields(features, chance))
        if number % 10 == 9:
            steering.learn()
    return steering, Counter(name for _ in range(500) for name in steering.next_features(FEATURES, chance))


def test_features_that_only_repeat_a_cause_are_avoided_and_their_neighbours_are_not():
    guilty = set(FEATURES[:3])
    steering, chosen = steered(lambda features, _: Yield.REPEAT if features & guilty else Yield.NOTHING)
    assert set(steering.avoided()) == guilty
    assert max(chosen[name] for name in guilty) < 15
    assert min(chosen[name] for name in FEATURES[3:]) > 60

    resumed = Steering({"valid": 1})
    resumed.restore(steering.to_data())
    assert set(resumed.avoided()) == guilty


def test_a_feature_that_brings_new_kinds_is_favoured():
    _, chosen = steered(
        lambda features, chance: (
            Yield.NEWS if FEATURES[0] in features and chance.random() < 0.5 else Yield.NOTHING
        )
    )
    assert chosen.most_common(1)[0][0] == FEATURES[0]


def test_sources_share_the_time_and_not_the_number_of_programs():
    steering, spent = Steering({"slow": 3, "quick": 1}), Counter()
    for _ in range(2000):
        source = steering.next_source()
        seconds = 1.0 if source == "slow" else 0.1
        steering.charge(source, seconds)
        spent[source] += seconds
    assert round(spent["slow"] / spent["quick"], 1) == 3
