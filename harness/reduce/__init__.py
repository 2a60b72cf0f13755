"""Makes a failing program small: on its tree where it has one, then as text."""
