"""Comparing and reducing one program from Python. docs/reference/api.md shows how."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from phasediff.compare.engine import Engine
from phasediff.config.corpus import program_at
from phasediff.config.load import absolute
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.model import Result, Verdict
from phasediff.reduce.inputs import read_input
from phasediff.reduce.reducer import Reduction, reduce_sample
from phasediff.trial.bench import Bench


def compare_program(config: Config, file: str | Path, phase: str, roots: Iterable[str | Path] = ()) -> Result:
    """Compare one file on one phase, without the ledger. `roots` are searched before the configured ones."""
    program = program_at(config, Path(file))
    searched = (*(absolute(Path.cwd(), root) for root in roots), *program.roots)
    with Engine(config) as engine:
        return engine.compare(replace(program, roots=searched), config.phase(phase))


def reduce_program(config: Config, file: str | Path | Sample, phase: str, jobs: int = 1) -> Reduction:
    """The smallest version found that keeps the program's first cause in this phase."""
    sample, leave = file, tuple[str, ...]()
    if not isinstance(sample, Sample):
        given = read_input(config, absolute(Path.cwd(), sample))
        sample, leave = given.sample, given.surroundings
    with Bench(config, [config.phase(phase)], timeout=config.limits.timeout) as bench:
        failures = bench.attempt(sample, variants=True).failures
        for failure in failures:
            if failure.result.verdict is not Verdict.ERROR:
                return reduce_sample(bench, sample, failure, jobs=jobs, leave=leave)
    reason = failures[0].result.summary if failures else f"it does not fail in {phase}"
    raise PhasediffError(f"{sample.entry} cannot be reduced: {reason}")
