"""Whether two outcomes agree, and if not, where. engine.py has the one function that decides."""
