"""Everything a campaign knows. Nothing is on disk before `commit`, and everything is after it."""

from __future__ import annotations

import fcntl
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from phasediff.campaign import database
from phasediff.campaign.finding import FOUNDING, Evidence, Example, Finding, Urgency
from phasediff.campaign.tasks import Kind
from phasediff.errors import PhasediffError, unknown

Value = TypeVar("Value")
_SAVE_FINDING = "INSERT INTO findings VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"


@dataclass
class Totals:
    language: str = ""
    programs: int = 0
    seconds: float = 0.0
    first_seed: int = 0
    next_seed: int = 0
    unconfirmed: int = 0
    errors: int = 0
    by_source: dict[str, int] = field(default_factory=dict)
    compilers: dict[str, str] = field(default_factory=dict)  # the commands, by side


class Moment(NamedTuple):
    seconds: float
    programs: int
    kinds: int
    pairs: int
    causes: int


@contextmanager
def open_store(directory: Path, *, create: bool = False, write: bool = False) -> Iterator[CampaignStore]:
    """Any number may read a store, even during a campaign; only one may write to it."""
    file = directory / database.FILE_NAME
    if directory.exists() and not directory.is_dir():
        raise PhasediffError(f"the store {directory} is not a directory")
    if not create and not file.exists():
        raise PhasediffError(f"no campaign in {directory}: run `phasediff fuzz`, or give another --store")
    with ExitStack() as stack:
        if write or create:
            directory.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(directory, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise PhasediffError(f"the store {directory} is in use by a running campaign") from None
        yield CampaignStore(file, database.connect(file, stack))


class CampaignStore:
    def __init__(self, file: Path, connection: sqlite3.Connection) -> None:
        self.file = file
        self._connection = connection
        self.totals = self.recall("totals", lambda text: Totals(**json.loads(text))) or Totals()
        self._saved: dict[str, str] = dict(self._query("SELECT cause, data FROM findings ORDER BY rowid"))
        self.findings = {
            cause: self._decode(lambda text: Finding(**json.loads(text)), data)
            for cause, data in self._saved.items()
        }
        self.coverage: set[Kind] = set(self._query("SELECT phase, parent, kind FROM coverage"))

    def commit(self) -> None:
        """Save `totals` and `findings` as they now are, with all that was written since the last time."""
        self.remember("totals", json.dumps(asdict(self.totals)))
        for cause, finding in self.findings.items():
            data = json.dumps(vars(finding))
            if self._saved.get(cause) != data:
                self._query(_SAVE_FINDING, cause, data)
                self._saved[cause] = data
        with database.explained(self.file):
            self._connection.commit()

    def remember(self, key: str, text: str) -> None:
        self._query("REPLACE INTO state VALUES (?, ?)", key, text)

    def recall(self, key: str, decode: Callable[[str], Value]) -> Value | None:
        rows = self._query("SELECT value FROM state WHERE key = ?", key)
        return self._decode(decode, rows[0][0]) if rows else None

    def find(self, name: str) -> Finding:
        """The finding whose id starts with `name`."""
        matches = [finding for cause, finding in self.findings.items() if name and cause.startswith(name)]
        if len(matches) != 1:
            raise PhasediffError(unknown("finding", name, [each.cause for each in matches] or self.findings))
        return matches[0]

    def with_status(self, status: str) -> list[Finding]:
        return [finding for finding in self.findings.values() if finding.status == status]

    def add_example(self, finding: Finding | None, evidence: Evidence, urgency: Urgency | None) -> None:
        self._query(
            "INSERT INTO examples (finding, symptom, urgency, program, evidence) VALUES (?, ?, ?, ?, ?)",
            finding and finding.cause,
            evidence.symptom,
            urgency,
            evidence.sample.source,
            evidence.to_json(),
        )

    def improve_example(self, example: int, evidence: Evidence) -> None:
        self._query(
            "UPDATE examples SET original = coalesce(original, evidence), evidence = ?, program = ? "
            "WHERE id = ?",
            evidence.to_json(),
            evidence.sample.source,
            example,
        )

    def place_example(self, example: int, finding: Finding, reduced: bool) -> None:
        statement = "UPDATE examples SET finding = ?, urgency = NULL, reduced = ? WHERE id = ?"
        self._query(statement, finding.cause, reduced, example)

    def count_attempt(self, example: int, attempts: int = 1) -> None:
        self._query("UPDATE examples SET attempts = attempts + ? WHERE id = ?", attempts, example)

    def drop_example(self, example: int) -> None:
        self._query("DELETE FROM examples WHERE id = ?", example)

    def example(self, example: int) -> Example:
        return self._examples("WHERE id = ?", example)[0]

    def examples(self, finding: Finding) -> list[Example]:
        """Those that are known to be this finding's, the best first. There is always one."""
        found = self._examples(
            "WHERE finding = ? AND (urgency IS NULL OR urgency IN (?, ?)) "
            "ORDER BY symptom != ?, reduced DESC, length(program)",
            finding.cause,
            *FOUNDING,
            finding.symptom,
        )
        if not found:
            raise database.damaged(self.file, f"the finding {finding.cause} has no program")
        return found

    def queue(self) -> list[tuple[int, int]]:
        """The urgency and the id of each example that waits for the reducer, in the order of their turns."""
        return self._query(
            "SELECT urgency, id FROM examples WHERE urgency NOT NULL "
            "ORDER BY urgency, attempts, length(program)"
        )

    def waiting(self, symptom: str, urgency: Urgency) -> list[int]:
        """The ids of the examples that wait in one line and were never tried, the smallest first."""
        rows = self._query(
            "SELECT id FROM examples WHERE symptom = ? AND urgency = ? AND NOT attempts "
            "ORDER BY length(program)",
            symptom,
            urgency,
        )
        return [example for (example,) in rows]

    def cover(self, kinds: Iterable[Kind]) -> bool:
        """Whether any of them is new."""
        new = set(kinds) - self.coverage
        for kind in new:
            self._query("INSERT INTO coverage VALUES (?, ?, ?)", *kind)
        self.coverage |= new
        return bool(new)

    def now(self) -> Moment:
        pairs = sum(1 for _, parent, _ in self.coverage if parent)
        causes = sum(not finding.known for finding in self.findings.values())
        return Moment(self.totals.seconds, self.totals.programs, len(self.coverage) - pairs, pairs, causes)

    def mark_time(self) -> None:
        self._query("INSERT INTO timeline VALUES (?, ?, ?, ?, ?)", *self.now())

    def timeline(self) -> list[Moment]:
        return [Moment(*row) for row in self._query("SELECT * FROM timeline ORDER BY rowid")]

    def _examples(self, clauses: str, *values: object) -> list[Example]:
        rows = self._query(
            f"SELECT id, finding, evidence, reduced, urgency, attempts FROM examples {clauses}", *values
        )
        return [
            Example(example, finding, self._decode(Evidence.from_json, text), bool(reduced), *turn)
            for example, finding, text, reduced, *turn in rows
        ]

    def _query(self, statement: str, *values: object) -> list[Any]:
        with database.explained(self.file):
            return self._connection.execute(statement, values).fetchall()

    def _decode(self, decode: Callable[[str], Value], text: str) -> Value:
        try:
            return decode(text)
        except (ValueError, KeyError, TypeError, AttributeError, msgspec.ValidationError) as error:
            raise database.damaged(self.file, f"a record cannot be read: {error}") from None
