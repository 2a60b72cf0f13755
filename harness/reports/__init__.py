"""Reports. `ranking` and `parity` work out what to say about a Run; each other module is one way to say it."""
