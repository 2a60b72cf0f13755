"""Finds the miscompiled function, by building compilers that take some functions from each stage's C."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from phasediff.bootstrap.failure import Failure, Section
from phasediff.bootstrap.listings import (
    Declarations,
    Key,
    both_versions,
    declarations_of,
    differing,
    is_function,
    label,
    labels,
)
from phasediff.bootstrap.workshop import Build, Workshop
from phasediff.dumps.index import UnreadableError
from phasediff.model import Status
from phasediff.symptoms import said
from phasediff.text import counted, excerpt, one_line

# Whether the hybrid now in the workshop does what stage 1 does, where stage 2 did not.
Probe = Callable[[], bool]

_MOST_CULPRITS = 4


class CannotMix(Exception):
    def __init__(self, reason: str, evidence: str = "") -> None:
        self.section: Section = (f"The C of stages 1 and 2 cannot be mixed: {reason}", evidence)


def blame(
    failure: Failure,
    workshop: Workshop,
    first: Build,
    second: Build,
    probe: Probe,
    tell: Callable[[str], None],
) -> Failure:
    """The failure, with the culprit or with the reason why none can be named."""
    try:
        if not (first.is_c and second.is_c and first.succeeded):
            raise CannotMix("there is no C for one of them, so no function can be named.")
        try:
            search = _Search(
                workshop, declarations_of(first.output), declarations_of(second.output), probe, tell
            )
        except UnreadableError as error:
            raise CannotMix(f"it cannot be split into declarations ({error}).") from None
        culprits = search.culprits()
        sections = search.account(culprits)
    except CannotMix as error:
        return failure.followed_by(error.section)
    title = f"{failure.title}; miscompiled: {', '.join(map(label, culprits))}"
    return replace(failure, title=title).followed_by(*sections)


def mix(good: Declarations, bad: Declarations, from_good: Collection[Key]) -> bytes:
    """Stage 2's C with some declarations as in stage 1's, and those that only stage 1 has."""
    # One that only stage 1 has goes behind the declaration that it follows there.
    additions: dict[Key | None, list[bytes]] = {}
    previous = None
    for key, text in good.items():
        if key in bad:
            previous = key
        else:
            additions.setdefault(previous, []).append(text)
    parts = list(additions.get(None, ()))
    for key, text in bad.items():
        parts += [good[key] if key in from_good else text, *additions.get(key, ())]
    return b"\n".join(parts) + b"\n"


class _Search:
    """Stage 1's C, which stage 0 emitted, is the good one; stage 2's, which stage 1 emitted, the bad."""

    def __init__(
        self,
        workshop: Workshop,
        good: Declarations,
        bad: Declarations,
        probe: Probe,
        tell: Callable[[str], None],
    ) -> None:
        self._workshop, self._good, self._bad, self._probe, self._tell = workshop, good, bad, probe, tell
        shared = [key for key in differing(good, bad) if key in good and key in bad]
        self._functions = [key for key in shared if is_function(key)]
        self._others = [key for key in shared if not is_function(key) and key[0] != "prototype"]
        self._suspects = self._functions
        self._tried: dict[frozenset[Key], bool] = {}

    def culprits(self) -> list[Key]:
        """The fewest declarations from stage 2 that make a hybrid misbehave."""
        if not differing(self._good, self._bad):
            raise CannotMix("their declarations are the same, so the fault is in how it is compiled or run.")
        if self._behaves(()):
            raise CannotMix("built with `link`, stage 2's own C does not show the fault.")
        if not self._behaves(self._functions):
            # Stage 1's functions do not cure it. Its types and variables alone might.
            if not self._others or not self._behaves(self._others):
                raise CannotMix(
                    "neither the functions nor the other declarations of stage 1 cure stage 2.",
                    labels(self._others),
                )
            self._suspects = self._others
        self._tell(f"bisecting over {self._count_suspects()}")

        culprits: list[Key] = []
        remaining = self._suspects
        while remaining and not (culprits and self._fails_with(culprits)):
            if len(culprits) == _MOST_CULPRITS:
                raise CannotMix(
                    f"the fault needs more than {_MOST_CULPRITS} functions at once", labels(culprits)
                )
            index = self._last_needed(culprits, remaining)
            culprits.append(remaining[index])
            remaining = remaining[:index]
        self._confirm(culprits)
        return culprits

    def account(self, culprits: list[Key]) -> list[Section]:
        try:
            is_cured = self._behaves(culprits)
        except CannotMix:
            is_cured = False
        names = " and ".join(map(label, culprits))
        cure = "cures it" if is_cured else "does not cure it, so more is miscompiled"
        sections = [
            (
                f"Bisecting {self._count_suspects()} took {counted(len(self._tried), 'hybrid')}",
                f"Taking only {names} from stage 2 is enough for the fault.\n"
                f"Giving stage 2 only that from stage 1 {cure}.",
            )
        ]
        for key in culprits:
            headings = (
                f"{label(key)} in stage 1, as stage 0 compiled it",
                "In stage 2, as stage 1 compiled it",
            )
            sections += both_versions(headings, self._good[key], self._bad[key])
        return sections

    def _count_suspects(self) -> str:
        noun = "differing function" if self._suspects is self._functions else "differing declaration"
        return counted(len(self._suspects), noun)

    def _last_needed(self, culprits: list[Key], remaining: list[Key]) -> int:
        """The end of the shortest start of `remaining` that, with the culprits, shows the fault."""
        passing, failing = 0, len(remaining)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            if self._fails_with([*culprits, *remaining[:middle]]):
                failing = middle
            else:
                passing = middle
        return failing - 1

    def _confirm(self, culprits: list[Key]) -> None:
        """A fault that comes and goes would lead the search to a function at random."""
        for from_good, expected in ((self._without(culprits), False), (self._suspects, True)):
            self._link(from_good)
            if any(self._probe() is not expected for _ in range(2)):
                raise CannotMix("the fault comes and goes in one hybrid, so no function can be named.")

    def _without(self, from_bad: Sequence[Key]) -> list[Key]:
        left_out = set(from_bad)
        return [key for key in self._suspects if key not in left_out]

    def _fails_with(self, from_bad: Sequence[Key]) -> bool:
        return not self._behaves(self._without(from_bad))

    def _behaves(self, from_good: Sequence[Key]) -> bool:
        choice = frozenset(from_good)
        if choice not in self._tried:
            self._link(from_good)
            self._tried[choice] = self._probe()
            result = "behaves" if self._tried[choice] else "shows the fault"
            self._tell(f"hybrid {len(self._tried)}, {len(choice):,} from stage 1: {result}")
        return self._tried[choice]

    def _link(self, from_good: Sequence[Key]) -> None:
        prototypes = {("prototype", name, 0) for kind, name, _ in from_good if kind == "function"}
        outcome = self._workshop.link_hybrid(
            mix(self._good, self._bad, {*from_good, *(prototypes & self._good.keys())})
        )
        if outcome.status is not Status.OK:
            errors = [line for line in said(outcome).splitlines() if b"error" in line or b"undefined" in line]
            evidence = one_line(errors[0], 300) if errors else excerpt(said(outcome), lines=3)
            raise CannotMix("a hybrid does not compile, as when stage 0 writes C in another style", evidence)
