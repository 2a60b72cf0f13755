"""Groups the causes that one bug explains. Each may follow only one that comes before it, so none is lost."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import comb, log

from phasediff.model import Cause
from phasediff.suite.run import Run
from phasediff.suite.sightings import Sighting, causes_of, is_position, subject

_COINCIDENCE = 0.05  # causes that share programs with a smaller chance than this are related
_MOST_EXPLAINERS = 10  # of one result's causes: the most widespread
_FIELD = re.compile(r"\w+\.\w+ is (?:extra|missing)")  # each is a thing to write, whatever stands beside it

Groups = dict[Cause, list[Sighting]]


def group_causes(run: Run) -> Groups:
    """Every sighting of each cause, with what is behind it."""
    return _Grouper(run).group()


def leader_of(cause: Cause, groups: Groups) -> Cause | None:
    """The cause to fix in its place. None if some program shows it for no other reason."""
    leader = None
    while True:
        behind = Counter(each.behind for each in _telling(groups[leader or cause]))
        if None in behind:
            return leader
        leader = behind.most_common(1)[0][0]


def _telling(sightings: Sequence[Sighting]) -> Sequence[Sighting]:
    return [each for each in sightings if each.is_new] or sightings


class _Grouper:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._results = {(result.file, result.phase): result for result in run.results}
        found: Groups = defaultdict(list)
        for result in run.results:
            for cause in causes_of(result):
                found[cause].append(Sighting(cause, result))

        def order(cause: Cause) -> tuple[int, bool, bool, int]:
            in_refusals = all(each.both_refuse for each in found[cause])
            return run.phases.index(cause.phase), is_position(cause), in_refusals, -len(found[cause])

        self._groups = {cause: found[cause] for cause in sorted(found, key=order)}
        # These hold only the causes that have had their turn.
        self._seen: dict[tuple[str, str], list[Sighting]] = defaultdict(list)  # by file and phase
        self._programs: dict[Cause, set[str]] = {}  # of a cause and its followers in its phase
        self._heads: dict[Cause, Cause] = {}  # of a cause: itself, or the one that it follows in its phase
        self._named: dict[object, list[Cause]] = defaultdict(list)  # by `_names`
        self._sizes = {phase: [(each.size, each.file) for each in run.of(phase)] for phase in run.phases}
        self._harmless: dict[tuple[Cause, str], bool] = {}

    def group(self) -> Groups:
        for cause, sightings in self._groups.items():
            for each in sightings:
                each.behind = next(self._earlier(each), None)
            self._explain_imports(sightings)
            left = [each for each in _telling(sightings) if not each.behind]
            kin = next(self._kin(cause, left), None) if left else None
            found = [kin or next(self._preempting(each), None) for each in left]
            if all(found):
                for each, behind in zip(left, found, strict=True):
                    each.behind = behind
                kin = next(iter(found), None)
            head = self._heads[cause] = self._heads[kin] if kin and kin.phase == cause.phase else cause
            self._programs.setdefault(head, set()).update(each.result.file for each in sightings)
            errors = {(cause.phase, each.error_instead) for each in sightings if each.error_instead}
            for name in {*self._names(cause), *errors}:
                self._named[name].append(cause)
            for each in sightings:
                if len(seen := self._seen[each.result.file, cause.phase]) < _MOST_EXPLAINERS:
                    seen.append(each)
        return self._groups

    def _earlier(self, later: Sighting) -> Iterator[Cause]:
        """The causes of earlier phases, in the program or the module that holds it, that could lead to it."""
        phases = self._run.phases[: self._run.phases.index(later.cause.phase)]
        for file in filter(None, (later.result.file, later.module)):
            for index, phase in enumerate(phases):
                between = filter(None, (self._results.get((file, name)) for name in phases[index + 1 :]))
                is_mended = any(result.output and result.verdict.matches for result in between)
                for each in self._seen.get((file, phase), ()):
                    if each.could_cause(later) and (
                        each.cause.title == later.cause.title
                        or is_position(later.cause)
                        or each.lines & later.lines
                        or not (is_mended or self._is_harmless(each.cause, later.cause.phase))
                    ):
                        yield each.cause

    def _is_harmless(self, cause: Cause, phase: str) -> bool:
        """Whether most of its programs agree in a later phase, as when a dump only has another field."""
        if (cause, phase) not in self._harmless:
            later = filter(
                None, (self._results.get((each.result.file, phase)) for each in self._groups[cause])
            )
            agreed = [result.verdict.matches for result in later if result.output or result.causes]
            self._harmless[cause, phase] = sum(agreed) > max(1, len(agreed) / 2)
        return self._harmless[cause, phase]

    def _explain_imports(self, sightings: Sequence[Sighting]) -> None:
        """The earlier phases of a module outside the corpus are never seen, so the other programs decide."""
        sightings = _telling(sightings)
        behind = Counter(each.behind for each in sightings if each.behind or each.module is None)
        if behind and None not in behind:
            for each in sightings:
                each.behind = each.behind or behind.most_common(1)[0][0]

    def _names(self, cause: Cause) -> list[object]:
        """Causes that have one in common come from the same code."""
        answers = [each.cause for each in self._run.answers if cause.id in (each.cause, *each.also)]
        return [*answers, *([(cause.phase, about)] if (about := subject(cause.title)) else [])]

    def _called(self, name: object, later: Sighting) -> Iterator[Cause]:
        for other in self._named.get(name, ()):
            if _telling(self._groups[other])[0].is_new or not later.is_new:
                yield other

    def _preempting(self, refusal: Sighting) -> Iterator[Cause]:
        """One wrong error changes the rest of a refusal, and takes the place of others."""
        if refusal.error_instead:
            yield from self._called((refusal.cause.phase, refusal.error_instead), refusal)

    def _kin(self, cause: Cause, left: Sequence[Sighting]) -> Iterator[Cause]:
        """The causes with the same code behind them, then those of its phase that go with it."""
        for name in self._names(cause):
            yield from self._called(name, left[0])
        shared: dict[Cause, set[str]] = defaultdict(set)
        touched: dict[Cause, set[str]] = defaultdict(set)
        for each in () if _FIELD.fullmatch(cause.title) else left:
            for other in self._seen.get((each.result.file, cause.phase), ()):
                if other.could_cause(each):
                    shared[self._heads[other.cause]].add(each.result.file)
                    touched[self._heads[other.cause]].update([each.result.file] * other.touches(each))
        for head, files in shared.items():
            # A large program has more of every cause, so chance is judged among those of its size.
            least = min(each.result.size for each in left) / 2
            peers = {file for size, file in self._sizes[cause.phase] if size >= least}
            share = len(self._programs[head] & peers) / len(peers)
            chance = log(comb(len(left), len(files))) + len(files) * log(share)
            # One that is everywhere touches everything.
            is_telling = share <= 0.5 or len(self._programs[head]) == len(left)
            if (len(files) > len(left) / 2 and chance < log(_COINCIDENCE)) or (
                is_telling and len(touched[head]) == len(left)
            ):
                yield head
