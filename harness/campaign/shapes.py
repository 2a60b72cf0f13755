"""Tells failures apart where their titles cannot, by what is left of their programs after reduction.

"Prints a wrong result" is the title of any miscompilation, and one hazard can show under many titles.
"""

from __future__ import annotations

import re

from phasediff.campaign.finding import Evidence, Finding

_QUOTED_OR_OPERATOR = re.compile(rb'"(?:\\.|[^"\\\n])*"|([-+*/%&|^<>=!~?]+)')
# How many features and operators a reduced program may have beyond another's, and still show the same bug.
MOST_INCIDENTAL = 3


def shape_of(evidence: Evidence) -> frozenset[str]:
    """The features and the operators of a program."""
    texts = evidence.sample.files.values()
    operators = {found.decode() for text in texts for found in _QUOTED_OR_OPERATOR.findall(text) if found}
    return evidence.sample.features | operators


def hazards_of(evidence: Evidence, hazards: frozenset[str]) -> frozenset[str]:
    """Those that could account for the failure. None can where one compiler gets the program right."""
    nobody_is_right = evidence.failure.wrong == "both" or len(evidence.fingerprints) == 1
    return evidence.sample.features & hazards if nobody_is_right else frozenset()


def are_kin(finding: Finding, evidence: Evidence) -> bool:
    """Whether nothing short of reduction tells them apart."""
    failure = evidence.failure
    if finding.at_run_time and failure.at_run_time:
        return finding.phase == failure.cause.phase
    return finding.symptom == failure.cause.id


def could_explain(finding: Finding, evidence: Evidence) -> bool:
    """Whether a program that has not been reduced holds all that the finding needs."""
    is_kin = are_kin(finding, evidence)
    if finding.hazards:
        is_alike = is_kin or evidence.symptom in finding.companions
        return is_alike and evidence.sample.features >= set(finding.hazards)
    if finding.at_run_time:
        return is_kin and finding.shape is not None and shape_of(evidence) >= set(finding.shape)
    return is_kin


def is_same_bug(finding: Finding, reduced: Evidence, hazards: frozenset[str]) -> bool:
    if finding.hazards:
        return hazards_of(reduced, hazards) >= set(finding.hazards)
    if not are_kin(finding, reduced):
        return False
    if not finding.at_run_time:
        return True
    if finding.shape is None or hazards_of(reduced, hazards):
        return False
    smaller, larger = sorted((shape_of(reduced), frozenset(finding.shape)), key=len)
    return smaller <= larger and len(larger - smaller) <= MOST_INCIDENTAL


def label(finding: Finding) -> str:
    """What sets it apart from others of its title."""
    if finding.hazards:
        return f"hazard {', '.join(finding.hazards)}"
    shape = finding.shape or []
    features = [name for name in shape if name[0].isalnum()]
    operators = " ".join(name for name in shape if name not in features)
    return ", ".join(filter(None, [*features, operators]))
