"""Keeps what `explain` found, for the reports of later runs."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from phasediff.config.settings import Config
from phasediff.suite.run import Answer, Run
from phasediff.system.digests import file_digest
from phasediff.system.state import state_directory, write_atomically

_VERSION = 1


def save_answer(config: Config, answer: Answer) -> None:
    files = {suspect.path: file_digest(suspect.path) for suspect in answer.suspects}
    data = {"version": _VERSION, "files": files, "answer": asdict(answer)}
    with suppress(OSError):
        _directory(config).mkdir(exist_ok=True)
        write_atomically(_directory(config) / f"{answer.cause}.json", json.dumps(data).encode())


def current_answers(config: Config, run: Run) -> tuple[Answer, ...]:
    """An answer holds while its example has the cause, and none of the files that it quotes is edited."""
    seen = {(cause.id, result.file) for result in run.results for cause in result.causes}
    saved = map(_load, sorted(_directory(config).glob("*.json")) if seen else ())
    return tuple(answer for answer in saved if answer and (answer.cause, answer.example) in seen)


def _directory(config: Config) -> Path:
    return state_directory(config) / "answers"


def _load(path: Path) -> Answer | None:
    import msgspec  # not at plugin start-up

    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        data = json.loads(path.read_bytes())
        if data["version"] == _VERSION and all(file_digest(f) == was for f, was in data["files"].items()):
            return msgspec.convert(data["answer"], Answer)
    return None
