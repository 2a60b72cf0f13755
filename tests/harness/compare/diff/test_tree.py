import json

import pytest
from explaining import explained, only

from phasediff.compare.diff import align
from phasediff.compare.diff.collect import MOST_LISTED


def tokens(words, column=0):
    found, offset = [], 0
    for word in words:
        kind = "name" if word[0].isalpha() else {">": "greater", ">>": "shift"}.get(word, "mark")
        found.append(
            f'(token :type :{kind} :lexeme "{word}" :column {offset + column} :start_offset {offset})'
        )
        offset += len(word) + 1
    return f"({' '.join(found)})"


def function(name, *body, line=1):
    return f'(FunctionDef :name "{name}" :body ({" ".join(body)}) :line {line})'


def module(*declarations):
    return f"(Module :declarations ({' '.join(declarations)}))"


def binary(operator, left, right):
    left, right = (side if side[0] == "(" else f'(Name :name "{side}")' for side in (left, right))
    return f'(BinaryOp :operator "{operator}" :left {left} :right {right})'


def let(name, value):
    return f'(LocalDecl :name "{name}" :value (Name :name "{value}"))'


FUNCTIONS = [function(name, f"(Return :value {number})") for number, name in enumerate("abcde")]


@pytest.mark.parametrize(
    ("left", "right"), [("nil", "()"), ("t", "1"), ("007", "7"), ("a", '"a"'), ("1.0", "1"), ('"\0"', '""')]
)
def test_atoms_that_a_lisp_reader_would_confuse_differ(left, right):
    difference = only(f"(Node :value {left})", f"(Node :value {right})")
    assert (difference.kind, difference.title) == ("changed", "Node.value differs")


def test_invalid_text_is_shown_as_escapes():
    difference = only(b'(N :\xff "\xff\0")', b'(N :\xff "\xfe\x1b")')
    assert (difference.reference, difference.candidate) == (r'"\xff\x00"', r'"\xfe\x1b"')
    assert json.dumps(vars(difference), ensure_ascii=False).encode()


def test_a_missing_function_is_one_difference():
    difference = only(module(*FUNCTIONS), module(*FUNCTIONS[:2], *FUNCTIONS[3:]))
    assert (difference.kind, difference.path, difference.candidate) == ("missing", "FunctionDef[c]", None)


@pytest.mark.parametrize("order", ["bacde", "ebcda", "adcbe", "bcdea", "cdabe"])
def test_a_swap_or_a_move_is_one_move(order):
    moved = [FUNCTIONS["abcde".index(name)] for name in order]
    assert only(module(*FUNCTIONS), module(*moved)).kind == "moved"


def test_an_unrelated_function_in_its_place_is_not_compared_with_it():
    other = explained(module(*FUNCTIONS), module(function("z", "(Pass)", "(Pass)"), *FUNCTIONS[1:]))
    assert other.titles == ("FunctionDef is missing", "FunctionDef is extra")
    assert (
        only(module(*FUNCTIONS), module(*FUNCTIONS).replace('"a"', '"z"')).title == "FunctionDef.name differs"
    )


def test_a_few_differences_in_a_very_long_list():
    items = [f"(N :v {number})" if number % 3 else str(number) for number in range(20_000)]
    changed = [*items[:700], *items[701:15_000], "new", *items[15_000:]]
    found = explained(module(*items), module(*changed)).differences
    assert [(each.kind, each.path) for each in found] == [
        ("missing", "declarations[700]"),
        ("extra", "declarations[14999]"),
    ]


def test_a_function_that_moved_and_changed_is_still_entered():
    changed = module(*FUNCTIONS[1:], function("a", "(Return :value 9)"))
    found = explained(module(*FUNCTIONS), changed).differences
    assert [(each.kind, each.path) for each in found] == [
        ("moved", "FunctionDef[a]"),
        ("changed", "FunctionDef[a].body[0].value"),
    ]


def test_the_first_of_a_list_of_symbols_is_not_taken_for_a_kind():
    assert only("(N :flags (a b c))", "(N :flags (b c))").kind == "missing"
    assert only("(N :flags (a b c))", "(N :flags (b a c))").kind == "moved"
    assert only("(N :value (add 1 2))", "(N :value (sub 1 2))").title == "add became sub"


