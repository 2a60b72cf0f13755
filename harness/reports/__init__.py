"""Reports. `ranking` and `parity` work out what to say about a Run; the other modules say it."""
