"""What the generator_*.py benchmarks share: default programs, and mtc 0.4.23 (PHASEDIFF_MTC_HEAD)."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Sample
from phasediff.fuzz.sources import Sources
from phasediff.trial.attempt import Attempt
from phasediff.trial.bench import Bench


@contextmanager
def head_of_mtc() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as project:
        flags = Flags(language="milktea", reference=os.environ["PHASEDIFF_MTC_HEAD"])
        with Bench(load_config(flags, Path(project))) as bench:
            yield bench


def default_programs(bench: Bench, seeds: range) -> Iterator[tuple[int, Sample]]:
    """Each has its own random subset of the features, and no hazard."""
    sources = Sources(bench.config, ("valid",), hazards=False)
    return ((seed, sources.sample(seed)) for seed in seeds)


@contextmanager
def on_disk(bench: Bench, sample: Sample) -> Iterator[Attempt]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Attempt(bench.engine, bench.sides, sample, Path(scratch), cold=False)
