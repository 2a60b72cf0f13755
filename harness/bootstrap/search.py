"""Bisects the declarations in which stages 1 and 2 differ, for those that give stage 2 its fault.

Stage 1's code, which stage 0 emitted, is the good one; stage 2's, which stage 1 emitted, is the bad one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import combinations

from phasediff.bootstrap.failure import Section, Stage2Fault
from phasediff.bootstrap.listings import Declarations, Key, differing, is_function, label, labels
from phasediff.text import counted

_MOST_CULPRITS = 4
# A miscompiled function often reads freed or unset memory, and then fails only in some runs.
_PATIENT_TRIES = 6
_CONFIRMATIONS = 3


class CannotMix(Exception):
    def __init__(self, reason: str, evidence: str = "") -> None:
        self.section: Section = (f"The code of stages 1 and 2 cannot be mixed: {reason}", evidence)


class HybridSearch:
    def __init__(
        self,
        good: Declarations,
        bad: Declarations,
        link: Callable[[Collection[Key]], None],
        probe: Stage2Fault,
        tell: Callable[[str], None],
    ) -> None:
        """`link` builds the hybrid that has these declarations from stage 1, and the rest from stage 2."""
        self._link, self._symptom, self._fault, self._tell = link, probe.symptom, probe.fault, tell
        self._differing = differing(good, bad)
        shared = [key for key in self._differing if key in good and key in bad]
        self._functions = [key for key in shared if is_function(key)]
        self._others = [key for key in shared if not is_function(key) and key[0] != "prototype"]
        self._suspects = self._functions
        self._seen: dict[frozenset[Key], list[str]] = {}
        self._tries = 1

    def culprits(self) -> list[Key]:
        """The fewest declarations from stage 2 that give a hybrid its fault."""
        self._choose_suspects()
        self._tell(f"bisecting over {self._count_suspects()}")
        culprits = self._bisect()
        if not self._is_confirmed(culprits):
            self._tell(
                f"that did not repeat; bisecting again, with up to {_PATIENT_TRIES} runs of each hybrid"
            )
            self._tries = _PATIENT_TRIES
            culprits = self._bisect()
            if not self._is_confirmed(culprits):
                raise CannotMix(
                    f"the fault comes and goes, or needs more than {_MOST_CULPRITS} functions at once."
                )
        return culprits

    def account(self, culprits: list[Key]) -> Section:
        try:
            left = self._symptoms(culprits, self._tries)
        except CannotMix:
            left = [self._fault]
        if self._fault in left:
            cure = "does not cure it, so more is miscompiled"
        else:
            cure = "uncovers another fault, so more is miscompiled" if any(left) else "cures it"
        return (
            f"Bisecting {self._count_suspects()} took {counted(len(self._seen), 'hybrid')}",
            f"Taking only {' and '.join(map(label, culprits))} from stage 2 is enough for the fault.\n"
            f"Giving stage 2 only that from stage 1 {cure}.",
        )

    def _choose_suspects(self) -> None:
        """Make sure that the two ends of the search are as stages 2 and 1 were."""
        if not self._differing:
            raise CannotMix("their declarations are the same, so the fault is in how it is compiled or run.")
        symptoms = self._symptoms((), _PATIENT_TRIES)
        if not any(symptoms):
            raise CannotMix("built with `link`, stage 2's own code does not show the fault.")
        if self._fault not in symptoms:
            self._fault = next(filter(None, symptoms))
        if any(self._symptoms(self._functions, 1)):
            # Stage 1's functions do not cure it. Its types and variables alone might.
            if not self._others or any(self._symptoms(self._others, 1)):
                reason = "neither the functions nor the other declarations of stage 1 cure stage 2"
                raise CannotMix(reason, labels(self._others))
            self._suspects = self._others

    def _count_suspects(self) -> str:
        noun = "differing function" if self._suspects is self._functions else "differing declaration"
        return counted(len(self._suspects), noun)

    def _bisect(self) -> list[Key]:
        culprits: list[Key] = []
        remaining = self._suspects
        while remaining and len(culprits) < _MOST_CULPRITS:
            # Find the shortest start of `remaining` that, with the culprits, shows the fault.
            passing, failing = 0, len(remaining)
            while failing - passing > 1:
                middle = (passing + failing) // 2
                if self._fails_with([*culprits, *remaining[:middle]], self._tries):
                    failing = middle
                else:
                    passing = middle
            culprits.append(remaining[passing])
            remaining = remaining[:passing]
            if self._fails_with(culprits, self._tries):
                break
        return culprits

    def _is_confirmed(self, culprits: list[Key]) -> bool:
        """Chance must not name a function: the culprits show the fault again, and no fewer ever do."""
        self._seen[self._without(culprits)] = []
        if not self._fails_with(culprits, self._tries):
            return False
        fewer = combinations(culprits, len(culprits) - 1)
        return not any(self._fails_with(rest, max(self._tries, _CONFIRMATIONS)) for rest in fewer)

    def _without(self, from_bad: Sequence[Key]) -> frozenset[Key]:
        return frozenset(self._suspects) - set(from_bad)

    def _fails_with(self, from_bad: Sequence[Key], tries: int) -> bool:
        return self._fault in self._symptoms(self._without(from_bad), tries)

    def _symptoms(self, from_good: Collection[Key], tries: int) -> list[str]:
        """Of one hybrid, run until it shows the fault or has had its tries."""
        seen = self._seen.setdefault(frozenset(from_good), [])
        if self._fault not in seen and len(seen) < tries:
            self._link(from_good)
            while self._fault not in seen and len(seen) < tries:
                seen.append(self._symptom())
            result = "the fault" if self._fault in seen else "another fault" if any(seen) else "no fault"
            number = list(self._seen).index(frozenset(from_good)) + 1
            self._tell(f"hybrid {number}, with {counted(len(from_good), 'declaration')} of stage 1: {result}")
        return seen
