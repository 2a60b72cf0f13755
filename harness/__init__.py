"""Differential testing of two compilers, phase by phase."""

import sys

from phasediff.moves import Finder

sys.meta_path.insert(0, Finder)
