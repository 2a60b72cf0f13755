"""Language profiles, one package for each language."""
