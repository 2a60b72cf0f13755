"""How far each phase has come."""

from __future__ import annotations

from collections import Counter

from phasediff.model import Result, Verdict
from phasediff.suite.run import Run


class Parity:
    def __init__(self, phase: str, results: list[Result], refusals_count: bool = False) -> None:
        found = Counter(result.before_ledger or result.verdict for result in results)
        modes = {result.comparison for result in results if result.verdict is not Verdict.SKIPPED}
        self.phase = phase
        self.programs = len(results)
        self.verdicts = Counter(result.verdict for result in results)
        # A program that both sides refuse says nothing about the phase's output, unless refusals are that.
        refused = found[Verdict.BOTH_REJECT]
        self.agreeing = found[Verdict.AGREE] + (refused if refusals_count else 0)
        self._judged = len(results) - found[Verdict.SKIPPED] - (0 if refusals_count else refused)
        self.compared = self._judged - found[Verdict.ERROR]
        self.comparisons = tuple(sorted(modes))
        self.comparison = "; ".join(self.comparisons) or "-"
        # For each rule, how many programs' output it changed.
        self.normalised = Counter(rule for result in results for rule in set(result.normalised))

    def reaches(self, percent: float) -> bool:
        return self._judged > 0 and 100 * self.agreeing / self._judged >= percent

    @property
    def percent(self) -> str:
        """Rounded down, so that 100% is only ever said of everything."""
        return f"{1000 * self.agreeing // self._judged / 10:g}%" if self._judged else "-"


def parity_of(run: Run, phase: str) -> Parity:
    return Parity(phase, run.of(phase), phase in run.rejections_expected)


def parity_by_phase(run: Run) -> list[Parity]:
    return [parity_of(run, phase) for phase in run.phases]
