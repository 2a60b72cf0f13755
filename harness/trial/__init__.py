"""How a program that is not in the corpus is tried."""
