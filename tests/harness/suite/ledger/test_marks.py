"""What an entry tells apart while the causes stay the same, and what it overlooks."""

import re
from dataclasses import replace

import pytest
from accepting import accepting, compared, crashed, ledger_in, printed, refused

from phasediff.model import Cause, Outcome, Status
from phasediff.suite.ledger import loose_entries

TRACE = 'Traceback (most recent call last):\n  File "{0}/main.py", line {1}, in {2}\n    go()\n'
TRACE += '  File "{0}/lower.py", line {1}, in lower\n    {3}\nKeyError: {4}\n'
TOKENS = "((token :column {}) (token :column {}) (token :column {}) (Pair (A :column {}) (A :column {})))"
USES = "(Body (Set t{0}) (Use t{0}) (Set t{1}) (Use t{1}))"
LONG = "(A :x " + "y" * 5000


def trace(home="/a", line=1, caller="main", statement="a[k]", key="'x'"):
    return crashed(TRACE.format(home, line, caller, statement, key))


def bad_c(*errors):
    said = "".join(f"/tmp/x/a.c:{at}:1: error: '{name}' undeclared\n" for at, name in enumerate(errors))
    return Outcome(Status.INVALID_C, 1, b"", said.encode())


WORSE = {
    "position": (
        "sexpr",
        TOKENS.format(*[1] * 5),
        TOKENS.format(2, 2, 1, 2, 1),
        TOKENS.format(2, 2, 1, 1, 2),
    ),
    "renaming": ("sexpr", USES.format(1, 2), USES.format(3, 2), USES.format(3, 4)),
    "move": ("sexpr", "(L (A) (B) (C) (D))", "(L (B) (A) (C) (D))", "(L (A) (B) (D) (C))"),
    "lines moved": ("text", "a\nb\nc\nd\ne\n", "b\na\nc\nd\ne\n", "b\na\nc\ne\nd\n"),
    "inside another kind": ("sexpr", "(A :x (B :v 1))", "(A :x (C :v 1))", "(A :x (C :v 2))"),
    "wrapper": ("sexpr", "(A :x (B :v 1))", "(A :x (C :t i :e (B :v 1)))", "(A :x (C :t u :e (B :v 1)))"),
    "unreadable": ("sexpr", LONG + " :z 1)", LONG[:-9] + "a :z 1", LONG[:-9] + "a :z 2"),
    "layout": ("sexpr", "(A :x 1 :y (B 2))", "(A :x 0 :y (B 2))", "(A :x 0 :y (B  2))"),
    "final newline": ("sexpr", "(A :x 1)\n", "(A :x 0)\n", "(A :x 0)"),
    "order of keys": ("json", '{"a": 1, "b": 2}', '{"a": 0, "b": 2}', '{"b": 2, "a": 0}'),
    "escapes": ("json", '{"a": 1, "b": "A"}', '{"a": 0, "b": "A"}', '{"a": 0, "b": "\\u0041"}'),
    "line ends": ("text", "a 1\nb\n", "a 2\nb\n", "a 2\r\nb\r\n"),
    "leading zero": ("run", "10\n", "11\n", "011\n"),
    "between declarations": ("c", "int a = 1;\nint b;\n", "int a = 2;\nint b;\n", "int a = 2;\n\nint b;\n"),
    "prototype": ("c", "int a;\n", "int a;\nint f();\nint f() {}\n", "int a;\nchar f();\nint f() {}\n"),
    "excerpt": ("diagnostics", "a:1:1: note: x\n  a\n", "a:1:2: note: x\n  a\n", "a:1:2: note: x\n  b\n"),
    "lost excerpt": ("diagnostics", "a:1:1: note: x\n  a\n", "a:1:1: note: y\n  a\n", "a:1:1: note: y\n"),
    "exit status": ("run", printed("a"), printed("a", 1), printed("a", 2)),
    "error output": ("run", printed("a"), printed("a", 0, "oh"), printed("a", 0, "no")),
    "crash message": ("text", "a", trace(), trace(key="'y'")),
    "crash site": ("text", "a", trace(), trace(statement="b[k]")),
    "earlier crash": ("run", "a\nb\n", crashed("", "a\n"), crashed("", "")),
    "one more error": ("text", "a", refused("error: no 'a'\n"), refused("error: no 'a'\nerror: no 'b'\n")),
    "more bad C": ("run", "a", bad_c("x"), bad_c("x", "y")),
    "beside a crash": ("text", trace(), "a", refused("error: no\n")),
    "beside a refusal": ("run", refused("error: no\n"), "1\n", "2\n"),
}


def after_accepting(before, now):
    return ledger_in(accepting(before)).apply(now)


@pytest.mark.parametrize("name", WORSE)
def test_a_worse_candidate_with_the_same_causes_fails(name):
    form, reference, *candidates = WORSE[name]
    before, now = (compared(form, reference, candidate) for candidate in candidates)
    assert before.causes == now.causes
    assert after_accepting(before, before).verdict == "known"
    judged = after_accepting(before, now)
    assert (judged.verdict, any(gap.exceeded for gap in judged.gaps)) == (now.verdict, True)


@pytest.mark.parametrize(
    ("mode", "before", "now"),
    [
        ({"mode": "structural"}, "(M (F :v 0) (F :v 2))", "(M (F :v 0) (F :v 0))"),
        (
            {"mode": "summary", "select": ("F",), "value": ("v",)},
            "(M (F :v 0) (F :v 2))",
            "(M (F :v 9) (F :v 2))",
        ),
        ({"mode": "shape"}, "(M (G) (F))", "(M (G) (F (H)))"),
        ({"mode": "validator", "validator": ("grep", "-q", "F")}, "(M (G))", "(M)"),
    ],
)
def test_a_looser_mode_holds_its_gaps_too(mode, before, now):
    before, now = (compared("sexpr", "(M (F :v 1) (F :v 2))", each, **mode) for each in (before, now))
    assert before.causes == now.causes
    assert [after_accepting(before, each).verdict for each in (before, now)] == ["known", "diverge"]


