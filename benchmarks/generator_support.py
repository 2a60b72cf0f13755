"""What the generator_*.py benchmarks share: default programs, and either version of mtc."""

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
from phasediff.trial.witnesses import lacking_features, without_features

VERSIONS = {"0.3.27": "PHASEDIFF_MTC", "0.4.23": "PHASEDIFF_MTC_HEAD"}


@contextmanager
def mtc(version: str = "0.4.23") -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as project:
        flags = Flags(language="milktea", reference=os.environ[VERSIONS[version]])
        with Bench(load_config(flags, Path(project))) as bench:
            yield bench


def default_programs(bench: Bench, seeds: range, source: str = "valid") -> Iterator[tuple[int, Sample]]:
    """Each has its own random subset of the features that the compiler has, and no hazard."""
    sources = Sources(
        without_features(bench.config, lacking_features(bench.config, (source,))), (source,), hazards=False
    )
    return ((seed, sources.sample(seed)) for seed in seeds)


@contextmanager
def on_disk(bench: Bench, sample: Sample) -> Iterator[Attempt]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Attempt(bench.engine, bench.sides, sample, Path(scratch), cold=False)
