"""What a structural comparison takes for one value, in JSON and in drawn trees."""

import ast
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phasediff.compare.dumps.read import read_tree
from phasediff.compare.dumps.values import canonical_value
from phasediff.compare.judge import judge
from phasediff.compare.modes.equivalence import Equivalence
from phasediff.config.comparison import Comparison
from phasediff.config.dialect import Dialect
from phasediff.model import Outcome, Program, Status, Verdict


@pytest.fixture
def agrees(project):
    def judged(format, *dumps, keys='compare = "structural"'):
        project.set_up({"a.src": "x"}, phases=f'[phases.parse]\nformat = "{format}"\n{keys}')
        config, outcomes = project.config(), (Outcome(Status.OK, 0, dump.encode()) for dump in dumps)
        program = Program(project.root / "cases/a.src", "a.src")
        return judge(config, program, config.phases[0], *outcomes).verdict is Verdict.AGREE

    return judged


@pytest.mark.parametrize(
    ("reference", "candidate", "are_equal"),
    [
        ("1e-07", "1e-7", True),
        ("1e+21", "1000000000000000000000.0", True),
        (r'"\u00e9\/\ud83d\ude00"', '"é/😀"', True),
        (r'{"\u0061": 1}', '{"a": 1}', True),
        ("9007199254740993", "9007199254740992", False),
        ("1e400", "1e401", False),
        ("-0", "0", False),
        ("1", '"1"', False),
        (r'"\\n"', r'"\n"', False),
        (r'"\ud83d"', r'"\ud83e"', False),
    ],
)
def test_json_is_compared_by_value_unless_exactly(agrees, reference, candidate, are_equal):
    dumps = [f'{{"type": "Literal", "value": {value}}}' for value in (reference, candidate)]
    assert agrees("json", *dumps) == are_equal
    assert not agrees("json", *dumps, keys="")


def test_a_rule_sees_the_decoded_text(agrees):
    keys = """compare = "structural"
    normalise = [{ name = "paths", field = "file", pattern = '^/é/\\w+/', replace = "" }]"""
    assert agrees("json", r'{"file": "\/\u00e9\/old\/a"}', '{"file": "/é/new/a"}', keys=keys)
    assert not agrees("json", r'{"file": "\/\u00e9\/old\/a"}', '{"file": "/é/new/b"}', keys=keys)


NUMBERS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["0", "1", "10", "100"]),
    st.sampled_from(["", ".0", ".1", ".10", ".01"]),
    st.sampled_from(["", "e0", "e1", "e+01", "e-1", "e2", "e-02"]),
)


@given(NUMBERS, NUMBERS)
def test_numbers_are_equal_as_decimals_are(left, right):
    are_equal = canonical_value(left.encode()) == canonical_value(right.encode())
    assert are_equal == (Decimal(left) == Decimal(right))


@pytest.mark.parametrize(
    ("reference", "candidate", "are_equal"),
    [
        ("A(x=[B(), 1])", "A(\n  x=[\n    B(),\n    1])", True),
        ("A\n  B x\n    C\n", "A\n`-B x\n  `-C\n", True),
        ("A\n  B\n    C\n", "A\n  B\n  C\n", False),
        ("A\n  B 'a b'\n", "A\n  B 'a  b'\n", False),
        ("A\n|-1\n`-2\n", "A\n|--1\n`-2\n", False),
        ('A\n  B "x\n  y"\n', 'A\n   B "x\n   y"\n', False),
        ("A\n  b: (length: 1)\n    C\n", "A\n  b: (length: 2)\n    C\n", False),
        ("A(x=(1,))", "A(x=(1))", False),
        ("A(x=[1])", "A(x=(1))", False),
        ("A(x='a, b')", "A(x='a,b')", False),
        ("A(x=B(1)", "A(x=B(1)", False),
    ],
)
def test_only_the_layout_of_a_drawn_tree_is_overlooked(agrees, reference, candidate, are_equal):
    assert agrees("tree", reference, candidate) == are_equal


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "1", "'('", "'a, b=c'", '"\'"', "b''", "None", "()"]),
    lambda inner: st.builds(str.format, st.sampled_from(["({}+{})", "f({},k={})", "[{},{}]"]), inner, inner),
    max_leaves=3,
)


@settings(max_examples=60)
@given(EXPRESSIONS, EXPRESSIONS)
def test_python_trees_are_equal_in_any_layout_and_only_then(left, right):
    def tree(text, indent):
        return read_tree(ast.dump(ast.parse(text), indent=indent).encode(), "tree", Dialect(), to_judge=True)

    equivalence = Equivalence(Comparison("structural"), is_json=False)
    assert equivalence.holds(tree(left, None), tree(left, 2))
    assert equivalence.holds(tree(left, None), tree(right, 2)) == (left == right)
