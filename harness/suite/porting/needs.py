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
from math import inf, log
from pathlib import Path
from typing import NamedTuple

from phasediff.compare.dumps.traits import HOLDS, IS
from phasediff.compare.symptoms import first_error
from phasediff.config.settings import Config
from phasediff.model import Result, Status
from phasediff.suite.porting.survey import Survey
from phasediff.suite.run import Run
from phasediff.text import one_line

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\w\s.:'\"`\[\](),]+")
_PLACES = re.compile(r"\S*[/.]\w+[:(]\d+\S*|\d+")
_MOST_VALUES = 30  # a field with more holds names, and one with fewer operators or flags
_MOST_NAMED = 3
# How much a trait is believed: if it is a name, and if it is a child's kind.
_NAME, _CHILD = 0.15, 0.4
_IN_MESSAGE = 4


class Needs(NamedTuple):
    lacking: tuple[str, ...]  # the first is the feature at which the candidate stopped
    untried: tuple[str, ...]  # further kinds that it was never seen to take


@dataclass(eq=False)
class _Refusal:
    result: Result
    message: str
    files: list[str]  # the program, and then the modules that the phase reads
    place: tuple[str, int] | None  # the file and line complained of, if a suspect is there
    suspects: set[str]  # of the traits that no accepted program has, those at the place, or else all
    trait: str = ""

    @property
    def site(self) -> object:
        """Programs that stop at one line of a module that they share are one piece of evidence."""
        return self.place or self


def find_needs(config: Config, run: Run, stops: Mapping[str, Result], survey: Survey) -> dict[str, Needs]:
    if not any(survey.own.values()):
        return {}
    known = _known(run, survey)
    refusals = [_refusal(config, result, survey, known[result.phase]) for result in stops.values()]
    passed = _passed(refusals, survey)
    belief = _Belief(config, survey, refusals, passed)
    alike: dict[str, list[_Refusal]] = defaultdict(list)
    for refusal in refusals:
        alike[refusal.result.causes[0].title].append(refusal)
    for group in alike.values():
        _blame(group, belief)
    feature_of = _features(refusals, belief)
    features: dict[str, set[str]] = defaultdict(set)
    for refusal in refusals:
        features[refusal.trait].add(feature_of[refusal])

    having = {each: _traits(survey, each.result.file, run.phases[-1]) for each in refusals}
    unseen = {trait for held in having.values() for trait in held if _is_kind(trait)}
    unseen -= {*known[run.phases[-1]], *features, *passed}
    unseen -= _parts_of(features, unseen, survey)
    found = {}
    for refusal, held in having.items():
        lacking = sorted(feature for trait in held & features.keys() for feature in features[trait])
        found[refusal.result.file] = Needs(
            tuple(dict.fromkeys([feature_of[refusal], *lacking])), tuple(sorted(held & unseen))
        )
    return found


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
    message = _PLACES.sub("", crash or first_error(said, config.language))
    return _Refusal(result, message, files, (file, line) if here else None, here or unknown)


