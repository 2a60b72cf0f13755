import random
import re

import pytest

from phasediff.fuzz.edits import EDITS
from phasediff.fuzz.mutation import mutate
from phasediff.fuzz.scene import Parent, Scene, Vocabulary
from phasediff.reduce.syntax import Text

HOST = b"function main() -> int:\n    let a: int = max(1, 2)\n    return a\n"
DONOR = b"""\
import lib.maths
const LIMIT = 9
public function other() -> long:
    let b = maths.root(LIMIT)
    total = 4 + 5
    while b > 0:
        print(7)
    return 0
"""


def mutants(kind, host=HOST, donor=DONOR, **aim):
    vocabulary, imports = Vocabulary(), re.compile(rb"(?m)^import (?P<module>\S+)")
    vocabulary.learn(Text(donor))
    parents = Parent(Text(host), complaint=2, **aim), Parent(Text(donor))
    return [mutate(Scene(random.Random(seed), *parents, vocabulary, (), imports), kind) for seed in range(60)]


@pytest.mark.parametrize("kind", EDITS)
def test_each_kind_changes_a_program_and_bears_any_text(kind):
    assert any(mutants(kind))
    for odd in (b"", b"x", b"// a\n", b"  )(\xff\n]", b"  a\nb\n"):
        assert all(each is None or each.strip() for each in mutants(kind, odd) + mutants(kind, HOST, odd))


def test_a_splice_brings_what_it_refers_to():
    users = [mutant for mutant in mutants("splice") if mutant and b"maths.root(LIMIT)" in mutant]
    assert users and all(b"import lib.maths\n" in each and b"const LIMIT = 9\n" in each for each in users)


def test_relevant_words_draw_the_edits():
    changed = list(filter(None, mutants("character", relevance={b"max": 1})))
    assert changed and all(each.startswith(b"function main() -> int:\n") for each in changed)
