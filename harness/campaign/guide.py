"""Keeps the programs that take new branches of a compiler, and makes the next ones from them."""

from __future__ import annotations

import random
import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from phasediff.campaign.branches import Gauge, Measured
from phasediff.campaign.changes import changed_branches
from phasediff.campaign.store import CampaignStore, Kept
from phasediff.campaign.tasks import MUTATION, SECOND_LOOK, SEEDS, Draw, Plan, Tried
from phasediff.config.corpus import find_programs, skip_reason
from phasediff.config.sample import Sample
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.fuzz.mutation import LARGEST_SEED
from phasediff.grow.aim import Aim, Target
from phasediff.grow.breed import Breeder
from phasediff.grow.harvest import Harvester
from phasediff.grow.modules import USUAL_IMPORT, Draft, Modules
from phasediff.grow.pool import Pool, Specimen
from phasediff.probe.model import members
from phasediff.trial.bench import Bench

_AIMED_SHARE = 0.8  # of mutants, under --since
_RARE_SHARE = 0.3  # of the rest, which otherwise aim at a branch that nothing has taken
_FAVOUR = (0.15, 3.0)  # the least and the most
_MEMORY = 0.98  # how much of a record of gains is left after each second
_OPENING = 50  # programs of the corpus that are tried before anything is mutated
_TRIES = 20  # at making one mutant


class Guide:
    def __init__(
        self,
        config: Config,
        gauge: Gauge,
        store: CampaignStore,
        modules: Modules,
        seeds: list[Sample],
        since: str | None,
    ) -> None:
        self.numbering = gauge.numbering
        self._store, self._modules, self._places = store, modules, gauge.places
        self._since = since
        self._pool = Pool()
        self._aim = Aim(self._pool, gauge.probe.files, gauge.places, gauge.slips)
        self._breeder = Breeder(config, self._pool, self._aim, modules)
        self.changed = changed_branches(gauge.probe.files, gauge.places, since) if since else 0
        self._sound = 0  # the branches of programs that were accepted, and showed no failure
        self._twice = 0
        self._examined = 0  # the branches of programs that have been through every dump
        self._unexamined: dict[str, Kept] = {}
        self._rare: list[int] = []
        self._aims: list[Target] = []
        self._surveyed = self._seeded = 0
        self._gains = dict.fromkeys((False, True), (1.0, 1.0))  # branches and seconds, by whether of mutants
        self._chance = random.Random(f"mutation {store.totals.next_seed} {store.totals.programs}")
        # The smallest is last, and goes first.
        self._seeds = sorted(seeds, key=lambda sample: -len(sample.source))
        for kept in store.kept():
            if kept.footprint.numbering == self.numbering:
                self._add(kept)
            else:
                self._seeds.append(kept.sample)
        self._seeds = [sample for sample in self._seeds if self._draft(sample).id not in self._pool.entries]

    @property
    def taken(self) -> int:
        return self._pool.seen

    def favour(self) -> float:
        """The factor on the time that mutants get: how much faster than others they take new branches."""
        others, mutants = (gain / seconds for gain, seconds in self._gains.values())
        least, most = _FAVOUR
        return most if self.changed else max(least, min(most, (mutants + 1e-3) / (others + 1e-3)))

    def record(self) -> None:
        branches = self._store.branches
        branches.history.append((round(self._store.totals.seconds, 1), self.taken.bit_count()))
        branches.since, branches.changed = self._since or "", self.changed.bit_count()
        branches.changed_taken = (self.changed & self.taken).bit_count()

    def idle_sources(self) -> set[str]:
        """Those that have nothing to offer now."""
        is_ripe = self._pool.entries and (self._seeded >= _OPENING or not self._seeds)
        supplies = {MUTATION: is_ripe, SEEDS: self._seeds, SECOND_LOOK: self._unexamined}
        return {source for source, supply in supplies.items() if not supply}

    def draw(self, source: str) -> Draw | None:
        if source in self.idle_sources():
            return None
        if source == MUTATION:
            sample = self._mutant(self._chance)
        else:
            sample = self._seeds.pop() if source == SEEDS else self._least_examined()
            self._seeded += source == SEEDS
        return Draw(source, 0, frozenset(), sample) if sample else None

    def take_in(self, tried: Tried) -> bool:
        """Whether the program took a new branch, or one on a changed line that hardly any has taken."""
        sample, footprint = tried.sample, tried.footprint
        if not sample or not footprint or footprint.numbering != self.numbering:
            return False
        key, branches = self._draft(sample).id, footprint.branches
        if earlier := self._pool.entries.get(key):
            footprint = replace(footprint, branches=branches | earlier.points, seconds=earlier.seconds)
        elif tried.source == SEEDS:
            self._store.forget_kept(key)  # as it was measured on an earlier compiler
        if tried.source not in (SEEDS, SECOND_LOOK):
            (gain, seconds), left = self._gains[tried.source == MUTATION], _MEMORY**tried.seconds
            # A root, so that one lucky program does not decide for long.
            gain = gain * left + (branches & ~self.taken).bit_count() ** 0.7
            self._gains[tried.source == MUTATION] = gain, seconds * left + tried.seconds
        is_new = bool(branches & ~self.taken or branches & self.changed & ~self._twice)
        # Mutants of a refused or failing program fare alike, so a sound one is kept beside it.
        footprint = replace(footprint, accepted=footprint.accepted and not (tried.failures or tried.wasted))
        if is_new or earlier or (footprint.accepted and branches & ~self._sound):
            kept = Kept(sample, footprint, tried.examined or bool(tried.failures))
            self._store.keep(key, kept)
            self._add(kept)
        return is_new

    def _add(self, kept: Kept) -> None:
        draft, footprint = self._draft(kept.sample), kept.footprint
        branches, accepted = footprint.branches, footprint.accepted
        if entry := self._pool.entries.get(draft.id):
            entry.points, entry.accepted = branches, accepted
        else:
            entry = Specimen(draft, branches, accepted, footprint.seconds, footprint.complaint)
            self._twice |= branches & self.taken
        self._pool.add(entry)
        self._sound |= branches if accepted else 0
        if kept.examined:
            self._examined |= branches
        else:
            self._unexamined[draft.id] = kept

    def _least_examined(self) -> Sample | None:
        """The kept program with the most branches that only its last dump has spoken for."""
        lacking = ~self._examined
        counts = {
            key: (kept.footprint.branches & lacking).bit_count() for key, kept in self._unexamined.items()
        }
        self._unexamined = {key: kept for key, kept in self._unexamined.items() if counts[key]}
        if not self._unexamined:
            return None
        kept = self._unexamined.pop(max(counts, key=counts.__getitem__))
        self._examined |= kept.footprint.branches
        return kept.sample

    def _mutant(self, chance: random.Random) -> Sample | None:
        if len(self._pool.entries) > self._surveyed * 1.05:
            self._survey()
        for _ in range(_TRIES):
            kind = chance.choice(self._breeder.kinds)
            if self._aims and chance.random() < _AIMED_SHARE:
                aim: Target | None = self._rarest(chance.choices(self._aims, k=2))
                host = self._aim.host(chance, aim)
            elif self._rare and chance.random() < _RARE_SHARE:
                aim = self._target(chance.choice(self._rare))
                host = self._aim.host(chance, aim)
                if chance.random() * host.entry.seconds > self._breeder.quick:
                    continue
            else:
                host, aim = self._breeder.host(chance, kind)
            draft = self._breeder.changed(chance, kind, host, aim)
            if draft and draft.id not in self._pool.entries:
                return self._modules.sample(draft, MUTATION)
        return None

    def _survey(self) -> None:
        self._surveyed = len(self._pool.entries)
        self._breeder.survey()
        self._rare = members(self.taken & ~self._twice)
        taken = members(self.taken) if self.changed else []
        # One that nothing has taken is reached, if at all, from the last before it that is.
        self._aims = [
            self._target(branch, taken[max(bisect_left(taken, branch + 1) - 1, 0)])
            for branch in members(self.changed)
        ]

    def _rarest(self, aims: list[Target]) -> Target:
        return min(aims, key=lambda aim: len(self._pool.holders(aim.wanted)))

    def _target(self, branch: int, near: int | None = None) -> Target:
        place = self._places[min(branch, len(self._places) - 1)]
        return Target(place.file, place.line, branch if near is None else near, branch)

    def _draft(self, sample: Sample) -> Draft:
        return replace(self._modules.draft(sample), is_mutant=sample.origin == MUTATION)


