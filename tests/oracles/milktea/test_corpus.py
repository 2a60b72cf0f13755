"""What corpus/milktea/README.md says of the corpus, held against the real compiler."""

import os
import re

import pytest
from pair import CORPUS

from phasediff.config.corpus import program_at
from phasediff.config.load import Flags, load_config
from phasediff.model import Status
from phasediff.running.compiler import Compiler
from phasediff_oracles.milktea.stage0.vocabulary import KEYWORDS, OPERATORS


def sample(pattern):
    """Of mtc_only/, for its cost; PHASEDIFF_STRIDE=1 takes every program."""
    return sorted((CORPUS / "mtc_only").glob(pattern))[:: int(os.environ.get("PHASEDIFF_STRIDE", 40))]


@pytest.fixture
def outcome(mtc, tmp_path):
    config = load_config(Flags(language="milktea", reference=mtc, roots=(CORPUS,)), tmp_path)
    compiler = Compiler(config, config.side("reference"))
    yield lambda path, phase: compiler.run(program_at(config, path), config.phase(phase))
    compiler.close()


def test_every_name_can_be_part_of_a_module_name():
    names = {part.split(".")[0] for path in CORPUS.rglob("*.mt") for part in path.relative_to(CORPUS).parts}
    assert len(names) > 100
    assert [name for name in names if not re.fullmatch(r"[a-z][a-z0-9_]*", name)] == []


def test_each_refused_program_is_refused_first_by_the_phase_in_its_name(outcome):
    before = {"parse": "lex", "check": "parse"}
    for path in [
        *CORPUS.glob("refused/*.mt"),
        *CORPUS.glob("language/refused/*.mt"),
        *sample("refused/*.mt"),
    ]:
        phase = path.name.split("_")[0]
        assert outcome(path, phase).status is Status.REJECTED, path
        if phase in before:
            assert outcome(path, before[phase]).status is Status.OK, path


def test_the_other_programs_for_mtc_compile(outcome):
    for path in sample("*.mt"):
        assert outcome(path, "emit-c").status is Status.OK, path


def test_no_program_for_mtc_alone_is_built():
    """To build one that is async or parallel, mtc would download libuv."""
    assert [path for path in CORPUS.glob("mtc_only/*.mt") if b"function main" in path.read_bytes()] == []


def test_the_corpus_has_every_kind_of_token(outcome):
    kinds = set()
    for path in [*CORPUS.glob("core/**/*.mt"), *CORPUS.glob("language/**/*.mt")]:
        kinds |= set(re.findall(r"\(token :type :([\w-]+)", outcome(path, "lex").stdout.decode()))
    keywords = {keyword.replace("_", "-") for keyword in KEYWORDS}
    literals = {"integer", "float", "char-literal", "string", "cstring", "fstring"}
    layout = {"newline", "indent", "dedent", "eof"}
    assert kinds == {"identifier", *keywords, *OPERATORS.values(), *literals, *layout}
