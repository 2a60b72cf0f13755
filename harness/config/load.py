"""Reads the configuration, with command-line flags on top."""

import os
import re
from copy import copy
from dataclasses import replace
from pathlib import Path

from phasediff.config.flags import FILE_NAME, Flags, find_config, read_toml
from phasediff.config.keys import LONGEST_TIMEOUT, TIMEOUT, keys_of
from phasediff.config.language import Language, load_language
from phasediff.config.phases import read_calls, read_phases
from phasediff.config.settings import FILE_KEYS, LEDGER_NAME, Config, Limits, Phase, Side, Skip
from phasediff.config.table import Table
from phasediff.errors import PhasediffError, unknown
from phasediff.model import SIDES, SideName

__all__ = ["FILE_NAME", "LONGEST_TIMEOUT", "Flags", "absolute", "find_config", "load_config"]


def load_config(flags: Flags | None = None, cwd: Path | None = None) -> Config:
    """The nearest configuration at or above `cwd`, unless the flags name another."""
    flags = flags or Flags()
    cwd = cwd or Path.cwd()
    file = absolute(cwd, flags.config) if flags.config else find_config(cwd)
    project = file.parent if file else cwd
    top = Table(read_toml(file) if file else {}, os.path.relpath(file, cwd) if file else "the flags")
    typed = Table(vars(flags), "the flags", "--")
    given = top.read(FILE_KEYS)

    language_name = typed.text("language", given.get("language"))
    language = load_language(language_name) if language_name else Language()
    language = given["dialect"].applied_to(language) if "dialect" in given else language
    if "diagnostic_pattern" in given:
        language = copy(language)  # a profile is shared
        language.declared_diagnostic = re.compile(given["diagnostic_pattern"])
    phases = read_phases(top.table("phases"), language.phases)
    warm = given.pop("warm", True) and not flags.no_warm
    for name in SIDES:
        side = _with_flags(_read_side(name, top.table(name), project, phases), typed, cwd)
        if side.command or side.recording:
            given[name] = replace(side, warm=side.warm and warm)
        elif top.table(name).data:
            raise top.table(name).error("command", "is missing or empty")
        else:
            given[name] = None
    limits = Limits(**{name: given.pop(name) for name in keys_of(Limits) if name in given})
    given |= {
        "language": language,
        "phases": phases,
        "ledger": absolute(project, given.get("ledger", LEDGER_NAME)),
        "bootstrap": top.table("bootstrap"),
        "fuzz": top.table("fuzz"),
        "roots": (
            *(absolute(cwd, root) for root in flags.roots),
            *(absolute(project, root) for root in given.get("roots", ())),
        ),
        "skips": tuple(_read_skip(table, phases) for table in given.get("skips", ())),
        "limits": replace(limits, timeout=typed.get(TIMEOUT, "timeout", limits.timeout)),
    }
    if not phases:
        raise PhasediffError(
            f"{file}: no phases: set `language`, or add a [phases.NAME] table"
            if file
            else f"no {FILE_NAME} here or above: run `phasediff init`, or pass --language"
        )
    for root in given["roots"]:
        if not root.is_dir():
            raise PhasediffError(f"roots: {root} is not a directory")
    config = Config(project, file, flags=flags.words(), **given)
    return replace(config, cache=False) if flags.no_cache else config


def absolute(base: Path, path: str | Path) -> Path:
    """Links are left alone: a module's name can depend on the path it is reached by."""
    return Path(os.path.normpath(base / Path(path).expanduser()))


def _read_side(name: SideName, table: Table, project: Path, phases: tuple[Phase, ...]) -> Side:
    given = table.read(FILE_KEYS[name].inside or {})
    for key in ("home", "recording"):
        given[key] = absolute(project, given[key]) if given.get(key) else None
    given["calls"] = read_calls(table.table("phases"), phases)
    return Side(name, given.pop("command", ()), project, **given)


def with_command(side: Side, command: tuple[str, ...], cwd: Path) -> Side:
    """What the file says about building and locating its own compiler is not true of this one."""
    return Side(side.name, command, cwd, side.calls, env=side.env, warm=side.warm)


def _with_flags(side: Side, typed: Table, cwd: Path) -> Side:
    command = typed.words(side.name)
    if command == ():
        raise typed.error(side.name, "is empty")
    if command:
        side = with_command(side, command, cwd)
    replay = typed.data["replay"] if side.name == "reference" else None
    return replace(side, recording=absolute(cwd, replay)) if replay else side


def _read_skip(table: Table, phases: tuple[Phase, ...]) -> Skip:
    skip = Skip(**table.read(keys_of(Skip)))
    if not skip.files:
        raise table.error("files", "is missing or empty")
    names = [phase.name for phase in phases]
    for name in skip.phases:
        if name not in names:
            raise table.error("phases", unknown("phase", name, names))
    return skip