def open_guide(plan: Plan, store: CampaignStore) -> tuple[Plan, Guide]:
    """With a plan that tells workers what to measure. Raises PhasediffError if that is nothing.

    It measures the first compiler or, given a revision, the first that has changed since.
    """
    config = plan.config
    with closing(Bench(config)) as bench:
        phases = list(filter(bench.only_dumps, config.select(plan.phases)))
    if not phases:
        raise PhasediffError("every phase builds or runs the program")
    imports = re.compile((config.language.import_pattern or USUAL_IMPORT).encode(), re.MULTILINE)
    modules = Modules(config.suffix, imports)
    seeds = _corpus(config, modules, phases) if plan.breeds else []
    sources, complaints = plan.make_sources(), []
    sides = [plan.measured.side] if plan.measured else bench.sides if plan.since else bench.sides[:1]
    for side in sides:
        try:
            measured = plan.measured or Measured(side, (replace(sources.sample(0), smaller=None),))
            with closing(Gauge(bench.config, measured, phases)) as gauge:
                guide = Guide(config, gauge, store, modules, seeds, plan.since)
            if plan.since and not guide.changed and not plan.measured:
                raise PhasediffError(f"none of the {side}'s measured lines has changed")
            return replace(plan, measured=measured), guide
        except PhasediffError as error:
            complaints.append(str(error))
    raise PhasediffError("; ".join(dict.fromkeys(complaints)))


def _corpus(config: Config, modules: Modules, phases: Sequence[Phase]) -> list[Sample]:
    """Each with the modules that it imports. One that is skipped in some phase is left out."""
    harvester = Harvester(modules, (), config.roots, None)
    return [
        modules.sample(harvester.read(program.path), SEEDS)
        for program in (find_programs(config) if config.corpus else ())
        if program.path.is_file() and 0 < program.path.stat().st_size <= LARGEST_SEED
        if not any(skip_reason(config, program, phase) for phase in phases)
    ]
