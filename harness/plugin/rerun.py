"""Keeps `--lf` and `--sw` from leaving out a comparison that is still owed.

pytest remembers neither a missed gate nor a file outside its root directory, and `--sw` assumes one order
of items, which xdist does not keep. So the plugin has its own record of how each comparison last ended.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from phasediff.model import Verdict
from phasediff.plugin.items import PhaseItem, ProgramFile
from phasediff.suite.gates import held_to_gates, idle_phases, shortfalls
from phasediff.suite.run import Run

_PASSED = "phasediff/passed"  # for each `file::phase`, whether it did
_GATES = "phasediff/gates"  # the phases that failed as a whole, and have not passed as a whole since


def remember(config: pytest.Config, run: Run) -> None:
    if not hasattr(config, "cache"):
        return
    passed = {f"{result.file}::{result.phase}": result.verdict.passes for result in run.results}
    config.cache.set(_PASSED, config.cache.get(_PASSED, {}) | passed)
    gated = held_to_gates(run)
    failed = {minimum.phase for minimum in run.minimums if shortfalls(gated, [minimum])}
    failed |= {*idle_phases(gated), *(each.phase for each in gated.results if each.verdict is Verdict.ERROR)}
    config.cache.set(_GATES, sorted(set(config.cache.get(_GATES, [])) - set(gated.phases) | failed))


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("lf", False):
        config.pluginmanager.register(_LastFailed(config))
    if any(config.getoption(name, False) for name in ("stepwise", "stepwise_skip")):
        config.pluginmanager.register(_Stepwise(config))


class _Restorer:
    """Notes the owed items before pytest's own plugin selects, and puts them back after."""

    def __init__(self, config: pytest.Config, owes_untried: bool) -> None:
        self._config = config
        self._passed = config.cache.get(_PASSED, {})
        self._gates = config.cache.get(_GATES, [])
        self._owes_untried = owes_untried
        self._owed: list[PhaseItem] = []

    def note(self, items: list[pytest.Item]) -> None:
        self._owed = [item for item in items if isinstance(item, PhaseItem) and self._is_owed(item)]

    def restore(self, items: list[pytest.Item]) -> None:
        kept = set(items)
        items += [item for item in self._owed if item not in kept]
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            owed = set(self._owed)
            if deselected := terminal.stats.get("deselected"):
                deselected[:] = [item for item in deselected if item not in owed]

    def _is_owed(self, item: PhaseItem) -> bool:
        passed = self._passed.get(f"{item.program.name}::{item.phase.name}", not self._owes_untried)
        return not passed or item.phase.name in self._gates


class _LastFailed(_Restorer):
    """`--lf` selects in a wrapper, so one of ours lies inside it and one outside."""

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config, owes_untried=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, ProgramFile):
            report.result = list(collector.collect())
        return report

    @pytest.hookimpl(wrapper=True, trylast=True, specname="pytest_collection_modifyitems")
    def pytest_note(self, items: list[pytest.Item]) -> Generator[None, Any, Any]:
        outcome = yield
        self.note(items)
        return outcome

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_collection_modifyitems")
    def pytest_restore(self, items: list[pytest.Item]) -> Generator[None, Any, Any]:
        outcome = yield
        self.restore(items)
        return outcome


class _Stepwise(_Restorer):
    """`--sw` is registered after us, so it selects between these two hooks, and `-k` after both."""

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config, owes_untried=True)

    @pytest.hookimpl(tryfirst=True, specname="pytest_collection_modifyitems")
    def pytest_note(self, items: list[pytest.Item]) -> None:
        self.note(items)

    @pytest.hookimpl(specname="pytest_collection_modifyitems")
    def pytest_restore(self, items: list[pytest.Item]) -> None:
        self.restore(items)
