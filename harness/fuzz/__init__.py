"""Where new programs come from, and the work of `pytest --fuzz`."""
