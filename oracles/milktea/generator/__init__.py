"""Random Milk Tea programs that are well typed, end, do nothing undefined, and have a known output."""

from phasediff.config.sample import Generator
from phasediff_oracles.milktea.generator.features import CORE_FEATURES, MTC_0_3_FEATURES
from phasediff_oracles.milktea.generator.samples import MilkTeaGenerator

GENERATOR: Generator = MilkTeaGenerator()

__all__ = ["CORE_FEATURES", "GENERATOR", "MTC_0_3_FEATURES"]
