"""Decides whether a failure is news, a repeat or a consequence of another, and what is worth reducing.

A finding is never merged or removed once it is recorded. So a failure that may be new, but may also be an old
one in disguise, is kept as a suspect; only its reduced program can make a finding of it.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from phasediff.campaign import shapes
from phasediff.campaign.finding import FOUNDING, SUSPECTED, Evidence, Example, Finding, Urgency
from phasediff.campaign.store import CampaignStore
from phasediff.campaign.tasks import Reduced
from phasediff.model import Cause
from phasediff.suite.ledger import excused
from phasediff.trial.failure import leading

MOST_EXAMPLES = 3
MOST_SUSPECTS = 24  # for one symptom at run time; any other needs but one
# A finding that more of the programs show would be in any reduced program, guilty or not.
COMMON_SHARE = 1 / 3


class Triage:
    def __init__(self, store: CampaignStore, ledger: frozenset[str], hazards: frozenset[str]) -> None:
        self._store = store
        self._findings = store.findings
        self._ledger = ledger
        self._hazards = hazards
        for finding in self._findings.values():
            finding.known = finding.symptom in excused(ledger, finding.at_run_time and not finding.promoted)
        self.confirmed = {finding.symptom for finding in self._findings.values() if not finding.known}

    def record(self, failures: Sequence[Evidence], is_confirmed: bool) -> Finding | None:
        """Take in one program's failures, and return the new finding if there is one.

        `is_confirmed` speaks for the cause that the first failure holds.
        """
        shown = [
            replace(evidence, failure=replace(evidence.failure, cause=cause))
            for evidence in failures
            for cause in leading(evidence.failure.result.causes)
        ]
        for evidence in shown:
            is_excused = evidence.symptom in excused(self._ledger, evidence.failure.at_run_time)
            if is_excused and evidence.symptom not in self._findings:
                self._found(evidence, urgency=None).known = True
        new = None
        if is_confirmed:
            self.confirmed.add(failures[0].symptom)
            if self._is_plainly_new(failures[0]):
                urgency = Urgency.SHARED_FIRST if failures[0].failure.is_shared else Urgency.FIRST
                new = self._found(failures[0], urgency)

        present, unexplained = self._explain(shown)
        for finding, evidence in present:
            finding.hits += 1
            finding.fixed = False
            self._want_variety(finding, evidence)
        if new:
            new.hits = 1
            # The rest probably follows from it, but may show which side is wrong.
            unexplained = [each for each in unexplained if each.failure.wrong and not new.wrong]
        if unexplained:
            gravest = min(unexplained, key=lambda each: each.failure.wrong is None)
            most = MOST_SUSPECTS if gravest.failure.at_run_time else 1
            self._enqueue(None, gravest, self._urgency(gravest), most)
        return new

    def count_repeats(self, causes: frozenset[str]) -> None:
        """Of a program that was asked for its last dump alone: a hit for each finding that shows so."""
        for finding in self._findings.values():
            if not finding.at_run_time and not causes.isdisjoint((finding.symptom, *finding.companions)):
                finding.hits += 1
                causes = causes.difference((finding.symptom, *finding.companions))

    def is_still_due(self, example: Example) -> bool:
        """Findings made since it was queued may explain a suspect, which is then dropped."""
        if example.urgency not in SUSPECTED or example.attempts:
            return True
        owner = self._likely(example.evidence)
        if owner:
            owner.hits += 1
            self._store.drop_example(example.id)
        return owner is None

    def settle(self, example: Example, reduced: Reduced) -> Finding | None:
        """File an example that the reducer is done with, and return the new finding if there is one."""
        host, evidence = self._findings.get(example.finding or ""), reduced.evidence
        if host and example.urgency in FOUNDING:
            self._store.place_example(example.id, host, reduced=evidence is not None)
            self._characterise(host, evidence or example.evidence, reduced.causes if evidence else None)
            return None
        if evidence is None:
            self._store.drop_example(example.id)
            return None
        owner = self._owner(evidence, reduced.causes)
        finding = owner or self._new_finding(evidence)
        if owner:
            _accompany(owner, [evidence.failure.cause])
            owner.wrong = owner.wrong or evidence.failure.wrong
        else:
            self._characterise(finding, evidence, reduced.causes)
        # A suspect was counted already if it came with the finding that it turns out to follow from.
        is_counted = finding is host or (owner and not owner.hazards and not shapes.are_kin(owner, evidence))
        if not is_counted:
            finding.hits += 1
            finding.fixed = False
        if host and host is not finding:
            host.hits -= 1
        self._store.place_example(example.id, finding, reduced=True)
        self._keep_a_few(finding)
        return None if owner else finding

    def _is_plainly_new(self, evidence: Evidence) -> bool:
        if shapes.hazards_of(evidence, self._hazards) and self._store.with_status("open"):
            return False
        return not any(shapes.are_kin(finding, evidence) for finding in self._findings.values())

    def _explain(self, shown: list[Evidence]) -> tuple[list[tuple[Finding, Evidence]], list[Evidence]]:
        """The findings that a program shows, and what they leave unexplained."""
        present: list[tuple[Finding, Evidence]] = []
        unexplained = []
        companions: set[str] = set()
        for evidence in shown:
            if evidence.symptom in companions:
                continue
            finding = self._likely(evidence)
            if finding is None:
                unexplained.append(evidence)
            elif all(finding is not earlier for earlier, _ in present):
                present.append((finding, evidence))
                companions.update(finding.companions)
        return present, [evidence for evidence in unexplained if evidence.symptom not in companions]

    def _likely(self, evidence: Evidence) -> Finding | None:
        matches = [finding for finding in self._findings.values() if shapes.could_explain(finding, evidence)]
        return max(
            matches, key=lambda finding: (bool(finding.hazards), len(finding.shape or ())), default=None
        )

    def _owner(self, evidence: Evidence, causes: Collection[Cause]) -> Finding | None:
        """The finding that a reduced program belongs to."""
        findings = self._findings.values()
        others = {cause.id for cause in causes} - {evidence.symptom}
        owners = [finding for finding in findings if shapes.is_same_bug(finding, evidence, self._hazards)]
        owners += [each for each in findings if each.symptom in others and self._accounts_for(each, evidence)]
        return next(iter(owners), None)

    def _accounts_for(self, finding: Finding, evidence: Evidence) -> bool:
        """Whether a failure follows from a finding that reduction could not part it from."""
        if finding.at_run_time or finding.hazards or (finding.wrong == "both") != evidence.failure.is_shared:
            return False
        if finding.wrong == "reference" and evidence.failure.wrong in ("candidate", "both"):
            return False
        is_graver = finding.known or (finding.wrong is None and evidence.failure.wrong is not None)
        return not (is_graver and finding.hits > COMMON_SHARE * self._store.totals.programs)

    def _characterise(self, finding: Finding, evidence: Evidence, causes: Collection[Cause] | None) -> None:
        """`causes` is None if the program could not be reduced, and so says little."""
        if finding.at_run_time:
            finding.shape = sorted(shapes.shape_of(evidence))
        if causes is not None:
            finding.hazards = sorted(shapes.hazards_of(evidence, self._hazards))
            _accompany(finding, () if finding.at_run_time else causes)
            if label := shapes.label(finding):
                finding.title += f" ({label})"

    def _found(self, evidence: Evidence, urgency: Urgency | None) -> Finding:
        finding = self._new_finding(evidence)
        self._store.add_example(finding, evidence, urgency)
        return finding

    def _new_finding(self, evidence: Evidence) -> Finding:
        failure = evidence.failure
        cause, name = failure.cause, failure.cause.id
        while name in self._findings:
            name = Cause(name, evidence.sample.source).id
        self.confirmed.add(cause.id)
        finding = Finding(name, cause.phase, cause.title, cause.id, failure.at_run_time, failure.wrong)
        return self._findings.setdefault(name, finding)

    def _urgency(self, suspect: Evidence) -> Urgency:
        if suspect.failure.is_shared:
            return Urgency.SHARED_SUSPECT
        return Urgency.HAZARD_SUSPECT if shapes.hazards_of(suspect, self._hazards) else Urgency.SUSPECT

    def _want_variety(self, finding: Finding, evidence: Evidence) -> None:
        is_milestone = finding.hits > 1 and finding.hits.bit_count() == 1
        if not is_milestone or finding.known:
            return
        if finding.at_run_time or len(self._store.examples(finding)) < MOST_EXAMPLES:
            self._enqueue(finding, evidence, Urgency.VARIETY, MOST_EXAMPLES)

    def _enqueue(self, host: Finding | None, evidence: Evidence, urgency: Urgency, most: int) -> None:
        self._store.add_example(host, evidence, urgency)
        for surplus in self._store.waiting(evidence.symptom, urgency)[most:]:
            self._store.drop_example(surplus)

    def _keep_a_few(self, finding: Finding) -> None:
        programs: set[str] = set()
        for example in self._store.examples(finding):
            program = example.evidence.sample.source
            if example.urgency is None and (program in programs or len(programs) >= MOST_EXAMPLES):
                self._store.drop_example(example.id)
            programs.add(program)


def _accompany(finding: Finding, causes: Collection[Cause]) -> None:
    for cause in causes:
        if cause.id != finding.symptom:
            finding.companions[cause.id] = f"{cause.phase}: {cause.title}"
