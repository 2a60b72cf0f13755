import pytest

from phasediff.compare.dumps import index
from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.kinds import node_kinds
from phasediff.compare.dumps.node import Node, fingerprint, same_bytes
from phasediff.compare.dumps.read import read_tree
from phasediff.config.dialect import Dialect
from phasediff.errors import PhasediffError


def read(data, format="sexpr"):
    return read_tree(data, format, Dialect())


def test_a_record_has_a_kind_fields_and_items():
    node = read(b'(AST::Call :name "f" :mode :fast x :args (1 2))\n')
    assert (node.kind, node.name, node.fields["mode"], list(node.items)) == ("Call", "f", b":fast", [b"x"])
    assert list(node.fields["args"].items) == [b"1", b"2"]


@pytest.mark.parametrize("repeats", [1, 3000], ids=["short", "very long"])
def test_atoms_stay_as_written(repeats):
    atoms = [
        b"007",
        b"nil",
        b"t",
        b"nan",
        b"'a",
        b"a;b",
        b"[x]",
        rb"#\(",
        b'""',
        rb'"(\" ;\\"',
        b'"\0\xff"',
        b"\xfe",
    ]
    items = read(b"(%b ())" % b" ".join(atoms * repeats)).items
    assert list(items[:-1]) == atoms * repeats
    assert isinstance(items[-1], Node)


def test_a_repeated_key_keeps_both_values():
    assert list(read(b"(a :k 1 :k 2)").fields.values()) == [b"1", b"2"]


def test_several_forms_are_a_list_and_a_byte_order_mark_is_skipped():
    assert [form.kind for form in read(b"\xef\xbb\xbf(a)\r\n(b)\r\n").items] == ["a", "b"]


def test_json_objects_take_their_kind_from_a_field():
    node = read(rb'{"type": "Call", "args": [1, "a,:(\"", {}]}', "json")
    assert node.kind == "Call"
    assert list(node.fields["args"].items[:2]) == [b"1", rb'"a,:(\""']


@pytest.mark.parametrize(
    ("data", "format", "problem"),
    [
        (b" \n", "sexpr", "empty"),
        (b"(a))", "sexpr", "closes nothing"),
        (b"not implemented", "sexpr", "outside the tree"),
        (b"(a) done", "sexpr", "outside the tree"),
        (b'(a "b', "sexpr", "inside a string"),
        (b"(a (b)", "sexpr", "inside a list"),
        (b"[1 2]", "json", "not valid JSON"),
        (b'{"a": 1]', "json", "not valid JSON"),
    ],
)
def test_what_is_not_a_tree_is_refused(data, format, problem):
    with pytest.raises(UnreadableError, match=problem):
        read(data, format)


def test_limits_are_named(monkeypatch):
    with pytest.raises(PhasediffError, match="50,000 levels"):
        read(b"(" * 50_001)
    monkeypatch.setattr(index, "MOST_LISTS", 2)
    with pytest.raises(PhasediffError, match="2 lists"):
        read(b"(() ())")
    monkeypatch.setattr(index, "LARGEST_DUMP", 3)
    with pytest.raises(PhasediffError, match="4 bytes is over the limit"):
        read(b"(ab)")


def test_long_spans_are_fingerprinted_by_content_and_not_by_place():
    long = b"(%b)" % b" ".join(b"%d" % number for number in range(9000))
    first, _, again, other = read(b"(%b x %b %b)" % (long, long, long.replace(b" 4012 ", b" 4021 "))).items
    assert fingerprint(first) == fingerprint(again) != fingerprint(other)
    assert same_bytes(first, again) and not same_bytes(first, other)


def test_kinds_and_their_parents():
    kinds, pairs = node_kinds(b"(File :body ((Let :value (Int 1)) (token :type :eof)))", "sexpr", Dialect())
    assert kinds == {"File", "Let", "Int", "token[eof]"}
    assert pairs == {("File", "Let"), ("Let", "Int"), ("File", "token[eof]")}
    assert node_kinds(b"(File", "sexpr", Dialect()) == (set(), set())


@pytest.mark.parametrize("chunk", [1, 2, 3, 7])
def test_lists_and_strings_may_straddle_the_chunks_of_the_index(monkeypatch, chunk):
    monkeypatch.setattr(index, "_CHUNK", chunk)
    data = b'(a "(" ("" "))(" ()) ")" (b))'
    dump = read(data).dump
    lists = [data[start:end] for start, end in zip(dump.starts, dump.ends, strict=True)]
    assert lists == [data, data, b'("" "))(" ())', b"()", b"(b)"]
    assert list(dump.following) == [5, 5, 4, 4, 5]


def test_a_fault_in_json_is_found_at_any_depth():
    data = b"[[0]," * 3000 + b"[1, 2]" + b"]" * 3000
    assert read(data, "json").size == 6001
    with pytest.raises(UnreadableError, match="not valid JSON") as raised:
        read(data.replace(b"1, 2", b"1 2"), "json")
    assert raised.value.offset == data.index(b"1, 2") + 2