def test_swapped_operands_are_a_move():
    assert only(binary("-", "a", "b"), binary("-", "b", "a")).title == "BinaryOp.left and right are swapped"


def test_shifted_positions_do_not_bury_a_dropped_token():
    words = [*"f(a,b)g(c)"] * 30
    explanation = explained(tokens(words), tokens(words[:3] + words[4:]))
    assert explanation.titles == ("token[mark] is missing", "columns differ", "offsets differ")
    assert (explanation.count, explanation.differences[0].path) == (3, "token[3]")


def test_a_wrong_column_on_every_token_is_one_cause():
    difference = only(tokens("a>b"), tokens("a>b", column=1))
    assert (difference.title, difference.note) == ("columns differ", "likewise in 2 more places")


def test_a_token_cut_in_two_is_one_difference():
    difference = only(tokens(["a", ">>"]), tokens(["a", ">", ">"]))
    assert difference.title == "the text is cut into other tokens"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (binary("+", "a", binary("*", "b", "c")), binary("*", binary("+", "a", "b"), "c")),
        (binary("-", binary("-", "a", "b"), "c"), binary("-", "a", binary("-", "b", "c"))),
        (
            f"(UnaryOp :operand {binary('=', 'a', 'b')})",
            binary("=", '(UnaryOp :operand (Name :name "a"))', "b"),
        ),
    ],
)
def test_wrong_precedence_is_one_difference(left, right):
    difference = only(binary("|", "x", left), binary("|", "x", right))
    assert difference.title.startswith("operators are grouped differently")
    assert ("UnaryOp" in difference.title, difference.path) == ("UnaryOp" in left, "BinaryOp.right")


def test_a_wrong_grouping_is_shown_with_brackets():
    difference = only(binary("-", binary("-", "a", "b"), "c"), binary("-", "a", binary("-", "b", "c")))
    assert difference.note == "the reference reads (a - b) - c, the candidate a - (b - c)"


def test_a_lost_cast_has_one_title_whatever_it_held():
    values = [binary("+", "a", "b"), '(Name :name "a")']
    casts = [f"(Cast :target_type (Type) :value {value})" for value in values]
    assert explained(module(*casts), module(*values)).titles == ("an enclosing Cast is missing",)


def test_temporaries_renumbered_throughout_are_one_renaming():
    def dump(first):
        body = [let(f"t{first + step + 1}", f"t{first + step}") for step in range(4)]
        return module(function("f", *body), function("g", *body[1:]))

    difference = only(dump(1), dump(2))
    assert difference.kind == "renamed"
    assert difference.note.startswith("t2 → t3, t1 → t2")


def test_a_wrong_temporary_is_no_renaming():
    def dump(first, second, used):
        uses = [let(name, first) for name in "abc"]
        return module(function("f", let(first, "x"), let(second, "y"), *uses, let("z", used)))

    assert only(dump("t1", "t2", "t1"), dump("t1", "t2", "t2")).kind == "changed"
    for used in ("t6", "t1"):
        kinds = [each.kind for each in explained(dump("t1", "t2", "t1"), dump("t5", "t6", used)).differences]
        assert kinds == ["changed", "renamed"]


def test_a_temporary_that_is_left_out_is_one_cause():
    reference = function("f", let("t1", "x"), '(Return :value (Name :name "t1"))', let("y", "t1"))
    candidate = function("f", "(Return :value (Int :value 1))", let("y", "x"))
    assert explained(reference, candidate).titles == ("a temporary is missing",)


def test_a_name_left_unescaped_is_one_cause_wherever_it_stands():
    dump = function("f", let("auto_", "x"), let("y", "auto_"))
    assert explained(dump, dump.replace("auto_", "auto")).titles == ("a name is escaped differently",)


def test_two_new_fields_on_one_node_are_two_causes():
    assert explained("(N :a 1)", "(N :a 1 :b 2 :c 3)").titles == ("N.b is extra", "N.c is extra")


def test_fields_in_another_order():
    assert only("(N :a 1 :b 2)", "(N :b 2 :a 1)").title == "N has its fields in another order"


