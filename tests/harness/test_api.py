import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import phasediff

PAGE = (Path(__file__).parents[2] / "docs/reference/api.md").read_text()
PROGRAMS = {"minus.src": "(one two minus three)\n", "same.src": "(one)\n"}


@pytest.fixture
def diverging(project, monkeypatch):
    monkeypatch.chdir(project.root)
    return project.set_up(PROGRAMS, candidate='sed s/minus/plus/ "$2"')


def test_the_examples_on_the_page_run(diverging, capsys):
    names = {"__name__": "examples"}
    for example in re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        exec(example, names)
    names["test_my_compiler"]()
    assert "minus plus" in capsys.readouterr().out
    reduced = names["reduction"].sample.source
    assert "minus" in reduced and len(reduced) < len(PROGRAMS["minus.src"])


def test_only_a_program_that_is_there_agrees_and_only_one_that_fails_is_reduced(diverging):
    config = phasediff.load_config()
    assert phasediff.compare_program(config, "cases/same.src", "parse").verdict == "agree"
    assert phasediff.compare_program(config, "cases/absent.src", "parse").verdict == "error"
    with pytest.raises(phasediff.PhasediffError, match="does not fail"):
        phasediff.reduce_program(config, "cases/same.src", "parse")


def test_a_grown_program_keeps_its_directory_as_a_root(project, monkeypatch):
    monkeypatch.chdir(project.root)
    imports = 'cat "$2/module" || { echo "a.src:1: error: no module" >&2; exit 1; }'
    programs = {"a.src": "x", "GROWN.txt": "", "module": "(one)"}
    phases = '[phases.parse]\nargs = "{roots} {file}"'
    project.set_up(programs, imports, f"{imports}; echo more", phases=phases)
    assert phasediff.compare_program(phasediff.load_config(), "cases/a.src", "parse").verdict == "diverge"


def test_each_public_name_is_typed_and_documented():
    imports = [
        node for node in ast.walk(ast.parse(Path(phasediff.__file__).read_text())) if hasattr(node, "module")
    ]
    typed = {alias.asname: node.module for node in imports for alias in node.names if alias.asname}
    assert set(typed) == set(phasediff.__all__) <= set(dir(phasediff))
    for name, module in typed.items():
        assert getattr(phasediff, name).__module__ == module
        assert f"`{name}" in PAGE


def test_importing_the_package_or_the_plugin_loads_little():
    code = "import sys, phasediff; print(*sys.modules); import phasediff.plugin; print(*sys.modules)"
    bare, plugin = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert {name for name in bare.split() if name.startswith("phasediff.")} == {"phasediff.moves"}
    assert not {"msgspec", "hypothesis", "click", "phasediff.config.settings"} & set(plugin.split())
