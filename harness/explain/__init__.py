"""Finds the functions of the two compilers that lie behind a cause."""
