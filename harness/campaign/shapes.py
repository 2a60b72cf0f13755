"""Tells wrong results at run time apart, by what is left of their programs after reduction."""

from __future__ import annotations

import re
from collections.abc import Iterable

from phasediff.campaign.finding import Evidence, Finding

_TOKEN = re.compile(rb"[-+*/%&|^<>=!~?]+")


def hides_its_cause(evidence: Evidence) -> bool:
    """Whether the title names only a symptom, which any number of bugs could have."""
    return evidence.failure.at_run_time


def shape_of(evidence: Evidence) -> frozenset[str]:
    sample = evidence.sample
    return sample.features | {token.decode() for token in _TOKEN.findall(sample.files[sample.entry])}


def could_explain(evidence: Evidence, findings: Iterable[Finding]) -> Finding | None:
    """The finding whose whole shape occurs in a program that has not been reduced."""
    shape = shape_of(evidence)
    matches = [finding for finding in findings if finding.shape is not None and shape >= set(finding.shape)]
    return max(matches, key=lambda finding: len(finding.shape or ()), default=None)


def same_bug(evidence: Evidence, findings: Iterable[Finding]) -> Finding | None:
    return could_explain(evidence, findings)


def label(shape: Iterable[str]) -> str:
    return ", ".join(sorted(shape)) or "nothing special"
