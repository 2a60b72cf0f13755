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

VERSIONS = {"0.3.27": ("PHASEDIFF_MTC", "mtc-0.3"), "0.4.23": ("PHASEDIFF_MTC_HEAD", "all")}


@contextmanager
def mtc(version: str = "0.4.23") -> Iterator[Bench]:
    variable, features = VERSIONS[version]
    with tempfile.TemporaryDirectory() as project:
        Path(project, "phasediff.toml").write_text(f'[reference]\nfeatures = ["{features}"]\n')
        flags = Flags(language="milktea", reference=os.environ[variable])
        with Bench(load_config(flags, Path(project))) as bench:
            yield bench


def default_programs(bench: Bench, seeds: range, source: str = "valid") -> Iterator[tuple[int, Sample]]:
    """Each has its own random subset of the features, and no hazard."""
    sources = Sources(bench.config, (source,), hazards=False)
    return ((seed, sources.sample(seed)) for seed in seeds)


@contextmanager
def on_disk(bench: Bench, sample: Sample) -> Iterator[Attempt]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Attempt(bench.engine, bench.sides, sample, Path(scratch), cold=False)
