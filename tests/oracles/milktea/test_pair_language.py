"""What the bundled compilers make of programs. Both must do the same, byte for byte."""

import random
import re
import shlex
import sys
from pathlib import Path

import pytest
from pair import CORPUS, call, stage1

from phasediff_oracles.milktea.stage0.main import main

SEMANTICS = Path(__file__).parent / "data/pair/semantics.mt"
SYNTAX_ERRORS = Path(__file__).parent / "data/pair/syntax_errors.txt"


@pytest.fixture
def both(capsysbinary):
    """Like pair.both, but stage0 runs in this process, which is quicker."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        outcome = (status, *(stream.decode("latin-1") for stream in capsysbinary.readouterr()))
        assert call(stage1(), *arguments) == outcome
        return outcome

    limit = sys.getrecursionlimit()
    yield run
    sys.setrecursionlimit(limit)


def in_main(*lines):
    return "function main():\n" + "".join(f"    {line}\n" for line in lines)


def first_error(both, tmp_path, text):
    path = tmp_path / "program.mt"
    path.write_text(text)
    status, output, errors = both("emit-c", path)
    assert (status, output) == (1, "")
    return errors.splitlines()[0].replace(f"{path}:", "")


@pytest.mark.parametrize("profile", ["debug", "release"])
def test_programs_print_what_the_language_says(both, tmp_path, profile):
    expected = " ".join(re.findall(r"\)  # (.*)", SEMANTICS.read_text())).split()
    assert both("lower", "--sexpr", SEMANTICS)[0] == both("emit-c", SEMANTICS)[0] == 0
    assert both("build", SEMANTICS, "-o", tmp_path / "program", "--profile", profile)[0] == 0
    status, output, _ = call([tmp_path / "program"])
    assert (status, output.split()) == (0, expected)


def test_an_index_past_the_end_aborts(both, tmp_path):
    (tmp_path / "past.mt").write_text(in_main("var row: array[int, 2]", "for i in 0..3: row[i] = 1"))
    assert both("build", tmp_path / "past.mt")[0] == 0
    assert call([tmp_path / "past"]) == (-6, "", "array index out of bounds\n")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("variant Shape:\n    dot\n", "[sema/unsupported]: unsupported: variant declaration -- 1:9"),
        (in_main("let half = 0.5"), "[sema/unsupported]: unsupported: float literal -- 2:16"),
        ("import std.fmt\n", "[sema/unsupported]: unsupported: standard library import -- 1:12"),
        ("var maybe: int?\n", "[sema/unsupported]: unsupported: nullable value -- 1:12"),
        ("var a: int = " + "1" * 1001, "[lex/error]: integer literal is longer than 1000 characters -- 1:14"),
        ("const A: int = B\nconst B: int = A\n", "[sema/error]: cyclic dependency involving A -- 2:16"),
        ("const A: int = 2147483647 + 1\n", "[sema/error]: constant does not fit in type int -- 1:27"),
        ("const A: int = 1 << 32\n", "[sema/error]: shift count is out of range -- 1:18"),
        ("struct Loop:\n    next: Loop\n", "[sema/error]: struct program.Loop contains itself -- 1:8"),
        ("enum E: ubyte\n    a = 255\n    b\n", "[sema/error]: member E.b does not fit in type ubyte -- 3:5"),
        (in_main("let a: uint = -1"), "[sema/error]: integer literal does not fit in type uint -- 2:20"),
        (in_main("let a: int = long<-1"), "[sema/error]: local a expects int, got long -- 2:24"),
        (in_main("while true:", "    defer: break"), "[sema/error]: break must be inside a loop -- 3:16"),
        (
            in_main("match 1:", "    (_ = 1):", "        pass"),
            "[sema/error]: match arm must be a literal or a member of int -- 3:10",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause_and_its_place(both, tmp_path, text, error):
    assert first_error(both, tmp_path, text) == f"error{error}"


OUTSIDE_THE_CORE = {
    "generic struct": "struct Box[T]:\n    value: T\n",
    "attribute": "@[packed] struct Pair:\n    first: int\n",
    "parameter mode": "external function fill(out a: int) -> void\n",
    "tuple": in_main("let a = (named = 1)"),
    "generic call": in_main("main[int]()"),
    "for over several sequences": in_main("for a, b in 0..1: pass"),
    "match expression": in_main("match 1:", "    0:", "        pass", "    _: 1"),
    "is expression": in_main("let a = 1 is 1"),
    "? propagation": in_main("let a = 1?", "let b = 0.5"),
    "inline statement": in_main("inline while false: pass"),
    "format string": in_main('let a = f"#{f"#{0.5}"}"'),
}


@pytest.mark.parametrize("construct", OUTSIDE_THE_CORE)
def test_what_lies_outside_the_core_parses_and_is_then_refused_by_name(both, tmp_path, construct):
    assert f"unsupported: {construct} --" in first_error(both, tmp_path, OUTSIDE_THE_CORE[construct])
    assert both("parse", "--sexpr", tmp_path / "program.mt")[0] == 0


def test_a_valid_program_is_refused_only_as_unsupported(both):
    paths = sorted(CORPUS.glob("mtc_only/*.mt"))[::8]
    errors = [both("lower", "--sexpr", path, "-I", CORPUS)[2] for path in paths]
    assert {each.partition(":")[0] for each in errors} - {""} == {"error[sema/unsupported]"}


def syntax_errors(folder):
    """Each program of the file is followed by its error, after "! "."""
    cases = re.findall(r"(?ms)^(\S.*?)^! ([^\n]*)", SYNTAX_ERRORS.read_text())
    assert len(cases) > 150
    for number, (text, error) in enumerate(cases):
        (folder / f"case{number}.mt").write_text(text)
        yield folder / f"case{number}.mt", error


def test_syntax_errors_have_their_words_and_place(both, tmp_path):
    for path, error in syntax_errors(tmp_path):
        assert (
            both("parse", "--sexpr", path)[2].splitlines()[0].replace(f"{path}:", "").endswith(f"]: {error}")
        )


def test_those_are_the_words_and_places_of_mtc(project, mtc):
    paths = [path for path, _ in syntax_errors(project.root)]
    sides = ("--language", "milktea", "--reference", mtc, "--candidate", shlex.join(stage1()))
    finished = project.check(*paths, *sides, "--phase", "parse", "--no-cache")
    assert set(finished.verdicts().values()) == {"both-reject"}


@pytest.mark.parametrize(
    ("manifest", "name"),
    [
        ('[package]\r\nsource_root = "src/a"  # here\r\n', '("b")'),
        ("[other]\nsource_root = '.'\n", '("a" "b")'),
    ],
)
def test_a_package_names_its_modules_and_is_not_compiled(both, tmp_path, manifest, name):
    (tmp_path / "package.toml").write_text(manifest)
    path = tmp_path / "src/a/b.mt"
    path.parent.mkdir(parents=True)
    path.write_text(in_main("pass"))
    assert f":parts {name} " in both("parse", "--sexpr", path)[1]
    assert "unsupported: package" in both("check", path)[2]


def test_both_round_floats_alike(both, tmp_path):
    chance = random.Random(2)
    floats = [f"{chance.randrange(10**6)}.{chance.choice(['5', '25', '4999999999999'])}" for _ in range(100)]
    floats += [f"{chance.randrange(10**7)}e{chance.randrange(-335, 310)}" for _ in range(50)]
    (tmp_path / "floats.mt").write_text(f"var all = ({', '.join(floats)})\n")
    assert both("parse", "--sexpr", tmp_path / "floats.mt")[1].count("FloatLiteral") == 150


def test_an_error_within_many_generic_calls_is_found(both, tmp_path):
    text = "var a = " + "f[int](" * 60 + "1 2" + ")" * 60
    assert "expected ')' after call arguments" in first_error(both, tmp_path, text)


DEEP = {
    "parentheses": lambda depth: in_main("let a = " + "(" * depth + "1" + ")" * depth),
    "sum": lambda depth: in_main("let a = 1" + " + 1" * depth),
    "negation": lambda depth: in_main("let a = " + "not " * depth + "true"),
    "blocks": lambda depth: in_main("while false: " * depth + "pass"),
    "else if": lambda depth: in_main("if false: pass" + " else if false: pass" * depth),
    "types": lambda depth: "var a: " + "ptr[" * (depth // 2) + "int" + "]" * (depth // 2) + "\n",
    "constants": lambda depth: (
        "".join(f"const C{index}: int = C{index + 1}\n" for index in range(depth // 2))
        + f"const C{depth // 2}: int = 1\n"
    ),
}


@pytest.mark.parametrize("shape", DEEP)
def test_nesting_is_accepted_up_to_a_limit(both, tmp_path, shape):
    (tmp_path / "deep.mt").write_text(DEEP[shape](480))
    assert both("lower", "--sexpr", tmp_path / "deep.mt")[0] == both("emit-c", tmp_path / "deep.mt")[0] == 0
    assert "nesting is deeper than 500 levels" in first_error(both, tmp_path, DEEP[shape](3000))


def test_both_agree_on_damaged_programs(both, tmp_path):
    chance = random.Random(1)
    paths = sorted(set(CORPUS.glob("*/*.mt")) - set(CORPUS.glob("mtc_only/*")))
    programs = [re.findall(rb"\w+|.", path.read_bytes(), re.DOTALL) for path in paths]
    path = tmp_path / "damaged.mt"
    endings = set()
    for _ in range(100):
        pieces = list(chance.choice([program for program in programs if program]))
        pieces[chance.randrange(len(pieces))] = chance.choice([*pieces, b"", chance.randbytes(1)])
        path.write_bytes(b"".join(pieces))
        both("lex", "--sexpr", path)
        endings.add(both("lower", "--sexpr", path, "-I", CORPUS)[2].partition(":")[0])
    assert endings >= {"", "error[lex/error]", "error[parse/error]", "error[sema/error]"}
