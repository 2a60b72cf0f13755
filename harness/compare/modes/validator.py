"""An outside command must accept the candidate's output."""

from __future__ import annotations

from dataclasses import replace

from phasediff.compare.diff.collect import single
from phasediff.compare.diff.titles import generalise
from phasediff.compare.modes.outputs import Outputs
from phasediff.compare.symptoms import first_error
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Difference, Explanation
from phasediff.running.command import fill, require, resolve
from phasediff.system.environment import fixed_environment
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process
from phasediff.text import one_line, printable

_SUFFIXES = {"c": ".c", "json": ".json"}


def validator_command(phase: Phase, config: Config) -> tuple[str, ...]:
    """Raises PhasediffError if its program is not there."""
    command = resolve(phase.comparison.validator, config.project, config, fixed_environment())
    require(command, f"the validator of {phase.name}", config.project)
    return command


def compare(outputs: Outputs) -> Explanation | None:
    refusal = _refusal(outputs, outputs.candidate)
    if refusal is None:
        return None
    # If the reference's output fares no better, the fault is probably the command's.
    other = refusal if outputs.reference == outputs.candidate else _refusal(outputs, outputs.reference)
    whose = "the candidate's output" if other is None else "both outputs"
    title = one_line(f"the validator refuses {whose}: {generalise(first_error(refusal, outputs.language))}")
    shown = ("accepted" if said is None else one_line(said.strip(), 400) for said in (other, refusal))
    return single(Difference("changed", "validator", next(shown), next(shown), title))


def _refusal(outputs: Outputs, dump: bytes) -> str | None:
    """What the validator says against a dump, which it gets as the file {dump} or else on standard input."""
    phase, config = outputs.phase, outputs.config
    command = validator_command(phase, config)
    with scratch_directory() as directory:
        file = directory / f"dump{phase.comparison.suffix or _SUFFIXES.get(phase.format, '')}"
        file.write_bytes(dump)
        words = fill(command, {"dump": str(file)})
        limits = replace(config.limits, timeout=config.timeout(phase))
        finished = run_process(words, cwd=directory, limits=limits, stdin=dump if words == command else b"")
    if finished.timed_out or finished.over_limit or finished.exit_code < 0:
        reason = (
            "it timed out" if finished.timed_out else finished.over_limit or f"signal {-finished.exit_code}"
        )
        raise PhasediffError(f"the validator gave no answer: {reason}")
    if finished.exit_code == 0:
        return None
    said = printable((finished.stderr.strip() or finished.stdout.strip())[:20_000])
    return said.replace(f"{directory}/", "") or f"exit status {finished.exit_code}"
