import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from campaigns import TWO_BUGS, fuzz, set_up

from phasediff.campaign.finding import Evidence, Finding
from phasediff.campaign.store import open_store
from phasediff.config.sample import Runs, Sample
from phasediff.errors import PhasediffError
from phasediff.model import Cause, Outcome, Result, Status, Verdict
from phasediff.trial.failure import Failure

AWKWARD = b"'); DROP TABLE findings; --\0\xff\r\n"
CAUSE = Cause("run", "it's <b>wrong</b>")
EVIDENCE = Evidence(
    Sample(
        {"a.mt": AWKWARD, "é/b.mt": b""}, "a.mt", "valid", Runs(AWKWARD, 3), frozenset({"loops"}), "recipe"
    ),
    Failure(
        Result("a.mt", "run", Verdict.DIVERGE, causes=(CAUSE,)),
        CAUSE,
        {
            "reference": Outcome(
                Status.OK, 0, AWKWARD, command=("cc", "caf\udce9"), places=(("<scratch>", "/x"),)
            )
        },
        "reference",
    ),
    {"reference": "abc"},
)


@pytest.fixture
def file(tmp_path):
    with open_store(tmp_path / "store", create=True) as store:
        store.findings[CAUSE.id] = finding = Finding(CAUSE.id, "run", CAUSE.title, CAUSE.id)
        store.add_example(finding, EVIDENCE, None)
        store.commit()
        return store.file


def test_evidence_comes_back_byte_for_byte(file):
    with open_store(file.parent) as store:
        (example,) = store.examples(store.find(CAUSE.id[:3]))
    assert example.evidence == EVIDENCE


def execute(statement):
    def change(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute(statement)

    return change


def rewrite(edit):
    return lambda file: file.write_bytes(edit(file.read_bytes()))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (execute("PRAGMA user_version = 2"), "a newer release"),
        (execute("PRAGMA application_id = 0"), "not a phasediff store"),
        (execute("DROP TABLE coverage"), "is damaged"),
        (execute("UPDATE findings SET data = '{'"), "is damaged"),
        (rewrite(lambda data: b""), "is damaged"),
        (rewrite(lambda data: b"notes\n" * 99), "is damaged"),
        (rewrite(lambda data: data[: len(data) // 2]), "is damaged"),
        (rewrite(lambda data: data[:-8192] + b"\xa5" * 8192), "is damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_refused_by_name_and_left_untouched(file, change, complaint):
    change(file)
    before = file.read_bytes()
    with pytest.raises(PhasediffError, match=complaint) as raised, open_store(file.parent, create=True):
        pass
    assert str(file) in str(raised.value)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_listing_a_store_that_is_not_there_does_not_make_one(project):
    finished = set_up(project, "").phasediff("findings", "--store", "typo")
    assert (finished.status, "no campaign in typo" in finished.output) == (2, True)
    assert not (project.root / "typo").exists()


def test_a_store_of_version_1_opens_whole_and_resumes(project):
    """The first release wrote it; only the directories in it were renamed since."""
    shutil.copytree(Path(__file__).parent / "data/version-1", project.root / "store")
    with open_store(project.root / "store") as store:
        found = {
            finding.cause: (finding.title, finding.hits, store.examples(finding)[0].evidence.sample.source)
            for finding in store.findings.values()
        }
        crash = store.examples(store.find("152615"))[0].evidence.failure
    assert found == {
        "f2b19a": ("plus.operator differs", 3, "(plus :operator add)\n"),
        "152615": ("candidate crashes: SIGSEGV", 2, "boom\n"),
    }
    assert (crash.wrong, crash.outcomes["candidate"].detail) == ("candidate", "SIGSEGV")

    report = fuzz(set_up(project, TWO_BUGS), programs=5).report
    assert report["programs"] == 8 + 5
    assert {each["cause"]: each["hits"] for each in report["findings"]} == {"f2b19a": 4, "152615": 2}