@pytest.mark.parametrize(
    ("candidate", "title"),
    [
        ("(a\n  (b 1))\n", "the trees are equal, but the layout differs"),
        ("(a (b 1))", "the trees are equal, but the final newline differs"),
        ("(a (b", "the candidate's dump is truncated"),
        ("", "the candidate's dump is empty"),
        ("(a (b 2)))", "the candidate's dump is unreadable: a bracket closes nothing"),
    ],
)
def test_what_the_trees_cannot_show_falls_back_to_bytes(candidate, title):
    difference = only("(a (b 1))\n", candidate)
    assert (difference.kind, difference.title) == ("bytes", title)


def test_the_side_at_fault_is_named():
    assert only("(a (b", "(a (c))").title == "the reference's dump is truncated"


def test_a_line_of_another_file_is_not_quoted():
    dump = '(Stmt :value %d :line 2 :path "%s")'
    source = b"\xef\xbb\xbfone\r\ntwo\r\n"
    own = only(dump % (1, "a.src"), dump % (2, "a.src"), source=source, file="a.src")
    other = only(dump % (1, "b.src"), dump % (2, "b.src"), source=source, file="a.src")
    assert (own.line, own.source_line) == (2, "two")
    assert (other.line, other.source_line, other.note) == (None, None, "at b.src:2")


@pytest.mark.parametrize(
    ("format", "opening", "closing"), [("sexpr", "(N :k 1 :in (", "))"), ("json", '{"k": 1, "in": [', "]}")]
)
def test_a_difference_five_thousand_levels_down(format, opening, closing):
    difference = only(*(opening * 2500 + leaf + closing * 2500 for leaf in "12"), format)
    assert (difference.reference, difference.candidate) == ("1", "2")
    assert len(difference.path) < 200


def test_output_is_bounded_and_a_rare_difference_is_still_listed():
    def dump(value, last):
        return module(
            *(f"(N :id {number} :v {value})" for number in range(3000)), f'(Rare :text "{last * 9000}")'
        )

    explanation = explained(dump(0, "a"), dump(1, "b"))
    assert (explanation.count, len(explanation.differences)) == (3001, MOST_LISTED)
    assert explanation.differences[1].title == "Rare.text differs"
    assert len(explanation.differences[1].reference) < 300


def test_lists_longer_than_the_window_stay_in_step(monkeypatch):
    monkeypatch.setattr(align, "WINDOW", 64)
    items = [f"(N :id {number})" for number in range(1000)]
    explanation = explained(module(*items), module(*(item for at, item in enumerate(items) if at % 25)))
    assert (explanation.count, explanation.titles) == (40, ("N is missing",))


def test_lists_whose_items_all_differ_stay_in_step(monkeypatch):
    monkeypatch.setattr(align, "_NARROW_WINDOW", 32)
    ours, theirs = ([f'(N :name "n{at}" :value {at + shift})' for at in range(300)] for shift in (0, 1000))
    del theirs[100:103]
    explanation = explained(module(*ours), module(*theirs))
    assert (explanation.count, set(explanation.titles)) == (300, {"N is missing", "N.value differs"})


def test_json_has_paths_and_lines_and_ignores_spelling():
    def dump(operator, **options):
        value = {"type": "BinOp", "op": operator, "text": "é", "loc": {"start": {"line": 3}}}
        return json.dumps({"body": [{"type": "Function", "name": "main", "body": [value]}]}, **options)

    difference = only(dump("+"), dump("-", indent=2, sort_keys=True, ensure_ascii=False), "json")
    assert (difference.path, difference.line) == ("Function[main].body[0].op", 3)
    assert difference.title == "BinOp.op differs"


def test_the_view_opens_the_way_to_the_difference_and_folds_the_rest():
    changed = module(*FUNCTIONS[:4], function("e", "(Return :value 9)"))
    rows = [tuple(map(str.strip, row)) for row in only(module(*FUNCTIONS), changed).view]
    assert [row for row in rows if row[0] != row[1]] == [("value: 4", "value: 9")]
    assert ("… 4 items", "… 4 items") in rows
