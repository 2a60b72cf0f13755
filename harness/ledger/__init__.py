"""The ledger of known gaps. `file` reads and writes its text; `accept` brings it up to date."""

from __future__ import annotations

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from phasediff.errors import PhasediffError
from phasediff.ledger.file import Document, parse
from phasediff.model import Gap, Result, Verdict
from phasediff.text import counted, one_line

if TYPE_CHECKING:
    from phasediff.config.settings import Config

# A flaky result or an error says nothing that can be held to, so neither is ever known.
ACCEPTABLE = (Verdict.DIVERGE, Verdict.CRASH, Verdict.TIMEOUT)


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
        """The result as `known`, `fixed`, or failing as before with its new causes first."""
        gaps = tuple(self._gaps.get((result.file, result.phase), ()))
        if not gaps:
            return result
        recorded = {gap.id for gap in gaps}
        if result.verdict.matches:
            return _judged(result, gaps, Verdict.FIXED, "the ledger lists it, but the compilers now agree")
        if result.verdict not in ACCEPTABLE or not result.causes:
            return result
        new = [cause for cause in result.causes if cause.id not in recorded]
        if new:
            titles = {cause.title for cause in new}
            return replace(
                result,
                gaps=gaps,
                summary=result.summary
                if len(new) == len(result.causes)
                else f"not in the ledger: {new[0].title}",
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
        """A complaint about each program that is gone, and each phase that is no longer configured."""
        phases = {phase for _, phase in self._gaps} - {phase.name for phase in config.phases}
        return [
            f"the ledger lists {one_line(file)}, which no longer exists; `phasediff accept` removes it"
            for file in self.deleted_programs(config.project)
        ] + [f"the ledger lists the phase {phase}, which is not configured" for phase in sorted(phases)]


def _judged(result: Result, gaps: tuple[Gap, ...], verdict: Verdict, summary: str) -> Result:
    return replace(result, gaps=gaps, verdict=verdict, before_ledger=result.verdict, summary=summary)
