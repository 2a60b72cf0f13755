import copy
from dataclasses import dataclass
from functools import cache

from explaining import explained, only
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from phasediff.compare.diff.align import common_subsequence


@dataclass
class Tree:
    kind: str
    serial: int
    value: str
    children: list

    def __str__(self):
        children = " ".join(map(str, self.children))
        return f"({self.kind} :serial {self.serial} :value {self.value} :children ({children}))"

    def walk(self, path=""):
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk(f"{path}children[{index}].")


VALUES = st.sampled_from(["nil", "0", "1", '"a b"', '"("', ":key", "t1", "t2"])
KINDS = st.sampled_from(["Block", "BinaryOp", "Call"])
TREES = st.recursive(
    st.builds(Tree, KINDS, st.just(0), VALUES, st.builds(list)),
    lambda inner: st.builds(Tree, KINDS, st.just(0), VALUES, st.lists(inner, max_size=5)),
    max_leaves=15,
)


@settings(max_examples=200)
@given(TREES, st.sampled_from(["changed", "missing", "extra", "moved"]), st.data())
def test_one_random_edit_is_reported_at_that_place_alone(tree, edit, data):
    tree = Tree("Root", 0, "nil", [tree, Tree("Call", 0, "nil", [])])
    for serial, (_, node) in enumerate(tree.walk()):
        node.serial = serial
    edited = copy.deepcopy(tree)
    least = {"missing": 1, "moved": 2}.get(edit, 0)
    path, node = data.draw(
        st.sampled_from([pair for pair in edited.walk() if len(pair[1].children) >= least])
    )
    indices = data.draw(st.permutations(range(len(node.children) + (edit == "extra"))))
    if edit == "changed":
        node.value = data.draw(VALUES.filter(lambda value: value != node.value))
        places = {f"{path or 'Root.'}value"}
    else:
        places = {f"{path}children[{index}]" for index in indices[: max(least, 1)]}
    if edit == "missing":
        del node.children[indices[0]]
    elif edit == "extra":
        node.children.insert(indices[0], Tree(data.draw(KINDS), -1, "nil", []))
    elif edit == "moved":
        first, second = indices[:2]
        node.children[first], node.children[second] = node.children[second], node.children[first]

    difference = only(str(tree), str(edited))
    assert difference.kind == edit
    assert difference.path in places


@settings(max_examples=100)
@given(TREES, TREES)
def test_trees_that_differ_are_never_called_equal(left, right):
    assume(left != right)
    assert all(difference.kind != "bytes" for difference in explained(str(left), str(right)).differences)


PIECES = [*(bytes([byte]) for byte in b'()(){}[]"\\ \n\r;,:=#\0\xff1a'), b":line ", b"t1", b"error: ", b"/*"]
OUTPUTS = st.lists(st.sampled_from(PIECES), max_size=14).map(b"".join)


@settings(max_examples=300)
@given(OUTPUTS, OUTPUTS, st.sampled_from(["sexpr", "json", "c", "text", "diagnostics"]), st.booleans())
def test_any_different_bytes_have_a_printable_explanation(left, right, format, milktea):
    assume(left != right)
    left, right = (b"(%b)" % side if format == "sexpr" else side for side in (left, right))
    explanation = explained(left, right, format, milktea=milktea)
    assert explanation.differences and explanation.count >= len(explanation.differences)
    assert {difference.title for difference in explanation.differences} == set(explanation.titles)
    for difference in explanation.differences:
        texts = [
            difference.path,
            difference.title,
            difference.note,
            difference.reference,
            difference.candidate,
        ]
        assert all(text.isprintable() for text in texts if text)


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_the_common_subsequence_is_a_longest_one(left, right):
    @cache
    def longest(row, column):
        if not row or not column:
            return 0
        if left[row - 1] == right[column - 1]:
            return longest(row - 1, column - 1) + 1
        return max(longest(row - 1, column), longest(row, column - 1))

    pairs = common_subsequence(left, right)
    assert len(pairs) == longest(len(left), len(right))
    assert all(left[row] == right[column] for row, column in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))
