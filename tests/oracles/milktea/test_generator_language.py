"""Idioms, containers, and the programs that must never be built."""

import re
import shlex

import pytest
from pair import call, output_of

from phasediff.config.sample import Runs, Sample
from phasediff.model import Program
from phasediff_oracles.milktea.generator import CORE_FEATURES, GENERATOR, MTC_0_3_FEATURES
from phasediff_oracles.milktea.generator.concurrent import concurrent
from phasediff_oracles.milktea.generator.features import prerequisites
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.containers import KINDS
from phasediff_oracles.milktea.generator.tree.idioms import Idiom, idioms
from phasediff_oracles.milktea.generator.tree.output import PRINTF
from phasediff_oracles.milktea.illformed import illformed
from phasediff_oracles.milktea.illformed_catalogue import MISTAKES, rare_mistakes
from phasediff_oracles.milktea.profile import PROFILE

THREADS = re.compile(r"async function|await |parallel for|parallel:\n|= detach ")
SIGNS = {
    "arrays": r"array\[",
    "closures": r"proc\(",
    "consts": r"^(public )?const \S+(:| ->)",
    "defer": r"defer:",
    "floats": r"\$F|float",
    "format-strings": r'\bf"',
    "let-else": r"let .* else:$",
    "match": r"\bmatch ",
    "methods": r"^extending",
    "spans": r"span[\[(]",
    "strings": r"\bstr\b",
    "structs": r"\bstruct ",
    "variants": r"\bvariant ",
    "while": r"\bwhile ",
    "zero": r"zero\[",
}


def with_needs(*names):
    return frozenset(names).union(*map(prerequisites, names))


@pytest.fixture(scope="module")
def derived():
    enabled = with_needs("async", "parallel", "module-variables")
    pairs = ((GENERATOR.sample(seed, enabled), seed) for seed in range(16))
    return [(valid, concurrent(valid, seed, enabled)) for valid, seed in pairs]


def test_idioms_name_the_features_that_they_use():
    assert len(idioms()) > 30
    for title, each in idioms().items():
        text = each.text + "".join(each.files.values())
        used = {feature for feature, sign in SIGNS.items() if re.search(sign, text, re.M)}
        assert used <= each.needs <= GENERATOR.features, title


def test_every_idiom_gives_its_answer(mtc_head, tmp_path):
    made = [Idiom(f"o{number}", title, types.SHORT, "double", 3) for number, title in enumerate(idioms())]
    pairs = (0, 7), (3, 0), (6, 1)
    lines = [
        *dict.fromkeys(f"import {module}" for each in made for module in each.imports),
        PRINTF,
        *(each.text for each in made),
        "function main() -> int:",
        *(f'    printf(c"%d\\n", {each.name}({a}, {b}))' for each in made for a, b in pairs),
        "    return 0\n",
    ]
    files = {"p.mt": "\n".join(lines)} | {path: text for each in made for path, text in each.files.items()}
    sample = Sample({path: text.encode() for path, text in files.items()}, "p.mt", "test")
    printed = [int(line) for line in output_of(shlex.split(mtc_head), sample, tmp_path).split()]
    assert printed == [each.answer(a, b) for each in made for a, b in pairs]


def test_containers_hold_what_the_evaluator_says(mtc_head, tmp_path):
    enabled = with_needs("atomics", "string-buffers", "library")
    samples = (GENERATOR.sample(seed, enabled) for seed in range(100))
    sample = next(each for each in samples if ".create()" in each.source)
    assert output_of(shlex.split(mtc_head), sample, tmp_path) == sample.expected.stdout


def test_taking_from_an_empty_collection_gives_none():
    assert KINDS["vec"].methods["pop"].model(()) == ((), ("none", {}))
    assert KINDS["deque"].methods["insert"].model((7,), 2, 8) == ((7,), False)


def test_a_concurrent_program_is_never_built(derived, tmp_path):
    run = next(phase for phase in PROFILE.phases if phase.name == "run")
    for valid, sample in derived:
        assert not THREADS.search(valid.source)
        assert not sample.safe_to_run
        # A saved program has no such flag.
        assert PROFILE.skip_reason(Program(sample.write(tmp_path), sample.entry), run) == "no main function"
    found = {word for _, sample in derived for word in THREADS.findall(sample.source)}
    assert found == {"async function", "await ", "parallel for", "parallel:\n", "= detach "}


def test_only_an_async_program_has_a_known_answer(derived):
    for _, sample in derived:
        assert isinstance(sample.expected, Runs) == ("async" in sample.features)


@pytest.mark.parametrize("style", ["async", "parallel"])
def test_mtc_compiles_a_concurrent_program(style, derived, mtc, tmp_path):
    sample = max((each for _, each in derived if style in each.features), key=lambda each: len(each.source))
    status, _, errors = call(shlex.split(mtc), "emit-c", sample.write(tmp_path))
    assert status == 0, errors


def test_the_core_gets_neither_threads_nor_mistakes_beyond_it():
    valid, seed = GENERATOR.sample(1, CORE_FEATURES), len(MISTAKES)
    assert concurrent(valid, 0, CORE_FEATURES) is None
    assert illformed(valid, seed, CORE_FEATURES).expected.error == MISTAKES[0].name
    assert illformed(valid, seed, MTC_0_3_FEATURES).expected.error == rare_mistakes()[0].name
    assert len(rare_mistakes()) > 400
