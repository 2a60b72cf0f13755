"""The bundled compilers against what the real mtc was recorded to say."""

import re
import shlex
import shutil
from collections import Counter
from contextlib import closing

import pytest
from pair import CORPUS, STAGE0, stage1

from phasediff.config.corpus import find_programs
from phasediff.running.compiler import Compiler
from phasediff_oracles.milktea.stage0 import layouts


@pytest.fixture
def recorded(project):
    shutil.copytree(CORPUS.parent, project.root, dirs_exist_ok=True)
    return project


def replay(project, candidate):
    return project.check("--config", "mtc.toml", "--no-cache", "--candidate", shlex.join(map(str, candidate)))


@pytest.mark.parametrize("compiler", [lambda: STAGE0, stage1], ids=["stage0", "stage1"])
def test_they_lex_and_parse_as_mtc_does(recorded, compiler):
    finished = replay(recorded, compiler())
    assert finished.status == 0, finished.output
    verdicts = Counter(finished.verdicts().values())
    assert verdicts["agree"] > 60 and verdicts["both-reject"] > 30


def test_the_recording_has_every_kind_of_node(recorded):
    config = recorded.config(config=recorded.root / "mtc.toml")
    with closing(Compiler(config, config.side("reference"))) as reference:
        dumps = [reference.run(program, config.phase("parse")).stdout for program in find_programs(config)]
    kinds = set(re.findall(r"\(AST::(\w+)", b"".join(dumps).decode()))
    assert kinds == {line.split()[0] for line in layouts.AST.splitlines()} - {"token"}


def test_a_wrong_candidate_fails_against_it(recorded):
    wrong = recorded.script("wrong", f'{shlex.join(stage1())} "$@" | sed s/:column.5/:column\\ 6/')
    assert replay(recorded, [wrong]).verdicts()["milktea/core/hello.mt::lex"] == "diverge"


def test_it_is_what_mtc_says_today(recorded, mtc):
    finished = replay(recorded, shlex.split(mtc))
    assert finished.status == 0, finished.output
