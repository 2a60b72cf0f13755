"""Outcomes kept by content: the cache, and recordings of the reference."""
