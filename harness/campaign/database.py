"""Opens a campaign's SQLite file, and refuses one that is damaged, foreign or from a newer release."""

from __future__ import annotations

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from phasediff.errors import PhasediffError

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


def connect(file: Path, stack: ExitStack) -> sqlite3.Connection:
    """The file is made if it is not there. `stack` closes it."""
    with explained(file):
        if not file.exists():
            _create(file)
        _check_header(file)
        connection = stack.enter_context(closing(sqlite3.connect(file, timeout=60)))
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(file, verdict.splitlines()[-1])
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
        raise damaged(file, "it is not an SQLite database")
    if application != APPLICATION_ID:
        raise damaged(file, "it is not a phasediff store")
    if version != FORMAT_VERSION:
        age = "a newer" if version > FORMAT_VERSION else "an unknown"
        raise PhasediffError(
            f"{file} is from {age} release of phasediff (format {version}; this one reads {FORMAT_VERSION}). "
            "It was left untouched: upgrade, or give another --store."
        )


def damaged(file: Path, how: object) -> PhasediffError:
    return PhasediffError(f"{file} is damaged ({how}). It was left untouched: give another --store.")


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turns a failure of the database or the disk into a message."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        if reason is error and getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE):
            raise damaged(file, error) from None
        raise PhasediffError(
            f"cannot use {file}: {reason}. What it had recorded is safe; "
            "once there is room and access, the same command resumes."
        ) from None
