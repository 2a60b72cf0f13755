import random

import pytest
from explaining import as_bytes
from hypothesis import given
from hypothesis import strategies as st

from phasediff.compare.dumps.read import read_tree
from phasediff.compare.modes import check_mode, compare_loosely
from phasediff.compare.modes.equivalence import Equivalence
from phasediff.config.comparison import Comparison
from phasediff.config.dialect import Dialect
from phasediff.errors import PhasediffError

STRUCTURAL = 'compare = "structural"\n'
SHAPE = 'compare = "shape"\n'
SUMMARY = 'compare = "summary"\nselect = "Function"\n'
ANYTHING = 'compare = "validator"\nvalidator = "true"\n'


@pytest.fixture
def configure(project):
    def configured(settings, format="sexpr"):
        project.set_up({}, phases=f'[phases.parse]\nargs = "{{file}}"\nformat = "{format}"\n{settings}')
        config = project.config()
        check_mode(config.phases[0], config)
        return config

    return configured


@pytest.fixture
def titles(configure):
    """The titles of what a mode finds; none if it passes."""

    def found(settings, reference, candidate, format="sexpr"):
        config = configure(settings, format)
        dumps = as_bytes(reference), as_bytes(candidate)
        context = {"source": b"", "language": config.language, "config": config, "recompile": None}
        explanation = compare_loosely(config.phases[0], *dumps, **context)
        return list(explanation.titles) if explanation else []

    return found


@pytest.mark.parametrize(
    ("options", "reference", "candidate", "expected"),
    [
        ("", "(A :x 1)", "(A\n  :x 1)", []),
        ("", "(A :x nil)", "(A :x ())", ["A.x differs"]),
        ('ignore = [":line"]', "(A :x (B :line 1) :line 2)", "(A :x (B :line 3))", []),
        ('ignore = ["AST::B.v"]', "(A :x (B :v 1) :v 2)", "(A :x (B :v 3) :v 4)", ["A.v differs"]),
        ('unordered = ["A.x"]', "(A :x (1 2 (B)))", "(A :x ((B) 2 1))", []),
        ('unordered = ["x"]', "(A :x (1 1 2))", "(A :x (1 2 2))", ["an item of A.x differs"]),
        ('unordered = ["x"]', "(A :x () :y (1 2))", "(A :x () :y (2 1))", ["A.y is in another order"]),
        ('unordered = ["x"]', "(A :x ((B :v 1) (C)))", "(A :x ((C) (B :v 2)))", ["B.v differs"]),
        ('unordered = [".", "Set"]', "((Set 1 2) (B))", "((B) (Set 2 1))", []),
        ('unordered = ["x"]\nignore = ["n"]', "(A :x ((B :n 1) (C)))", "(A :x ((C :n 1) (B :n 2)))", []),
        ('wildcard = "?"', "(A :x (B 1) :y 2)", "(A :x ? :y ?)", []),
        ('wildcard = "?"', "(A :x (1 2) :y (B :v 1))", "(A :x (? 2) :y (? :v 1))", []),
        ('unordered = ["x"]', "(A :x (const inline))", "(A :x (inline const))", []),
        ('wildcard = "?"', "(A :x 1)", '(A :x "?")', ["A.x differs"]),
        ('wildcard = "?"', "(A :x (1 2))", "(A :x (?))", ["an item of A.x is missing"]),
        ('wildcard = "?"\nunordered = ["."]', "((P 1 2) (P 1 3))", "((P 1 ?) (P ? 2))", []),
        (
            'wildcard = "?"\nunordered = ["."]',
            "((P 1 2) (P 1 3))",
            "((P ? 2) (P ? 2))",
            ["an item of P differs"],
        ),
    ],
)
def test_structural(titles, options, reference, candidate, expected):
    assert titles(STRUCTURAL + options, reference, candidate) == expected


def test_structural_json(titles):
    reference = '{"type": "A", "text": "\\u00e9", "x": [{}, [1]], "at": 1}'
    settings = STRUCTURAL + 'ignore = ["A.at"]\nunordered = ["x"]'
    assert titles(settings, reference, '{"x": [[1], {}], "text": "é", "type": "A"}', "json") == []
    assert titles(settings, reference, '{"x": [[1], []], "text": "é", "type": "A"}', "json")


def test_unordered_lists_five_thousand_levels_deep(titles):
    reference, candidate = "(Set 1 " * 5000 + "(x)" + ")" * 5000, "(Set " * 5000 + "(x)" + " 1)" * 5000
    assert titles(STRUCTURAL + 'unordered = ["Set"]', reference, candidate) == []


SETS = st.recursive(st.sampled_from("12"), lambda inner: st.lists(inner, max_size=3), max_leaves=8)


@given(st.lists(SETS, max_size=3), st.lists(SETS, max_size=3), st.integers(0, 99), st.sampled_from(["", "?"]))
def test_unordered_lists_are_equal_just_when_they_sort_alike(left, right, seed, wildcard):
    def text(tree, order):
        return (
            tree
            if isinstance(tree, str)
            else f"(Set {' '.join(order([text(each, order) for each in tree]))})"
        )

    def holds(*trees):
        shuffle = random.Random(seed)
        dumps = (text(tree, lambda items: shuffle.sample(items, len(items))).encode() for tree in trees)
        equivalence = Equivalence(Comparison(unordered=("Set",), wildcard=wildcard), is_json=False)
        return equivalence.holds(*(read_tree(dump, "sexpr", Dialect()) for dump in dumps))

    assert holds(left, left)
    assert holds(left, right) == (text(left, sorted) == text(right, sorted))


