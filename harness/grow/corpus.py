"""Turns chosen programs into the corpus on disk: reduces, names, confirms and writes them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from phasediff.config.sample import Sample
from phasediff.grow.harvest import Harvester
from phasediff.grow.hunt import catches
from phasediff.grow.meter import Meter
from phasediff.grow.modules import FLAGS, MAIN, Draft
from phasediff.grow.pool import Specimen
from phasediff.model import Status
from phasediff.probe.model import Place, Slip, chosen, members
from phasediff.probe.slipped import Slipped
from phasediff.reduce.reducer import reduce_text
from phasediff.reduce.search import OutOfBudget, Search
from phasediff.trial.settings import read_fuzz_settings

_CALLS_TO_REDUCE = 30


class Corpus:
    def __init__(self, meter: Meter, harvester: Harvester) -> None:
        self._meter, self._store, self._suffix = meter, meter.store, meter.modules.suffix
        self.unmeasured: list[tuple[str, Draft]] = []
        self._written = 0  # the points of the programs that this run has written
        written = self._store.notes("written")
        for path in self._store.programs(self._suffix):
            known = self._store.is_ours(path.name) and meter.pool.entries.get(written.get(path.stem, ""))
            draft = known.draft if known else harvester.read(path)
            if (entry := meter.pool.entries.get(draft.id)) and not entry.name:
                entry.name = path.stem
            elif not entry:
                self.unmeasured.append((path.stem, draft))

    def names(self) -> set[str]:
        return {path.stem for path in self._store.programs(self._suffix)}

    def adopt(self, name: str, draft: Draft) -> None:
        """Measures a program that is in the directory: the user's own, or one grown for another reference."""
        meter = self._meter
        meter.offer(draft, keep=True, again=True)
        entry = meter.pool.entries.get(draft.id)
        if entry and meter.confirm(entry, name):
            entry.name = name
            self._store.note("written", name, draft.id, lasting=True)
        elif draft.id in meter.set_apart:
            self._store.remove(name + self._suffix)

    def add(self, entry: Specimen, own: int) -> None:
        name = self._name(entry, own)
        if self._meter.confirm(entry, name):
            with self._store.lock:
                self._store.note("written", name, entry.draft.id, lasting=True)
                self._store.write(self._meter.modules.placed(entry.draft, name))
                entry.name = name
                self._written |= entry.points

    def keep_only(self, entries: Collection[Specimen]) -> None:
        with self._store.lock:
            for entry in self._meter.pool.all():
                if entry.name and entry not in entries and self._store.remove(entry.name + self._suffix):
                    entry.name = ""
            self._store.remove_unused_modules(self._suffix)

    def reduce(self, entry: Specimen, own: int, is_late: Callable[[], bool]) -> None:
        """Puts in its place a smaller program that has the points it was chosen for, and its catches."""
        if is_late():
            return
        meter, calls = self._meter, 0
        # Lines and branches cost a second call, and nearly always come with the marks.
        held = own >> meter.first_mark << meter.first_mark if meter.slips else own
        last = meter.pool.by_phase[meter.phases[-1].name]
        beyond = [meter.phase_of(point) for point in members(held & ~last)]
        phases = list(dict.fromkeys([meter.phases[-1], *beyond]))

        def test(sample: Sample) -> Specimen | None:
            nonlocal calls
            calls += 1
            files = meter.modules.gather(sample.files[MAIN], sample.files.get, sample.files.get(FLAGS))
            draft = replace(entry.draft, files=files)
            with meter.trial(draft) as program:
                looks = [meter.look(draft, program, p) for p in phases if p in meter.phases_for(program)]
                points = 0
                for _, more in looks:
                    points |= more
                if looks and (looks[0][0].status is Status.OK) == entry.accepted and not held & ~points:
                    return replace(entry, draft=draft, points=points, complaint=0) if draft.size else None
            return None

        search = Search(
            Sample(entry.draft.files, MAIN, ""),
            entry,
            test,
            jobs=1,
            spent=lambda: calls >= _CALLS_TO_REDUCE or is_late(),
            watch=lambda _: None,
        )
        with suppress(OutOfBudget):
            config = meter.probe.config
            reduce_text(search, config.language.line_comment, [FLAGS], read_fuzz_settings(config).tree_sitter)
        smaller = search.failure
        if (
            smaller is not entry
            and smaller.draft.id not in meter.pool.entries
            and self._still_catches(smaller)
        ):
            smaller.is_reduced = True
            meter.keep(smaller)
            meter.forget(entry)
        else:
            entry.is_reduced = True
            meter.keep(entry)

    def _still_catches(self, entry: Specimen) -> bool:
        for slip in chosen(self._meter.slips, entry.catches):
            with Slipped(self._meter.probe, slip) as slipped:
                if not catches(self._meter, slipped, slip, entry.draft):
                    return False
        return True

    @cached_property
    def _subjects(self) -> dict[int, tuple[bool, str]]:
        layout, first_mark = self._meter.probe.layout, self._meter.first_mark
        functions = dict(enumerate(map(_subject, [*layout.lines, *layout.branches])))
        sites = {
            first_mark + slip.site + side: _subject(slip) for slip in self._meter.slips for side in (0, 1)
        }
        return functions | sites

    def _commonest(self, points: int) -> str:
        counts = Counter(filter(None, map(self._subjects.get, members(points))))
        return max(counts, key=lambda subject: (subject[0], counts[subject]), default=(False, ""))[1]

    def _name(self, entry: Specimen, own: int) -> str:
        """After the function of the reference in which it adds most, then its text's digest."""
        function = self._commonest(own) or self._commonest(entry.points & ~self._written)
        function = function or self._commonest(entry.points)
        words = re.findall(r"[a-z][a-z0-9]*", function.lower()) or ["program"]
        stem = "_".join([*([] if entry.accepted else ["refused"]), *words[-6:]])
        # The name is taken if the user has edited this very program.
        names = [f"{stem}_{entry.draft.id[:length]}" for length in range(6, 21)]
        free = (name for name in names if not (self._store.directory / (name + self._suffix)).exists())
        return next(free, names[-1])


def _subject(place: Place | Slip) -> tuple[bool, str]:
    """Whether the function's name says anything, and that name or else its file's."""
    is_telling = place.function.rpartition(".")[2] not in ("", "initialize", "__init__")
    return is_telling, place.function if is_telling else Path(place.file).stem
