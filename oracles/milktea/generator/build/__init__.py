"""Rules that build random typed trees, one module for each family of features."""
