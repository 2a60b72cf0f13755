"""Outputs in which too many lines differ to explain each. The threshold is lowered, to keep them small."""

from hashlib import sha256

import pytest
from accepting import accepting, compared, ledger_in
from explaining import explained

from phasediff.compare.diff import bulk, tree
from phasediff.model import Verdict

COUNT = 1_500
PIECES = {
    "text": ("text", "node n{0} add {0}\n", "line 1"),
    "C": ("c", "int f{0}(int a) {{\n  return add(a, {0});\n}}\n", "function[f0]"),
    "assembly": ("text", "  .globl f{0}\nf{0}:\n  add eax, {0}\n  ret\n", "function[f0]"),
    "LLVM IR": ("text", "define i32 @f{0}() {{\n  %x = add i32 1, {0}\n}}\n", "function[f0]"),
}

TREES = {
    "sexpr": ("(Module :body ({}))", "(Int :value {})", " "),
    "json": ('["program",[{}]]', '["@int",{}]', ","),
    "tree": ("Module(body=[{}])", "Int(value={})", ", "),
    "text": ("Module\n{}\n", "|-Int {}", "\n"),
}


@pytest.fixture(autouse=True)
def low_threshold(monkeypatch):
    monkeypatch.setattr(bulk, "MOST_CHANGED", 100)


def dumps(name):
    reference = "".join(map(PIECES[name][1].format, range(COUNT)))
    return reference, reference.replace("add", "sub")


def unrelated(side):
    words = (sha256(b"%d %d" % (number, side)).hexdigest() for number in range(COUNT))
    return "".join(f"{word}\nend\n" + "more\n" * side for word in words)


@pytest.mark.parametrize("name", PIECES)
def test_all_are_counted_and_a_rare_kind_among_them_has_its_title(name):
    format, _, path = PIECES[name]
    reference, candidate = dumps(name)
    before, _, after = candidate.rpartition("sub")
    explanation = explained(reference, f"{before}-add{after}", format)
    assert (explanation.count, len(explanation.titles)) == (COUNT, 2)
    assert explanation.differences[0].path == path
    assert str(COUNT - 1) in explanation.differences[1].reference


def test_outputs_with_nothing_in_common_are_not_read_to_the_end():
    notes = [each.note for each in explained(unrelated(0), unrelated(1), "text").differences]
    assert "too much differs" in notes[0]


@pytest.mark.parametrize("name", [*PIECES, "unrelated"])
def test_the_ledger_notices_one_more_change_anywhere(name):
    format = PIECES.get(name, ["text"])[0]
    reference, accepted = dumps(name) if name in PIECES else (unrelated(0), unrelated(1))
    ledger = ledger_in(accepting(compared(format, reference, accepted)))
    assert ledger.apply(compared(format, reference, accepted)).verdict is Verdict.KNOWN
    for start in (len(accepted) // 2, len(accepted) - 80):
        at = next(at for at in range(start, len(accepted)) if accepted[at].isdigit())
        damaged = f"{accepted[:at]}7{accepted[at:]}"
        assert ledger.apply(compared(format, reference, damaged)).verdict is Verdict.DIVERGE


@pytest.mark.parametrize("format", TREES)
def test_the_ledger_holds_the_part_of_a_tree_that_was_not_read(format, monkeypatch):
    monkeypatch.setattr(tree, "MOST_WORK", 20)
    root, node, separator = TREES[format]
    reference, accepted = (
        root.format(separator.join(map(node.format, range(first, first + 100)))) for first in (1000, 2000)
    )
    explanation = explained(reference, accepted, format)
    assert explanation.count < 100 and "too much differs" in explanation.differences[0].note
    ledger = ledger_in(accepting(compared(format, reference, accepted)))
    assert ledger.apply(compared(format, reference, accepted)).verdict is Verdict.KNOWN
    assert ledger.apply(compared(format, reference, accepted.replace("2098", "7"))).verdict is Verdict.DIVERGE
