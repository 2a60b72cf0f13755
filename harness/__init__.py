"""Differential testing of two compilers, phase by phase."""
