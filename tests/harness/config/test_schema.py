import json
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from phasediff.cli.schema import SCHEMA_NAME, schema_text

ROOT = Path(__file__).parents[3]
VALIDATOR = Draft7Validator(json.loads(schema_text()))


def test_the_committed_schema_is_current():
    Draft7Validator.check_schema(VALIDATOR.schema)
    assert (ROOT / SCHEMA_NAME).read_text() == schema_text(), "run `phasediff init --schema`"


def test_every_example_is_valid():
    files = [
        ROOT / "phasediff.toml",
        *ROOT.glob("corpus/*/phasediff.toml"),
        *ROOT.glob("docs/examples/*/*.toml"),
    ]
    examples = [(file, file.read_text()) for file in files]
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        blocks = re.findall(r"^```toml\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
        examples += [(page, block) for block in blocks if not re.search(r"^\[(project|tool)\b", block, re.M)]
    assert len(examples) > 10
    for origin, text in examples:
        assert [error.message for error in VALIDATOR.iter_errors(tomllib.loads(text))] == [], origin


@pytest.mark.parametrize(
    "text",
    [
        "corpos = []",
        "timeout = 0",
        "corpus = [1]",
        'candidate.recording = "a"',
        'reference.phases.lex.format = "json"',
        'phases.lex.format = "sexp"',
        'phases.lex.normalise = [{patern = "a"}]',
        'skip = [{file = "a"}]',
        "fuzz.hazards = 1",
        'bootstrap.tset = "a"',
    ],
)
def test_an_editor_sees_a_mistake_at_any_depth(text):
    assert not VALIDATOR.is_valid(tomllib.loads(text))


def test_init_points_at_a_schema_that_it_writes_and_can_refresh(project):
    assert project.phasediff("init", "--language", "milktea").status == 0
    written = (project.root / "phasediff.toml").read_text()
    schema = project.root / written.splitlines()[0].removeprefix("#:schema ")
    assert schema.read_text() == schema_text()
    assert VALIDATOR.is_valid(tomllib.loads(written))

    schema.write_text("{}")
    assert project.phasediff("init", "--schema").status == 0
    assert (schema.read_text(), (project.root / "phasediff.toml").read_text()) == (schema_text(), written)
