"""Measures programs with as few calls as it can, keeps those that add something, and sets findings apart."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from phasediff.compare.judge import judge
from phasediff.compare.reruns import repeats
from phasediff.config.corpus import FINDINGS
from phasediff.config.sample import Sample
from phasediff.config.settings import Phase
from phasediff.grow.clock import Clock
from phasediff.grow.modules import Draft, Modules
from phasediff.grow.pool import Pool, Specimen
from phasediff.grow.resident import Residents
from phasediff.grow.store import GrowStore
from phasediff.model import Outcome, Program, Status
from phasediff.probe.model import Slip
from phasediff.probe.probe import Probe
from phasediff.system.digests import digest
from phasediff.system.janitor import scratch_directory
from phasediff.text import excerpt, one_line

_SLOW_MUTANTS = 3  # that get the whole time limit, to see whether they hang


class Unfit(Exception):
    """The reference gives no answer on this program that a port could be held to."""


class Misled(Exception):
    """A real call did not bear out a resident's answer."""


class Meter:
    """A program is not worth its place if a call takes more than `patience` seconds."""

    def __init__(
        self,
        probe: Probe,
        residents: Residents,
        modules: Modules,
        store: GrowStore,
        clock: Clock,
        patience: float,
    ) -> None:
        self.probe, self.residents, self.modules, self.store = probe, residents, modules, store
        self.clock, self.patience = clock, patience
        self._patient = phases = probe.config.phases
        self.phases = [replace(p, timeout=min(probe.config.timeout(p), patience)) for p in phases]
        self._hurried = [
            q for p, q in zip(phases, self.phases, strict=True) if probe.config.timeout(p) > patience
        ]
        self.slips: Sequence[Slip] = () if probe.compiler.side.coverage.lcov else probe.slips
        self.first_mark = len(probe.layout.lines) + len(probe.layout.branches)
        self.pool = Pool()
        self.calls = 0
        self.too_slow: set[str] = set()
        self.set_apart: set[str] = set()  # the programs, in this run
        self.is_stopped = False
        calls = [(phase.name, probe.compiler.side.call(phase).args) for phase in phases]
        store.measure = digest(probe.version, calls)[:24]
        self.tried = set(store.notes("tried"))
        self.findings = store.notes("finding")  # the folder of each, by its title
        self.pool.by_phase.update({name: int(seen, 16) for name, seen in store.notes("phase").items()})
        for entry in store.entries(current=True):
            self.pool.add(entry)
        self._asked: Counter[str] = Counter()
        self._paid: Counter[str] = Counter()
        self._steady = 0  # the points of the calls that gave the same output twice
        self._exact: set[str] = set()  # the programs that only real calls may measure
        self._mirages = 0  # the points that only a resident has shown
        self._slow_mutants = 0

    def offer(
        self, draft: Draft, phase: Phase | None = None, *, keep: bool = False, again: bool = False
    ) -> float:
        """What the program adds. One call decides, by default of the last phase, which runs the most."""
        if draft.id in self.pool.entries or (draft.id in self.tried and not again):
            return 0
        try:
            gain = self._measure(draft, phase, keep)
        except Misled as misled:
            gain = self._measure(draft, phase, keep)
            self._mirages |= misled.args[0] & ~self.pool.seen
        self.tried.add(draft.id)
        if not (draft.is_mutant or self.is_stopped or draft.id in self.too_slow):
            self.store.note("tried", draft.id)
        return gain

    def _measure(self, draft: Draft, phase: Phase | None, keep: bool) -> float:
        with self.trial(draft) as program:
            if not (phases := self.phases_for(program)):
                return 0
            phase = phase if phase in phases else phases[-1]
            outcome, points = self.look(draft, program, phase)
            if outcome.status is Status.OK and phase != phases[-1] and (keep or points & ~self.pool.seen):
                outcome, later = self.look(draft, program, phase := phases[-1])
                points |= later
            seconds = outcome.seconds * self.clock.pace()
            entry = Specimen(draft, points, outcome.status is Status.OK, seconds, self._line(outcome))
            worth = self.pool.worth(points, entry.accepted, draft.is_mutant)
            if points & ~self.pool.seen or self.residents.are_on_trial:
                entry.points |= self._repeat(draft, program, phase, outcome, points)
                self._try_other_phases(entry, program, [other for other in phases if other != phase])
            if worth or keep:
                self.keep(entry)
            return worth
        return 0

    def keep(self, entry: Specimen) -> None:
        with self.store.lock:
            self.pool.add(entry)
            self.store.save(entry)

    def forget(self, entry: Specimen) -> None:
        with self.store.lock:
            self.pool.entries.pop(entry.draft.id, None)
            self.store.forget(entry.draft)

    def confirm(self, entry: Specimen, stem: str) -> bool:
        """Whether every phase answers under the program's real name. A phase that runs code not yet seen
        to be steady must answer twice alike, and so must the last."""
        try:
            return self._confirm(entry, stem)
        except Misled:
            return self._confirm(entry, stem)

    def _confirm(self, entry: Specimen, stem: str) -> bool:
        with self.trial(entry.draft, stem) as program:
            phases = self.probe.phases_for(program, self._patient)
            for phase in reversed(phases):
                outcome, points = self.look(entry.draft, program, phase)
                if not judge(self.probe.config, program, phase, outcome, outcome).verdict.matches:
                    raise Unfit  # such as an empty dump, which no port could pass
                if phase == phases[-1] or points & ~self._steady:
                    points |= self._repeat(entry.draft, program, phase, outcome, points)
                    self._steady |= points
                if self.probe.compiler.side.call(phase).execute:
                    ran = self._plain(program, phase)
                    self._require_answer(entry.draft, program, phase, ran)
                    self._require_alike(entry.draft, program, phase, ran, self._plain(program, phase))
                entry.points |= points
            self.keep(entry)
            return True
        if not self.is_stopped:
            self.forget(entry)
        return False

    @contextmanager
    def trial(self, draft: Draft, stem: str = "program") -> Iterator[Program]:
        """Writes the program out. The block ends early if it proves unfit."""
        files = self.modules.placed(draft, stem)
        with scratch_directory() as directory:
            path = Sample(files, stem + self.modules.suffix, draft.origin).write(directory)
            try:
                yield Program(path, path.name, (directory,))
            except Unfit:
                return

    def phases_for(self, program: Program) -> list[Phase]:
        return self.probe.phases_for(program, self.phases)

    def phase_of(self, point: int) -> Phase:
        """The last one that is known to reach the point."""
        reaching = [phase for phase in self.phases if self.pool.by_phase[phase.name] >> point & 1]
        return (reaching or self.phases)[-1]

    def look(self, draft: Draft, program: Program, phase: Phase) -> tuple[Outcome, int]:
        """The cheapest call that tells programs apart: marks where there are slips, and else coverage."""
        if not self.slips:
            outcome, points = self.reach(program, phase)
        else:
            self.calls += 1
            if glance := self._glance(draft, program, phase):
                outcome, points = glance[0], glance[1] << self.first_mark & ~self._mirages
            else:
                outcome, infection = self.probe.infection(program, self._paced(phase), cached=False)
                points = infection.marks << self.first_mark
        self._require_answer(draft, program, phase, outcome)
        return outcome, self._noted(phase, points)

    def _glance(self, draft: Draft, program: Program, phase: Phase) -> tuple[Outcome, int] | None:
        if draft.id in self._exact or not self.residents.serve(phase):
            return None
        # Most mutants come from quick programs, and some of them never end.
        is_hurried = draft.is_mutant and draft.id not in self.pool.entries
        seconds = self.probe.config.timeout(self._paced(phase)) / (8 if is_hurried else 1)
        glance = self.residents.run("infect", program, phase, seconds)
        if glance and (glance[0].status is not Status.CRASHED or _title(phase, glance[0]) in self.findings):
            return glance
        return None

    def reach(self, program: Program, phase: Phase) -> tuple[Outcome, int]:
        self.calls += 1
        outcome, reach = self.probe.reach(program, self._paced(phase), cached=False)
        return outcome, self._noted(phase, reach.lines | reach.branches << len(self.probe.layout.lines))

    def _paced(self, phase: Phase) -> Phase:
        """Patience is by the run's clock, and a call's limit is in elapsed time."""
        if phase not in self._hurried:
            return phase
        most = self.probe.config.timeout(self._unhurried(phase))
        return replace(phase, timeout=min(self.patience * round(1 / self.clock.pace()), most))

    def _unhurried(self, phase: Phase) -> Phase:
        return next(each for each in self._patient if each.name == phase.name)

    def _noted(self, phase: Phase, points: int) -> int:
        with self.store.lock:
            if points & ~self.pool.by_phase[phase.name]:
                self.pool.by_phase[phase.name] |= points
                self.store.note("phase", phase.name, hex(self.pool.by_phase[phase.name]))
        return points

    def _try_other_phases(self, entry: Specimen, program: Program, phases: Sequence[Phase]) -> None:
        """Each about as often as it has shown what the others did not."""
        for phase in phases:
            if random.random() * self._asked[phase.name] <= 2 * self._paid[phase.name] + 1:
                outcome, points = self.look(entry.draft, program, phase)
                self._asked[phase.name] += 1
                if points & ~(self.pool.seen | entry.points):
                    self._paid[phase.name] += 1
                    points |= self._repeat(entry.draft, program, phase, outcome, points)
                entry.points |= points

    def _repeat(self, draft: Draft, program: Program, phase: Phase, first: Outcome, shown: int) -> int:
        """One call gives the lines and branches, and shows whether the reference repeats itself."""
        second, points = self.reach(program, phase)
        is_alike = repeats(self.probe.config, phase, first, second)
        if not first.command and draft.id not in self._exact:  # a resident's answer
            self.residents.record(borne_out=is_alike)
            if not is_alike:
                self._exact.add(draft.id)
                raise Misled(shown)
        if not is_alike:
            self._require_answer(draft, program, phase, second)
            # Measuring may be to blame, so the plain reference has the last word.
            plain = self._plain(program, phase)
            for _ in range(4):
                self._require_alike(draft, program, phase, plain, self._plain(program, phase))
            raise Unfit
        return points

    def _plain(self, program: Program, phase: Phase) -> Outcome:
        self.calls += 1
        return self.probe.compiler.run(program, phase, fresh=True)

    def _require_alike(self, draft: Draft, program: Program, phase: Phase, *runs: Outcome) -> None:
        if not repeats(self.probe.config, phase, *runs):
            self._set_apart(draft, "flaky", f"{phase.name}: flaky", runs[-1])
            raise Unfit

    def _require_answer(self, draft: Draft, program: Program, phase: Phase, outcome: Outcome) -> None:
        if outcome.status in (Status.OK, Status.REJECTED):
            return
        if not self.pool.entries:
            self.probe.require_understood(outcome, phase)
        is_slow = outcome.status is Status.TIMEOUT and phase in self._hurried
        title = _title(phase, outcome)
        self.too_slow.update([draft.id] * is_slow)
        # Mutants hit one fault again and again, so only its first is kept. Their parents were quick, so
        # a slow one is given the whole time limit, to see whether it hangs.
        is_due = title not in self.findings if draft.is_mutant else not is_slow
        if is_due and outcome.status is Status.TIMEOUT and draft.is_mutant:
            is_due = self._slow_mutants < _SLOW_MUTANTS and not self.modules.uses_library(draft)
            self._slow_mutants += is_due
        if is_due and outcome.status is not Status.USAGE:
            plain = self._plain(program, self._unhurried(phase))
            if plain.status is outcome.status:
                self._set_apart(draft, str(outcome.status).replace("-", "_"), title, plain)
        raise Unfit

    def _set_apart(self, draft: Draft, kind: str, title: str, outcome: Outcome) -> None:
        if self.is_stopped:  # stopping kills the calls that are under way
            return
        with self.store.lock:
            folder = self.findings.setdefault(title, f"{FINDINGS}/{kind}_{digest(title)[:6]}")
            self.set_apart.add(draft.id)
            stem = f"{kind}_{draft.id[:6]}"
            said = f"{title}\nfrom {draft.origin}\n\n{excerpt(outcome.stderr or outcome.stdout, 20)}\n"
            story = {f"{stem}.txt": said.encode(errors="replace")}
            self.store.write(story | self.modules.placed(draft, stem), folder)
            self.store.note("finding", title, folder)

    def _line(self, outcome: Outcome) -> int:
        pattern = self.probe.config.language.diagnostic_pattern
        found = pattern.match(outcome.stderr.partition(b"\n")[0].decode(errors="replace"))
        return int(found.groupdict().get("line") or 0) if found else 0


def _title(phase: Phase, outcome: Outcome) -> str:
    detail = re.sub(r"\d+", "N", outcome.detail)
    return one_line(f"{phase.name}: {outcome.status} {detail}".strip(), 200)
