"""The output directory: the corpus, the findings, and the state from which a later run goes on."""

from __future__ import annotations

import fcntl
import hashlib
import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from phasediff.config.corpus import GROWN, MODULES
from phasediff.errors import PhasediffError
from phasediff.grow.modules import FLAGS, Draft
from phasediff.grow.pool import Specimen
from phasediff.system.state import write_atomically

VERSION = 1
# `measure` is a digest of the reference's source and the phases. Points mean nothing under another.
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS programs (id TEXT PRIMARY KEY, measure TEXT, entry BLOB);
CREATE TABLE IF NOT EXISTS notes (measure TEXT, kind TEXT, key TEXT, value TEXT, UNIQUE (measure, kind, key));
PRAGMA user_version = {VERSION};
"""
_MARKER = b"""\
`phasediff grow` wrote in this directory. While this file is here, phasediff finds modules here, takes
neither modules_* nor findings/ as programs, and does not build or run the programs that were grown.
To allow building and running, add a line that says: run
"""


class GrowStore:
    """Every change is written at once, so a killed run loses only the calls that were under way."""

    def __init__(self, directory: Path, database: sqlite3.Connection) -> None:
        self.directory = directory
        self.measure = ""
        self._database = database
        self.lock = threading.RLock()

    def save(self, entry: Specimen) -> None:
        draft = entry.draft
        row = (
            draft.files,
            draft.origin.encode(errors="replace").decode(),
            draft.is_mutant,
            hex(entry.points),
        )
        rest = (entry.accepted, entry.seconds, entry.complaint, hex(entry.catches), entry.is_reduced)
        packed = zlib.compress(msgspec.msgpack.encode([*row, *rest]), 1)
        self._execute("REPLACE INTO programs VALUES (?, ?, ?)", draft.id, self.measure, packed)

    def forget(self, draft: Draft) -> None:
        self._execute("DELETE FROM programs WHERE id = ?", draft.id)

    def entries(self, *, current: bool) -> Iterator[Specimen]:
        """Those measured on this reference, or those measured on another."""
        for (packed,) in self._execute(
            "SELECT entry FROM programs WHERE (measure = ?) = ?", self.measure, current
        ):
            *draft, points, accepted, seconds, line, catches, reduced = msgspec.msgpack.decode(
                zlib.decompress(packed)
            )
            yield Specimen(Draft(*draft), int(points, 16), accepted, seconds, line, int(catches, 16), reduced)

    def note(self, kind: str, key: str, value: str = "", *, lasting: bool = False) -> None:
        """One that is not `lasting` holds only for this reference."""
        self._execute(
            "REPLACE INTO notes VALUES (?, ?, ?, ?)", "" if lasting else self.measure, kind, key, value
        )

    def notes(self, kind: str) -> dict[str, str]:
        query = "SELECT key, value FROM notes WHERE measure IN ('', ?) AND kind = ?"
        return dict(self._execute(query, self.measure, kind))

    def programs(self, suffix: str) -> list[Path]:
        found = sorted(self.directory.glob(f"*{suffix}"))
        return [path for path in found if path.is_file() and not path.name.startswith((MODULES, "."))]

    def write(self, files: Mapping[str, bytes], folder: str = "") -> None:
        """In order, so that a program never appears before its modules. No file is ever replaced."""
        for name, text in files.items():
            path = self.directory / folder / name
            if not path.exists():
                self.note("file", str(Path(folder, name)), hashlib.sha256(text).hexdigest(), lasting=True)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, text)

    def is_ours(self, name: str) -> bool:
        """Whether `grow` wrote the file, and nobody has edited it since."""
        path = self.directory / name
        found = self._execute(
            "SELECT value FROM notes WHERE measure = '' AND kind = 'file' AND key = ?", name
        )
        return path.is_file() and found == [(hashlib.sha256(path.read_bytes()).hexdigest(),)]

    def remove(self, name: str) -> bool:
        if not self.is_ours(name):
            return False
        (self.directory / name).unlink()
        self.remove(str(Path(name).with_suffix(FLAGS)))
        with suppress(OSError):  # at the first directory that holds something else
            for parent in Path(name).parents[:-1]:
                (self.directory / parent).rmdir()
        return True

    def remove_unused_modules(self, suffix: str) -> None:
        programs = b" ".join(path.read_bytes() for path in self.programs(suffix))
        home = re.compile(MODULES + "[0-9a-f]{8}")
        used = set(home.findall(programs.decode("latin-1")))
        for name in self.notes("file"):
            if (found := home.match(name)) and found[0] not in used:
                self.remove(name)

    def _execute(self, query: str, *values: object) -> list[Any]:
        with self.lock:
            return self._database.execute(query, values).fetchall()


@contextmanager
def open_store(directory: Path) -> Iterator[GrowStore]:
    state = directory / ".grow"
    try:
        state.mkdir(parents=True, exist_ok=True)
        (state / ".gitignore").write_text("*\n")
    except OSError as error:
        raise PhasediffError(f"--out: cannot write in {directory}: {error.strerror}") from None
    path = state / "state.db"
    with (state / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PhasediffError(f"another `phasediff grow` is at work in {directory}") from None
        try:
            with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise PhasediffError(f"{path} has format {version}, from a newer phasediff: upgrade")
                database.executescript(_SCHEMA)
                if not (directory / GROWN).exists():
                    write_atomically(directory / GROWN, _MARKER)
                yield GrowStore(directory, database)
        except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
            raise PhasediffError(
                f"cannot use {path}: {error}. If it is damaged, delete {state}; the programs will be kept."
            ) from None
