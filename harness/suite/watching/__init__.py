"""`check --watch`. files.py tells what was saved, attempt.py makes one run, and loop.py says when to."""
