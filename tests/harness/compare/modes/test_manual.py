"""The examples of docs/reference/comparisons.md work as written."""

import re
from pathlib import Path

import pytest

from phasediff.compare.modes import check_mode, compare_loosely

MANUAL = (Path(__file__).parents[4] / "docs/reference/comparisons.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def configured(project, example):
    project.write("conftest.py", examples("python")[0])
    project.write("phasediff.toml", f'language = "milktea"\n{example}')
    config = project.config()
    [phase] = [phase for phase in config.phases if phase.comparison.mode != "exact"]
    return config, phase


@pytest.mark.parametrize("example", examples("toml"), ids=lambda text: text.split('compare = "')[1][:9])
def test_each_example_is_accepted(project, example):
    config, phase = configured(project, example)
    check_mode(phase, config)
    assert f'compare = "{phase.comparison.describe().split()[0]}"' in example


@pytest.mark.parametrize(("declarations", "passes"), [(b"(B)", True), (b"(A) (B) (C) (D)", False)])
def test_the_custom_mode(project, declarations, passes):
    config, phase = configured(project, examples("toml")[-1])
    dumps = (b"(File :declarations (%b))" % items for items in (b"(A) (B)", declarations))
    found = compare_loosely(
        phase, *dumps, source=b"", language=config.language, config=config, recompile=None
    )
    assert (found is None) == passes
