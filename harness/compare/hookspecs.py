"""Hooks that a project's conftest.py, or a pytest plugin, can implement."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pytest

from phasediff.model import Difference

# Its argument is an `Outputs`, from modes/outputs.py.
CustomComparison = Callable[[Any], bool | str | Iterable[str | Difference]]

# Those of the pytest runs under way, which hold the project's hooks.
running_managers: list[pytest.PytestPluginManager] = []


@pytest.hookspec
def pytest_phasediff_comparisons() -> Mapping[str, CustomComparison] | None:
    """Comparison modes of your own, by the name that a phase's `compare` key gives them.

    Each is called with an `Outputs`. It returns True or False, or returns or yields its complaints.
    """


@pytest.hookspec(firstresult=True)
def pytest_phasediff_fuzz(test: Callable[[Any], None]) -> Callable[[Any], None] | None:
    """What `--fuzz` hands to Hypothesis's `given` in place of `test(sample)`, which tries one program.

    Decorate it with `@example` or `@reproduce_failure`, or wrap it to call `target`, `event` or `assume`.
    """
