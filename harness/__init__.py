"""Differential testing of two compilers, phase by phase. The public names are loaded on first use."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from phasediff.moves import Finder

sys.meta_path.insert(0, Finder)

if TYPE_CHECKING:
    from phasediff.api import compare_program as compare_program
    from phasediff.api import reduce_program as reduce_program
    from phasediff.config.dialect import Dialect as Dialect
    from phasediff.config.flags import Flags as Flags
    from phasediff.config.language import Conventions as Conventions
    from phasediff.config.language import Language as Language
    from phasediff.config.load import load_config as load_config
    from phasediff.config.phases import Call as Call
    from phasediff.config.phases import Phase as Phase
    from phasediff.config.phases import Rule as Rule
    from phasediff.config.sample import Generator as Generator
    from phasediff.config.sample import Refused as Refused
    from phasediff.config.sample import Runs as Runs
    from phasediff.config.sample import SameTree as SameTree
    from phasediff.config.sample import Sample as Sample
    from phasediff.config.settings import Config as Config
    from phasediff.errors import PhasediffError as PhasediffError
    from phasediff.fuzz.strategies import programs as programs
    from phasediff.model import Cause as Cause
    from phasediff.model import Difference as Difference
    from phasediff.model import Program as Program
    from phasediff.model import Result as Result
    from phasediff.model import Verdict as Verdict
    from phasediff.reduce.reducer import Reduction as Reduction
else:
    _PUBLIC = {
        "api": ("compare_program", "reduce_program"),
        "config.dialect": ("Dialect",),
        "config.language": ("Conventions", "Language"),
        "config.load": ("Config", "Flags", "load_config"),
        "config.phases": ("Call", "Phase", "Rule"),
        "config.sample": ("Generator", "Refused", "Runs", "SameTree", "Sample"),
        "errors": ("PhasediffError",),
        "fuzz.strategies": ("programs",),
        "model": ("Cause", "Difference", "Program", "Result", "Verdict"),
        "reduce.reducer": ("Reduction",),
    }
    __all__ = [name for names in _PUBLIC.values() for name in names]

    def __getattr__(name: str) -> object:
        for module, names in _PUBLIC.items():
            if name in names:
                return getattr(import_module(f"phasediff.{module}"), name)
        raise AttributeError(f"module 'phasediff' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
