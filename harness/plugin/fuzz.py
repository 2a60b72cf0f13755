"""`pytest --fuzz N`: items that replay earlier failures, then items that each try a batch of programs."""

from __future__ import annotations

import json
import random
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from phasediff.errors import PhasediffError
from phasediff.plugin.items import marker_names
from phasediff.plugin.options import option
from phasediff.plugin.project import the_project
from phasediff.text import counted, printable

if TYPE_CHECKING:
    from phasediff.fuzz.batches import Batches

NODE = "fuzz"
# Hypothesis starts each batch with its simplest programs, so a batch should not be short.
_BATCH = 50
_BATCHES: pytest.StashKey[Batches] = pytest.StashKey()
# The seed and the saved failures, settled by the controller: every worker must collect the same items.
_PLAN = pytest.StashKey[dict[str, Any]]()
_TRIED = "phasediff programs tried"


class FuzzFailed(Exception):
    pass


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "fuzz: tries generated programs; made by --fuzz N")
    count = option(config, "fuzz")
    if count is None:
        return

    from phasediff.fuzz.batches import Batches

    project = the_project(config)
    try:
        if count < 1:
            raise PhasediffError(f"--fuzz needs at least 1 program, not {count}")
        hazards, names = bool(option(config, "hazards")), option(config, "fuzz-source") or ()
        batches = Batches(project.config, project.phases, project.ledger, names, hazards=hazards)
    except PhasediffError as error:
        raise pytest.UsageError(f"phasediff: {printable(str(error))}") from None
    config.stash[_BATCHES] = batches
    config.add_cleanup(batches.close)
    if worker := getattr(config, "workerinput", None):
        config.stash[_PLAN] = json.loads(worker["phasediff_fuzz"])
    else:
        seed = option(config, "fuzz-seed")
        config.stash[_PLAN] = {
            "seed": random.randrange(10**6) if seed is None else seed,
            "saved": batches.begin(),
        }


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    if _PLAN in node.config.stash:
        node.workerinput["phasediff_fuzz"] = json.dumps(node.config.stash[_PLAN])


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session) and report.passed and _PLAN in collector.config.stash:
        report.result.append(Fuzzing.from_parent(collector, name=NODE, nodeid=NODE))
    return report


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: not isinstance(item, ReplayItem))


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    if _PLAN in config.stash and not config.getoption("collectonly"):
        reports = [*terminalreporter.stats.get("passed", []), *terminalreporter.stats.get("failed", [])]
        tried = sum(dict(getattr(report, "user_properties", ())).get(_TRIED, 0) for report in reports)
        seed = config.stash[_PLAN]["seed"]
        terminalreporter.line(
            f"phasediff: fuzzed {counted(tried, 'program')}; repeat with --fuzz-seed {seed}"
        )


class Fuzzing(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        plan, count = self.config.stash[_PLAN], option(self.config, "fuzz")
        for name in plan["saved"]:
            yield ReplayItem.from_parent(self, name=f"replay[{name}]", saved=name)
        workers = getattr(self.config, "workerinput", {}).get("workercount", 1)
        batches = min(count, workers * -(-count // (_BATCH * workers)))
        for index in range(batches):
            share = len(range(index, count, batches))
            yield BatchItem.from_parent(
                self, name=f"batch[{index}]", seed=f"{plan['seed']} {index}", count=share
            )


class _FuzzItem(pytest.Item):
    def __init__(self, **node: Any) -> None:
        super().__init__(**node)
        phases = the_project(self.config).phases
        for name in ("phasediff", "fuzz", *(name for phase in phases for name in marker_names(phase))):
            self.add_marker(name)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, FuzzFailed | PhasediffError):
            return printable(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"{NODE} {self.name}"


class ReplayItem(_FuzzItem):
    def __init__(self, *, saved: str, **node: Any) -> None:
        super().__init__(**node)
        self._saved = saved

    def runtest(self) -> None:
        if complaint := self.config.stash[_BATCHES].replay(self._saved):
            raise FuzzFailed(complaint)


class BatchItem(_FuzzItem):
    def __init__(self, *, seed: str, count: int, **node: Any) -> None:
        super().__init__(**node)
        self._seed, self._count = seed, count

    def runtest(self) -> None:
        tried, complaint = self.config.stash[_BATCHES].run(self._seed, self._count)
        self.user_properties.append((_TRIED, tried))
        if complaint:
            raise FuzzFailed(complaint)
        if not tried:
            pytest.skip("no program of this batch could be judged")
