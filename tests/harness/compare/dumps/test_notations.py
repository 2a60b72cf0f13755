"""The ways in which real parsers write a tree, its names and its positions."""

import ast
import json
import shutil
import subprocess

import pytest
from explaining import explained, only

PROGRAM = "def area(w):\n    h = 2\n    return w * h\n"
RIPPER = """["program",[["def",["@ident","area",[1,4]],["bodystmt",[
["assign",["var_field",["@ident","h",[2,4]]],["@int","2",[2,8]]],
["binary",["var_ref",["@ident","w",[3,11]]],"*",["var_ref",["@ident","h",[3,15]]]]]]]]]"""
RIPPER_PP = """[:program,
 [[:def,
   [:@ident, "area", [1, 4]],
   [:bodystmt, [[:binary, [:var_ref, [:@ident, "w", [3, 11]]], :*, [:@int, "2", [3, 15]]]]]]]]"""
PRISM = """\
@ ProgramNode (location: (1,0)-(4,3))
└── statements:
    @ StatementsNode (location: (1,0)-(4,3))
    └── body: (length: 1)
        └── @ DefNode (location: (1,0)-(4,3))
            ├── name: :area
            └── body:
                @ CallNode (location: (3,11)-(3,16))
                ├── name: :*
                └── message_loc: (3,13)-(3,14) = "*"
"""
CLANG = """\
TranslationUnitDecl 0x1 <<invalid sloc>> <invalid sloc>
`-FunctionDecl 0x2 <a.c:1:1, line:4:1> line:1:5 area 'int (int)'
  `-CompoundStmt 0x3 <col:17, line:4:1>
    `-ReturnStmt 0x4 <line:3:5, col:16>
      `-BinaryOperator 0x5 <col:12, col:16> 'int' '*'
        `-IntegerLiteral 0x6 <col:16> 'int' 2
"""
RUST = '[Function { name: "area", body: [Binary { op: "*", span: Span { start: 34, end: 39 } }] }]'


def estree(**position):
    product = {"type": "BinaryExpression", "operator": "*", **position}
    name = {"type": "Identifier", "name": "area"}
    function = {"type": "FunctionDeclaration", "id": name, "body": [product]}
    return json.dumps({"type": "Program", "body": [function]})


NOTATIONS = {
    "tagged arrays": ("json", RIPPER),
    "tagged arrays from pp": ("text", RIPPER_PP),
    "Prism": ("text", PRISM),
    "clang": ("text", CLANG),
    "Rust's Debug": ("tree", RUST),
    "loc": ("json", estree(loc={"start": {"line": 3, "column": 11}})),
    "start": ("json", estree(start=34, end=39)),
    "range": ("json", estree(range=[34, 39])),
    "pos, which is where the token before ends": ("json", estree(pos=22, end=39)),
}


@pytest.mark.parametrize(("format", "dump"), NOTATIONS.values(), ids=NOTATIONS)
def test_a_wrong_operator_has_its_function_and_its_line(format, dump):
    found = explained(dump, dump.replace("*", "+"), format, source=PROGRAM, file="/project/a.c")
    assert len(found.titles) == 1
    for difference in found.differences:
        assert (difference.line, difference.source_line) == (3, "    return w * h")
        assert "[area]" in difference.path


@pytest.mark.parametrize("indent", [None, 3])
def test_python_ast(indent):
    dumps = (
        ast.dump(ast.parse(text), include_attributes=True, indent=indent)
        for text in (PROGRAM, PROGRAM.replace("*", "+"))
    )
    difference = only(*dumps, "text", source=PROGRAM)
    assert (difference.line, difference.title) == (3, "Mult became Add")
    assert difference.path == "FunctionDef[area].body[1].value.op"


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
@pytest.mark.parametrize(("option", "format"), [("-ast-dump", "text"), ("-ast-dump=json", "json")])
def test_clang_after_a_header(tmp_path, option, format):
    source = '#include "a.h"\nint area(int w) {\n  int h = 2;\n  return w\n    % h;\n}\n'
    (tmp_path / "a.h").write_text("int half(int n) { return n / 2; }\n")
    (tmp_path / "a.c").write_text(source)
    command = ["clang", "-fsyntax-only", "-Xclang", option, "a.c"]
    dump = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    def wrong(operator):
        quote = "'" if format == "text" else '"'
        changed = dump.replace(f"{quote}{operator}{quote}", f"{quote}+{quote}")
        return only(dump, changed, format, source=source, file=str(tmp_path / "a.c"))

    assert wrong("%").line == 4
    assert "FunctionDecl[area]" in wrong("%").path
    assert "FunctionDecl[half]" in wrong("/").path
    assert wrong("/").source_line in (None, '#include "a.h"')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-32-le"])
def test_offsets_count_in_the_unit_that_fits_the_program(encoding):
    source = f"'{'😀' * 9}'\r\na\r\nb\r\nc\r\nd\r\n"

    def offset(text):
        return len(text.encode(encoding)) // len("a".encode(encoding))

    name = {"type": "Identifier", "name": "b", "start": offset(source.partition("b")[0])}
    dump = json.dumps({"type": "Program", "start": 0, "end": offset(source), "body": [name]})
    assert only(dump, dump.replace('"b"', '"x"'), "json", source=source).source_line == "b"


@pytest.mark.parametrize(
    ("format", "dump", "old", "new", "title"),
    [
        ("json", RIPPER, "[3,", "[4,", "line numbers differ"),
        ("json", RIPPER, ",4]", ",5]", "columns differ"),
        ("text", PRISM, "(3,", "(4,", "line numbers differ"),
        ("text", CLANG, "col:16", "col:17", "columns differ"),
    ],
    ids=["lines of pairs", "columns of pairs", "Prism", "clang"],
)
def test_shifted_positions_are_one_cause(format, dump, old, new, title):
    assert explained(dump, dump.replace(old, new), format).titles == (title,)


@pytest.mark.parametrize(
    ("format", "dump", "old", "new"),
    [("tree", RIPPER_PP, "[3, 11]", "[3 11]"), ("sexpr", "(Name :loc (3, 11))", "3", "4")],
    ids=["without its comma", "with a comma too many"],
)
def test_a_pair_that_is_not_two_numbers_is_compared_as_a_list(format, dump, old, new):
    assert {each.kind for each in explained(dump, dump.replace(old, new), format).differences} - {"bytes"}


@pytest.mark.parametrize(
    "text",
    ["def f(x):\n    if x:\n        return 1\n", "print(max(1, 2))\n", "one\n  1 two\n    2 three\n"],
)
def test_other_indented_text_is_compared_by_lines(text):
    found = explained(text, text.replace("1", "7"), "text")
    assert found.differences[0].path.startswith("line ")
