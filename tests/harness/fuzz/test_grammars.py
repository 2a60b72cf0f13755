"""Fuzzing with no generator: programs from a Lark grammar, and edits by a tree-sitter grammar's nodes."""

import ast
import pickle
import random
import re
import shutil
from pathlib import Path

import campaigns
import pytest
from lark import Lark
from tree_sitter import Parser

from phasediff.config.sample import Sample
from phasediff.config.tree_sitter import packaged_grammar
from phasediff.errors import PhasediffError
from phasediff.fuzz.mutation import mutate
from phasediff.fuzz.node_edits import NODE_EDITS
from phasediff.fuzz.scene import Parent, Scene
from phasediff.fuzz.sources import Sources
from phasediff.reduce.reducer import reduce_sample
from phasediff.reduce.syntax import Text
from phasediff.trial.bench import Bench

CALC = Path(__file__).parents[3] / "docs/examples/calc"
BRACES = """
start: function+
function: "fn" NAME "{" statement* "}"
statement: "let" NAME "=" sum ";" | "if" sum "{" statement* "}"
?sum: product (("+" | "-") product)*
?product: atom ("*" atom)*
?atom: INT | NAME | "(" sum ")"
NAME: /[a-zé]+/
%import common (INT, WS)
%ignore WS
"""
INDENTED = r"""
start: statement+
statement: "pass" _NL | "while" /[xy]/ ":" _NL _INDENT statement+ _DEDENT
_NL: /(\r?\n[\t ]*)+/
%declare _INDENT _DEDENT
%ignore " "
"""
HOST = b"int f(int a, int b) {\n  if (a < b) { return -(a + 1) * b; }\n  return f(b, a);\n}\n"
DONOR = b"int g(int n) {\n  while (n > 2) { n = n / 2; }\n  return n ? n : 7;\n}\n"


def from_grammar(project, grammar):
    project.write("my grämmar.lark", grammar)
    project.set_up({"a.src": "a\n"}, top='fuzz.grammar = "my grämmar.lark"')
    return Sources(project.config(), ["grammar"])


def generated(sources, count=20):
    return [sources.sample(seed).source for seed in range(count)]


def is_c(text):
    return not Parser(packaged_grammar("c")).parse(text).root_node.has_error


@pytest.fixture
def calc(project, monkeypatch):
    """For speed, Python starts without its packages, and Hypothesis finds its tables of Unicode made."""
    monkeypatch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", str(Path(".hypothesis").absolute()))
    shutil.copytree(CALC, project.root, dirs_exist_ok=True)
    project.write("phasediff.toml", (CALC / "phasediff.toml").read_text().replace("{python}", "{python} -S"))
    return project


def test_programs_follow_the_grammar_and_mix_its_levels(project):
    programs = generated(from_grammar(project, BRACES))
    parser = Lark(BRACES, parser="lalr")
    assert all(map(parser.parse, programs)) and len(set(programs)) == 20
    assert sum(bool(re.search(r"[-+] \w+ \*", program)) for program in programs) >= 5


def test_declared_indentation_is_laid_out(project):
    programs = generated(from_grammar(project, INDENTED))
    assert all(map(ast.parse, programs)) and any("\n        pass" in program for program in programs)


def test_a_seed_gives_one_program_however_the_grammar_was_saved_and_where_it_is_gone(project):
    programs = generated(from_grammar(project, BRACES), 3)
    elsewhere = pickle.dumps(from_grammar(project, "\ufeff" + BRACES.replace("\n", "\r\n")))
    shutil.rmtree(project.root)
    assert generated(pickle.loads(elsewhere), 3) == programs


@pytest.mark.parametrize(
    ("grammar", "complaint"),
    [
        ('program: "a"', "needs a rule named `start`"),
        ("start: other", "'other' used but not defined"),
        ('start "a"', "at line 1 column 7"),
        ('start: "a" start', "never ends"),
        ("start: A\n%declare A", "nothing says what A looks like"),
        ("start: A\n%import absent.A", "absent.lark"),
        (b"start: \xff", "not UTF-8"),
    ],
)
def test_a_wrong_grammar_is_named_with_its_mistake(project, grammar, complaint):
    with pytest.raises(PhasediffError, match=f"fuzz.grammar: .*grämmar.lark: .*{complaint}"):
        from_grammar(project, grammar)


