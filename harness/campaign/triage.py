"""Decides whether a failure is news, a repeat or a consequence of another, and what is worth reducing.

A finding is never merged or removed once it is recorded. A failure that may be new but comes together with a
finding is counted for that finding and kept as a suspect; only its reduced program can found another.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from phasediff.campaign import shapes
from phasediff.campaign.finding import FOUNDING, SUSPECTED, Evidence, Example, Finding, Urgency
from phasediff.campaign.store import Store
from phasediff.campaign.tasks import Reduced
from phasediff.model import Cause

MOST_EXAMPLES = 3
MOST_SUSPECTS = 24  # for one symptom at run time; any other needs but one
# A finding that more of the programs show would be in any reduced program, guilty or not.
COMMON_SHARE = 1 / 3


class Triage:
    def __init__(self, store: Store, ledger: frozenset[str]) -> None:
        self._store = store
        self._findings = store.findings
        self._ledger = ledger
        for finding in self._findings.values():
            # The ledger's "prints a wrong result" does not excuse every miscompilation to come.
            is_told_apart = finding.shape is not None or shapes.hides_its_cause(
                store.examples(finding)[0].evidence
            )
            finding.known = finding.symptom in ledger and (bool(finding.promoted) or not is_told_apart)

    @property
    def symptoms(self) -> frozenset[str]:
        return frozenset(cause for cause, finding in self._findings.items() if not finding.known)

    def record(self, failures: Sequence[Evidence]) -> list[Finding]:
        """Take in one program's failures, of which the first is confirmed, and return any new findings."""
        before = len(self._findings)
        shown = [
            _holding(evidence, cause) for evidence in failures for cause in evidence.failure.result.causes
        ]
        excused = [
            each for each in shown if _symptom(each) in self._ledger and not shapes.hides_its_cause(each)
        ]
        for evidence in excused:
            if _symptom(evidence) not in self._findings:
                self._found(evidence, urgency=None).known = True

        leading = [each for each in shown[: len(failures[0].failure.result.causes)] if each not in excused]
        if leading and not any(_symptom(each) in self._findings for each in leading):
            self._found(leading[0], Urgency.SHARED_FIRST if _is_shared(leading[0]) else Urgency.FIRST)

        present, unexplained = self._explain(shown)
        for finding, evidence in present:
            finding.hits += 1
            finding.fixed = False
            self._want_variety(finding, evidence)
        new = list(self._findings.values())[before:]
        if unexplained and not any(not finding.known for finding in new):
            self._suspect(min(unexplained, key=lambda each: each.failure.wrong is None), present[0][0])
        return [finding for finding in new if not finding.known]

    def is_still_due(self, example: Example) -> bool:
        """Findings made since it was queued may explain a suspect, which then waits with the repeats."""
        if example.urgency not in SUSPECTED or example.attempts:
            return True
        symptom, host = _symptom(example.evidence), self._findings[example.finding]
        if shapes.hides_its_cause(example.evidence):
            owner = shapes.could_explain(example.evidence, self._with_symptom(symptom))
        else:
            owner = self._findings.get(symptom)
        if owner is None and symptom not in host.companions:
            return True
        self._move_hit(host, owner or host, example)
        self._store.drop_example(example.id)
        return False

    def settle(self, example: Example, reduced: Reduced) -> Finding | None:
        """File an example that the reducer is done with, and return the finding that it founds, if any."""
        host, evidence = self._findings[example.finding], reduced.evidence
        if example.urgency in FOUNDING:
            self._store.place_example(example.id, host, None, reduced=evidence is not None)
            self._characterise(host, evidence or example.evidence, reduced.causes)
            return None
        if evidence is None:
            self._store.drop_example(example.id)
            return None
        owner = self._owner(evidence, reduced.causes)
        finding = owner or self._new_finding(evidence)
        if owner is None:
            self._characterise(finding, evidence, reduced.causes)
        elif owner.symptom != _symptom(evidence):
            _accompany(owner, [evidence.failure.cause])
            owner.wrong = owner.wrong or evidence.failure.wrong
        self._move_hit(host, finding, example)
        finding.hits = max(finding.hits, 1)
        self._store.place_example(example.id, finding, None, reduced=True)
        self._keep_a_few(finding)
        return None if owner else finding

    def _explain(self, shown: list[Evidence]) -> tuple[list[tuple[Finding, Evidence]], list[Evidence]]:
        """The findings that a program shows, and what they leave unexplained."""
        present: list[tuple[Finding, Evidence]] = []
        unexplained = []
        for evidence in shown:
            symptom = _symptom(evidence)
            finding = self._findings.get(symptom)
            if any(symptom in earlier.companions for earlier, _ in present):
                continue
            if finding and shapes.hides_its_cause(evidence):
                likely = shapes.could_explain(evidence, self._with_symptom(symptom))
                if likely is None:
                    unexplained.append(evidence)
                finding = likely or (None if present else finding)
            elif finding is None:
                unexplained.append(evidence)
            if finding:
                present.append((finding, evidence))
        return present, unexplained

    def _owner(self, evidence: Evidence, causes: Collection[Cause]) -> Finding | None:
        """The finding that a reduced program belongs to."""
        symptom = _symptom(evidence)
        if shapes.hides_its_cause(evidence):
            owner = shapes.same_bug(evidence, self._with_symptom(symptom))
        else:
            owner = self._findings.get(symptom)
        inseparable = (
            finding
            for finding in self._findings.values()
            if finding.symptom in {cause.id for cause in causes} - {symptom}
            and self._accounts_for(finding, evidence)
        )
        return owner or next(inseparable, None)

    def _accounts_for(self, finding: Finding, evidence: Evidence) -> bool:
        if finding.shape is not None or (finding.wrong == "both") != _is_shared(evidence):
            return False
        is_graver = finding.known or (finding.wrong is None and evidence.failure.wrong is not None)
        return not (is_graver and finding.hits > COMMON_SHARE * self._store.totals.programs)

    def _characterise(self, finding: Finding, evidence: Evidence, causes: Collection[Cause]) -> None:
        if shapes.hides_its_cause(evidence):
            finding.shape = sorted(shapes.shape_of(evidence))
            finding.title = _title(evidence)
        else:
            _accompany(finding, causes)

    def _found(self, evidence: Evidence, urgency: Urgency | None) -> Finding:
        finding = self._new_finding(evidence)
        self._store.add_example(finding, evidence, urgency)
        return finding

    def _new_finding(self, evidence: Evidence) -> Finding:
        cause = evidence.failure.cause
        name = cause.id
        while name in self._findings:
            name = Cause(name, _title(evidence)).id
        self._findings[name] = Finding(name, cause.phase, cause.title, cause.id, wrong=evidence.failure.wrong)
        return self._findings[name]

    def _suspect(self, evidence: Evidence, host: Finding) -> None:
        urgency = Urgency.SHARED_SUSPECT if _is_shared(evidence) else Urgency.SUSPECT
        self._enqueue(host, evidence, urgency, MOST_SUSPECTS if shapes.hides_its_cause(evidence) else 1)

    def _want_variety(self, finding: Finding, evidence: Evidence) -> None:
        is_milestone = finding.hits > 1 and finding.hits.bit_count() == 1
        if not is_milestone or finding.known:
            return
        if finding.shape is not None or len(self._store.examples(finding)) < MOST_EXAMPLES:
            self._enqueue(finding, evidence, Urgency.VARIETY, MOST_EXAMPLES)

    def _enqueue(self, host: Finding, evidence: Evidence, urgency: Urgency, most: int) -> None:
        self._store.add_example(host, evidence, urgency)
        for surplus in self._store.waiting(_symptom(evidence), urgency)[most:]:
            self._store.drop_example(surplus)

    def _keep_a_few(self, finding: Finding) -> None:
        programs: set[str] = set()
        for example in self._store.examples(finding):
            program = example.evidence.sample.source
            if example.urgency is None and (program in programs or len(programs) >= MOST_EXAMPLES):
                self._store.drop_example(example.id)
            programs.add(program)

    def _move_hit(self, host: Finding, owner: Finding, example: Example) -> None:
        """A program was counted for its host before anybody knew whose it was."""
        if owner is not host and owner.symptom == _symptom(example.evidence):
            owner.hits += 1
            owner.fixed = False
            host.hits -= host.symptom == owner.symptom and host.hits > 1

    def _with_symptom(self, symptom: str) -> list[Finding]:
        return [finding for finding in self._findings.values() if finding.symptom == symptom]


def _accompany(finding: Finding, causes: Collection[Cause]) -> None:
    for cause in causes:
        if cause.id != finding.symptom:
            finding.companions[cause.id] = f"{cause.phase}: {cause.title}"


def _holding(evidence: Evidence, cause: Cause) -> Evidence:
    return replace(evidence, failure=replace(evidence.failure, cause=cause))


def _symptom(evidence: Evidence) -> str:
    return evidence.failure.cause.id


def _is_shared(evidence: Evidence) -> bool:
    return evidence.failure.wrong == "both"


def _title(evidence: Evidence) -> str:
    return f"{evidence.failure.cause.title} ({shapes.label(shapes.shape_of(evidence))})"
