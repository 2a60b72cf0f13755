"""Chooses the source and the features of the next program, from what earlier ones yielded."""

from __future__ import annotations

import math
import random
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

MEMORY = 1500  # programs; a feature that was switched off is tried again once its record is forgotten
USUAL_RISK = 0.01
AVERSION = 8  # a feature that spoils 1 program in 4 is chosen 7 times less often
LEAST_CHANCE = 0.004
MOST_COMPANIES = 8
DENSITIES = (0.15, 0.3, 0.5, 0.7)


class Yield(StrEnum):
    NEWS = "news"  # a new cause, branch, node kind or pair of kinds
    NOTHING = "nothing"
    REPEAT = "repeat"  # a failure that was seen before, and that may have hidden others


class Observation(NamedTuple):
    source: str
    features: frozenset[str]
    yielded: Yield


class Steering:
    def __init__(self, shares: Mapping[str, float], restraint: Mapping[str, float] | None = None) -> None:
        """`shares` is the part of the time that each source gets while all are equally fruitful.

        `restraint` scales the chance of some features from the start.
        """
        self._restraint = restraint or {}
        self._shares = shares
        self._spent = dict.fromkeys(shares, 0.0)
        self._recent: deque[Observation] = deque(maxlen=MEMORY)
        self._risk: dict[str, float] = {}
        self._uses: Counter[str] = Counter()
        self._companies: dict[str, list[frozenset[str]]] = {}
        self._feature_promise: dict[str, float] = {}
        self._source_promise: dict[str, float] = {}

    def observe(self, source: str, features: frozenset[str], yielded: Yield) -> None:
        self._recent.append(Observation(source, features, yielded))

    def charge(self, source: str, seconds: float) -> None:
        self._spent[source] += seconds / (self._shares[source] * self._source_promise.get(source, 1) ** 0.25)

    def next_source(self, idle: Collection[str] = ()) -> str:
        """One that is `idle` has nothing to offer now, and saves up no time for later."""
        source = min((name for name in self._spent if name not in idle), key=self._spent.__getitem__)
        for name in self._spent.keys() & idle:
            self._spent[name] = max(self._spent[name], self._spent[source])
        return source

    def next_features(self, allowed: Collection[str], chance: random.Random) -> frozenset[str]:
        """Half of the programs aim at a rare feature, with little but the company that it had before.

        That company holds whatever it depends on, and leaves out what would crowd it.
        """
        names, density = sorted(allowed), chance.choice(DENSITIES)
        chances: dict[str, float] = {}
        if names and chance.random() < 0.5:
            rarities = [
                self._appeal(name) * self._restraint.get(name, 1) / (self._uses[name] + 2) for name in names
            ]
            (target,) = chance.choices(names, rarities)
            company = chance.choice(self._companies.get(target) or [frozenset()])
            density = 0.05 if company else 0.8
            chances = {**dict.fromkeys(company, 0.95), target: math.inf}

        def chance_of(name: str) -> float:
            usual = density * self._restraint.get(name, 1)
            return max(LEAST_CHANCE, chances.get(name, usual) * self._appeal(name))

        return frozenset(name for name in names if chance.random() < chance_of(name))

    def _appeal(self, feature: str) -> float:
        return self._feature_promise.get(feature, 1) * math.exp(-AVERSION * self._risk.get(feature, 0))

    def avoided(self) -> list[str]:
        return sorted(feature for feature, risk in self._risk.items() if risk > 0.25)

    def learn(self) -> None:
        self._uses = Counter(feature for seen in self._recent for feature in seen.features)
        self._companies = {}
        for seen in sorted(self._recent, key=lambda seen: len(seen.features)):
            for feature in seen.features if seen.yielded is not Yield.REPEAT else ():
                companies = self._companies.setdefault(feature, [])
                if len(companies) < MOST_COMPANIES:
                    companies.append(seen.features)
        self._feature_promise = _promise([(seen.features, seen.yielded) for seen in self._recent])
        self._source_promise = _promise([({seen.source}, seen.yielded) for seen in self._recent])
        for _ in range(3):
            self._risk = self._share_out_blame()

    def _share_out_blame(self) -> dict[str, float]:
        """One EM step of a noisy-OR model, in which each feature spoils a program with a risk of its own.

        So a harmless feature is not avoided for having stood next to a guilty one.
        """
        uses = self._uses
        blame = dict.fromkeys(uses, 0.0)
        for seen in self._recent:
            if seen.yielded is Yield.REPEAT:
                risks = {feature: self._risk.get(feature, USUAL_RISK) for feature in seen.features}
                spoiled = 1 - (1 - USUAL_RISK) * math.prod(1 - risk for risk in risks.values())
                for feature, risk in risks.items():
                    blame[feature] += risk / spoiled
        return {feature: (blame[feature] + 2 * USUAL_RISK) / (count + 2) for feature, count in uses.items()}

    def to_data(self) -> list[Any]:
        return [[seen.source, sorted(seen.features), seen.yielded] for seen in self._recent]

    def restore(self, data: list[Any]) -> None:
        for source, features, yielded in data:
            self.observe(source, frozenset(features), Yield(yielded))
        for _ in range(5):
            self.learn()


def _promise(programs: list[tuple[Iterable[str], Yield]]) -> dict[str, float]:
    """How much more often than usual each name came with news, between a half and three times."""
    uses = Counter(name for names, _ in programs for name in names)
    news = Counter(name for names, yielded in programs if yielded is Yield.NEWS for name in names)
    usual = (sum(yielded is Yield.NEWS for _, yielded in programs) + 1) / (len(programs) + 1)
    return {
        name: max(0.5, min(3.0, (news[name] + 2) / (count * usual + 1.5))) for name, count in uses.items()
    }