@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        ("(A (B :v 9 (D)) (C))", []),
        ("(A (B) (C (D)))", []),
        ("(A (B (D)) (E))", ["C became E"]),
        ("(A (B (D)))", ["C is missing"]),
        ("(A (B (D)) (C) (D))", ["D is extra"]),
    ],
)
def test_shape_is_breadth_first(titles, candidate, expected):
    assert titles(SHAPE, "(A (B (D)) (C))", candidate) == expected


def test_shape_of_an_indented_tree_whose_last_node_shares_its_line_with_a_key(titles):
    assert titles(SHAPE, "BinOp\n  op: Add\n", "BinOp\n  op: Sub\n", "tree") == ["Add became Sub"]


def function(name, type="int", blocks=10, line=1):
    return f'(Function :name "{name}" :type (Type :name {type} :line {line}) :body ({"(Block)" * blocks}))'


@pytest.mark.parametrize(
    ("options", "candidate", "expected"),
    [
        ('value = "type"', function("g", line=5) + function("f", blocks=1), []),
        ('value = "type.name"', function("f", "long") + function("g"), ["Function.type.name differs"]),
        ("", function("f") + function("h"), ["Function is missing", "Function is extra"]),
        ("", function("f") + function("g") * 2, ["Function is extra"]),
        ('count = "Block"\ntolerance = 2', function("f", blocks=12) + function("g"), []),
        ('count = "Block"\ntolerance_percent = 10', function("f", blocks=9) + function("g"), []),
        (
            'count = "Block"\ntolerance = 2',
            function("f", blocks=7) + function("g"),
            ["Function.count of Block differs"],
        ),
    ],
)
def test_summary(titles, options, candidate, expected):
    assert titles(SUMMARY + options, function("f") + function("g"), candidate) == expected


@pytest.mark.parametrize(
    ("settings", "dump"),
    [
        (SHAPE, "((1) (2))"),
        (SUMMARY, "(Struct)"),
        (SUMMARY + 'value = "tipe"', function("f")),
        (SUMMARY + 'key = "nom"', function("f")),
        (SUMMARY + 'count = "Blok"', function("f")),
        (STRUCTURAL, " \n"),
    ],
)
def test_comparing_nothing_is_an_error(titles, settings, dump):
    with pytest.raises(PhasediffError, match=r"nothing|no node|empty"):
        titles(settings, dump, dump)


@pytest.mark.parametrize("settings", [STRUCTURAL + 'wildcard = "?"', SHAPE, SUMMARY, ANYTHING])
@pytest.mark.parametrize("damaged", [function("f")[:-1], function("f") + ")", "?"])
def test_no_mode_passes_a_damaged_dump(titles, settings, damaged):
    assert "the candidate's dump is" in titles(settings, function("f"), damaged)[0]
    assert "the reference's dump is" in titles(settings, damaged, damaged)[0]
    assert titles(settings, function("f"), "") == ["the candidate's dump is empty"]


@pytest.mark.parametrize("arguments", ["{dump}", "-x c -"])
def test_a_c_compiler_as_validator(titles, arguments):
    settings = f'compare = "validator"\nvalidator = "cc -fsyntax-only {arguments}"'
    bad = "int f(void) { return total; }"
    assert titles(settings, "int x;", "long y;", "c") == []
    [title] = titles(settings, "int x;", bad, "c")
    assert title.startswith("the validator refuses the candidate's output: ") and "total" not in title
    assert "both outputs" in titles(settings, bad, bad, "c")[0]


def test_a_validator_that_hangs_gives_no_answer(titles):
    with pytest.raises(PhasediffError, match="timed out"):
        titles('compare = "validator"\nvalidator = "sleep 30"\ntimeout = 0.1', "(a)", "(a)")


@pytest.mark.parametrize(
    ("settings", "format", "complaint"),
    [
        ('compare = "structual"', "sexpr", "did you mean 'structural'"),
        ('compare = "structual"\nignore = ["line"]', "sexpr", "did you mean 'structural'"),
        (STRUCTURAL + 'ignor = ["line"]', "sexpr", "did you mean 'ignore'"),
        ('ignore = ["line"]', "sexpr", 'no effect in exact mode; it goes with compare = "structural"'),
        (SHAPE + "options = { depth = 1 }", "sexpr", "no effect in shape mode"),
        (STRUCTURAL + 'wildcard = ""', "sexpr", "must be one atom"),
        (STRUCTURAL, "c", "cannot compare the format 'c'"),
        ('compare = "summary"', "sexpr", "select: is missing"),
        (SUMMARY + "tolerance = 1", "sexpr", "no effect without"),
        ('compare = "validator"\nvalidator = "cc {dumb}"', "c", "did you mean 'dump'"),
        ('compare = "validator"\nvalidator = "./absent"', "c", "validator of parse is missing"),
        ('compare = "round-trip"\nsides = ["candidat"]', "text", "did you mean 'candidate'"),
    ],
)
def test_wrong_options_are_named(configure, settings, format, complaint):
    with pytest.raises(PhasediffError, match=complaint):
        configure(settings, format)
