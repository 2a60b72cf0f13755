"""The line of the program for a difference in a tree that has few positions, as an IR has."""

import pytest
from explaining import only

SOURCE = """\
import std.vec

struct Point:
    x: int

function main() -> int:
    let total = 41
    helper(total)
    return 0
"""
IR = """(Program :structs ((Struct :name "Point" :packed POINT))
  :functions (
    (Function :name "main" :result RESULT :body (
      (Local :name "total" :value (Int :value VALUE) :line 7 :path "a.mt")
      (Label :kind LABEL)
      (Call :callee "helper" :line 8 :path "a.mt")))
    (Function :name "helper" :body ((Call :callee "inner" :with HELPER :line 90 :path "std/help.mt")))
    (Function :name "inner" :body ((Return :value INNER)))
    (Function :name "grow" :body ((Return :value GROW :line 3 :path "std/vec.mt")))
    (Function :name "stray" :body ((Return :value STRAY)))))"""


@pytest.mark.parametrize(
    ("wrong", "line", "note"),
    [
        ("VALUE", 7, ""),
        ("LABEL", 8, ""),
        ("RESULT", 6, ""),
        ("POINT", 3, ""),
        ("HELPER", 8, "at std/help.mt:90; it is used at this line"),
        ("INNER", 8, "it is used at this line"),
        ("GROW", 1, "at std/vec.mt:3; it is imported at this line"),
        ("STRAY", None, ""),
    ],
)
def test_the_nearest_line_that_is_known(wrong, line, note):
    difference = only(IR, IR.replace(wrong, "other"), source=SOURCE, file="/project/a.mt")
    assert (difference.line, difference.note) == (line, note)


def test_a_tree_with_no_positions_is_placed_by_its_words():
    dump = '(Program (Function :name "main" :body ((Let :name "total" :value (Int :value 41)) (Return))))'
    assert only(dump, dump.replace("41", "42"), source=SOURCE).source_line == "    let total = 41"


@pytest.mark.parametrize("position", [":line 123457", ":offset 246912"])
def test_a_line_far_down_is_quoted(position):
    dump = f'(Name :text "far" {position})'
    difference = only(dump, dump.replace("far", "near"), source="x\n" * 123_456 + "far\nx\n")
    assert (difference.line, difference.source_line) == (123_457, "far")
