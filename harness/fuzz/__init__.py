"""Sources of programs to fuzz with, and the judge of one such program."""
