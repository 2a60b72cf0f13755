"""Which failures are one bug, with a reducer whose answers the test gives."""

import pytest

from phasediff.campaign.finding import Evidence
from phasediff.campaign.store import open_store
from phasediff.campaign.tasks import Reduced
from phasediff.campaign.triage import MOST_EXAMPLES, MOST_SUSPECTS, Triage
from phasediff.config.sample import Sample
from phasediff.model import Cause, Outcome, Result, Status, Verdict
from phasediff.trial.failure import Failure

WRONG = Cause("run", "prints a wrong result")
CRASHES = Cause("run", "the program crashes")
BAD_C, OTHER_BAD_C = Cause("run", "invalid C: one"), Cause("run", "invalid C: another")
TREES = Cause("parse", "columns differ")


def failing(cause, features="", text="a", wrong="reference", sides=("reference",)):
    outcome = Outcome(Status.OK, 0, executed=cause in (WRONG, CRASHES))
    result = Result("a", cause.phase, Verdict.DIVERGE, causes=(cause,))
    sample = Sample({"a": text.encode()}, "a", "valid", features=frozenset(features.split()))
    return Evidence(
        sample, Failure(result, cause, dict.fromkeys(sides, outcome), wrong), dict.fromkeys(sides, "")
    )


class Night:
    def __init__(self, store, ledger=()):
        self.store = store
        self.triage = Triage(store, frozenset(ledger), frozenset({"macro-names"}))

    def see(self, *failures, reduces_to=None, along_with=()):
        self.store.totals.programs += 1
        self.triage.record(failures, is_confirmed=True)
        while reduces_to and self.store.queue():
            example = self.store.example(self.store.queue()[0][1])
            if self.triage.is_still_due(example):
                self.store.improve_example(example.id, reduces_to)
                self.triage.settle(example, Reduced(reduces_to, (reduces_to.failure.cause, *along_with)))

    def titles(self):
        return {finding.title: finding.hits for finding in self.store.with_status("open")}


@pytest.fixture
def night(tmp_path):
    with open_store(tmp_path, create=True) as store:
        yield Night(store)


def test_one_miscompilation_is_one_finding_whatever_its_symptom(night):
    night.see(failing(WRONG, "defer loops floats"), reduces_to=failing(WRONG, "defer loops"))
    night.see(failing(CRASHES, "defer enums"), reduces_to=failing(CRASHES, "defer"))
    night.see(failing(WRONG, "tuples loops"), reduces_to=failing(WRONG, "tuples"))
    night.see(failing(WRONG, "tuples floats"))
    assert night.titles() == {f"{WRONG.title} (defer, loops)": 2, f"{WRONG.title} (tuples)": 2}


def test_one_hazard_is_one_finding_and_does_not_hide_a_bug_with_its_title(night):
    night.see(failing(BAD_C, "macro-names loops"), reduces_to=failing(BAD_C, "macro-names"))
    night.see(failing(OTHER_BAD_C, "macro-names enums"), reduces_to=failing(OTHER_BAD_C, "macro-names enums"))
    night.see(failing(BAD_C, "arrays loops"), reduces_to=failing(BAD_C, "arrays"))
    assert night.titles() == {f"{BAD_C.title} (hazard macro-names)": 2, BAD_C.title: 1}


@pytest.mark.parametrize(("programs_that_pass", "findings"), [(0, 2), (50, 1)])
def test_a_difference_that_every_program_has_excuses_no_wrong_result(night, programs_that_pass, findings):
    both = ("reference", "candidate")
    trees, wrong = failing(TREES, wrong=None, sides=both), failing(WRONG, sides=both)
    night.store.totals.programs += programs_that_pass
    night.see(trees, reduces_to=trees)
    night.see(trees, wrong, reduces_to=wrong, along_with=[TREES])
    assert len(night.titles()) == findings
    assert [finding.wrong for finding in night.store.findings.values()][-1] == "reference"


def test_the_ledger_does_not_excuse_every_wrong_result(night):
    night = Night(night.store, ledger=[WRONG.id])
    night.see(failing(WRONG))
    assert night.titles() == {WRONG.title: 1}


def test_repeats_do_not_grow_the_store(night):
    night.see(failing(WRONG, "defer"), reduces_to=failing(WRONG, "defer"))
    for number in range(200):
        night.see(failing(WRONG, "defer", f"a{number}"))
        night.see(failing(WRONG, "loops", f"a{number}"))
    assert len(night.store.queue()) == MOST_EXAMPLES + MOST_SUSPECTS
