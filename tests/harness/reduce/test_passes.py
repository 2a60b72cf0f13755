"""The text passes, against tests that run in this process."""

import ast
import warnings
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phasediff.config.sample import Sample
from phasediff.reduce.reducer import reduce_text
from phasediff.reduce.search import Search
from phasediff.reduce.syntax import Text

PYTHON = b"""\
# A comment.
import os

def helper(first, second):
    total = first + second
    for index in range(10):
        if index > 3:
            total += max(index, [1, 2, (second ** 1234)][2])
        else:
            total -= 1
    return total

class Unused:
    def method(self):
        return os.sep

print(helper(3, 4), "done")
"""


def reduced(files, holds, jobs=1, line_comment="#"):
    tried = []

    def test(sample):
        tried.append(sample)
        return holds(*sample.files.values()) or None

    sample = Sample(files, next(iter(files)), "test")
    search = Search(sample, True, test, jobs=jobs, spent=lambda: False, watch=lambda search: None)
    with closing(search):
        reduce_text(search, line_comment)
    return search.sample.files, tried


def has_power(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            return any(isinstance(node, ast.Pow) for node in ast.walk(ast.parse(text)))
    except SyntaxError:
        return False


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_indented_blocks_and_brackets_are_undone_in_few_attempts(newline):
    files, tried = reduced({"a": PYTHON.replace(b"\n", newline)}, has_power)
    assert files["a"].splitlines() == [b"a ** 0"]
    assert len(tried) < 70
    assert len({sample.files["a"] for sample in tried}) == len(tried)


def test_the_result_does_not_depend_on_the_number_of_jobs():
    def holds(text):
        return b"second" in text and b"sep" in text and text.count(b"(") == text.count(b")") > 1

    assert reduced({"a": PYTHON}, holds, jobs=4)[0] == reduced({"a": PYTHON}, holds)[0]


def test_a_block_in_braces_goes_with_its_closing_line():
    text = b"int f(void)\n{\n  a;\n}\nint g(void) {\n  if (b) {\n    c;\n  } else {\n    d;\n  }\n}\n"
    first, second = Text(text).blocks
    assert text[first.start : first.end] == b"int f(void)\n{\n  a;\n}\n"
    assert (first.defines, second.defines, second.end) == (b"f", b"g", len(text))


@pytest.mark.parametrize("line", [b"y = x as;", b"x as 0", b'import a as "b"'])
def test_only_a_name_is_defined_by_as(line):
    assert reduced({"a": b"idle\n" + line}, lambda text: line in text)[0] == {"a": line}


def test_every_file_is_cut_and_one_that_is_not_needed_goes():
    files = {"main": b"one\nuse\n", "needed": b"two\nbug\n", "idle": b"three\n"}
    result, _ = reduced(files, lambda *texts: b"use" in texts[0] and any(b"bug" in text for text in texts))
    assert result == {"main": b"use\n", "needed": b"bug\n"}


def test_a_long_file_is_halved():
    text = b"".join(b"line(%d)\n" % number for number in range(3000))
    files, tried = reduced({"a": text}, lambda text: b"(1234)" in text)
    assert files == {"a": b"(1234)\n"}
    assert len(tried) < 70


@pytest.mark.parametrize(
    "text",
    [b"(" * 1200 + b"bug" + b")" * 1200, b"".join(b" " * depth + b"if:\n" for depth in range(250)) + b"bug"],
)
def test_deep_nesting_overflows_nothing(text):
    assert reduced({"a": text}, lambda text: b"bug" in text)[0]["a"].strip() == b"bug"


PIECES = [
    b"(",
    b")",
    b"[",
    b"}",
    b",",
    b"\n",
    b"\r\n",
    b"    ",
    b" ",
    b"let ab",
    b"ab",
    b"=",
    b"12",
    b'"s{ab}"',
]
TEXTS = st.lists(st.sampled_from([*PIECES, b"#", b"'", b'"', b"\xff", b"\0", b":", b"else"]), max_size=30)


@settings(max_examples=150)
@given(TEXTS.map(b"".join), st.integers(2, 9))
def test_any_bytes_shrink_to_something_that_still_holds(text, modulus):
    def holds(candidate):
        return sum(candidate) % modulus == sum(text) % modulus

    files, tried = reduced({"a": text}, holds)
    assert holds(files["a"])
    assert all(len(sample.files["a"]) < len(text) for sample in tried)
