"""Milk Tea: its profile, its program generator and a small self-hosting compiler pair."""
