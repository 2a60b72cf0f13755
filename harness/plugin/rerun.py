"""Keeps `--lf` and `--sw` from leaving out a comparison that is still owed.

pytest remembers neither a missed gate nor a file outside its root directory, and `--sw` assumes one order
of items, which xdist does not keep. So closing.py keeps our own record of how each comparison last ended.
"""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from phasediff.plugin.collect import GATES, PASSED
from phasediff.plugin.items import PhaseItem, ProgramFile


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("lf", False):
        config.pluginmanager.register(_LastFailed(config, owes_untried=False))
    if any(config.getoption(name, False) for name in ("stepwise", "stepwise_skip")):
        config.pluginmanager.register(_Stepwise(config, owes_untried=True))


class _Restorer:
    """Notes the owed items before pytest's own plugin selects, and puts them back after."""

    def __init__(self, config: pytest.Config, owes_untried: bool) -> None:
        self._config = config
        self._passed = config.cache.get(PASSED, {})
        self._gates = config.cache.get(GATES, [])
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

    @pytest.hookimpl(tryfirst=True, specname="pytest_collection_modifyitems")
    def pytest_note(self, items: list[pytest.Item]) -> None:
        self.note(items)

    @pytest.hookimpl(specname="pytest_collection_modifyitems")
    def pytest_restore(self, items: list[pytest.Item]) -> None:
        self.restore(items)
