"""Hooks that bring the corpus into a pytest run, select from it and order it."""

from __future__ import annotations

import json
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from phasediff.model import Verdict
from phasediff.plugin.items import PhaseItem, ProgramFile, marker_names
from phasediff.plugin.options import option
from phasediff.plugin.project import the_project
from phasediff.plugin.workers import brief
from phasediff.suite.gates import in_shard
from phasediff.suite.schedule import expected_seconds

# The attribute of a test report that carries its Result, as JSON, from an xdist worker.
RESULT_ATTRIBUTE = "phasediff_result"

# The key under which a worker hands over, once and as JSON, the digests of its compilers.
COMPILERS = "phasediff_compilers"

# In pytest's cache, for rerun.py.
PASSED = "phasediff/passed"  # for each `file::phase`, whether it did
GATES = "phasediff/gates"  # the phases that failed as a whole, and have not passed as a whole since


def pytest_configure(config: pytest.Config) -> None:
    project = the_project(config)
    config.addinivalue_line("markers", "phasediff: a comparison of the reference with the candidate")
    config.addinivalue_line("markers", "bootstrap: builds the compiler with itself, to the fixed point")
    for phase in project.config.phases:
        for name in marker_names(phase):
            config.addinivalue_line("markers", f"{name}: compares the {phase.name} phase")
    # `-n` alone means `load`, which would hand all the slowest items to the first worker.
    # The early parse of the arguments, from wherever they come, is from before xdist filled that in.
    typed = config.known_args_namespace
    chosen = getattr(typed, "dist", "no") != "no" or getattr(typed, "distload", False)
    if project.programs and config.getoption("dist", None) == "load" and not chosen:
        config.option.dist = "worksteal"


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    project = the_project(node.config)
    brief(node, project.config, project.timings)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if hasattr(session.config, "workeroutput") and option(session.config, "json"):
        session.config.workeroutput[COMPILERS] = json.dumps(the_project(session.config).compiler_digests())


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
    others = yield
    project = the_project(parent.config)
    if file_path in project.named_files:
        return [ProgramFile.of(parent, project.named_files[file_path], file_path)]
    return others


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """The corpus is wherever the configuration says, which pytest's own walk need never reach."""
    report = yield
    if isinstance(collector, pytest.Session) and report.passed:
        programs = the_project(collector.config).programs
        report.result.extend(ProgramFile.of(collector, program) for program in programs)
    return report


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    project = the_project(config)
    markers = {name for phase in project.phases for name in marker_names(phase)}

    def is_wanted(item: pytest.Item) -> bool:
        # Files named on the command line are collected whatever their shard.
        if isinstance(item, PhaseItem) and not in_shard(item.program.name, project.shard):
            return False
        return not project.named_phases or any(mark.name in markers for mark in item.iter_markers())

    if others := [item for item in items if not is_wanted(item)]:
        config.hook.pytest_deselected(items=others)
        deselected = set(others)
        items[:] = [item for item in items if item not in deselected]
    if project.briefing:
        workers = config.workerinput["workercount"]  # type: ignore[attr-defined]
        items[:] = _slowest_first(items, project.briefing.timings, workers)


def _slowest_first(items: list[pytest.Item], timings: dict[str, float], workers: int) -> list[pytest.Item]:
    """Work stealing starts each worker on one block of the list, so each block gets a share of the slow."""
    ours = [item for item in items if isinstance(item, PhaseItem)]
    ours.sort(key=lambda item: -expected_seconds(timings, item.program, item.phase))
    others = [item for item in items if not isinstance(item, PhaseItem)]
    ordered: list[pytest.Item] = []
    for worker in range(workers):
        ordered += ours[worker::workers]
        ordered += others[len(others) * worker // workers : len(others) * (worker + 1) // workers]
    return ordered


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if not isinstance(item, PhaseItem) or item.result is None or report.when != "call":
        return report
    setattr(report, RESULT_ATTRIBUTE, json.dumps(item.result.to_data()))
    if item.result.verdict is Verdict.SKIPPED:
        report.outcome = "skipped"
        report.longrepr = (report.fspath, 1, f"Skipped: {item.result.summary}")
    elif item.result.verdict is Verdict.KNOWN:
        report.outcome = "skipped"
        report.wasxfail = item.result.summary
    return report
