"""Configuration: `settings` holds it, `load` finds and reads it, `table` checks its keys and values."""
