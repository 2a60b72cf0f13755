"""A candidate gains, loses and changes faults. It may pass only while each fault is one that was accepted."""

import re

import pytest
from accepting import accepting, compared, crashed, ledger_in, printed, refused
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

# The format, and how it writes its start, one item, a separator and its end.
DUMPS = [
    ("sexpr", "(Module :body (", "(Literal :name {name} :value {value} :line {line})", "\n  ", "))\n"),
    ("json", "[", '{{"type": "Literal", "name": "{name}", "value": "{value}", "line": {line}}}', ", ", "]\n"),
    ("text", "", "{line}: literal {name} {value}", "\n", "\n"),
    ("text", "Module(", "Literal({name}, {value}, {line})", ",", ")\n"),
    ("run", "", "{name} is {value} at {line}", "\n", "\n"),
    ("c", "int main(void) {\n", "  {name} = at({line}, {value});", "\n", "\n}\n"),
    ("c", "", "int {name} = at({line}, {value});", "\n", "\n"),
    ("diagnostics", "", "{home}/a.src:{line}:1: warning: unused {name} '{value}'", "\n", "\n"),
]
LONG = "x" * 300  # past the cut of a value that is shown
VALUES = {"one": "7", "two": "8", "long": LONG + "a", "longer": LONG + "b"}
FAULTS = [*VALUES, "lost", "extra", "other extra", "line", "other line", "spaces", "more spaces"]
ENDINGS = [
    crashed("KeyError: 'left'\n\tat lower (lower.py:3)"),
    crashed("KeyError: 'right'\n\tat lower (lower.py:3)"),
    crashed("KeyError: 'left'\n\tat fold (lower.py:3)"),
    refused("error: unknown name 'a'\n"),
    refused("error: unknown name 'b'\n"),
]


class Port(RuleBasedStateMachine):
    def __init__(self, homes):
        super().__init__()
        self.homes = homes

    @initialize(dump=st.sampled_from(DUMPS), size=st.sampled_from([4, 4, 4, 60]), data=st.data())
    def start(self, dump, size, data):
        self.dump, self.size, self.home = dump, size, self.homes[0]
        slots = range(size - 1) if size > 4 else data.draw(st.sets(st.integers(0, 3), min_size=1))
        self.faults = dict.fromkeys(slots, data.draw(st.sampled_from(FAULTS)))
        self.ending = None
        self.ledger, self.accepted = "", set()
        self.accept()

    @rule()
    def accept(self):
        result = self.compare()
        self.ledger = accepting(result, onto=self.ledger)
        self.accepted = self.visible_faults()

    @rule(slot=st.integers(-2, 1), fault=st.sampled_from(FAULTS))
    def add_or_change_a_fault(self, slot, fault):
        self.faults[slot % self.size] = fault

    @rule(slot=st.integers(-2, 1))
    def fix_a_fault(self, slot):
        self.faults.pop(slot % self.size, None)

    @rule()
    def move_every_fault(self):
        self.faults = {(slot + 1) % self.size: fault for slot, fault in self.faults.items()}

    @rule(ending=st.sampled_from([None, None, *ENDINGS]))
    def end_otherwise(self, ending):
        self.ending = ending

    @rule()
    def move_the_project(self):
        self.home = self.homes[self.home == self.homes[0]]

    @invariant()
    def only_accepted_faults_pass(self):
        verdict = ledger_in(self.as_read(self.ledger)).apply(self.compare()).verdict
        if verdict.passes:
            assert self.visible_faults() <= self.accepted, "a worse candidate passes"
        assert verdict.passes or self.visible_faults() != self.accepted, "the accepted candidate fails"

    def as_read(self, ledger):
        return ledger

    def visible_faults(self):
        return {self.ending} if self.ending else set(self.faults.items())

    def compare(self):
        candidate = self.ending or printed(self.output(self.faults))
        return compared(self.dump[0], self.output({}), candidate, self.home / "a.src")

    def output(self, faults):
        _, start, form, separator, end = self.dump
        items = []
        for slot in range(self.size):
            fault, name = faults.get(slot), "n" + "abcdefgh"[slot // 8] + "abcdefgh"[slot % 8]
            line = 5 + 10 * slot + {"line": 1, "other line": 2}.get(fault, 0)
            spaced = form.replace(" ", " " * {"spaces": 2, "more spaces": 3}.get(fault, 1))
            if fault != "lost":
                items.append(
                    spaced.format(name=name, value=VALUES.get(fault, "5"), line=line, home=self.home)
                )
            if fault in ("extra", "other extra"):
                items.append(form.format(name=f"{name}x", value=fault[0], line=line, home=self.home))
        return start + separator.join(items) + end


class PortOfVersion1(Port):
    def as_read(self, ledger):
        return re.sub(r" differences=\S+", "", ledger)


QUICK = settings(max_examples=60, stateful_step_count=8, phases=[Phase.generate], report_multiple_bugs=False)


@pytest.fixture
def homes(tmp_path):
    directories = [tmp_path / "here", tmp_path / "over there 2"]
    for directory in directories:
        directory.mkdir()
        (directory / "a.src").write_text("x\n" * 700)
    return directories


def test_no_worse_candidate_passes(homes):
    run_state_machine_as_test(lambda: Port(homes), settings=QUICK)


def test_causes_alone_let_a_worse_candidate_pass(homes):
    with pytest.raises(AssertionError, match="a worse candidate passes"):
        run_state_machine_as_test(lambda: PortOfVersion1(homes), settings=QUICK)
