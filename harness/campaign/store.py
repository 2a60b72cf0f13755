"""Everything a campaign knows. Nothing is on disk before `commit`, and everything is after it.

Its SQLite file is refused, and left untouched, if it is damaged, foreign or from a newer release.
"""

from __future__ import annotations

import fcntl
import json
import os
import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from phasediff.campaign.finding import (
    FOUNDING,
    Evidence,
    Example,
    Finding,
    Urgency,
    sample_from_data,
    sample_to_data,
)
from phasediff.campaign.tasks import Footprint, Kind
from phasediff.config.sample import Sample
from phasediff.errors import PhasediffError, unknown
from phasediff.fuzz import saved

Value = TypeVar("Value")
_SAVE_FINDING = "INSERT INTO findings VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"
FILE_NAME = "campaign.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"PhDf")

_HEADER = struct.Struct(">16s44xI4xI")  # magic, user_version, application_id
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE findings (cause TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    finding TEXT REFERENCES findings,  -- NULL until it is known whose it is
    symptom TEXT NOT NULL,  -- the cause that its reduction holds
    urgency INTEGER,  -- NULL once it no longer waits for the reducer
    reduced INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    program TEXT NOT NULL,
    evidence TEXT NOT NULL,
    original TEXT  -- the evidence as it was before reduction
);
CREATE INDEX examples_by_finding ON examples (finding, urgency);
CREATE INDEX examples_by_urgency ON examples (urgency);
CREATE TABLE coverage (phase TEXT, parent TEXT, kind TEXT, PRIMARY KEY (phase, parent, kind));
CREATE TABLE timeline (seconds REAL, programs INTEGER, kinds INTEGER, pairs INTEGER, causes INTEGER);
"""
# Made when it is first needed, so every release reads and resumes the stores of the others.
_KEPT = "CREATE TABLE IF NOT EXISTS kept (id TEXT PRIMARY KEY, data TEXT NOT NULL, branches BLOB NOT NULL)"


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


class Kept(NamedTuple):
    """A program that took new branches."""

    sample: Sample
    footprint: Footprint
    examined: bool  # whether every dump of it has been compared


@dataclass
class Branches:
    history: list[tuple[float, int]] = field(default_factory=list)  # seconds, and how many had been taken
    since: str = ""  # the revision that the last run aimed at
    changed: int = 0
    changed_taken: int = 0

    @property
    def taken(self) -> int | None:
        return self.history[-1][1] if self.history else None


@contextmanager
def open_store(directory: Path, *, create: bool = False, write: bool = False) -> Iterator[CampaignStore]:
    """Any number may read a store, even during a campaign; only one may write to it."""
    file = directory / FILE_NAME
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
        yield CampaignStore(file, _connect(file, stack))


class CampaignStore:
    def __init__(self, file: Path, connection: sqlite3.Connection) -> None:
        self.file = file
        self._connection = connection
        self.totals = self.recall("totals", lambda text: Totals(**json.loads(text))) or Totals()
        self.branches = self.recall("branches", msgspec.json.Decoder(Branches).decode) or Branches()
        self._saved: dict[str, str] = dict(self._query("SELECT cause, data FROM findings ORDER BY rowid"))
        with self._reading():
            self.findings = {cause: Finding(**json.loads(data)) for cause, data in self._saved.items()}
        self.coverage: set[Kind] = set(self._query("SELECT phase, parent, kind FROM coverage"))

    def commit(self) -> None:
        """Save `totals` and `findings` as they now are, with all that was written since the last time."""
        self.remember("totals", json.dumps(asdict(self.totals)))
        for cause, finding in self.findings.items():
            data = json.dumps(vars(finding))
            if self._saved.get(cause) != data:
                self._query(_SAVE_FINDING, cause, data)
                self._saved[cause] = data
        with _explained(self.file):
            self._connection.commit()

    def remember(self, key: str, text: str) -> None:
        self._query("REPLACE INTO state VALUES (?, ?)", key, text)

    def recall(self, key: str, decode: Callable[[str], Value]) -> Value | None:
        rows = self._query("SELECT value FROM state WHERE key = ?", key)
        with self._reading():
            return decode(rows[0][0]) if rows else None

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
            raise _damaged(self.file, f"the finding {finding.cause} has no program")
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

    def kept(self) -> list[Kept]:
        self._query(_KEPT)
        found = []
        with self._reading():
            for text, packed in self._query("SELECT data, branches FROM kept ORDER BY rowid"):
                data, branches = saved.decode(text), int.from_bytes(zlib.decompress(packed))
                footprint = Footprint(**{**data["footprint"], "branches": branches})
                found.append(Kept(sample_from_data(data), footprint, data["examined"]))
        return found

    def keep(self, key: str, kept: Kept) -> None:
        footprint, branches = {**vars(kept.footprint), "branches": None}, kept.footprint.branches
        text = saved.encode(
            {**sample_to_data(kept.sample), "footprint": footprint, "examined": kept.examined}
        )
        packed = zlib.compress(branches.to_bytes(branches.bit_length() // 8 + 1))
        self._query("REPLACE INTO kept VALUES (?, ?, ?)", key, text, packed)

    def forget_kept(self, key: str) -> None:
        self._query("DELETE FROM kept WHERE id = ?", key)

    def now(self) -> Moment:
        pairs = sum(1 for _, parent, _ in self.coverage if parent)
        causes = sum(not finding.known for finding in self.findings.values())
        return Moment(self.totals.seconds, self.totals.programs, len(self.coverage) - pairs, pairs, causes)

    def mark_time(self) -> None:
        self._query("INSERT INTO timeline VALUES (?, ?, ?, ?, ?)", *self.now())
        self.remember("branches", json.dumps(asdict(self.branches)))

    def timeline(self) -> list[Moment]:
        return [Moment(*row) for row in self._query("SELECT * FROM timeline ORDER BY rowid")]

    def _examples(self, clauses: str, *values: object) -> list[Example]:
        query = f"SELECT id, finding, evidence, reduced, urgency, attempts FROM examples {clauses}"
        with self._reading():
            return [
                Example(example, finding, Evidence.from_json(text), bool(reduced), *turn)
                for example, finding, text, reduced, *turn in self._query(query, *values)
            ]

    def _query(self, statement: str, *values: object) -> list[Any]:
        with _explained(self.file):
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError, AttributeError, msgspec.DecodeError, zlib.error) as error:
            raise _damaged(self.file, f"a record cannot be read: {error}") from None


def _connect(file: Path, stack: ExitStack) -> sqlite3.Connection:
    """The file is made if it is not there. `stack` closes it."""
    with _explained(file):
        if not file.exists():
            _create(file)
        _check_header(file)
        connection = stack.enter_context(closing(sqlite3.connect(file, timeout=60)))
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise _damaged(file, verdict.splitlines()[-1])
    return connection


def _create(file: Path) -> None:
    """The file appears whole or not at all, so an empty one can only be damage."""
    partial = file.with_suffix(".new")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {_SCHEMA} COMMIT;")
    partial.replace(file)


def _check_header(file: Path) -> None:
    """By hand, because SQLite may write to a file that it merely opens."""
    with file.open("rb") as stream:
        magic, version, application = _HEADER.unpack(stream.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if magic != b"SQLite format 3\0":
        raise _damaged(file, "it is not an SQLite database")
    if application != APPLICATION_ID:
        raise _damaged(file, "it is not a phasediff store")
    if version != FORMAT_VERSION:
        age = "a newer" if version > FORMAT_VERSION else "an unknown"
        raise PhasediffError(
            f"{file} is from {age} release of phasediff (format {version}; this one reads {FORMAT_VERSION}). "
            "It was left untouched: upgrade, or give another --store."
        )


def _damaged(file: Path, how: object) -> PhasediffError:
    return PhasediffError(f"{file} is damaged ({how}). It was left untouched: give another --store.")


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    """Turns a failure of the database or the disk into a message."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        if reason is error and getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE):
            raise _damaged(file, error) from None
        raise PhasediffError(
            f"cannot use {file}: {reason}. What it had recorded is safe; "
            "once there is room and access, the same command resumes."
        ) from None
