"""Builds a small corpus that runs as much of the reference as it can."""
