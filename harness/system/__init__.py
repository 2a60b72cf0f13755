"""Processes, scratch space, locks, and files and what reads them. It knows nothing of compilers."""
