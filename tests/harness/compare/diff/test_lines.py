"""C, plain text and diagnostics."""

import pytest
from explaining import explained, only

HELPER = "static void mt_fatal(void) {\n  abort();\n}\n"
FIRST = "static int first(int a) {\n  int __t1 = a;\n  int __t2 = __t1 * 2;\n  return __t2;\n}\n"
SECOND = "int second(int b) {\n  int register_ = (int32_t) b;\n  return (b + 1) * register_;\n}\n"
PROGRAM = f"#include <stdio.h>\n{HELPER}static int first(int a);\n{FIRST}{SECOND}"


@pytest.mark.parametrize(
    ("old", "new", "path", "title"),
    [
        ("abort()", "exit(1)", "function[mt_fatal]", "C helper mt_fatal differs"),
        ("(int32_t) b", "b", "function[second]", "C cast is missing"),
        ("register_", "register", "function[second]", "C keyword is used as a name by the candidate"),
        ("(b + 1)", "b + 1", "function[second]", "C parentheses differ"),
        ("b + 1", "b - 1", "function[second]", "C `+` became `-`"),
        (
            "  int __t1 = a;\n  int __t2 = __t1 * 2;\n",
            "  int __t2 = __t1 * 2;\n  int __t1 = a;\n",
            "function[first]",
            "C lines are in another order",
        ),
        ("* 2", "* 2U", "function[first]", "C number has another suffix"),
        ("  int __t1 = a;\n  int __t2 = __t1", "  int __t2 = a", "function[first]", "C temporary is missing"),
        ("* 2", "* 3", "function[first]", "C `number` differs"),
        ("return __t2", "return __t1", "function[first]", "C uses another temporary"),
        ("  return __t2;\n", "", "function[first]", "C line starting `return` is missing"),
        ("#include <stdio.h>\n", "", "#include <stdio.h>", "C #include <stdio.h> is missing"),
        (FIRST + SECOND, SECOND + FIRST, "function[first]", "C declarations are in another order"),
        ("}\nint", "}\n\nint", "byte 157", "the C declarations are equal, but the layout differs"),
    ],
)
def test_a_bug_in_c_has_one_title_and_names_its_declaration(old, new, path, title):
    explanation = explained(PROGRAM, PROGRAM.replace(old, new), "c", milktea=True)
    assert explanation.titles == (title,)
    assert explanation.differences[0].path.partition(" 1")[0] == path.partition(" 1")[0]


def test_the_differing_lines_of_c_are_shown():
    difference = only(PROGRAM, PROGRAM.replace("* 2", "* 3"), "c")
    assert (difference.reference, difference.candidate) == ("int __t2 = __t1 * 2;", "int __t2 = __t1 * 3;")
    assert (difference.line, difference.note) == (None, "line 8 of the reference's C")


def test_a_missing_c_function_and_its_prototype_are_one_difference():
    candidate = PROGRAM.replace(FIRST, "").replace("static int first(int a);\n", "")
    difference = only(PROGRAM, candidate, "c")
    assert (difference.path, difference.title) == ("function[first]", "C function is missing")


def test_a_change_at_the_end_of_a_long_line_of_c():
    table = "int table[] = {" + "1," * 5000 + "%d};"
    difference = only(table % 7, table % 8, "c")
    assert difference.title == "C `number` differs" and difference.candidate.endswith("1,8};")


def test_temporaries_renumbered_in_c_are_one_renaming():
    assert only(PROGRAM, PROGRAM.replace("__t2", "__t3").replace("__t1", "__t2"), "c").kind == "renamed"


def test_a_move_in_c_says_what_the_declaration_follows():
    difference = only(PROGRAM, PROGRAM.replace(FIRST + SECOND, SECOND + FIRST), "c")
    assert (difference.reference, difference.candidate) == (
        "after prototype[first]",
        "after function[second]",
    )


def test_truncated_c():
    assert only(PROGRAM, PROGRAM[:-9], "c").title == "the candidate's dump is truncated"


@pytest.mark.parametrize(
    ("candidate", "path", "title"),
    [
        ("load total\nsub 12\nret\n", "line 2", "`add` became `sub`"),
        ("load total\nadd -7\nret\n", "line 2", "`number` differs"),
        ("load count\nadd 12\nret\n", "line 1", "`word` differs"),
        ("ret\nadd 12\nload total\n", "line 1", "lines are in another order"),
        ("load total\nret\n", "line 2", "a line is missing"),
        ("load total\n", "line 2", "the candidate's output stops early"),
        ("load total\r\nadd 12\r\nret\r\n", "byte 10", "the lines are equal, but the line endings differ"),
    ],
)
def test_text_is_titled_without_the_programs_names(candidate, path, title):
    difference = only("load total\nadd 12\nret\n", candidate, "text", source="total = count + 12")
    assert (difference.path, difference.title) == (path, title)


UNUSED = "warning[unused-local]: unused local 'x' -- a.mt:2:9\n"
UNKNOWN = "error[sema/error]: unknown name total -- a.mt:3:5\n"


@pytest.mark.parametrize(
    ("candidate", "line", "title"),
    [
        (UNKNOWN, 2, "missing warning[unused-local]: unused local _"),
        (UNUSED + UNKNOWN.replace(":5", ":6"), 3, "diagnostic column differs"),
        (UNUSED.replace("warning", "hint") + UNKNOWN, 2, "warning[unused-local] became hint[unused-local]"),
        (
            UNUSED + UNKNOWN.replace("unknown", "no"),
            3,
            "message differs in error[sema/error]: unknown name _",
        ),
        (UNUSED + "unknown name total\n", 3, "error[sema/error] became bare message"),
        (UNKNOWN + UNUSED, 2, "diagnostics are in another order"),
        (UNUSED + UNKNOWN + "division by zero\n", None, "extra bare message: division by zero"),
    ],
)
def test_diagnostics_are_compared_as_records(candidate, line, title):
    difference = only(UNUSED + UNKNOWN, candidate, "diagnostics", milktea=True)
    assert (difference.line, difference.title) == (line, title)


def test_a_missed_warning_is_one_cause_though_the_candidate_says_all_is_well():
    difference = only(UNUSED, "checked a.mt as a\n", "diagnostics", milktea=True)
    assert difference.title == "missing warning[unused-local]: unused local _"


def test_a_c_function_may_return_a_pointer_to_an_array():
    code = "int (*row(int i))[2] { return &grid[i]; }\nint last(void) {\n  return 1;\n}\n"
    paths = [only(code, code.replace(old, "0"), "c").path for old in ("&grid[i]", "1")]
    assert paths == ["function[row]", "function[last]"]


@pytest.mark.parametrize(
    "comment", ["/* we add one */", "// add", "# we add", "-- add", "(* add *)", "; add"]
)
def test_a_comment_of_the_program_takes_no_part_in_a_title(comment):
    assert only("add 1\n", "sub 1\n", "text", source=f"f(1) {comment}\n").title == "`add` became `sub`"
