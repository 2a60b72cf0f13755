"""Whether a compiler did the same twice, and the result when it did not."""

from dataclasses import replace

from phasediff.compare.judge import judge
from phasediff.compare.normalise import Normaliser
from phasediff.config.comparison import Comparison
from phasediff.config.settings import Config, Phase
from phasediff.model import Cause, Outcome, Program, Result, SideName, Status, Verdict


def repeats(config: Config, phase: Phase, first: Outcome, second: Outcome) -> bool:
    """The text of a crash or of a C error is free to vary."""
    if first.status is not second.status or first.status not in (Status.OK, Status.REJECTED):
        return first.status is second.status
    if phase.exit_status and first.exit_code != second.exit_code:
        return False
    if (first.stdout, first.stderr) == (second.stdout, second.stderr):
        return True
    normaliser = Normaliser(config, phase, (first, second))
    compares_errors = first.executed and phase.stderr
    if compares_errors and normaliser.program_errors(first) != normaliser.program_errors(second):
        return False
    return normaliser.output(first) == normaliser.output(second)


def as_flaky(
    config: Config,
    program: Program,
    phase: Phase,
    side: SideName,
    runs: tuple[Outcome, Outcome],
    before: Result,
) -> Result:
    between_runs = judge(config, program, replace(phase, comparison=Comparison()), *runs)
    earlier = before.causes if before.verdict is Verdict.FLAKY else ()
    causes = (*earlier, Cause(phase.name, f"{side} disagrees with itself"))
    lines = [f"first run {runs[0].status}, second run {runs[1].status}"]
    for difference in between_runs.differences[:3]:
        lines.append(f"{difference.path}: first {difference.reference}, then {difference.candidate}")
    return replace(
        before,
        verdict=Verdict.FLAKY,
        summary="; ".join(cause.title for cause in causes),
        causes=causes,
        differences=(),
        difference_count=0,
        evidence=((f"{side}, run twice", "\n".join(lines)), *before.evidence),
    )
