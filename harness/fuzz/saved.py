"""Failing programs kept from one pytest run for the next. Text is stored, since a seed's meaning changes."""

from __future__ import annotations

import json
import shutil
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import Any

from phasediff.config.sample import Expectation, Refused, Runs, SameTree, Sample
from phasediff.errors import PhasediffError
from phasediff.system.state import write_atomically

VERSION = 1
_RECORD = "sample.json"
_KINDS: dict[str, type[Expectation]] = {kind.__name__: kind for kind in (Runs, Refused, SameTree)}


def saved_names(directory: Path) -> list[str]:
    return sorted(record.parent.name for record in directory.glob(f"*/{_RECORD}"))


def save(directory: Path, sample: Sample) -> Path:
    """Returns the path of the entry file, which is there for people to open and compile."""
    forget(directory)
    program = sample.write(directory)
    write_atomically(directory / _RECORD, encode({"version": VERSION, **sample_to_data(sample)}).encode())
    return program


def load(directory: Path) -> Sample:
    path = directory / _RECORD
    try:
        record = decode(path.read_bytes())
        if record["version"] != VERSION:
            raise PhasediffError(f"{path} has format {record['version']}, and this release reads {VERSION}")
        return sample_from_data(record)
    except (ValueError, KeyError, TypeError):
        raise PhasediffError(f"{path} is damaged; delete {directory} to go on without it") from None


def forget(directory: Path) -> None:
    shutil.rmtree(directory, ignore_errors=True)


def sample_to_data(sample: Sample) -> dict[str, Any]:
    expected = sample.expected and {"kind": type(sample.expected).__name__, "fields": asdict(sample.expected)}
    return {
        "files": dict(sample.files),
        "entry": sample.entry,
        "origin": sample.origin,
        "safe_to_run": sample.safe_to_run,
        "expected": expected,
    }


def sample_from_data(record: dict[str, Any]) -> Sample:
    if any(PurePath(name).is_absolute() or ".." in PurePath(name).parts for name in record["files"]):
        raise ValueError("a file outside its directory")
    if record["entry"] not in record["files"]:
        raise ValueError("no entry file")
    expected = record["expected"] and _KINDS[record["expected"]["kind"]](**record["expected"]["fields"])
    return Sample(
        record["files"], record["entry"], record["origin"], expected, safe_to_run=record["safe_to_run"]
    )


def encode(record: dict[str, Any]) -> str:
    """JSON that may hold bytes."""
    return json.dumps(record, default=lambda data: {"$bytes": data.decode("latin-1")})


def decode(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_with_bytes)


def _with_bytes(table: dict[str, Any]) -> Any:
    return table["$bytes"].encode("latin-1") if "$bytes" in table else table