def _passed(refusals: Sequence[_Refusal], survey: Survey) -> Counter[str]:
    """For each trait, the files in which the candidate seems to have got past it."""
    placed = [(each.files, *each.place) for each in refusals if each.place]
    modules = {file for files, file, _ in placed if file != files[0]}
    # A refusal of the program itself, with a refused module still to come, shows which is read first.
    is_program_first = any(file == files[0] and modules & {*files[1:]} for files, file, _ in placed)
    reached: dict[str, float] = {}
    for files, file, _ in placed if modules else ():
        if is_program_first != (file == files[0]):
            reached |= dict.fromkeys(files[:1] if is_program_first else files[1:], inf)
    reached |= {file: line for _, file, line in sorted(placed, key=lambda each: each[2])}
    return Counter(
        trait
        for file, end in reached.items()
        for trait, lines in survey.own.get(file, {}).items()
        if lines[0] < end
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

    def __init__(
        self, config: Config, survey: Survey, refusals: Sequence[_Refusal], passed: Counter[str]
    ) -> None:
        self._naming = _naming_places(survey, config.language.dialect().name_fields)
        sites = {each.site: each for each in refusals}.values()
        self._having = Counter(trait for each in sites for trait in each.suspects)
        self._passed = passed

    def is_name(self, trait: str) -> bool:
        place, has_value, _ = trait.partition(IS)
        return bool(has_value) and place in self._naming

    def rank(self, trait: str, sites: Sequence[_Refusal]) -> tuple[float, ...]:
        """As the trait behind all of these refusals, which read alike."""
        count, having = len(sites), self._having[trait]
        words = _words(trait.partition(IS)[2] if self.is_name(trait) else trait.replace(IS, " "))
        named = len(words & _words(sites[0].message)) / (len(words) or 1)
        prior = _NAME if self.is_name(trait) else _CHILD if HOLDS in trait else 1.0
        prior *= 1 + _IN_MESSAGE * named
        if any(each.place for each in sites):
            stops_it = having / (having + self._passed[trait])
            # A doubt about the trait counts for less, the more refusals it explains.
            return count * stops_it**2 * prior ** (1 / count), _is_kind(trait), having, -len(trait)
        # With no line to go by, it should fit them all, and a rare trait is least likely to do so by chance.
        return -1 / count, named == 1, 2 * log(prior) - count * log(having), _is_kind(trait), -len(trait)


def _naming_places(survey: Survey, name_fields: Sequence[str]) -> set[str]:
    """The fields whose values a program's author chooses: they are many, or mostly words of one file."""
    files = Counter(trait for traits in survey.own.values() for trait in traits if IS in trait)
    is_private: dict[str, list[bool]] = defaultdict(list)
    for trait, count in files.items():
        place, _, value = trait.partition(IS)
        is_private[place].append(count == 1 and value.isidentifier())
    return {
        place
        for place, values in is_private.items()
        if len(values) > _MOST_VALUES
        or sum(values) > max(len(values) / 2, 1)
        or place.rpartition(".")[2] in name_fields
    }


@cache
def _words(text: str) -> frozenset[str]:
    """Cut short, so that `Decl` meets "declaration"."""
    return frozenset(word.lower()[:4] for word in _WORD.findall(text))


def _is_kind(trait: str) -> bool:
    return "." not in trait


def _blame(refusals: list[_Refusal], belief: _Belief) -> None:
    """Covers refusals that read alike with as few traits as will do."""
    sites: dict[str, list[_Refusal]] = defaultdict(list)
    for refusal in {each.site: each for each in refusals}.values():
        for trait in refusal.suspects:
            sites[trait].append(refusal)
    ranks = {trait: (belief.rank(trait, each), trait) for trait, each in sites.items()}
    blamed: dict[object, str] = {}
    while ranks:
        _, best = max(ranks.values())
        blamed |= {each.site: best for each in sites[best]}
        for trait in {trait for each in sites[best] for trait in each.suspects}:
            if left := [each for each in sites[trait] if each.site not in blamed]:
                sites[trait], ranks[trait] = left, (belief.rank(trait, left), trait)
            else:
                del ranks[trait]
    for refusal in refusals:
        refusal.trait = blamed.get(refusal.site, "")


def _features(refusals: Sequence[_Refusal], belief: _Belief) -> dict[_Refusal, str]:
    """A feature joins the refusals with one trait, or with one message if messages tell features apart."""
    is_telling = len({each.message for each in refusals}) > 1
    groups: dict[tuple[str, str], list[_Refusal]] = {}
    ties: dict[_Refusal, list[tuple[str, str]]] = {}
    for refusal in refusals:
        title = refusal.result.causes[0].title
        own = ties[refusal] = (
            [("trait", refusal.trait)] if refusal.trait and (refusal.place or not is_telling) else []
        )
        own += [("message", refusal.message)] if is_telling else []
        own += [("title", title)] if not refusal.trait or belief.is_name(refusal.trait) else []
        joined = list(dict.fromkeys([*(other for tie in own for other in groups.get(tie, ())), refusal]))
        groups |= {tie: joined for each in joined for tie in ties[each]}
    return {each: _name(groups[ties[each][0]], belief, is_telling) for each in refusals}


def _name(group: Sequence[_Refusal], belief: _Belief, is_telling: bool) -> str:
    """Never after a name. One can tell which programs are refused alike, but may be there by chance."""
    telling = [each for each in group if each.trait and not belief.is_name(each.trait)]
    traits = [trait for trait, _ in Counter(each.trait for each in telling).most_common()]
    named = traits[:_MOST_NAMED] + ["…"] * (len(traits) > _MOST_NAMED)
    is_guess = named and not any(each.place or _words(each.trait) <= _words(each.message) for each in telling)
    if is_guess and is_telling:
        return f"{one_line(group[0].message)} (probably {', '.join(named)})"
    return ", ".join(named) or group[0].result.causes[0].title


def _parts_of(features: Iterable[str], kinds: set[str], survey: Survey) -> set[str]:
    """The kinds that occur only where one feature does, as the arms of a match do."""
    files = {
        trait: {file for file, held in survey.own.items() if trait in held} for trait in {*features, *kinds}
    }
    return {kind for kind in kinds if any(files[kind] == files[feature] for feature in features)}
