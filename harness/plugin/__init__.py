"""The pytest plugin. It loads in every pytest run, so it imports the rest only where there is a project."""

from __future__ import annotations

import importlib
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from phasediff.compare import hookspecs
from phasediff.errors import PhasediffError
from phasediff.plugin.options import add_options, add_short_names, clear_reports, wanted
from phasediff.text import printable

if TYPE_CHECKING:
    from phasediff.plugin.snippets import Snippets


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, object, object]:
    loaded = yield
    add_short_names(parser, args)
    return loaded


def pytest_configure(config: pytest.Config) -> None:
    try:
        flags = wanted(config)
        if flags is None:
            return
        clear_reports(config)

        from phasediff.plugin.project import open_project

        settings = open_project(config, flags).config
    except PhasediffError as error:
        clear_reports(config)
        complaint = f"phasediff: {printable(str(error))}"
        if not hasattr(config, "workerinput"):
            raise pytest.UsageError(complaint) from None
        config.pluginmanager.register(_Unready(complaint))
        return
    hookspecs.running_managers.append(config.pluginmanager)
    config.add_cleanup(lambda: hookspecs.running_managers.remove(config.pluginmanager))
    # Modules of hooks, each loaded only where it has work: xdist pays for start-up in every process.
    is_wanted = {
        "collect": True,
        "rerun": any(config.getoption(name, False) for name in ("lf", "stepwise", "stepwise_skip")),
        "closing": not hasattr(config, "workerinput"),
        "fuzz": True,
        "bootstrap": bool(settings.bootstrap.data),
    }
    for name in filter(is_wanted.get, is_wanted):
        config.pluginmanager.register(importlib.import_module(f"phasediff.plugin.{name}"))


class _Unready:
    """xdist takes an error in a worker's set-up for a crash, but shows one in its collection."""

    def __init__(self, complaint: str) -> None:
        self._complaint = complaint

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport:
        return pytest.CollectReport(collector.nodeid, "failed", self._complaint, [])


@pytest.fixture
def phasediff(request: pytest.FixtureRequest, tmp_path: Path) -> Snippets:
    """Compare a snippet on the configured compilers: `phasediff.assert_agree("...", "parse")`."""
    from phasediff.plugin.project import project
    from phasediff.plugin.snippets import Snippets

    found = project(request.config)
    if found is None:
        pytest.fail("the phasediff fixture needs a phasediff.toml, or --phasediff-config", pytrace=False)
    return Snippets(found.engine, tmp_path)
