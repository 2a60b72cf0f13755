"""The coordinator: keeps every worker busy until the time is up, and journals what comes back."""

from __future__ import annotations

import json
import random
import time
from collections import Counter, deque

from phasediff.campaign.finding import Finding, Urgency
from phasediff.campaign.guide import Guide, open_guide
from phasediff.campaign.pool import Pool
from phasediff.campaign.progress import Log, show_duration
from phasediff.campaign.report import branch_figures
from phasediff.campaign.steering import Steering, Yield
from phasediff.campaign.store import CampaignStore
from phasediff.campaign.tasks import (
    MUTATION,
    SECOND_LOOK,
    SEEDS,
    Draw,
    Explore,
    Plan,
    Reduce,
    Reduced,
    Reply,
    Setback,
    Task,
    Tried,
)
from phasediff.campaign.triage import Triage
from phasediff.config.sample import Runs, Sample
from phasediff.errors import PhasediffError
from phasediff.fuzz.sources import weight
from phasediff.text import counted, one_line

SECONDS_PER_SEARCH = 0.5
MOST_DRAWS = 50
SECONDS_PER_REDUCTION = 60  # then its progress is saved, and others get a turn
MOST_TURNS = 6
HEAD_START = 10  # seconds
OVERTIME = 20  # seconds after the end, for reducing what was found
PATIENCE = 600  # seconds for which the compilers may be away
MOST_SETBACKS = 12  # dead workers in a row, or programs that could not be judged before any could
MOST_FINDINGS = 500
# Of the time that the generators get together.
_GUIDED_SHARES = {MUTATION: 1.0, SEEDS: 1.0}
_SECOND_LOOK_SHARE = 0.2  # of the time that all other sources get
_LESSON = 20  # programs that steering observes between two rounds of learning
# The part of the workers' time above which an example of each urgency yields to the search.
_REDUCTION_SHARES = dict(zip(Urgency, (0.85, 0.75, 0.6, 0.15, 0.12, 0.1), strict=True))


