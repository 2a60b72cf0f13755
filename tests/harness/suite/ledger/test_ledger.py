import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from runs import diverging, plain

from phasediff.errors import PhasediffError
from phasediff.model import Cause, Gap, Verdict
from phasediff.suite.ledger import Ledger
from phasediff.suite.ledger.accept import Request, save, updated
from phasediff.suite.ledger.file import HEADER, Document, GapEntry, GapKey, parse, render

TWO_BUGS = diverging("a", "parse", "one", "two")
ONE, TWO = (cause.id for cause in TWO_BUGS.causes)


def accepted(*results, onto=None, **request):
    """The ledger's text after accepting the results."""
    return render(updated(parse(onto or "", "ledger"), results, (), Request(**request)))


def ledger_of(*results, **options):
    return Ledger(parse(accepted(*results, **options), "ledger"))


@pytest.mark.parametrize(
    ("today", "verdict"),
    [
        (diverging("a", "parse", "two", "one"), "known"),
        (diverging("a", "parse", "one", "two", "three"), "diverge"),
        (diverging("a", "parse", "one", "three"), "diverge"),
        (diverging("a", "parse", "boom", verdict=Verdict.CRASH), "crash"),
        (diverging("a", "parse", "one"), "fixed"),
        (plain("a", "parse"), "fixed"),
        (plain("a", "parse", Verdict.BOTH_REJECT), "fixed"),
        (plain("a", "parse", Verdict.SKIPPED), "skipped"),
        (plain("a", "parse", Verdict.DIVERGE), "diverge"),
        (replace(TWO_BUGS, verdict=Verdict.FLAKY), "flaky"),
        (replace(TWO_BUGS, verdict=Verdict.ERROR), "error"),
        (diverging("b", "parse", "one", "two"), "diverge"),
        (diverging("a", "lower", "one", "two"), "diverge"),
    ],
)
def test_a_gap_is_known_only_for_exactly_its_recorded_causes(today, verdict):
    assert ledger_of(TWO_BUGS).apply(today).verdict == verdict


def test_a_new_cause_comes_first():
    result = ledger_of(TWO_BUGS).apply(diverging("a", "parse", "one", "two", "three"))
    assert result.causes[0].title == result.differences[0].title == "three"
    assert "three" in result.summary


@pytest.mark.parametrize("verdict", [Verdict.FLAKY, Verdict.ERROR, Verdict.SKIPPED])
def test_an_unsettled_result_neither_adds_an_entry_nor_removes_one(verdict):
    before = accepted(TWO_BUGS)
    assert accepted(diverging("a", "parse", "other", verdict=verdict), onto=before) == before


def test_accepting_one_cause_leaves_the_others():
    today = diverging("a", "parse", "three", "four")
    three = Cause("parse", "three").id
    assert ledger_of(today, onto=accepted(TWO_BUGS), causes=(three, ONE)).cause_ids == {TWO, three}
    with pytest.raises(PhasediffError, match=f"did you mean '{three}'"):
        accepted(today, causes=(three[:5],))


def test_a_reason_is_replaced_only_when_its_cause_is_named():
    first = accepted(diverging("a", "parse", "one"), reason="first")
    second = accepted(TWO_BUGS, onto=first, reason="second", reference_at_fault=True)
    third = ledger_of(TWO_BUGS, onto=second, causes=(TWO,), reason="third")
    assert set(third.apply(TWO_BUGS).gaps) == {Gap(ONE, "one", "first"), Gap(TWO, "two", "third", True)}


def test_comments_survive_even_when_their_entry_closes():
    results = [diverging(file, "parse", "one") for file in "abc"]
    lines = accepted(*results).split("\n")
    lines[4:6] = ["# about the cause", lines[4], "# about b", lines[5] + ' reason="soon"  # ask #12']
    edited = "\n".join(["# our port", *lines, "# the end", ""])
    after = accepted(plain("a", "parse"), *results[1:], onto=edited)
    assert after.split("\n")[5:8] == [
        "# about the cause",
        "# about b",
        f'parse {ONE} b "one" reason="soon" # ask #12',
    ]
    assert accepted(*results[1:], onto=after) == after
    emptied = accepted(*(plain(file, "parse") for file in "abc"), onto=after)
    notes = ["# our port", *HEADER, "# about the cause", "# about b", "# the end"]
    assert [line for line in emptied.split("\n") if line] == notes


@given(st.dictionaries(st.text(min_size=1), st.tuples(st.text(), st.text(), st.booleans()), max_size=4))
def test_any_name_title_and_reason_reads_back(gaps):
    entries = {
        GapKey("emit-c", ONE, f"{file}\udcff"[:3]): GapEntry(Gap(ONE, *gap)) for file, gap in gaps.items()
    }
    text = render(Document(entries)).encode().decode()
    assert parse(text, "ledger") == Document(entries)
    assert len([line for line in text.splitlines() if line.startswith("emit-c")]) == len(entries)


def test_a_ledger_saved_with_crlf_and_a_bom_works_and_keeps_its_line_ends_link_and_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(accepted(TWO_BUGS).replace("\n", "\r\n").encode("utf-8-sig"))
    real.chmod(0o664)
    link.symlink_to(real)
    assert Ledger.load(link).apply(TWO_BUGS).verdict == "known"
    save(Ledger.load(link).document, link)
    assert real.read_bytes() == accepted(TWO_BUGS).replace("\n", "\r\n").encode()
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o664)


def test_a_ledger_saved_with_lone_carriage_returns_is_not_one_comment():
    assert render(parse(accepted(TWO_BUGS).replace("\n", "\r"), "")) == accepted(TWO_BUGS)


def test_a_line_that_a_merge_left_twice_keeps_both_reasons():
    twice = accepted(TWO_BUGS, reason="ours") + accepted(TWO_BUGS, reason="theirs").split("\n")[4]
    assert sorted(entry.gap.reason for entry in parse(twice, "").entries.values()) == ["ours", "ours; theirs"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (accepted(TWO_BUGS).encode() + b"<<<<<<< HEAD\n", ":8: a merge conflict"),
        (accepted(TWO_BUGS).replace("version 2", "version 3").encode(), "version 3"),
        (accepted(TWO_BUGS).encode()[:-3], ":7: expected PHASE CAUSE"),
        (accepted(TWO_BUGS).replace('"one"', r'"\q"').encode(), "as in JSON"),
        (b"a.src parse\n", "not a ledger"),
        (accepted(TWO_BUGS).encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_damaged_ledger_is_refused_by_name(content, complaint, tmp_path):
    (tmp_path / "gaps").write_bytes(content)
    with pytest.raises(PhasediffError, match=f"gaps.*{complaint}"):
        Ledger.load(tmp_path / "gaps")


def test_two_branches_that_fix_different_causes_in_the_same_programs_merge_cleanly(tmp_path):
    first, middle, last = sorted("xyz", key=lambda title: Cause("parse", title).id)
    branches = {"ours": (middle, last), "base": (first, middle, last), "theirs": (first, middle)}
    for branch, titles in branches.items():
        (tmp_path / branch).write_text(accepted(*(diverging(file, "parse", *titles) for file in "abc")))
    subprocess.run(["git", "merge-file", *branches], cwd=tmp_path, check=True)
    assert (tmp_path / "ours").read_text() == accepted(*(diverging(file, "parse", middle) for file in "abc"))
