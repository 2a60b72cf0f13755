"""Edits that make a valid program smaller."""
