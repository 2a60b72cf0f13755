"""Tries findings again on today's compilers."""

from __future__ import annotations

from phasediff.campaign.finding import Finding
from phasediff.campaign.store import Store
from phasediff.errors import PhasediffError
from phasediff.model import Verdict
from phasediff.trial.bench import Bench


def replay(bench: Bench, store: Store, finding: Finding) -> str:
    """Mark it fixed or open, and say which.

    It is fixed only if each of its programs passes the phase, or fails there as another finding does.
    """
    others = {other.symptom for other in store.findings.values()} - {finding.symptom}
    differently = ""
    for example in store.examples(finding):
        sample, failure = example.evidence.sample, example.evidence.failure
        if missing := set(example.evidence.fingerprints) - set(bench.sides):
            raise PhasediffError(f"{finding.cause} cannot be replayed without the {min(missing)} compiler")
        if bench.confirm(sample, failure):
            finding.fixed = False
            return "still fails"
        phase = bench.config.phase(failure.cause.phase)
        trial = bench.attempt(sample, phases=[phase], variants=bool(failure.variant), cold=True)
        for other in trial.failures:
            if other.result.verdict is Verdict.ERROR:
                raise PhasediffError(f"{finding.cause} cannot be replayed: {other.result.summary}")
            if other.cause.id not in others:
                differently = f"now fails in another way: {other.cause.title}"
    finding.fixed = not differently
    return differently or "fixed"
