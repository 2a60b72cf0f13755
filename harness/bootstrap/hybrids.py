"""Builds compilers that take some declarations from each stage's code, and names the miscompiled function."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from phasediff.bootstrap.failure import BootstrapFailure, Section, Stage2Fault
from phasediff.bootstrap.listings import Declarations, Key, both_versions, declarations_of_both, label
from phasediff.bootstrap.search import CannotMix, HybridSearch
from phasediff.bootstrap.splice import Listing
from phasediff.bootstrap.workshop import Build, Workshop
from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.listing import notation_of
from phasediff.compare.symptoms import said
from phasediff.model import Status
from phasediff.text import excerpt, one_line


def blame(
    failure: BootstrapFailure,
    probe: Stage2Fault,
    workshop: Workshop,
    stages: tuple[Build, Build],
    tell: Callable[[str], None],
) -> BootstrapFailure:
    """The failure, with the culprit or with the reason why none can be named."""
    try:
        good, bad = _declarations(stages)
        mixed: Callable[[Collection[Key]], bytes] = partial(mix, good, bad)
        if notation := notation_of(*(stage.output for stage in stages)):
            first, second = (Listing(stage.output, notation) for stage in stages)
            mixed = partial(second.spliced, first)
        search = HybridSearch(good, bad, lambda from_good: _link(workshop, mixed(from_good)), probe, tell)
        culprits = search.culprits()
    except CannotMix as error:
        return failure.followed_by(error.section)
    sections: list[Section] = [search.account(culprits)]
    for key in culprits:
        headings = (f"{label(key)} in stage 1, as stage 0 compiled it", "In stage 2, as stage 1 compiled it")
        sections += both_versions(headings, good[key], bad[key])
    title = f"{failure.title}; miscompiled: {', '.join(map(label, culprits))}"
    return replace(failure, title=title).followed_by(*sections)


def mix(good: Declarations, bad: Declarations, from_good: Collection[Key]) -> bytes:
    """Stage 2's C with some declarations as in stage 1's, and those that only stage 1 has."""
    from_good = {*from_good, *(("prototype", name, 0) for kind, name, _ in from_good if kind == "function")}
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
        parts += [good.get(key, text) if key in from_good else text, *additions.get(key, ())]
    return b"\n".join(parts) + b"\n"


def _declarations(stages: tuple[Build, Build]) -> tuple[Declarations, Declarations]:
    if not all(build.is_c and build.succeeded for build in stages):
        raise CannotMix("there is no C for one of them, so no function can be named.")
    first, second = stages
    if first.language != second.language:
        raise CannotMix(f"one is {first.language}, and the other {second.language}.")
    try:
        return declarations_of_both(first.output, second.output)
    except UnreadableError as error:
        raise CannotMix(f"it cannot be split into declarations ({error}).") from None


def _link(workshop: Workshop, code: bytes) -> None:
    outcome = workshop.link_hybrid(code)
    if outcome.status is not Status.OK:
        errors = [line for line in said(outcome).splitlines() if re.search(rb"[Ee]rror|undefined", line)]
        evidence = one_line(errors[0], 300) if errors else excerpt(said(outcome), lines=3)
        raise CannotMix("a hybrid does not compile, as when stage 0 writes in another style", evidence)
