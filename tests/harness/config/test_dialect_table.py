"""[dialect]: what it changes, what is refused, and how `init` and `doctor` propose one."""

import json
import tomllib

import pytest

from phasediff.compare.diff.explain import explain
from phasediff.compare.dumps.survey import survey
from phasediff.config.dialect import Dialect
from phasediff.errors import PhasediffError

JSON_PHASE = '[phases.parse]\nargs = "parse {file}"\nformat = "json"\n'
WORDS = ["alpha", "beta", "gamma", "delta", "epsilon"]
SOURCE = "".join(f"{word}\n" for word in WORDS)


def dump_of(position):
    """`position` gives a node's fields from its index and its offset."""
    nodes = [
        {"what": "Use", "ident": word, **position(index, SOURCE.index(word))}
        for index, word in enumerate(WORDS)
    ]
    return json.dumps({"what": "File", "uses": nodes})


ROWS = dump_of(lambda index, _: {"row": index})


def wrong_word(project, dump, table):
    language = project.set_up({}, phases=JSON_PHASE + table).config().language
    dumps = dump.encode(), dump.replace("gamma", "other").encode()
    [difference] = explain("json", *dumps, source=SOURCE.encode(), language=language).differences
    return difference


@pytest.mark.parametrize(
    "position",
    [
        lambda index, _: {"row": index},
        lambda _, offset: {"at": offset},
        lambda index, _: {"where": [index + 1, 0]},
        lambda index, _: {"src": {"from": {"ln": index + 1}}},
        lambda index, _: {"mark": f"C0/L{index + 1}"},
    ],
    ids=["from 0", "offset", "pair", "record", "word"],
)
def test_the_proposed_table_gives_kinds_names_and_lines(project, position):
    dump = dump_of(position)
    assert wrong_word(project, dump, "").line is None
    difference = wrong_word(project, dump, survey(dump.encode(), SOURCE.encode(), Dialect()).table())
    assert (difference.line, difference.path) == (3, "Use[gamma].ident")


def test_fields_names_the_items_of_a_tagged_array(project):
    dump = '["file", [["@ident", "gamma", [3, 0]]]]'
    difference = wrong_word(project, dump, '[dialect.fields]\n"@*" = ["text", "position"]')
    assert (difference.line, difference.title) == (3, "@ident.text differs")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('line_field = "row"', "line_fields"),
        ("position_pattern = 'L(\\d+)'", "needs a group"),
        ("declarations = '('", "dialect.declarations"),
        ("temporaries = '(t)\\d+'", "must match the whole name"),
        ('offset_unit = "words"', "utf-16"),
        ("fields = { call = 3 }", "dialect.fields.call"),
    ],
)
def test_a_bad_key_is_refused(project, line, complaint):
    with pytest.raises(PhasediffError, match=complaint):
        project.set_up({}, phases=f"{JSON_PHASE}[dialect]\n{line}").config()


def test_doctor_proposes_what_init_writes(project):
    printer = f"echo '{ROWS}'"
    project.set_up({"a.src": SOURCE}, printer, printer)
    advice = project.phasediff("doctor").output
    assert 'write format = "json"' in advice and 'line_fields = ["row"]' in advice

    sides = ("--reference", "./reference", "--candidate", "./candidate")
    assert project.phasediff("init", "--force", *sides, "--corpus", "cases/*.src").status == 0
    written = tomllib.loads((project.root / "phasediff.toml").read_text())
    assert written["phases"]["parse"]["format"] == "json"
    assert written["dialect"] == {
        "kind_fields": ["what"],
        "name_fields": ["ident"],
        "line_fields": ["row"],
        "first_line": 0,
    }


def test_only_a_key_that_matches_in_no_program_is_warned_of(project):
    keys = """compare = "structural"
        ignore = ["row", "colum", "Use.row", "File.row"]
        unordered = ["uses", "imports"]
        normalise = [{ name = "ids", field = "serial", pattern = '.+', replace = "0" }]
        [dialect]
        kind_fields = "what"
        line_fields = ["row", "rwo"]
    """
    run = project.set_up({"a.src": ROWS, "b.src": '{"what": "File"}'}, phases=JSON_PHASE + keys).check()
    assert run.status == 0
    idle = [warning.partition(" matches nothing")[0] for warning in run.report["warnings"]]
    assert [key for key in idle if " = " in key] == [
        "parse: ignore = 'File.row'",
        "parse: ignore = 'colum'",
        "parse: normalise.field = 'serial'",
        "parse: unordered = 'imports'",
        "dialect.line_fields = 'rwo'",
    ]