def test_a_precedence_bug_that_the_corpus_misses_is_found_and_shrunk(calc):
    calc.write("cases/precedence.calc", "1 * 2 + 3\n")
    fuzz = ("--fuzz", 8, "--fuzz-seed", 1, "--fuzz-source", "grammar")
    healthy = calc.pytest(*fuzz)
    assert healthy.status == 0 and "arning" not in healthy.output, healthy.output

    calc.write("new.py", (CALC / "new.py").read_text().replace('"-"), ("*",))', '"-", "*"),)'))
    broken = calc.pytest(*fuzz)
    assert broken.status == 1 and "1 failed, 2 passed" in broken.output, broken.output
    (found,) = calc.root.glob(".phasediff/fuzz/*/generated.calc")
    assert re.fullmatch(r"\d+[-+]\d+\*\d+", "".join(found.read_text().split()))


def test_a_grammar_of_another_language_earns_a_warning(calc):
    calc.write("calc.lark", BRACES)
    run = calc.pytest("-m", "fuzz", "--fuzz", 3, "--fuzz-seed", 1, "--fuzz-source", "grammar")
    assert "both compilers refused 3 of them in the first phase" in run.output


def test_a_campaign_draws_on_the_grammar(project):
    project.write("tree.lark", 'start: "(module" ("(a)" | "(plus :operator add)")+ ")"\n%ignore " "')
    project.set_up({}, candidate=campaigns.WRONG_OPERATOR, top='fuzz.grammar = "tree.lark"')
    (finding,) = campaigns.fuzz(project, "--source", "grammar", programs=4).report["findings"]
    assert finding["program"].count(":operator add") == 1 and "(a)" not in finding["program"]


def test_grow_starts_from_the_grammar_alone(calc):
    shutil.rmtree(calc.root / "cases")
    run = calc.phasediff("grow", "--calls", 6, "-n", 1, "--out", "grown")
    assert run.status == 0, run.output
    assert any(re.search(r"\d \W", file.read_text()) for file in calc.root.glob("grown/*.calc"))


@pytest.mark.parametrize("kind", NODE_EDITS)
def test_an_edit_of_nodes_keeps_the_syntax(kind):
    host, donor = (Parent(Text(text, grammar="tree-sitter-c")) for text in (HOST, DONOR))
    mutants = {mutate(Scene(random.Random(seed), host, donor), kind) for seed in range(30)} - {None}
    assert len(mutants) >= 4 and all(map(is_c, mutants))


def test_the_corpus_is_spliced_by_nodes(project):
    project.set_up({"a.src": HOST, "b.src": DONOR}, top='fuzz.tree_sitter = "tree-sitter-c"')
    mutants = [each.encode() for each in generated(Sources(project.config()), 100)]
    assert sum(map(is_c, mutants)) >= 75
    assert any(b"a + 1" in mutant and re.search(rb"[>/?]", mutant) and is_c(mutant) for mutant in mutants)


def test_reducing_by_nodes_offers_the_compilers_only_valid_syntax(project):
    candidate = '{ cat "$2"; printf @; } >>"${0%/*}/offered"; grep -q "+" "$2" && echo "(b)" || echo "(a)"'
    project.set_up({}, 'echo "(a)"', candidate, top='fuzz.tree_sitter = "tree-sitter-c"')
    sample = Sample({"a.src": DONOR + HOST}, "a.src", "test")
    with Bench(project.config()) as bench:
        reduced = reduce_sample(bench, sample, bench.attempt(sample).gravest).sample.source
    assert re.fullmatch(r"\+\w;", "".join(reduced.split()))
    assert all(map(is_c, (project.root / "offered").read_bytes().split(b"@")))


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("tree-sitter-absent", "pip install tree-sitter-absent"),
        ("c:cpp", "it has: c"),
        ("./c.so", "a package"),
    ],
)
def test_a_wrong_tree_sitter_package_is_named(project, name, complaint):
    project.set_up({"a.src": "a\n"}, top=f'fuzz.tree_sitter = "{name}"')
    with pytest.raises(PhasediffError, match=f"fuzz.tree_sitter: .*{complaint}"):
        Sources(project.config())
