"""Finds the configuration and reads it, with command-line flags on top."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from phasediff.config.language import Language, load_language
from phasediff.config.phases import read_calls, read_phases, read_template
from phasediff.config.settings import Config, Limits, Phase, Side, Skip
from phasediff.config.table import Table
from phasediff.errors import PhasediffError, unknown
from phasediff.model import SideName

FILE_NAME = "phasediff.toml"
LEDGER_NAME = "phasediff.ledger"
LONGEST_TIMEOUT = 7 * 24 * 3600


@dataclass(frozen=True)
class Flags:
    """The options that every command and the pytest plugin share."""

    config: Path | None = None
    language: str | None = None
    reference: str | None = None
    candidate: str | None = None
    roots: tuple[Path, ...] = ()
    timeout: float | None = None
    no_cache: bool = False
    no_warm: bool = False
    replay: Path | None = None

    def words(self) -> tuple[str, ...]:
        """Those that change a result, as they would be typed."""
        names = ("config", "language", "reference", "candidate", "timeout", "replay")
        given = [(name, getattr(self, name)) for name in names] + [("root", root) for root in self.roots]
        return tuple(word for name, value in given if value is not None for word in (f"--{name}", str(value)))


def find_config(start: Path) -> Path | None:
    for directory in (start, *start.parents):
        if (directory / FILE_NAME).is_file():
            return directory / FILE_NAME
        pyproject = directory / "pyproject.toml"
        if pyproject.is_file() and b"[tool.phasediff" in pyproject.read_bytes() and _read_toml(pyproject):
            return pyproject
    return None


def load_config(flags: Flags | None = None, cwd: Path | None = None) -> Config:
    flags = flags or Flags()
    cwd = cwd or Path.cwd()
    file = absolute(cwd, flags.config) if flags.config else find_config(cwd)
    project = file.parent if file else cwd
    top = Table(_read_toml(file) if file else {}, os.path.relpath(file, cwd) if file else "the flags")
    typed = Table({key: value for key, value in vars(flags).items() if value is not None}, "the flags", "--")

    language_name = typed.text("language", top.text("language", None))
    language = load_language(language_name) if language_name else Language()
    phases = read_phases(top.table("phases"), language)
    warm = top.flag("warm", True) and not flags.no_warm

    def side(name: SideName) -> Side | None:
        table = top.table(name)
        found = _read_side(name, table, project, phases, warm)
        command = typed.words(name, None)
        if command == ():
            raise typed.error(name, "is empty")
        if command:
            # What the file says about building and locating its own compiler is not true of this one.
            found = replace(found, command=command, base=cwd, sources=None, build=None, home=None)
            found = replace(found, features=None, recording=None, preload=None)
        if name == "reference" and flags.replay:
            found = replace(found, recording=absolute(cwd, flags.replay))
        if found.command or found.recording:
            return found
        if table.data:
            raise table.error("command", "is missing or empty")
        return None

    timeout = top.number("timeout", Limits.timeout, least=0.001, most=LONGEST_TIMEOUT)
    config = Config(
        project=project,
        file=file,
        language=language,
        phases=phases,
        reference=side("reference"),
        candidate=side("candidate"),
        ledger=absolute(project, top.text("ledger", LEDGER_NAME)),
        bootstrap=top.table("bootstrap"),
        fuzz=top.table("fuzz"),
        corpus=top.texts("corpus", ()),
        exclude=top.texts("exclude", ()),
        roots=(
            *(absolute(cwd, root) for root in flags.roots),
            *(absolute(project, root) for root in top.texts("roots", ())),
        ),
        imports=top.texts("imports", None),
        skips=tuple(_read_skip(table, phases) for table in top.tables("skip")),
        limits=Limits(
            typed.number("timeout", timeout, least=0.001, most=LONGEST_TIMEOUT),
            top.count("memory_mb", Limits.memory_mb, least=1),
            top.count("output_mb", Limits.output_mb, least=1),
        ),
        reruns=top.count("reruns", Config.reruns),
        cache=top.flag("cache", True) and not flags.no_cache,
        cache_mb=top.count("cache_mb", Config.cache_mb, least=1),
        crash_patterns=top.patterns("crash_patterns"),
        usage_patterns=top.patterns("usage_patterns"),
        flags=flags.words(),
    )
    top.finish()
    if not phases:
        raise PhasediffError(
            f"{file}: no phases: set `language`, or add a [phases.NAME] table"
            if file
            else f"no {FILE_NAME} here or above: run `phasediff init`, or pass --language"
        )
    for root in config.roots:
        if not root.is_dir():
            raise PhasediffError(f"roots: {root} is not a directory")
    return config


def absolute(base: Path, path: str | Path) -> Path:
    """Links are left alone: a module's name can depend on the path it is reached by."""
    return Path(os.path.normpath(base / Path(path).expanduser()))


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        data = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PhasediffError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PhasediffError(f"{file} is not UTF-8; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PhasediffError(f"{file} is not valid TOML: {error}") from None
    if file.name == "pyproject.toml":
        return dict(Table(data, str(file)).table("tool").table("phasediff").data)
    return data


def _read_side(name: SideName, table: Table, project: Path, phases: tuple[Phase, ...], warm: bool) -> Side:
    home = table.text("home", None)
    recording = table.text("recording", None) if name == "reference" else None
    env = table.table("env")
    side = Side(
        name=name,
        command=read_template(table, "command", None) or (),
        base=project,
        calls=read_calls(table.table("phases"), phases),
        sources=table.texts("sources", None),
        build=read_template(table, "build", None),
        home=absolute(project, home) if home else None,
        env={key: env.text(key, "") for key in env.data},
        features=table.texts("features", None),
        warm=table.flag("warm", True) and warm,
        preload=table.texts("preload", None),
        recording=absolute(project, recording) if recording else None,
    )
    table.finish()
    return side


def _read_skip(table: Table, phases: tuple[Phase, ...]) -> Skip:
    skip = Skip(
        table.texts("files", ()), table.texts("phases", ()), table.text("reason", "skipped by [[skip]]")
    )
    table.finish()
    if not skip.files:
        raise table.error("files", "is missing or empty")
    names = [phase.name for phase in phases]
    for name in skip.phases:
        if name not in names:
            raise table.error("phases", unknown("phase", name, names))
    return skip
