"""Known gaps outlive an edit of the compiler, and a better reading of its diagnostics."""

from dataclasses import replace

import pytest
from accepting import accepting, compared, crashed, ledger_in, refused

from phasediff.suite.ledger.accept import Request, updated
from phasediff.suite.ledger.file import parse, render


def panics(place, message="no type"):
    said = f"thread 'main' panicked at {place}:\n{message}\n"
    return compared("text", "dump", replace(crashed(said), detail=f"panic at {place}"))


@pytest.mark.parametrize(
    ("later", "verdict"),
    [(("p.rs:40:9",), "known"), (("q.rs:12:5",), "crash"), (("p.rs:40:9", "no scope"), "crash")],
)
def test_a_crash_is_the_same_gap_on_another_line_of_its_file(later, verdict):
    assert ledger_in(accepting(panics("p.rs:12:5"))).apply(panics(*later)).verdict == verdict


def test_causes_that_were_bare_messages_hand_on_their_reason():
    def columns(style):
        said = ("".join(style.format(column, text) for text in ("no x", "bad y")) for column in (5, 6))
        return compared("diagnostics", *map(refused, said))

    unread = columns("at 3,{}, {}\n")
    assert len(unread.causes) == 2
    before = render(updated(parse("", "ledger"), [unread], (), Request(reason="columns count from 0")))
    after = parse(accepting(columns("a.src(3,{}): error TS1: {}\n"), onto=before), "ledger")
    assert [(entry.gap.title, entry.gap.reason) for entry in after.entries.values()] == [
        ("diagnostic column differs", "columns count from 0")
    ]
