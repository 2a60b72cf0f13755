"""The plugin's command-line options.

Each is `--phasediff-NAME`, and also plain `--NAME` unless the project or another plugin has taken that:
this plugin loads in every pytest run, and must not break one that has its own `--html` or `--phase`.
"""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from phasediff.config.flags import SHARED_OPTIONS, Flags, find_config
from phasediff.errors import PhasediffError
from phasediff.plugin.workers import briefing, starting_directory
from phasediff.reports.publish import Reports

OPTIONS: dict[str, dict[str, Any]] = {
    **SHARED_OPTIONS,
    "fuzz": {"type": int, "metavar": "N", "help": "also try N generated programs"},
    "fuzz-seed": {"type": int, "metavar": "S", "help": "the seed of --fuzz; random by default"},
    "fuzz-source": {"action": "append", "metavar": "NAME", "help": "only this source; repeatable"},
    "hazards": {"action": "store_true", "help": "let --fuzz use what the compiler is known to get wrong"},
}


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup(
        "phasediff", "phasediff (leave out 'phasediff-' where the name is free: --phase lex, --json FILE)"
    )
    for name, settings in OPTIONS.items():
        group.addoption(f"--phasediff-{name}", dest=_destination(name), **settings)


def add_short_names(parser: pytest.Parser, args: list[str]) -> None:
    """Call once every other plugin and conftest.py has added its options."""
    if not any(f"--{name}" in _names(args) for name in OPTIONS):
        return
    # argparse takes an unknown word that holds a space, as `--candidate=ruby mtc` does, for a path.
    ours = tuple(f"--{name}=" for name in OPTIONS)
    probe = [arg.replace(" ", "_") if str(arg).startswith(ours) else arg for arg in args]
    unclaimed = _names(parser.parse_known_and_unknown_args(probe)[1])
    for name, settings in OPTIONS.items():
        if f"--{name}" in unclaimed:
            parser.getgroup("phasediff").addoption(f"--{name}", dest=_destination(name), **settings)


def option(config: pytest.Config, name: str) -> Any:
    return config.getoption(_destination(name), None)


def wanted(config: pytest.Config) -> Flags | None:
    """The flags of the project that this run is in, or None if it is in none."""
    here = starting_directory(config)
    file = option(config, "config")
    told = briefing(config)
    if file and told and told.file_from_start and (here / told.file_from_start).is_file():
        file = here / told.file_from_start
    found = file or find_config(here)
    if not found:
        found = file = find_config(config.rootpath)
    if not found and not option(config, "language"):
        if told:
            raise PhasediffError(f"no phasediff.toml in {here} or above; start the worker in a checkout")
        for name in OPTIONS:
            if option(config, name):
                raise PhasediffError(f"--{name} needs a phasediff.toml, here or above, or --language")
        return None
    plain = ("language", "reference", "candidate", "timeout", "no_cache", "no_warm", "replay")
    return Flags(config=file, roots=tuple(option(config, "root") or ()), **_options(config, plain))


def reports(config: pytest.Config) -> Reports:
    formats = _options(config, ("json", "html", "markdown", "annotations"))
    return Reports(verbose=config.get_verbosity() > 0, **formats)


def _options(config: pytest.Config, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: option(config, name) for name in names}


def clear_reports(config: pytest.Config) -> None:
    if not (hasattr(config, "workerinput") or config.getoption("collectonly") or config.getoption("help")):
        junit = config.getoption("xmlpath", None)
        replace(reports(config), junit=junit and Path(os.path.expandvars(junit)).expanduser()).clear()


def _destination(name: str) -> str:
    return f"phasediff_{name.replace('-', '_')}"


def _names(args: list[str]) -> set[str]:
    return {str(arg).partition("=")[0] for arg in args}
