"""What every report says of a run as a whole, worked out and worded once."""

from __future__ import annotations

import shlex

from phasediff.model import SIDES, Verdict
from phasediff.reports.detail import LINE_WIDTH, runnable, values
from phasediff.suite.parity import parity_by_phase
from phasediff.suite.porting.plan import porting_order
from phasediff.suite.ranking import rank_causes
from phasediff.suite.run import ReferenceChange, Run
from phasediff.text import counted, first_few, one_line

_ALWAYS_SHOWN = (Verdict.AGREE, Verdict.BOTH_REJECT, Verdict.DIVERGE, Verdict.KNOWN, Verdict.SKIPPED)


def _change_lines(change: ReferenceChange) -> list[str]:
    """What the reference changed, and then an example."""
    reach = f"{counted(len(change.files), 'program')}; {change.failing:,} failing for it"
    reach += f"; follows {change.leader}" if change.leader else ""
    example = one_line(change.files[0], LINE_WIDTH)
    if difference := change.difference:
        new, old = values(difference, 40)
        example += f"{f':{difference.line}' if difference.line else ''}: {old} → {new}"
    return [f"[{change.id}] {change.phase}: {one_line(change.title, LINE_WIDTH)} ({reach})", example]


class Overview:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.causes = rank_causes(run)
        self.new = [ranked for ranked in self.causes if ranked.new]
        self.porting_order = porting_order(run)
        self.reference_changes = list(map(_change_lines, run.upgrade.changes if run.upgrade else ()))
        self.parities = parity_by_phase(run)
        self.verdicts = [each for each in Verdict if any(parity.verdicts[each] for parity in self.parities)]
        self.fixed = [result for result in run.results if result.verdict is Verdict.FIXED]
        self.failed = sum(not result.verdict.passes for result in run.results)
        self.commands = [(side, runnable(getattr(run, side))) for side in SIDES if getattr(run, side)]
        self.measures = [(measure.name, str(measure)) for measure in run.measures]
        self.reach = {phase: each.percent(found) for each in run.measures for phase, found in each.phases}

    @property
    def headline(self) -> str:
        """The run in one sentence."""
        run, attempted = self.run, counted(self.run.attempted, "comparison")
        if self.failed:
            text = f"{self.failed:,} of {attempted} failed"
            text += f", from {counted(len(self.new), 'cause')}" if self.new else ""
        elif not run.attempted:
            text = "Nothing was compared"
        else:
            text = f"The run failed, though its {attempted} passed" if run.failures else f"{attempted} passed"
        if known := sum(parity.verdicts[Verdict.KNOWN] for parity in self.parities):
            text += f"; {counted(known, 'known gap')}"
        return text + (f" (shard {run.shard[0]} of {run.shard[1]})" if run.shard else "")

    @property
    def changes(self) -> list[str]:
        """What was fixed and what broke since the last run: a sentence, then a line for each kind."""
        if not (changes := self.run.changes):
            return []
        kinds = {"fixed": changes.fixed, "broke": changes.broke, "failing differently": changes.changed}
        counts = [f"{len(items):,} {kind}" for kind, items in kinds.items() if items]
        lines = [f"Since the last run: {', '.join(counts) or 'no change'}"]
        lines += [f"{kind}: {first_few(items)}" for kind, items in kinds.items() if items]
        advice = "tells its changes from your own failures"
        if self.run.upgrade:
            return lines
        if changes.other_reference and counts:
            flag = one_line(shlex.join(["--old-reference", changes.other_reference]), 1000)
            lines.append(f"the reference is another one; `check {flag}` {advice}")
        elif changes.reference_moved:
            lines.append(
                f"the reference's output changed in {changes.reference_moved:,} of those that broke; "
                f"if it is a new version, `check --old-reference CMD` {advice}"
            )
        return lines

    @property
    def blame(self) -> list[str]:
        """With an old version of the reference: a sentence on whose the failures are, known gaps included."""
        if not self.run.upgrade:
            return []
        if not self.run.upgrade.changes:
            return ["The two versions of the reference agree, so any failure is your own"]
        failing = [each for each in self.run.results if each.causes]
        own = sum(not each.inherited for each in failing)
        theirs = sum(len(each.inherited) == len(each.causes) for each in failing)
        both = len(failing) - own - theirs
        return [f"Failures: {theirs:,} from the new reference, {own:,} your own, {both:,} from both"]

    @property
    def table(self) -> list[list[str]]:
        """A heading row and a row for each phase. The rarer verdicts have a column only when they occur."""
        shown = [verdict for verdict in Verdict if verdict in (*_ALWAYS_SHOWN, *self.verdicts)]
        rows = [["phase", "programs", *shown, "parity", "comparison"]]
        for parity in self.parities:
            counts = [f"{parity.verdicts[verdict]:,}" for verdict in shown]
            rows.append([parity.phase, f"{parity.programs:,}", *counts, parity.percent, parity.comparison])
        if self.reach:
            for row, cell in zip(rows, ["reach", *map(self.reach_of, self.run.phases)], strict=True):
                row.insert(-1, cell)
        return rows

    def reach_of(self, phase: str) -> str:
        """It is the whole corpus's, so a phase that left some programs out has none."""
        return self.reach.get(phase, "-") if phase in self.run.whole else "-"

    @property
    def normalised(self) -> list[str]:
        """Each rule that changed an output, with how many programs it touched in each phase."""
        rules: dict[str, list[str]] = {}
        for parity in self.parities:
            for rule, count in sorted(parity.normalised.items()):
                rules.setdefault(rule, []).append(f"{parity.phase} {count:,}")
        return [f"{rule} ({', '.join(phases)})" for rule, phases in rules.items()]
