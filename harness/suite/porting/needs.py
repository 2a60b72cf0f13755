"""Finds the trait behind each refusal, and so all that each refused program lacks.

The candidate has every trait of a program that it accepts. Of the others, the one behind a refusal is shared
by the programs refused alike, lies on the line complained of, and is often named in the message.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from phasediff.compare.dumps.traits import HOLDS, IS
from phasediff.compare.symptoms import first_error
from phasediff.config.settings import Config
from phasediff.model import Result, Status
from phasediff.suite.porting.survey import Survey
from phasediff.suite.run import Run

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\w\s.:'\"`\[\](),]+")
_PLACES = re.compile(r"\S*[/.]\w+[:(]\d+\S*|\d+")
_MOST_VALUES = 30  # a field with more holds names, and one with fewer operators or flags
_MOST_NAMED = 3
# How much a trait is believed: on another line than the refusal's; if it is a name; if it is a child's kind.
_ELSEWHERE, _NAME, _CHILD = 0.05, 0.15, 0.4
_IN_MESSAGE = 4


class Needs(NamedTuple):
    lacking: tuple[str, ...]  # the first is the feature at which the candidate stopped
    untried: tuple[str, ...]  # further kinds that it was never seen to take


@dataclass(eq=False)
class _Refusal:
    result: Result
    message: str
    suspects: dict[str, float]  # the traits that no accepted program has, each with its weight
    passed: set[str]  # those on earlier lines, which the candidate seems to have got past
    trait: str = ""


def find_needs(config: Config, run: Run, stops: Mapping[str, Result], survey: Survey) -> dict[str, Needs]:
    if not any(survey.own.values()):
        return {}
    known = _known(run, survey)
    refusals = [_refusal(config, result, survey, known[result.phase]) for result in stops.values()]
    belief = _Belief(config, survey, refusals)
    alike: dict[str, list[_Refusal]] = defaultdict(list)
    for refusal in refusals:
        alike[refusal.result.causes[0].title].append(refusal)
    for group in alike.values():
        _blame(group, belief)
    feature_of = _features(refusals, belief)
    traits = {each.trait: feature_of[each] for each in refusals if each.trait}

    having = {each: _traits(survey, each.result.file, run.phases[-1]) for each in refusals}
    unseen = {trait for held in having.values() for trait in held if _is_kind(trait)}
    unseen -= {*known[run.phases[-1]], *traits, *(trait for each in refusals for trait in each.passed)}
    unseen -= _parts_of(traits, unseen, survey)
    return {
        each.result.file: Needs(
            tuple(
                dict.fromkeys([feature_of[each], *sorted(traits[trait] for trait in held & traits.keys())])
            ),
            tuple(sorted(held & unseen)),
        )
        for each, held in having.items()
    }


def _files(survey: Survey, program: str, phase: str) -> list[str]:
    return [program, *(survey.imports.get(program, ()) if phase in survey.importing else ())]


def _traits(survey: Survey, program: str, phase: str) -> set[str]:
    return set().union(*(survey.own.get(file, ()) for file in _files(survey, program, phase)))


def _known(run: Run, survey: Survey) -> dict[str, set[str]]:
    """By phase, the traits of all that the candidate accepts."""
    files: dict[str, set[str]] = {phase: set() for phase in run.phases}
    for result in run.results:
        if result.candidate_status is result.reference_status is Status.OK:
            files[result.phase].update(_files(survey, result.file, result.phase))
    return {phase: set().union(*(survey.own.get(file, ()) for file in files[phase])) for phase in files}


def _refusal(config: Config, result: Result, survey: Survey, known: set[str]) -> _Refusal:
    said = "\n".join(text for _, text in result.evidence)
    files = _files(survey, result.file, result.phase)
    file, line = _place(said, files, result.candidate_status is Status.REJECTED)
    lines = survey.own.get(file, {})
    unknown = _traits(survey, result.file, result.phase) - known
    here = {trait for trait in unknown if line in lines.get(trait, ())}
    crash = result.causes[0].title if result.candidate_status is Status.CRASHED else ""
    return _Refusal(
        result,
        _PLACES.sub("", crash or first_error(said, config.language)),
        {trait: _ELSEWHERE if here and trait not in here else 1.0 for trait in unknown},
        {trait for trait in unknown if here and trait in lines and lines[trait][0] < line},
    )


def _place(said: str, files: Sequence[str], may_omit_file: bool) -> tuple[str, int]:
    """The file and line first complained of, or -1 for the line."""
    by_name = {Path(file).name: file for file in reversed(files)}
    for found in re.finditer(r"([^\s/:('\"]+)['\"]?(?:[:(]|,? line )(\d{1,9})", said):
        if found[1] in by_name:
            return by_name[found[1]], int(found[2])
    bare = re.search(r"(?:\bline |^(?=\d+:))(\d{1,9})", said, re.MULTILINE) if may_omit_file else None
    return files[0], int(bare[1]) if bare else -1


class _Belief:
    """How likely a trait is to be a feature that the candidate lacks, whichever refusal it may explain."""

    def __init__(self, config: Config, survey: Survey, refusals: Sequence[_Refusal]) -> None:
        traits = set().union(*survey.own.values())
        self._values = Counter(trait.partition(IS)[0] for trait in traits if IS in trait)
        self._name_fields = config.language.dialect().name_fields
        self._having = Counter(trait for each in refusals for trait in each.suspects)
        self._passed = Counter(trait for each in refusals for trait in each.passed)

    def is_name(self, trait: str) -> bool:
        place, has_value, _ = trait.partition(IS)
        is_open = self._values[place] > _MOST_VALUES or place.rpartition(".")[2] in self._name_fields
        return bool(has_value) and is_open

    def __call__(self, trait: str, message: str) -> float:
        words = _words(trait.partition(IS)[2] if self.is_name(trait) else trait.replace(IS, " "))
        named = len(words & _words(message)) / (len(words) or 1)
        weight = _NAME if self.is_name(trait) else _CHILD if HOLDS in trait else 1.0
        stops_it = 1 - self._passed[trait] / (self._having[trait] + 1)
        return weight * stops_it**2 * (1 + _IN_MESSAGE * named)

    def generality(self, trait: str) -> tuple[bool, int, int]:
        return _is_kind(trait), self._having[trait], -len(trait)


@cache
def _words(text: str) -> frozenset[str]:
    """Cut short, so that `Decl` meets "declaration"."""
    return frozenset(word.lower()[:4] for word in _WORD.findall(text))


def _is_kind(trait: str) -> bool:
    return "." not in trait


def _blame(refusals: list[_Refusal], belief: _Belief) -> None:
    """Covers refusals that read alike with as few traits as will do."""
    weights = {
        each: {trait: weight * belief(trait, each.message) for trait, weight in each.suspects.items()}
        for each in refusals
    }
    scores: Counter[str] = Counter()
    for own in weights.values():
        scores.update(own)
    while weights := {each: own for each, own in weights.items() if own and not each.trait}:
        best = max(scores, key=lambda trait: (round(scores[trait], 6), belief.generality(trait), trait))
        del scores[best]
        for each, own in weights.items():
            if each.suspects.get(best, 0) > _ELSEWHERE:
                each.trait = best
                scores.subtract({trait: weight for trait, weight in own.items() if trait in scores})


def _features(refusals: Sequence[_Refusal], belief: _Belief) -> dict[_Refusal, str]:
    """A feature joins the refusals with one trait, or with one message if messages tell features apart."""
    is_telling = len({each.message for each in refusals}) > 1
    groups: dict[tuple[str, str], list[_Refusal]] = {}
    ties: dict[_Refusal, list[tuple[str, str]]] = {}
    for refusal in refusals:
        title = refusal.result.causes[0].title
        own = ties[refusal] = [("trait", refusal.trait)] if refusal.trait else []
        own += [("message", refusal.message)] if is_telling else []
        own += [("title", title)] if not refusal.trait or belief.is_name(refusal.trait) else []
        joined = list(dict.fromkeys([*(other for tie in own for other in groups.get(tie, ())), refusal]))
        groups |= {tie: joined for each in joined for tie in ties[each]}
    return {each: _name(groups[ties[each][0]]) for each in refusals}


def _name(group: Sequence[_Refusal]) -> str:
    traits = [trait for trait, _ in Counter(each.trait for each in group if each.trait).most_common()]
    named = traits[:_MOST_NAMED] + ["…"] * (len(traits) > _MOST_NAMED)
    return ", ".join(named) or group[0].result.causes[0].title


def _parts_of(features: Iterable[str], kinds: set[str], survey: Survey) -> set[str]:
    """The kinds that occur only where one feature does, as the arms of a match do."""
    files = {
        trait: {file for file, held in survey.own.items() if trait in held} for trait in {*features, *kinds}
    }
    return {kind for kind in kinds if any(files[kind] == files[feature] for feature in features)}
