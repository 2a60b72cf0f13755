"""The line of the program that a difference in emitted C is given."""

import pytest
from explaining import only

SOURCE = """import std.list
struct Point:
    x: int

extending Point:
    function scaled(by: int) -> int:
        return this.x * by

function scaled(by: int) -> int:
    let factor = by + 40
    return factor / by
"""
CODE = """static void helper(void) { abort(); }
struct app_Point { int x; };
int std_list_scaled(int by) { return by - 9; }
int app_Point_scaled(struct app_Point this, int by) {
  return this.x * by;
}
int app_scaled(int by) {
  int factor = by + 40;
  if (!by) helper();
  return factor / by + std_list_scaled(by);
}
"""
DIRECTED = """int app_scaled(int by) {
#line 10 "/srv/app.mt"
  int first = 1;
  int second = 2;
#line 2 "/std/list.mt"
  return 3;
}
"""


def difference(code, old, source=SOURCE):
    return only(code, code.replace(old, f"~{old}"), "c", source=source, file="/srv/app.mt")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "line"), [("x; }", 2), ("this.x", 7), ("by + 40", 10), ("abort", 9), ("by - 9", 11)]
)
def test_without_directives_it_goes_by_names(old, line, ending):
    assert difference(CODE, old, SOURCE.replace("\n", ending)).line == line


def test_what_the_program_does_not_define_is_placed_at_a_use():
    assert "it is used at this line" in difference(CODE, "abort").note


def test_what_nothing_uses_is_placed_at_its_import_or_nowhere():
    code = CODE + "struct std_list_Node { long next; };\nstruct std_map_Node { long key; };\n"
    assert [difference(code, old).line for old in ("next", "key")] == [1, None]


def test_directives_come_first_and_count_on():
    assert [difference(DIRECTED, old).line for old in ("1;", "2;")] == [10, 11]


def test_a_line_of_another_file_is_only_noted():
    found = difference(DIRECTED, "3;")
    assert found.line is None and "at /std/list.mt:2" in found.note


def test_lines_past_ten_thousand_are_quoted():
    found = difference(CODE, "by + 40", "\n" * 12_000 + SOURCE)
    assert (found.line, found.source_line.strip()) == (12_010, "let factor = by + 40")
