from pathlib import Path

import pytest
from explaining import explained, only
from hypothesis import given
from hypothesis import strategies as st

from phasediff.compare.dumps.node import descendants
from phasediff.compare.dumps.read import read_tree
from phasediff_oracles.milktea.dialect import DIALECT

DUMPS = Path(__file__).parent / "data" / "dumps"
TOKENS = {"plain": 68, "backslash": 66, "dumper": 55, "literals": 41}
AWKWARD = st.lists(st.sampled_from(["\\", '"', " ", ")", "(", " :value ", "n", "\n", "\0"]), max_size=6).map(
    "".join
)


def read(dump):
    return read_tree(dump, "sexpr", DIALECT)


def as_mtc(text):
    return '"' + text.replace('"', '\\"').replace("\n", "\\n") + '"'


def properly(text):
    return as_mtc(text.replace("\\", "\\\\"))


def dump_of(texts, quote):
    return f"({' '.join(f'(Text :value {quote(text)})' for text in texts)})\n".encode()


@pytest.mark.parametrize(("name", "count"), TOKENS.items())
def test_token_dumps_have_their_true_counts(name, count):
    tokens = read((DUMPS / f"{name}.lex").read_bytes()).items
    assert len(tokens) == count
    assert {(token.kind, len(token.fields), len(token.items)) for token in tokens} == {("token", 7, 0)}


def test_strings_that_look_like_a_dump_stay_strings():
    nodes = descendants(read((DUMPS / "dumper.parse").read_bytes()))
    values = [node.fields["value"] for node in nodes if node.kind == "StringLiteral"]
    assert values == [
        b'" :lexeme "',
        rb'"\" :line 1 :column 1)"',
        b'") (token :type :"',
        rb'"\\" :value \"\"',
    ]


@given(st.lists(AWKWARD, min_size=1, max_size=5), st.sampled_from([as_mtc, properly]))
def test_any_strings_are_read_back_under_either_rule(texts, quote):
    assert [node.fields["value"].decode() for node in read(dump_of(texts, quote)).items] == list(
        map(quote, texts)
    )


@given(st.lists(AWKWARD, max_size=4), st.booleans())
def test_proper_escaping_is_a_difference_of_bytes_alone(texts, swapped):
    dumps = [dump_of([*texts, "C:\\"], quote) for quote in (as_mtc, properly)]
    difference = only(*(dumps[::-1] if swapped else dumps), milktea=True)
    assert (difference.kind, difference.title) == (
        "bytes",
        "equal strings are escaped differently",
    )


def test_an_undecoded_escape_is_not_mistaken_for_proper_escaping():
    token = r'((token :lexeme "\"a\\b\"" :literal "%s"))'
    assert only(token % r"a\b", token % r"a\\b", milktea=True).title == "token.literal differs in a string"


@pytest.mark.parametrize("name", ["backslash.lex", "dumper.lex", "dumper.parse"])
def test_a_dump_cut_anywhere_is_truncated(name):
    dump = (DUMPS / name).read_bytes()
    for end in [*range(1, len(dump) - 1, 23), *(at + 1 for at, byte in enumerate(dump) if byte in b'"\\')]:
        assert only(dump, dump[:end], milktea=True).title == "the candidate's dump is truncated", end


def test_a_changed_operator_has_its_path_and_line():
    dump, source = (DUMPS / "plain.parse").read_bytes(), (DUMPS / "plain.mt").read_bytes()
    difference = only(dump, dump.replace(b'"+"', b'"-"', 1), source=source, milktea=True)
    assert (difference.kind, difference.path) == ("changed", "FunctionDef[scale].body[0].value.operator")
    assert (difference.reference, difference.candidate) == ('"+"', '"-"')
    assert (difference.line, difference.source_line) == (2, "    return a + b * 2")
    assert difference.title == "BinaryOp.operator differs"


@pytest.mark.parametrize("name", TOKENS)
def test_each_dropped_token_is_one_difference(name):
    dump = (DUMPS / f"{name}.lex").read_bytes()
    for token in read(dump).items[:-1]:
        difference = only(dump, dump[: token.start] + dump[token.end + 1 :], milktea=True)
        assert (difference.kind, difference.line) == ("missing", int(token.fields["line"]))


def test_a_literal_that_changes_with_its_lexeme_is_one_cause():
    dump = (DUMPS / "plain.lex").read_bytes()
    changed = dump.replace(b':lexeme "2" :literal 2', b':lexeme "3" :literal 3')
    assert explained(dump, changed, milktea=True).titles == ("token.lexeme differs",)


def test_helpers_made_for_each_type_share_a_name():
    assert DIALECT.c_helper("mt_checked_index_array_int_3") == DIALECT.c_helper(
        "mt_checked_index_array_str_9"
    )
    assert (DIALECT.c_helper("mt_fatal"), DIALECT.c_helper("app_main")) == ("mt_fatal", None)