class Campaign:
    def __init__(
        self,
        plan: Plan,
        store: CampaignStore,
        pool: Pool,
        log: Log,
        seconds: float,
        guide: Guide | None = None,
    ) -> None:
        self.store = store
        self.seconds = seconds
        self.programs = 0  # of this run
        # By whether the guide supplied them: mutants go through few phases, and must not mask a broken one.
        self._judged: Counter[bool] = Counter()
        self._errors: Counter[bool] = Counter()
        self._last_error = ""
        self.stopping = False
        self.running = pool.running.values()
        self._pool = pool
        self._log = log
        self._plan, self._guide = plan, guide
        self._numberings = {guide.numbering} if guide else set()
        self._sources = plan.make_sources()
        self._triage = Triage(store, plan.ledger, plan.all_hazards)
        shares: dict[str, float] = {name: weight(name) for name in self._sources.names}
        if guide:
            generated = sum(share for name, share in shares.items() if name != MUTATION) or 1
            shares |= {name: share * generated for name, share in _GUIDED_SHARES.items() if plan.breeds}
            shares[SECOND_LOOK] = _SECOND_LOOK_SHARE * sum(s for name, s in shares.items() if name != SEEDS)
        # A hazard hides whatever else is wrong with its program, so each gets few.
        self.steering = Steering(shares, dict.fromkeys(plan.all_hazards, 0.25))
        store.recall("steering", lambda text: self.steering.restore(json.loads(text)))
        self._canary: Sample | None = None
        self._again: deque[tuple[Draw, ...]] = deque()
        self._cost = dict.fromkeys(shares, SECONDS_PER_SEARCH)  # of one program
        self._spent = {Explore: 0.0, Reduce: 0.0}
        self._losses = 0
        self._trouble: tuple[float, str] | None = None  # since when, and what
        self._paused_until = self._next_mark = 0.0
        self._unlearnt = 0
        self._started = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def doubt(self) -> str:
        """Why finding nothing in this run would prove nothing."""
        if not self.programs:
            return "no program was tried in the time given"
        if any(errors * 2 > self._judged[kind] for kind, errors in self._errors.items()):
            return f"most programs could not be judged: {self._last_error}"
        return ""

    def stop(self, *_signal: object) -> None:
        """The loop ends between two steps, so that no record is left half made."""
        self.stopping = True

    def run(self, most_programs: int | None = None) -> None:
        clock = 0.0
        while not self.stopping and self.elapsed < self.seconds + OVERTIME:
            if most_programs is not None and self.programs >= most_programs:
                self.seconds = min(self.seconds, self.elapsed)
            self._hand_out(most_programs)
            if not self.running and self.elapsed >= self.seconds:
                break
            busy = list(self.running)
            ended = self._pool.collect(0.25)
            step, clock = self.elapsed - clock, self.elapsed
            self.store.totals.seconds += step
            for task in busy:
                self._spent[type(task)] += step
            news = [finding for task, reply in ended for finding in self._take_in(task, reply)]
            if ended:
                self._save()
            for finding in news:
                self._log.note(f"found {finding.cause} {finding.phase}: {finding.title}")
            self._log.tick(self.elapsed, self.seconds, self._figures)
            self._give_up_if_futile()
        for task in self.running:
            if isinstance(task, Reduce):
                self.store.count_attempt(task.example, -1)
        self._save(final=True)
        if self._trouble and not self.stopping:
            raise PhasediffError(f"the campaign ended while it was paused: {self._trouble[1]}")

    def _hand_out(self, most_programs: int | None) -> None:
        while len(self.running) < self._pool.size() and self.elapsed >= self._paused_until:
            task: Task | None = self._next_reduction()
            if task is None and self.elapsed < self.seconds:
                under_way = sum(len(each.draws) for each in self.running if isinstance(each, Explore))
                room = MOST_DRAWS if most_programs is None else most_programs - self.programs - under_way
                task = self._next_search(room) if room > 0 else None
            if task is None:
                return
            self._pool.submit(task)

    def _next_search(self, room: int) -> Explore:
        draws = self._again.popleft() if self._again else self._new_draws(room)
        return Explore(draws, frozenset(self._triage.confirmed), self._canary)

    def _new_draws(self, room: int) -> tuple[Draw, ...]:
        idle = self._guide.idle_sources() if self._guide else set()
        draws: list[Draw] = []
        while not draws:
            # Mutating the corpus as it is needs nothing from the guide, and is the last resort.
            is_last_resort = self._cost.keys() <= idle
            source = MUTATION if is_last_resort else self.steering.next_source(idle)
            count = max(1, min(room, MOST_DRAWS, int(SECONDS_PER_SEARCH / self._cost[source])))
            if self._guide and self._is_guided(source) and not is_last_resort:
                draws = list(filter(None, map(self._guide.draw, [source] * count)))
                idle.add(source)
            else:
                totals = self.store.totals
                first, totals.next_seed = totals.next_seed, totals.next_seed + count
                draws = [self._draw(seed, source) for seed in range(first, first + count)]
        favour = self._guide.favour() if self._guide and source == MUTATION else 1
        self.steering.charge(source, len(draws) * self._cost[source] / favour)
        return tuple(draws)

    def _is_guided(self, source: str) -> bool:
        return self._guide is not None and source in (MUTATION, SEEDS, SECOND_LOOK)

    def _draw(self, seed: int, source: str) -> Draw:
        source = self._sources.opening_source(abs(seed - self.store.totals.first_seed)) or source
        features = self.steering.next_features(self._sources.allowed, random.Random(seed))
        mutant = self._sources.sample(seed, source=source) if source == MUTATION else None
        return Draw(source, seed, features, mutant)

    def _next_reduction(self) -> Reduce | None:
        under_way = {task.example for task in self.running if isinstance(task, Reduce)}
        in_overtime = self.elapsed >= self.seconds
        seconds = min(SECONDS_PER_REDUCTION, self.seconds + OVERTIME * 0.7 - self.elapsed)
        if seconds < 1 or (not in_overtime and len(under_way) >= max(1, self._pool.size() - 1)):
            return None
        # The first seconds of a run are left to the search, unless a disagreement is waiting.
        share = (self._spent[Reduce] + HEAD_START) / (sum(self._spent.values()) + 2 * HEAD_START)
        for urgency, waiting in self.store.queue():
            if urgency == Urgency.VARIETY if in_overtime else share > _REDUCTION_SHARES[Urgency(urgency)]:
                return None
            if waiting in under_way:
                continue
            example = self.store.example(waiting)
            if example.attempts > MOST_TURNS:  # it keeps killing its worker
                self._triage.settle(example, Reduced(None))
            elif self._triage.is_still_due(example):
                self.store.count_attempt(waiting)
                return Reduce(waiting, example.evidence, seconds, self._canary)
        return None

    def _take_in(self, task: Task, reply: Reply) -> list[Finding]:
        if isinstance(reply, Setback):
            self._set_back(task, reply)
            return []
        if isinstance(reply, Reduced):
            assert isinstance(task, Reduce)
            news = [self._reduced(task, reply)]
        else:
            news = [self._count(tried) for tried in reply]
        if self._trouble:
            self._log.note("going on with the compilers as they now are")
        self._trouble, self._losses = None, 0
        return list(filter(None, news))

    def _count(self, tried: Tried) -> Finding | None:
        totals, sample = self.store.totals, tried.sample
        # Limited, or the source whose program waited for the compilers to load would lose many turns.
        cost = self._cost[tried.source]
        self._cost[tried.source] += (min(max(tried.seconds, 0.001), 8 * cost) - cost) / 4
        is_guided = self._is_guided(tried.source)
        self._judged[is_guided] += is_guided or not tried.glanced
        if tried.source != SECOND_LOOK:
            self.programs += 1
            totals.programs += 1
            totals.by_source[tried.source] = totals.by_source.get(tried.source, 0) + 1
        totals.unconfirmed += tried.unconfirmed
        if tried.remark:
            self._log.note(tried.remark)
        if tried.error:
            if not self._errors:
                self._log.note(f"a program could not be judged: {tried.error}")
            self._errors[is_guided] += 1
            totals.errors += 1
            self._last_error = tried.error
        news = self._triage.record(tried.failures, tried.confirmed)
        self._triage.count_repeats(tried.repeats)
        covers_more = self.store.cover(tried.kinds) | self._tell_guide(tried)
        failed = bool(tried.failures or tried.wasted or tried.error)
        yielded = (
            Yield.NEWS if news else Yield.REPEAT if failed else Yield.NEWS if covers_more else Yield.NOTHING
        )
        # Features are not to blame for a phase that cannot run, nor for an edit made to a valid program.
        is_telling = (
            sample and isinstance(sample.expected, Runs) and (tried.failures or tried.wasted or not failed)
        )
        if not is_guided:  # they have no features, and would crowd out the record of those that have
            features = sample.features if sample and is_telling else frozenset()
            self.steering.observe(tried.source, features, yielded)
            self._unlearnt += 1
        if sample and tried.source != SECOND_LOOK and not (failed or tried.unconfirmed or tried.glanced):
            self._canary = min(filter(None, (self._canary, sample)), key=_canary_rank)
        return news

    def _tell_guide(self, tried: Tried) -> bool:
        if not self._guide or not tried.footprint:
            return False
        if tried.footprint.numbering not in self._numberings:
            self._numberings = {tried.footprint.numbering, self._guide.numbering}
            try:
                self._guide = open_guide(self._plan, self.store)[1]
            except PhasediffError as error:
                self._log.note(f"the changed compiler's branches cannot be measured: {error}")
        return self._guide.take_in(tried)

    def _reduced(self, task: Reduce, reply: Reduced) -> Finding | None:
        if reply.evidence:
            self.store.improve_example(task.example, reply.evidence)
        example = self.store.example(task.example)
        is_worth_more = example.urgency != Urgency.VARIETY
        if not reply.finished and example.attempts < MOST_TURNS and is_worth_more:
            return None
        if not reply.finished and not is_worth_more:
            reply = Reduced(None)
        sample = example.evidence.sample
        if reply.evidence:
            # What is left of a program says far more about who is guilty than the whole did.
            self.steering.observe(sample.origin, sample.features, Yield.REPEAT)
            self._unlearnt = _LESSON
        return self._triage.settle(example, reply)

    def _set_back(self, task: Task, setback: Setback) -> None:
        reason, is_loss = setback.reason, setback.is_loss
        if isinstance(task, Reduce):
            self.store.count_attempt(task.example, MOST_TURNS // 2 if is_loss else -1)
        elif is_loss and not self._losses:  # only once, since the programs may be what killed it
            self._again.append(task.draws)
        if is_loss:
            self._losses += 1
            if self._losses >= MOST_SETBACKS + self._pool.size():
                raise PhasediffError(f"the workers keep failing: {reason}")
            self._log.note(f"{reason}; going on")
            return
        if not self._trouble or self._trouble[1] != reason:
            self._log.note(f"paused: {reason}")
        since = self._trouble[0] if self._trouble else self.elapsed
        self._trouble = (since, reason)
        self._paused_until = self.elapsed + min(15, (self.elapsed - since) / 4 + 0.2)

    def _give_up_if_futile(self) -> None:
        if self._trouble and self.elapsed > self._trouble[0] + PATIENCE:
            raise PhasediffError(f"gave up after waiting {PATIENCE // 60} minutes: {self._trouble[1]}")
        if self._errors.total() >= self.programs >= MOST_SETBACKS:
            raise PhasediffError(self.doubt)
        if self.elapsed < self.seconds and len(self.store.with_status("open")) >= MOST_FINDINGS:
            self._log.note(f"stopping at {MOST_FINDINGS} open findings: fix some, and replay them")
            self.seconds = self.elapsed

    def _figures(self) -> list[str]:
        store, now = self.store, self.store.now()
        reducing = sum(isinstance(task, Reduce) for task in self.running)
        clock = f"{show_duration(self.elapsed)} of {show_duration(self.seconds)}"
        findings = counted(len(store.with_status("open")), "finding")
        avoided = one_line(", ".join(self.steering.avoided()), 100)
        return [
            clock if self.elapsed <= self.seconds else "finishing",
            f"{counted(now.programs, 'program')} ({self.programs / self.elapsed:.1f} a second)",
            branch_figures(store.branches)
            or f"{counted(now.kinds, 'node kind')} in {counted(now.pairs, 'pair')}",
            f"{findings}, reducing {reducing} of {len(store.queue())}",
            *([f"steering away from {avoided}"] if avoided else []),
        ]

    def _save(self, final: bool = False) -> None:
        if self._unlearnt >= _LESSON:
            self.steering.learn()
            self._unlearnt = 0
        if final or self.elapsed >= self._next_mark:
            if self._guide:
                self._guide.record()
            self.store.mark_time()
            self.store.remember("steering", json.dumps(self.steering.to_data()))
            # About 40 points while the campaign's age grows by a factor of e, and one a minute after that.
            self._next_mark = self.elapsed + min(60, max(1, self.store.totals.seconds / 40))
        self.store.commit()


def _canary_rank(sample: Sample) -> tuple[bool, int]:
    """One that goes through every phase, and does so quickly."""
    return not isinstance(sample.expected, Runs), sum(map(len, sample.files.values()))
