"""The [fuzz] table."""

from __future__ import annotations

from dataclasses import dataclass

from phasediff.config.settings import Config
from phasediff.errors import unknown


@dataclass(frozen=True)
class FuzzSettings:
    sources: tuple[str, ...] = ()  # empty: every one that is available
    hazards: bool = False
    without: tuple[str, ...] = ()  # features and hazards that are never generated
    command: tuple[str, ...] = ()  # an outside generator; it prints one program for each {seed}
    timeout: float = 20.0  # seconds for one call; generated programs are small
    run_mutants: bool = False
    reduce_seconds: float = 120.0  # for one failure under pytest
    disregard: frozenset[str] = frozenset()  # ids of causes


def read_fuzz_settings(config: Config) -> FuzzSettings:
    table = config.fuzz
    settings = FuzzSettings(
        sources=table.texts("sources", ()),
        hazards=table.flag("hazards", False),
        without=table.texts("without", ()),
        command=table.words("command", ()),
        timeout=table.number("timeout", min(FuzzSettings.timeout, config.limits.timeout), least=0.001),
        reduce_seconds=table.number("reduce_seconds", FuzzSettings.reduce_seconds),
        run_mutants=table.flag("run_mutants", False),
        disregard=frozenset(table.texts("disregard", ())),
    )
    table.finish()
    if "command" in table.data and not any("{seed}" in word for word in settings.command):
        raise table.error("command", "must pass {seed} to the generator, or no program could be made again")
    known = ("valid", *config.language.derivations(), "mutation", "command")
    for name in settings.sources:
        if name not in known:
            raise table.error("sources", unknown("source", name, known))
    return settings