@pytest.mark.parametrize(
    ("form", "reference", "before", "now"),
    [
        ("sexpr", "(L (A :v 1) (A :v 2))", "(L (A :v 8) (A :v 9))", "(L (A :v 1) (A :v 9))"),
        ("sexpr", "(L (A a) (A b) (A c) (B))", "(L (A b) (B))", "(L (A a) (A b) (B))"),
        ("sexpr", "(L (A) (B) (C))", "(L (A) (X) (B) (X) (C))", "(L (A) (B) (X) (C))"),
        ("sexpr", TOKENS.format(*[1] * 5), TOKENS.format(*[2] * 5), TOKENS.format(1, 1, 1, 1, 2)),
        ("text", "f 1, g 2, 3", "f 7, g 8, 3", "f 7, g 2, 3"),
        ("run", "a\nb\nc\n", "a\n", "a\nb\n"),
        ("run", "a", bad_c("x", "y"), bad_c("y")),
    ],
)
def test_fewer_differences_pass_with_a_line_about_accept(form, reference, before, now):
    before, now = (compared(form, reference, each) for each in (before, now))
    assert "`phasediff accept` would tighten" in loose_entries([after_accepting(before, now)])[0]
    assert not loose_entries([after_accepting(before, before)])
    assert not ledger_in(accepting(now, onto=accepting(before))).apply(before).verdict.passes


@pytest.mark.parametrize(
    ("form", "reference", "candidate"),
    [
        ("sexpr", "(L (A :v 1 :line @1) (B :line @2))", "(L (A :v 2 :line @2) (B :line 0))"),
        ("sexpr", "(L (A :line @1) (B :line @2))", "(L (A :line @1) (X :line @1) (B :line @2 :end_line @2))"),
        ("sexpr", '(L :x (A :line @1) :path "~/a.src")', '(L :x (B :n 4 :line @1) :path "~/b.src")'),
        ("text", "@1:1 name a\n@2:1 name b\n", "@1:1 name c\n@1:5 dot\n@2:1 name b\n"),
        ("c", '#line @1 "~/a.src"\nint a = 1;\n', '#line @2 "~/a.src"\nint a = 2;\n'),
        ("diagnostics", "~/a.src:@1:1: note: x\n", "~/a.src:@1:2: note: x\n~/a.src:@2:1: warning: y\n"),
        ("text", "a", refused("~/a.src:@2:1: error: no\n  @2 | two\n")),
        ("text", trace("~", "@1"), "@1:1 name a\n"),
        ("text", "a", trace("~", "@1", caller="f@1")),
    ],
)
def test_line_numbers_and_directories_leave_the_ledger_as_it_is(form, reference, candidate, tmp_path):
    def ledger(home, comments):
        (tmp_path / home).mkdir()
        program = tmp_path / home / "a.src"
        program.write_text("# note\n" * comments + "one\ntwo\n")

        def filled(text):
            numbered = re.sub(rb"@(\d)", lambda line: b"%d" % (int(line[1]) + comments), text)
            return numbered.replace(b"~", bytes(program.parent))

        sides = (printed(side) if isinstance(side, str) else side for side in (reference, candidate))
        outcomes = [replace(side, stdout=filled(side.stdout), stderr=filled(side.stderr)) for side in sides]
        return accepting(compared(form, *outcomes, program))

    assert "differences=" in ledger("a", 0).splitlines()[-1]
    assert ledger("b", 0) == ledger("né 2", 12)


def test_the_same_refusal_at_another_line_is_another_refusal(tmp_path):
    program = tmp_path / "a.src"
    program.write_text("x\nx\n")
    before, now = (compared("text", "a", refused(f"a.src:{at}:1: error: no\n"), program) for at in (1, 2))
    assert after_accepting(before, now).verdict == "diverge"


def test_too_many_differences_are_one_digest_that_allows_no_others():
    def wrong(count, last):
        return compared("run", "a 1\n" * 600, "a 2\n" * count + "a 1\n" * (599 - count) + last)

    before = wrong(500, "a 2\n")
    assert len(accepting(before).splitlines()[-1]) < 100
    verdicts = [
        after_accepting(before, now).verdict for now in (before, wrong(500, "a 3\n"), wrong(9, "a 2\n"))
    ]
    assert verdicts == ["known", "diverge", "diverge"]


def test_a_line_that_a_merge_left_twice_allows_what_both_copies_allow():
    ours, theirs, both = (compared("run", "1 1 1", each) for each in ("2 2 1", "1 2 2", "1 2 1"))
    merged = ledger_in(accepting(ours) + accepting(theirs).splitlines()[-1])
    assert [merged.apply(each).verdict for each in (ours, theirs, both)] == ["diverge", "diverge", "known"]


def test_a_retitled_cause_keeps_its_reason_and_another_bug_does_not_get_it():
    result, other = (compared("sexpr", "(A :x 1 :y 1)", each) for each in ("(A :x 2 :y 1)", "(A :x 1 :y 2)"))
    notes = ' reason="soon" # ours\n'
    old = accepting(result).replace(result.causes[0].id, Cause("parse", "old").id).rstrip() + notes
    for ledger in (old, re.sub(r" differences=\d\S+", "", old)):
        assert accepting(result, onto=ledger) == accepting(result).rstrip() + notes
    assert accepting(other, onto=old) == accepting(other)
