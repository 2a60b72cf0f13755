"""The ledger of known gaps. `file` reads and writes its text; `accept` brings it up to date."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from phasediff.compare.diff.allowance import allows, change
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.model import Gap, Result, Verdict
from phasediff.running.crashes import wherever_it_moved
from phasediff.suite.ledger.file import Document, parse
from phasediff.text import counted, one_line

# A flaky result or an error says nothing that can be held to, so neither is ever known.
ACCEPTABLE = (Verdict.DIVERGE, Verdict.CRASH, Verdict.TIMEOUT)
_VERSION_1 = (
    "the ledger has entries of version 1, which also excuse new bugs of a known cause; "
    "`phasediff accept` upgrades them"
)


class Ledger:
    def __init__(self, document: Document | None = None) -> None:
        self.document = document or Document({})
        self._gaps: dict[tuple[str, str], list[Gap]] = defaultdict(list)
        for key, entry in sorted(self.document.entries.items()):
            self._gaps[key.file, key.phase].append(entry.gap)

    @classmethod
    def load(cls, path: Path) -> Ledger:
        """A missing file is an empty ledger."""
        try:
            return cls(parse(path.read_bytes().decode("utf-8-sig"), str(path)))
        except FileNotFoundError:
            return cls()
        except OSError as error:
            raise PhasediffError(f"cannot read the ledger {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise PhasediffError(f"the ledger {path} is not UTF-8; save it as UTF-8") from None

    @property
    def cause_ids(self) -> frozenset[str]:
        return frozenset(key.cause for key in self.document.entries)

    def apply(self, result: Result) -> Result:
        """The result as `known`, `fixed`, or failing as before with its new and worsened causes first."""
        gaps = tuple(_followed(gap, result) for gap in self._gaps.get((result.file, result.phase), ()))
        if not gaps:
            return result
        recorded = {gap.id for gap in gaps}
        if result.verdict.matches:
            return _judged(result, gaps, Verdict.FIXED, "the ledger lists it, but the compilers now agree")
        if result.verdict not in ACCEPTABLE or not result.causes:
            return result
        found = dict(result.marks)
        worse = {
            gap.id: change(gap.marks, found.get(gap.id, ""))
            for gap in gaps
            if gap.marks and not allows(gap.marks, found.get(gap.id, ""))
        }
        new = [cause for cause in result.causes if cause.id not in recorded]
        worsened = [cause for cause in result.causes if cause.id in worse]
        if new or worsened:
            titles = {cause.title for cause in new + worsened}
            if not new:
                summary = f"not as the ledger records ({worse[worsened[0].id]}): {worsened[0].title}"
            elif len(new) < len(result.causes):
                summary = f"not in the ledger: {new[0].title}"
            else:
                summary = result.summary
            return replace(
                result,
                gaps=tuple(replace(gap, exceeded=gap.id in worse and gap.id in found) for gap in gaps),
                summary=summary,
                causes=tuple(sorted(result.causes, key=lambda cause: cause.title not in titles)),
                differences=tuple(sorted(result.differences, key=lambda found: found.title not in titles)),
            )
        closed = recorded - {cause.id for cause in result.causes}
        if closed:
            summary = f"{len(closed)} of the {counted(len(recorded), 'cause')} that the ledger lists closed"
            return _judged(result, gaps, Verdict.FIXED, summary)
        return _judged(result, gaps, Verdict.KNOWN, result.summary)

    def deleted_programs(self, project: Path) -> list[str]:
        files = sorted({file for file, _ in self._gaps})
        return [file for file in files if not os.path.isfile(project / file)]  # noqa: PTH113 (it never raises)

    def stale(self, config: Config) -> list[str]:
        """A complaint about each program or phase that is gone, and one about entries of version 1."""
        phases = sorted({phase for _, phase in self._gaps} - {phase.name for phase in config.phases})
        complaints = [
            f"the ledger lists {one_line(file)}, which no longer exists; `phasediff accept` removes it"
            for file in self.deleted_programs(config.project)
        ]
        complaints += [f"the ledger lists the phase {name}, which is not configured" for name in phases]
        is_marked = all(entry.gap.marks for entry in self.document.entries.values())
        return complaints if is_marked else [*complaints, _VERSION_1]


def excused(causes: frozenset[str], at_run_time: bool) -> frozenset[str]:
    """Which of the ledger's causes explain a failure of a program that it does not list, as in fuzzing.

    Every wrong result at run time has one title, so an entry for one must not excuse the rest.
    """
    return frozenset() if at_run_time else causes


def loose_entries(results: Iterable[Result]) -> list[str]:
    """A line about the known gaps that have fewer differences than the ledger allows, if there are any."""
    shrunk = [
        f"{one_line(result.file)}::{result.phase}"
        for result in results
        if result.verdict is Verdict.KNOWN
        and any(gap.marks not in ("", dict(result.marks).get(gap.id)) for gap in result.gaps)
    ]
    if not shrunk:
        return []
    where = shrunk[0] + (f" and {len(shrunk) - 1:,} more" if len(shrunk) > 1 else "")
    return [f"fewer differences than the ledger allows in {where}; `phasediff accept` would tighten it"]


def _followed(gap: Gap, result: Result) -> Gap:
    """A crash that is named by its line is the same gap after an edit moves that line."""
    if all(cause.id != gap.id for cause in result.causes):
        for cause in result.causes:
            if cause.title != gap.title and wherever_it_moved(cause.title) == wherever_it_moved(gap.title):
                return replace(gap, id=cause.id, title=cause.title)
    return gap


def _judged(result: Result, gaps: tuple[Gap, ...], verdict: Verdict, summary: str) -> Result:
    return replace(result, gaps=gaps, verdict=verdict, before_ledger=result.verdict, summary=summary)
