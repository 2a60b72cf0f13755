"""Brings the ledger up to date with a run, touching only what that run covered."""

from __future__ import annotations

import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from phasediff.compare.diff.allowance import overlap
from phasediff.compare.diff.messages import BARE
from phasediff.config.load import absolute
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError, unknown
from phasediff.model import Gap, Result
from phasediff.suite.ledger import ACCEPTABLE, Ledger
from phasediff.suite.ledger.file import Document, GapEntry, GapKey, render, upgraded
from phasediff.system.state import locked, state_directory, write_atomically


@dataclass(frozen=True)
class Request:
    causes: tuple[str, ...] = ()  # ids; none means all
    reason: str | None = None
    reference_at_fault: bool = False

    def covers(self, cause: str) -> bool:
        return not self.causes or cause in self.causes


def update_ledger(
    config: Config, results: Sequence[Result], paths: Sequence[Path], phases: Sequence[str], request: Request
) -> tuple[Ledger, Ledger]:
    """The ledger before and after. It is read under a lock: each phase may have its own `accept` running."""
    with locked(state_directory(config) / "ledger.lock"):
        before = Ledger.load(config.ledger)
        after = Ledger(updated(before.document, results, _gone(before, config, paths, phases), request))
        if after.document != before.document:
            save(after.document, config.ledger)
    return before, after


def _gone(ledger: Ledger, config: Config, paths: Sequence[Path], phases: Sequence[str]) -> list[GapKey]:
    """The entries of deleted programs, within the paths and phases that were asked for."""
    places = [absolute(Path.cwd(), path).resolve() for path in paths]
    if any(map(config.project.resolve().is_relative_to, places)):
        places = []
    deleted = {
        file
        for file in ledger.deleted_programs(config.project)
        if not places or any(map(absolute(config.project, file).resolve().is_relative_to, places))
    }
    return [
        key for key in ledger.document.entries if key.file in deleted and (not phases or key.phase in phases)
    ]


def updated(
    document: Document, results: Sequence[Result], gone: Iterable[GapKey], request: Request
) -> Document:
    """`results` have not been through the ledger. `gone` are the entries of deleted programs."""
    settled = [result for result in results if result.verdict.matches or result.verdict in ACCEPTABLE]
    found = {
        GapKey(result.phase, cause.id, result.file): Gap(
            cause.id, cause.title, marks=dict(result.marks).get(cause.id, "")
        )
        for result in settled
        for cause in result.causes
    }
    _check_causes(request, results, {key.cause for key in (*found, *document.entries)})
    entries = dict(document.entries)
    compared = {(result.file, result.phase) for result in settled}
    closed = [key for key in entries if (key.file, key.phase) in compared and key not in found]
    for old, new in _retitled(entries, closed, found):
        if request.covers(new.cause):
            entry = entries.pop(old)
            gap = replace(entry.gap, id=new.cause, title=found[new].title)
            entries[new] = replace(entry, gap=gap)
    for key, sources in _regrouped(document.entries, closed, found):
        if request.covers(key.cause):
            entry = entries.get(key, GapEntry(found[key]))
            entries[key] = replace(entry, gap=_inheriting(entry.gap, sources))
    for key, gap in found.items():
        if request.covers(key.cause):
            entry = entries.get(key, GapEntry(gap))
            entries[key] = replace(entry, gap=_annotated(replace(entry.gap, marks=gap.marks), request))
    removed = {key for key in (*closed, *gone) if request.covers(key.cause)}
    return _without(replace(upgraded(document), entries=entries), removed)


def _retitled(
    entries: dict[GapKey, GapEntry], closed: list[GapKey], found: dict[GapKey, Gap]
) -> list[tuple[GapKey, GapKey]]:
    """Pairs of a closed entry and the new cause that has its very differences.

    An entry of version 1 has none to show, so it is paired only where one cause went and one came.
    """
    went, came = defaultdict(list), defaultdict(list)
    for key in closed:
        went[key.file, key.phase].append(key)
    for key in found:
        if key not in entries and found[key].marks:
            came[key.file, key.phase].append(key)
    pairs = []
    for comparison, olds in went.items():
        news = came[comparison]
        for old in olds:
            marks = entries[old].gap.marks
            alike = [new for new in news if found[new].marks == marks or (not marks and len(olds) == 1)]
            if len(alike) == 1 or (alike and marks):
                pairs.append((old, alike[0]))
                news.remove(alike[0])
    return pairs


def _regrouped(
    entries: dict[GapKey, GapEntry], closed: list[GapKey], found: dict[GapKey, Gap]
) -> Iterator[tuple[GapKey, list[Gap]]]:
    """Each new cause with the closed entries that it splits or joins.

    They share a difference, or the entry dates from when its diagnostics were read as bare messages.
    """
    went = defaultdict(list)
    for key in closed:
        went[key.file, key.phase].append(entries[key].gap)
    still_bare = {(key.file, key.phase) for key, gap in found.items() if BARE in gap.title}
    for key, gap in found.items():
        if key not in entries:
            olds = went[key.file, key.phase]
            reread = [old for old in olds if BARE in old.title and (key.file, key.phase) not in still_bare]
            if sources := [old for old in olds if overlap(old.marks, gap.marks)] or reread:
                yield key, sources


def _inheriting(gap: Gap, sources: list[Gap]) -> Gap:
    reasons = dict.fromkeys(source.reason for source in sources if source.reason)
    at_fault = all(source.reference_at_fault for source in sources)
    return replace(gap, reason="; ".join(reasons), reference_at_fault=at_fault)


def save(document: Document, path: Path) -> None:
    """A reader sees the old ledger or the new one, never a part. A link and the file's mode are kept."""
    target = path.resolve()
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, render(document).encode())
        if mode is not None:
            target.chmod(mode)
    except OSError as error:
        raise PhasediffError(f"cannot write the ledger {path}: {error.strerror}") from None


def _check_causes(request: Request, results: Sequence[Result], valid: set[str]) -> None:
    verdicts = {cause.id: result.verdict for result in results for cause in result.causes}
    for cause in request.causes:
        if cause in verdicts.keys() - valid:
            raise PhasediffError(f"cause {cause} cannot be accepted: its verdict is {verdicts[cause]}")
        if cause not in valid:
            raise PhasediffError(unknown("cause", cause, sorted(valid)))


def _annotated(gap: Gap, request: Request) -> Gap:
    """A reason that someone gave is replaced only when its cause is named."""
    if gap.reason and not request.causes:
        return gap
    reason = gap.reason if request.reason is None else request.reason
    return replace(
        gap, reason=reason, reference_at_fault=gap.reference_at_fault or request.reference_at_fault
    )


def _without(document: Document, removed: set[GapKey]) -> Document:
    """Comment lines outlive their entry. Once its whole cause is gone, a blank line sets them apart."""
    entries = {}
    carried: tuple[str, ...] = ()
    previous = None
    for key, entry in sorted(document.entries.items()):
        if carried and carried[-1] and (key.phase, key.cause) != previous:
            carried += ("",)
        previous = (key.phase, key.cause)
        if key in removed:
            carried += entry.above
        else:
            entries[key] = replace(entry, above=carried + entry.above) if carried else entry
            carried = ()
    return replace(document, entries=entries, footer=carried + document.footer)
