"""Harvesting and the choice of a cover, which need no compiler."""

import random
import re
import subprocess
import sys

import pytest

from phasediff.config.language import Language
from phasediff.errors import PhasediffError
from phasediff.grow.clock import Clock
from phasediff.grow.harvest import Harvester, embeddings
from phasediff.grow.modules import MAIN, USUAL_IMPORT, Draft, Modules
from phasediff.grow.pool import Pool, Specimen, union

MODULES = Modules(".src", re.compile(USUAL_IMPORT.encode(), re.MULTILINE))


def harvest(project, *patterns):
    harvester = Harvester(MODULES, embeddings(Language(), ".src", patterns), (), None)
    return [
        draft.files
        for found in harvester.harvest(project.root, project.root / "out").values()
        for draft in found
    ]


def test_programs_are_found_in_files_heredocs_fences_and_the_users_pattern(project):
    project.write("a.src", b"import lib/b.src\r\n\xff")
    project.write("lib/b.src", "module\n")
    project.write("guide.md", "\ufeff```src\r\nfenced\r\n```\r\n```sh\r\nls\r\n```\r\n")
    project.write("test.rb", 'x = <<~SRC\n  here\n    "\\#{doc}"\nSRC\n')
    project.write("test.py", "compile('''own''')\n")
    project.write("out/c.src", "grown\n")
    found = harvest(project, r"compile\('''(?P<program>.*?)'''")
    assert {MAIN: b"import lib/b.src\r\n\xff", "lib/b.src": b"module\n"} in found and len(found) == 5
    assert {b"fenced\n", b'here\n  "#{doc}"\n', b"own"} < {files[MAIN] for files in found}


@pytest.mark.parametrize(
    ("pattern", "complaint"), [("(", "not a regular expression"), ("x", "needs a group")]
)
def test_a_bad_pattern_is_named(project, pattern, complaint):
    with pytest.raises(PhasediffError, match=f"--embedded.*{complaint}"):
        harvest(project, pattern)


def test_two_modules_of_one_name_do_not_meet():
    drafts = [Draft({MAIN: b"import util\nutil.f()\n", "util": text}, "") for text in (b"1", b"2")]
    first, second = (MODULES.placed(draft, f"p{n}") for n, draft in enumerate(drafts))
    assert not first.keys() & second.keys()
    name = next(iter(first)).removesuffix(".src")
    assert first["p0.src"].decode() == f"import {name}\n{name}.f()\n"


@pytest.mark.parametrize("seed", range(10))
def test_a_cover_has_every_point_and_no_needless_program(seed):
    chance, pool = random.Random(seed), Pool()
    for number in range(40):
        points = union(1 << chance.randrange(60) for _ in range(chance.randint(1, 9)))
        pool.add(Specimen(Draft({MAIN: b"%d" % number}, ""), points, True, chance.random()))
    chosen = pool.cover(-1, 100)
    assert union(chosen.values()) == union(entry.points for entry in chosen) == pool.seen
    assert all(union(other.points for other in chosen if other is not each) != pool.seen for each in chosen)
    assert len(pool.cover(-1, 3)) == 3


def test_a_program_that_only_catches_a_slip_is_chosen():
    pool = Pool()
    pool.add(Specimen(Draft({MAIN: b"a"}, ""), 0b111, True, 0))
    pool.add(Specimen(Draft({MAIN: b"b"}, ""), 0b011, True, 0))
    pool.add(Specimen(Draft({MAIN: b"c"}, ""), 0b001, True, 0, catches=1))
    assert {entry.draft.files[MAIN] for entry in pool.cover(-1, 9)} == {b"a", b"c"}


def test_processor_time_counts_the_work_of_children_and_not_their_sleep():
    clock = Clock(jobs=2)
    work = "import time\nwhile time.process_time() < 0.4: pass\ntime.sleep(1)"
    subprocess.run([sys.executable, "-S", "-c", work], check=True)
    assert 0.19 <= clock() < 0.5
