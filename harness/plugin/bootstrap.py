"""The item `phasediff.toml::bootstrap`, in a project whose configuration has a [bootstrap] table."""

from __future__ import annotations

import os
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from phasediff.bootstrap.recipe import RUNNING_VARIABLE, Recipe, read_recipe
from phasediff.errors import PhasediffError
from phasediff.plugin.options import option
from phasediff.plugin.project import the_project
from phasediff.suite.gates import in_shard
from phasediff.text import inert, printable

NAME = "bootstrap"
_RECIPE = pytest.StashKey[Recipe]()
_COLLECTED = pytest.StashKey[bool]()


def pytest_configure(config: pytest.Config) -> None:
    settings = the_project(config).config
    if not os.environ.get(RUNNING_VARIABLE):
        try:
            config.stash[_RECIPE] = read_recipe(settings)
        except PhasediffError as error:
            raise pytest.UsageError(f"phasediff: {printable(str(error))}") from None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> BootstrapFile | None:
    is_ours = _RECIPE in parent.config.stash and file_path == the_project(parent.config).config.file
    if is_ours and parent.session.isinitpath(file_path):
        parent.config.stash[_COLLECTED] = True
        return BootstrapFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    config = collector.config
    if isinstance(collector, pytest.Session) and report.passed and _is_due(config):
        file = the_project(config).config.file
        assert file
        name = os.path.relpath(file, config.rootpath)
        report.result.append(BootstrapFile.from_parent(collector, path=file, name=name, nodeid=name))
    return report


def _is_due(config: pytest.Config) -> bool:
    """In a run of the whole project, unless that is about some other candidate."""
    if _RECIPE not in config.stash or _COLLECTED in config.stash or option(config, "candidate"):
        return False
    project = the_project(config)
    return config.stash[_RECIPE].pytest and project.whole_corpus and in_shard(NAME, project.shard)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """It is the longest item by far, so under xdist it starts first."""
    if hasattr(config, "workerinput"):
        items.sort(key=lambda item: not isinstance(item, BootstrapItem))


class BootstrapFile(pytest.File):
    def collect(self) -> Iterator[BootstrapItem]:
        yield BootstrapItem.from_parent(self, name=NAME)


class BootstrapItem(pytest.Item):
    def __init__(self, **node: Any) -> None:
        super().__init__(**node)
        self.add_marker(NAME)

    def runtest(self) -> None:
        from phasediff.bootstrap.procedure import Bootstrap, BootstrapSteps
        from phasediff.bootstrap.workshop import Workshop

        settings = the_project(self.config).config
        workshop = Workshop(settings, self.config.stash[_RECIPE], prefix="pytest-")
        procedure = Bootstrap(workshop, BootstrapSteps(), lambda line: print(inert(line)))
        try:
            failure = procedure.run()
            complaint = failure.describe() if failure else ""
        except (PhasediffError, OSError) as error:
            complaint = inert(str(error))
        for warning in procedure.warnings:
            self.warn(pytest.PytestWarning(warning))
        if complaint:
            command = shlex.join(["phasediff", NAME, *settings.flags])
            pytest.fail(f"{complaint}\n\nreproduce: {command}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, NAME
