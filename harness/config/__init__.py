"""Settings, and what a language profile provides. `load` reads the file; `keys` says how to add a key."""
