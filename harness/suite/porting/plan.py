"""Orders the features that the candidate lacks by the programs that they unblock."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from phasediff.model import Cause, Result
from phasediff.suite.run import Run
from phasediff.text import counted

MOST_STEPS = 30


@dataclass(frozen=True)
class PortingStep:
    feature: str  # as the reference's trees spell it
    causes: tuple[Cause, ...]  # how the candidate refuses it, the commonest first
    example: str  # the smallest program that stops at it
    needed_by: int
    files: tuple[str, ...]  # those that lack nothing else that is known, once the earlier steps are done
    doubtful: int  # how many of them have kinds that the candidate was never seen to take

    @property
    def gain(self) -> str:
        if not self.files:
            return f"needed by {counted(self.needed_by, 'program')}; turns none green yet"
        doubt = f", {self.doubtful:,} of which may need more" if self.doubtful else ""
        return f"needed by {counted(self.needed_by, 'program')}; turns up to {len(self.files):,} green{doubt}"

    def to_data(self) -> dict[str, object]:
        causes = [cause.id for cause in self.causes]
        return {**vars(self), "cause": causes[0], "causes": causes, "turns_green": len(self.files)}


def porting_order(run: Run) -> list[PortingStep]:
    stops = [result for result in run.results if result.needs]
    if not stops:
        return []
    failing = {result.file: result for result in reversed(run.results) if result.causes}
    lacking = {result.file: frozenset(result.needs) for result in stops}
    steps: list[PortingStep] = []
    while lacking and len(steps) < MOST_STEPS:
        for feature in _best_bundle(lacking):
            lacking = {file: needs - {feature} for file, needs in lacking.items()}
            # A program that fails before the candidate gives up on it stays red.
            ready = {file for file, needs in lacking.items() if not needs}
            freed = [each for each in stops if each.file in ready and failing[each.file] is each]
            steps.append(_step(feature, stops, freed))
            lacking = {file: needs for file, needs in lacking.items() if needs}
    return steps


def _best_bundle(lacking: Mapping[str, frozenset[str]]) -> list[str]:
    """All that some program lacks, chosen to free the most programs for each feature ported."""
    bundles = Counter(lacking.values())
    demand = Counter(feature for needs in lacking.values() for feature in needs)

    def worth(bundle: frozenset[str]) -> tuple[float, float, list[str]]:
        freed = sum(count for needs, count in bundles.items() if needs <= bundle)
        return freed / len(bundle), sum(demand[each] for each in bundle) / len(bundle), sorted(bundle)

    best = max(bundles, key=worth)
    return sorted(best, key=lambda feature: (-bundles[frozenset([feature])], -demand[feature], feature))


def _step(feature: str, stops: list[Result], freed: list[Result]) -> PortingStep:
    needing = [result for result in stops if feature in result.needs]
    stopped = [result for result in needing if result.needs[0] == feature] or needing
    return PortingStep(
        feature,
        tuple(cause for cause, _ in Counter(result.causes[0] for result in stopped).most_common()),
        min(stopped, key=lambda result: result.size).file,
        len(needing),
        tuple(result.file for result in freed),
        sum(bool(result.untried) for result in freed),
    )
