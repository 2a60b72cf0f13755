"""Builds a compiler with itself and explains what goes wrong. `procedure` holds the order of the steps."""
