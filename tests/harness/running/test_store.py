import multiprocessing
import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from phasediff.model import Outcome, Status
from phasediff.running.store import Store
from phasediff.system.digests import digest

OUTCOME = Outcome(Status.REJECTED, 1, b"out\n\0\xff", b"err", True, "é", ("a\udcff",), (("<project>", "/p"),))


def noise(number):
    return Outcome(Status.OK, 0, random.Random(number).randbytes(20_000))


@settings(max_examples=30)
@given(st.binary(), st.binary())
def test_an_outcome_comes_back_as_it_was(tmp_path_factory, stdout, stderr):
    store = Store(tmp_path_factory.mktemp("store"), 1 << 20)
    outcome = replace(OUTCOME, stdout=stdout, stderr=stderr)
    store.put("key", outcome)
    assert store.get("key") == replace(outcome, stored=True)


def test_no_damage_gives_a_wrong_outcome(tmp_path):
    store = Store(tmp_path, 1 << 20)
    store.put("key", OUTCOME)
    entry = tmp_path / "k" / "key"
    whole = entry.read_bytes()
    for index in range(len(whole)):
        entry.write_bytes(whole[:index])
        assert store.get("key") is None
        entry.write_bytes(whole[:index] + bytes([whole[index] ^ 4]) + whole[index + 1 :])
        assert store.get("key") in (None, replace(OUTCOME, stored=True))
    entry.with_name("kin").write_bytes(whole)
    assert store.get("kin") is None
    (tmp_path / "size").write_text("rubbish")
    store.put("key", OUTCOME)
    assert store.get("key")


def test_the_least_recently_used_go_first(tmp_path):
    store = Store(tmp_path, 400_000)
    for number in range(100):
        store.put(digest(number), noise(number))
        assert store.get(digest(0))
        assert sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= 400_000
    assert store.get(digest(99))
    assert not store.get(digest(1))


def churn(directory):
    store = Store(directory, 300_000)
    for number in list(range(30)) * 5:
        found = store.get(digest(number))
        assert found is None or found.stdout == noise(number).stdout
        store.put(digest(number), noise(number))


def test_processes_share_a_store(tmp_path):
    writers = [multiprocessing.get_context("fork").Process(target=churn, args=[tmp_path]) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0, 0, 0]
    assert 0 < sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= 300_000
