import shutil
from contextlib import closing
from pathlib import Path

from campaigns import TWO_BUGS, set_up

from phasediff.config.sample import Sample
from phasediff.fuzz import saved
from phasediff.fuzz.batches import Batches

FIRST_RELEASE = Path(__file__).parent / "data/version-1"


def test_a_failure_saved_in_version_1_opens_whole_and_is_replayed(project):
    assert saved.load(FIRST_RELEASE / "152615") == Sample(
        {"generated.src": b"boom\n"}, "generated.src", "command"
    )

    config = set_up(project, TWO_BUGS).config()
    shutil.copytree(FIRST_RELEASE, config.state / "fuzz")
    with closing(Batches(config, config.phases, None, (), False)) as batches:
        assert batches.begin() == ["152615"]
        assert "cause 152615 in parse: candidate crashes: SIGSEGV" in batches.replay("152615")
