"""Modes that a project adds through the `pytest_phasediff_comparisons` hook."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pytest

from phasediff.compare.diff.collect import VALUE_WIDTH
from phasediff.compare.diff.raw import byte_difference
from phasediff.compare.hookspecs import CustomComparison as CustomComparison
from phasediff.compare.hookspecs import running_managers
from phasediff.compare.modes.outputs import Outputs
from phasediff.config.comparison import MODES
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError, unknown
from phasediff.model import Difference, Explanation
from phasediff.text import one_line


def find_custom(phase: Phase, config: Config) -> Callable[[Outputs], Explanation | None]:
    mode = phase.comparison.mode
    modes = _modes(running_managers[-1]) if running_managers else {}
    if mode not in modes:
        modes |= _project_modes(config.project)
    if mode not in modes:
        raise PhasediffError(f"phases.{phase.name}.compare: {unknown('comparison', mode, [*MODES, *modes])}")
    return partial(_compare, modes[mode])


def _modes(manager: pytest.PytestPluginManager) -> dict[str, CustomComparison]:
    hook = getattr(manager.hook, "pytest_phasediff_comparisons", list)
    try:
        modes = {name: compare for offered in reversed(hook()) for name, compare in offered.items()}
    except Exception as error:
        raise PhasediffError(f"pytest_phasediff_comparisons must return a dict: {_named(error)}") from None
    for name in modes.keys() & MODES.keys():
        raise PhasediffError(
            f"pytest_phasediff_comparisons: {name!r} is a built-in mode; choose another name"
        )
    return modes


@cache
def _project_modes(project: Path) -> dict[str, CustomComparison]:
    """Outside pytest, load what it would load first: installed plugins, and the topmost conftest files."""
    manager = pytest.PytestPluginManager()
    loading = "the installed pytest plugins"
    try:
        manager.load_setuptools_entrypoints("pytest11")
        manager.consider_env()
        for index, file in enumerate(
            [*project.glob("conftest.py"), *sorted(project.glob("test*/conftest.py"))]
        ):
            loading = str(file)
            manager.register(_imported(file, f"_phasediff_conftest_{index}"), loading)
    except Exception as error:
        raise PhasediffError(f"cannot load {loading}: {_named(error)}") from None
    return _modes(manager)


def _imported(file: Path, name: str) -> object:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.parent))  # as pytest does, so that it can import its neighbours
    spec.loader.exec_module(module)
    return module


def _compare(compare: CustomComparison, outputs: Outputs) -> Explanation | None:
    mode = outputs.phase.comparison.mode
    try:
        complaints = _complaints(compare(outputs), mode)
    except PhasediffError:
        raise
    except AssertionError as error:
        complaints = [replace(_at_first_byte(outputs, f"{mode}: an assertion fails"), note=str(error))]
    except Exception as error:
        raise PhasediffError(f"the comparison {mode} raised {_named(error)}") from None
    collector = outputs.collector()
    for complaint in complaints:
        difference = _at_first_byte(outputs, complaint) if isinstance(complaint, str) else complaint
        values = difference.reference, difference.candidate
        ours, theirs = (value and one_line(str(value), 4 * VALUE_WIDTH) for value in values)
        collector.add(difference.title, partial(replace, difference, reference=ours, candidate=theirs))
    return collector.found()


def _complaints(answer: object, mode: str) -> list[str | Difference]:
    """A forgotten `return` must not pass."""
    if isinstance(answer, bool):
        return [] if answer else [f"the outputs differ in {mode} mode"]
    if isinstance(answer, str) and answer:
        return [answer]
    if isinstance(answer, Iterable) and not isinstance(answer, str | bytes):
        complaints = list(answer)
        if all(isinstance(complaint, str | Difference) for complaint in complaints):
            return complaints
    raise PhasediffError(
        f"the comparison {mode} must return True, False or its complaints, not {answer!r:.60}"
    )


def _at_first_byte(outputs: Outputs, title: str) -> Difference:
    return byte_difference(outputs.reference, outputs.candidate, title)


def _named(error: Exception) -> str:
    return one_line(f"{type(error).__name__}: {error}")
