"""Keeps the module paths and names of earlier releases working. Importing `phasediff` installs it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# Below `phasediff`. A module takes along all that is in it; "module:name" is one name, in today's module.
MOVES = {
    "bootstrap.conventions": "config.language",
    "cache": "running",
    "cache.digests": "system.digests",
    "cache.keys": "running.keys",
    "cache.recorder": "suite.recorder",
    "cache.recording": "running.recording",
    "cache.store": "running.store",
    "cache.watch": "system.watch",
    "check": "suite.check",
    "comparisons": "compare.modes",
    "corpus": "config.corpus",
    "diff": "compare.diff",
    "doctor": "suite.doctor",
    "dumps": "compare.dumps",
    "dumps.dialect": "config.dialect",
    "engine": "compare.engine",
    "fuzz.attempt": "trial.attempt",
    "fuzz.failure": "trial.failure",
    "fuzz.faults": "trial.faults",
    "fuzz.recipes": "trial.recipes",
    "fuzz.sample": "config.sample",
    "fuzz.settings": "trial.settings",
    "fuzz.trial": "trial.bench",
    "gates": "suite.gates",
    "hookspecs": "compare.hookspecs",
    "judge": "compare.judge",
    "language": "config.language",
    "ledger": "suite.ledger",
    "normalise": "compare.normalise",
    "publish": "reports.publish",
    "reports.merge": "suite.merge",
    "reports.parity": "suite.parity",
    "reports.ranking": "suite.ranking",
    "run": "suite.run",
    "running.environment": "system.environment",
    "running.janitor": "system.janitor",
    "running.process": "system.process",
    "running.state": "system.state",
    "schedule": "suite.schedule",
    "shards": "suite.shards",
    "summary": "suite.summary",
    "symptoms": "compare.symptoms",
    "plugin:running_managers": "compare.hookspecs:running_managers",
    "running.compiler:is_worth_keeping": "running.cache:is_worth_keeping",
    "running.installation:Tool": "retired:Tool",
    "reports.files": "reports.publish",
    "suite.gates:missed_minimums": "retired:missed_minimums",
    "bootstrap.failure:Failure": "bootstrap.failure:BootstrapFailure",
    "bootstrap.procedure:Plan": "bootstrap.procedure:BootstrapSteps",
    "bootstrap.search:Probe": "bootstrap.failure:Stage2Fault",
    "bootstrap.search:Search": "bootstrap.search:HybridSearch",
    "suite.ledger.file:Entry": "suite.ledger.file:GapEntry",
    "suite.ledger.file:Key": "suite.ledger.file:GapKey",
    "config.sample:Variant": "phasediff_oracles.c.variants:CVariant",
    "campaign.duration": "campaign.progress",
    "campaign.report:write_files": "campaign.page:write_files",
    "campaign.promote": "campaign.actions",
    "campaign.replay": "campaign.actions",
    "campaign.store:Store": "campaign.store:CampaignStore",
    "reduce.edits": "reduce.syntax",
    "reduce.schedule": "reduce.reducer",
    "fuzz.report": "trial.failure",
    "compare.diff.align:Gap": "compare.diff.align:Unmatched",
}
_PREFIX = "phasediff."


def _today(module: str) -> str:
    package, dot, last = module.rpartition(".")
    if module in MOVES or not dot:
        return MOVES.get(module, module)
    inside = f"{_today(package)}.{last}"
    return MOVES.get(inside, inside)


def _moved_name(module: str, name: str) -> object:
    if target := MOVES.get(f"{module}:{name}"):
        home, _, name = target.partition(":")
        return getattr(import_module(home if home.startswith("phasediff_") else _PREFIX + home), name)
    for old in MOVES:
        package, _, last = old.rpartition(".")
        if last == name and _today(package) == module:
            return import_module(_PREFIX + MOVES[old])
    raise AttributeError(f"module {_PREFIX + module!r} has no attribute {name!r}")


class _Alias(SourceFileLoader):
    """`path` is the name of today's module, which takes the old one's place."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = import_module(self.path)


class _WithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_moved_name, self.name.removeprefix(_PREFIX))
        super().exec_module(module)


class Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_PREFIX):
            return None
        today = _PREFIX + _today(name.removeprefix(_PREFIX))
        if today != name:
            return ModuleSpec(name, _Alias(name, today))
        spec = PathFinder.find_spec(name, path)
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = _WithMovedNames(name, spec.loader.path)
        return spec
