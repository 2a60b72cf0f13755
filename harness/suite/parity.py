"""How far each phase has come."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from phasediff.model import Result, Verdict
from phasediff.suite.run import Run

_ALWAYS_SHOWN = (Verdict.AGREE, Verdict.BOTH_REJECT, Verdict.DIVERGE, Verdict.KNOWN, Verdict.SKIPPED)


@dataclass(frozen=True)
class Parity:
    phase: str
    verdicts: Counter[Verdict]
    agreeing: int
    # A program that both sides refuse says nothing about the phase's output, so it is in neither count.
    compared: int
    comparisons: tuple[str, ...]
    normalised: Counter[str]  # each rule, and the programs whose output it changed

    @property
    def programs(self) -> int:
        return self.verdicts.total()

    @property
    def _judged(self) -> int:
        return self.compared + self.verdicts[Verdict.ERROR]

    def reaches(self, percent: float) -> bool:
        return self._judged > 0 and 100 * self.agreeing / self._judged >= percent

    @property
    def percent(self) -> str:
        """Rounded down, so that 100% is only ever said of everything."""
        return f"{1000 * self.agreeing // self._judged / 10:g}%" if self._judged else "-"

    @property
    def comparison(self) -> str:
        return "; ".join(self.comparisons) or "-"


def parity_by_phase(run: Run) -> list[Parity]:
    return [
        _parity(phase, [result for result in run.results if result.phase == phase]) for phase in run.phases
    ]


def parity_table(parities: list[Parity]) -> list[list[str]]:
    """A heading row and a row for each phase. The rarer verdicts have a column only when they occur."""
    shown = [
        verdict
        for verdict in Verdict
        if verdict in _ALWAYS_SHOWN or any(parity.verdicts[verdict] for parity in parities)
    ]
    rows = [["phase", "programs", *shown, "parity", "comparison"]]
    for parity in parities:
        counts = [f"{parity.verdicts[verdict]:,}" for verdict in shown]
        rows.append([parity.phase, f"{parity.programs:,}", *counts, parity.percent, parity.comparison])
    return rows


def normalisations(parities: list[Parity]) -> list[str]:
    """Each rule that changed an output, with how many programs it touched in each phase."""
    rules: dict[str, list[str]] = {}
    for parity in parities:
        for rule, count in sorted(parity.normalised.items()):
            rules.setdefault(rule, []).append(f"{parity.phase} {count:,}")
    return [f"{rule} ({', '.join(phases)})" for rule, phases in rules.items()]


def _parity(phase: str, results: list[Result]) -> Parity:
    found = Counter(result.before_ledger or result.verdict for result in results)
    uncompared = found[Verdict.BOTH_REJECT] + found[Verdict.SKIPPED] + found[Verdict.ERROR]
    attempted = [result for result in results if result.verdict is not Verdict.SKIPPED]
    return Parity(
        phase=phase,
        verdicts=Counter(result.verdict for result in results),
        agreeing=found[Verdict.AGREE],
        compared=len(results) - uncompared,
        comparisons=tuple(sorted({result.comparison for result in attempted})),
        normalised=Counter(rule for result in results for rule in set(result.normalised)),
    )
