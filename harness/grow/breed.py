"""Makes mutants of kept programs, aimed at places in the reference."""

from __future__ import annotations

import random
from functools import lru_cache
from statistics import median

from phasediff.config.settings import Config
from phasediff.fuzz.edits import EDITS
from phasediff.fuzz.mutation import mutate
from phasediff.fuzz.node_edits import NODE_EDITS
from phasediff.fuzz.scene import Parent, Scene, Vocabulary
from phasediff.grow.aim import Aim, Lead, Target
from phasediff.grow.modules import FLAGS, MAIN, Draft, Modules
from phasediff.grow.pool import Pool
from phasediff.reduce.syntax import Text
from phasediff.trial.settings import read_fuzz_settings

_SECOND_EDITS = ("word", "phrase", "own phrase")


class Breeder:
    def __init__(self, config: Config, pool: Pool, aim: Aim, modules: Modules) -> None:
        self._pool, self._aim, self._modules = pool, aim, modules
        self._line_comment = config.language.line_comment
        self._grammar = read_fuzz_settings(config).tree_sitter
        self._vocabulary = Vocabulary()
        self._learnt: set[str] = set()
        self.kinds = list(EDITS | NODE_EDITS if self._grammar else EDITS)
        self.quick = 1.0  # the seconds of a call on a program that is cheap to mutate

    def survey(self) -> None:
        """Brings the gaps and the vocabulary up to date."""
        self._aim.survey()
        self.quick = 2 * median([entry.seconds for entry in self._pool.all()] or [1])
        for entry in self._pool.all():
            if not entry.draft.is_mutant and entry.draft.id not in self._learnt:
                self._learnt.add(entry.draft.id)
                self._vocabulary.learn(self._text(entry.draft.files[MAIN]))

    def host(self, chance: random.Random, kind: str) -> tuple[Lead, Target | None]:
        """A program to edit, and the gap that it comes near."""
        for _ in range(10):
            gap = self._aim.gap(chance) if kind != "repair" and chance.random() < 0.85 else None
            if kind == "repair":
                host = self._aim.lead(chance, [entry for entry in self._pool.all() if entry.complaint])
            else:
                host = self._aim.host(chance, gap)
            # A gap that only slow programs come near gets as much time as any other, and so fewer turns.
            if chance.random() * host.entry.seconds <= self.quick:
                break
        return host, gap

    def changed(self, chance: random.Random, kind: str, host: Lead, gap: Target | None) -> Draft | None:
        """One edit of this kind to the program or to one of its modules, and sometimes a second."""
        donor, modules, draft = self._aim.donor(chance, gap), self._modules, host.entry.draft
        lender = Parent(self._text(donor.entry.draft.files[MAIN]), donor.relevance)
        files = {**donor.entry.draft.files, **draft.files}
        name = chance.choice([MAIN, *(name for name in draft.files if name != FLAGS)])
        for each in [kind, *chance.choices(_SECOND_EDITS, k=chance.random() < 0.15)]:
            parent = Parent(self._text(files[name]), host.relevance, host.entry.complaint)
            scene = Scene(chance, parent, lender, self._vocabulary, self._aim.literals(gap), modules.pattern)
            if not (changed := next(filter(None, (mutate(scene, each) for _ in range(6))), None)):
                break
            files[name] = changed
        if files[name] == draft.files[name]:
            return None
        origin = f"a mutant of {draft.origin.removeprefix('a mutant of ')}"
        return Draft(modules.gather(files[MAIN], files.get, draft.files.get(FLAGS)), origin, is_mutant=True)

    def _text(self, data: bytes) -> Text:
        return _read(data, self._line_comment, self._grammar)


@lru_cache(256)
def _read(data: bytes, line_comment: str | None, grammar: str) -> Text:
    return Text(data.removesuffix(b"\n") + b"\n", line_comment, grammar)
